//! A recipe is everything that a worker thread needs to grow a layer's chunks. It is immutable.

use std::sync::Arc;

use super::{
    CellSet, ChunkKey, FieldAccess, FieldReader, FieldSpec, Footprint, Land, Overlays, Plan,
    SurfaceRecipe, field_slack,
};
use crate::base::Hash;
use crate::ground::Side;
use crate::math::{Block, Rect};
use crate::{FollowMode, Ground, Simd};

#[derive(Clone)]
pub(crate) struct Recipe {
    pub(crate) plan: Arc<Plan>,
    pub(crate) ground: Ground,
    pub(crate) overlays: Overlays,
    pub(crate) simd: Simd,
}

impl<'a> SurfaceRecipe<'a> {
    pub(crate) fn of(Recipe { plan, overlays, simd, .. }: &'a Recipe) -> Self {
        Self { plan, overlays, simd: *simd }
    }
}

impl Recipe {
    /// A hash of the rules that decide what exists in one chunk.
    pub(crate) fn fingerprint(&self, key: ChunkKey) -> u64 {
        let overlays =
            self.overlays.fingerprint(&self.plan, &self.ground, &self.plan.pivot_rect(key));
        Hash::new().word(self.plan.placement_hash).word(overlays).finish()
    }

    /// A recipe for another layer as `avoid` and `near` see it: on the unedited ground, and with
    /// nothing removed.
    pub(crate) fn as_authored(&self, plan: Arc<Plan>) -> Self {
        let overlays = Overlays { removed: Default::default(), ..self.overlays.clone() };
        Self { plan, ground: self.ground.unedited(), overlays, simd: self.simd }
    }

    pub(super) fn meets_keep_outs(&self, pivots: &Rect) -> bool {
        self.overlays.keep_outs.fingerprint(&self.plan, pivots) != 0
    }

    /// Opens a field under some pivots, or returns `None` if they are all off the ground.
    pub(super) fn field<'a>(
        &'a self,
        access: &'a mut FieldAccess,
        field: (FieldSpec, Side),
        pivots: &Rect,
    ) -> Option<FieldReader<'a>> {
        let land = Land { ground: &self.ground, water: &self.overlays.water, simd: self.simd };
        FieldReader::new(access, &self.overlays.fields, land, field, pivots)
    }

    /// The farthest from a pivot that the authored ground or the water can affect an instance, in meters.
    pub(crate) fn reach(&self) -> f64 {
        self.plan.foot_reach().max(self.with_slack(self.plan.field_reach))
    }

    /// The farthest from a pivot that an edit of the ground can affect an instance, in meters.
    pub(crate) fn edit_reach(&self) -> f64 {
        (1.001 * self.plan.ground_reach).max(self.with_slack(self.plan.regrowing_reach))
    }

    fn with_slack(&self, field_reach: Option<f64>) -> f64 {
        field_reach.map_or(0.0, |meters| meters + field_slack(&self.ground))
    }

    /// Whether all the ground is loaded that the instances with their pivots in a rectangle depend on.
    pub(crate) fn has_ground_for(&self, pivots: &Rect) -> bool {
        let around = pivots.padded(self.reach());
        self.ground.is_loaded_in(&around) && !self.overlays.water.lacks_ground_in(&around)
    }

    #[inline]
    pub(crate) fn removed(&self, key: ChunkKey) -> Option<&CellSet> {
        self.overlays.removed.get(self.plan.cell_identity, key)
    }

    /// The ground samples that instances with their pivots in a rectangle can read, or `None` if it
    /// lies beyond the world's limits.
    pub(super) fn ground_under(&self, pivots: &Rect) -> Option<Block> {
        self.ground_within(pivots, self.plan.ground_reach)
    }

    fn ground_within(&self, pivots: &Rect, meters: f64) -> Option<Block> {
        let pivots = Rect::WORLD.intersection(pivots)?;
        Some(Block::under(&pivots.padded(meters), self.ground.axes(), 1))
    }

    /// Whether edits of the ground may affect a chunk. If this is false, they certainly do not.
    pub(crate) fn may_be_edited(&self, key: ChunkKey) -> bool {
        let reach = self.plan.ground_reach.max(self.with_slack(self.plan.regrowing_reach));
        self.plan.meshes.iter().any(|mesh| mesh.follow.mode != FollowMode::Stay)
            && self
                .ground_within(&self.plan.pivot_rect(key), reach)
                .is_some_and(|under| self.ground.may_be_edited(under))
    }

    /// Whether another recipe may have different ground, water or follow rules for a chunk to follow.
    /// If this is false, they are certainly the same.
    pub(crate) fn may_follow_unlike(&self, other: &Self, key: ChunkKey) -> bool {
        let following = |recipe: &Self| (recipe.plan.follow_hash, recipe.overlays.water.revision());
        let differs = |under| self.ground.may_differ_from(&other.ground, under);
        self.ground_within(&self.plan.pivot_rect(key), self.reach()).is_some_and(differs)
            || (following(self) != following(other)
                && (self.may_be_edited(key) || other.may_be_edited(key)))
    }

    /// The cells whose pivots may lie in a rectangle, or `None` if the rectangle is off the ground.
    pub(crate) fn cells_in(&self, rect: &Rect) -> Option<Footprint> {
        self.plan.cells_in(&self.ground, rect)
    }
}
