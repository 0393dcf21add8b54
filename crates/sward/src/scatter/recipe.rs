//! A recipe is everything that a worker thread needs to grow a layer's chunks. It is immutable.

use std::sync::Arc;

use super::{CellSet, ChunkKey, Footprint, Overlays, Plan};
use crate::base::Hash;
use crate::math::{Block, Rect};
use crate::{FollowMode, Ground, Simd};

#[derive(Clone)]
pub(crate) struct Recipe {
    pub(crate) plan: Arc<Plan>,
    pub(crate) ground: Ground,
    pub(crate) overlays: Overlays,
    pub(crate) simd: Simd,
}

impl Recipe {
    /// A hash of the rules that decide what exists in one chunk.
    pub(crate) fn fingerprint(&self, key: ChunkKey) -> u64 {
        let overlays = self.overlays.fingerprint(&self.plan, &self.plan.pivot_rect(key));
        Hash::new().word(self.plan.placement_hash).word(overlays).finish()
    }

    /// A recipe for another layer as `avoid` and `near` see it: on the unedited ground, and with
    /// nothing removed.
    pub(crate) fn as_authored(&self, plan: Arc<Plan>) -> Self {
        let overlays = Overlays { removed: Default::default(), ..self.overlays.clone() };
        Self { plan, ground: self.ground.unedited(), overlays, simd: self.simd }
    }

    pub(super) fn meets_keep_outs(&self, pivots: &Rect) -> bool {
        self.overlays.keep_outs.fingerprint(&self.plan.layer, pivots) != 0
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
        self.plan.meshes.iter().any(|mesh| mesh.follow.mode != FollowMode::Stay)
            && self
                .ground_under(&self.plan.pivot_rect(key))
                .is_some_and(|under| self.ground.may_be_edited(under))
    }

    /// Whether another recipe may have different ground or follow rules for a chunk. If this is
    /// false, both are certainly the same.
    pub(crate) fn may_follow_unlike(&self, other: &Self, key: ChunkKey) -> bool {
        let differs = |under| self.ground.may_differ_from(&other.ground, under);
        self.ground_within(&self.plan.pivot_rect(key), self.plan.foot_reach()).is_some_and(differs)
            || (self.plan.follow_hash != other.plan.follow_hash
                && (self.may_be_edited(key) || other.may_be_edited(key)))
    }

    /// The cells whose pivots may lie in a rectangle, or `None` if the rectangle is off the ground.
    pub(crate) fn cells_in(&self, rect: &Rect) -> Option<Footprint> {
        self.plan.cells_in(&self.ground, rect)
    }
}
