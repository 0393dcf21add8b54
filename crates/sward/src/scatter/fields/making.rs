//! Makes one tile of a field.

use super::spec::{FieldLayout, FieldSpec, MOST};
use super::steps::Steps;
use super::tile::FieldTile;
use super::{cliffs, means, shore};
use crate::base::Hash;
use crate::ground::{HEIGHT_ROUNDING, Side};
use crate::math::{Block, Rect};
use crate::scatter::WaterIndex;
use crate::{Ground, Simd};

/// What fields are made from.
#[derive(Clone, Copy)]
pub(crate) struct Land<'a> {
    pub(crate) ground: &'a Ground,
    pub(crate) water: &'a WaterIndex,
    pub(crate) simd: Simd,
}

impl Land<'_> {
    /// A number that is equal for two snapshots only if all their tiles of a field are. It is `None` for
    /// the current ground, which has no such number.
    pub(super) fn stamp(&self, layout: &FieldLayout) -> Option<[u64; 2]> {
        (layout.side == Side::Authored)
            .then(|| [self.ground.authored_stamp(), self.water.revision()])
    }

    /// A hash of everything that one tile depends on.
    pub(super) fn inputs(&self, layout: &FieldLayout, key: [i32; 2]) -> u64 {
        let block = layout.source_block(key);
        let mut hash = Hash::new().word(self.ground.version_of(layout.side, block));
        if let FieldSpec::Shore { .. } = layout.spec {
            let rect = self.ground.rect_of(block);
            hash =
                hash.word(self.water.fingerprint(&rect, || self.ground.lowest_authored_in(&rect)));
        }
        hash.finish()
    }

    /// Returns the value of every sample of a tile, if the range of the heights is enough to tell.
    fn even_value(&self, layout: &FieldLayout, block: Block, rect: &Rect) -> Option<i16> {
        let [low, high] = self.ground.heights_in(layout.side, block);
        match layout.spec {
            FieldSpec::Shore { .. } => match self.water.level_bounds(rect) {
                [sea, _] if sea > high => Some(-MOST),
                [_, top] => (top <= low - HEIGHT_ROUNDING).then_some(MOST),
            },
            FieldSpec::Cliffs { .. } => (low >= high).then_some(MOST),
            FieldSpec::Relief { .. } | FieldSpec::Gradient { .. } => (low >= high).then_some(0),
        }
    }

    /// Starts making a tile, from a snapshot of the land.
    pub(super) fn make(&self, layout: FieldLayout, key: [i32; 2]) -> Steps<FieldTile> {
        let (ground, water, simd) = (self.ground.clone(), self.water.clone(), self.simd);
        Steps::new(async move {
            let (land, block) =
                (Land { ground: &ground, water: &water, simd }, layout.source_block(key));
            if let Some(value) = land.even_value(&layout, block, &ground.rect_of(block)) {
                return FieldTile::Even(value);
            }
            let values = match layout.spec {
                FieldSpec::Shore { .. } => {
                    shore::distances(&ground, &water, simd, &layout, block).await
                }
                FieldSpec::Cliffs { steepness, .. } => {
                    cliffs::distances(&ground, steepness, &layout, block).await
                }
                FieldSpec::Relief { .. } => means::relief(&ground, simd, &layout, block).await,
                FieldSpec::Gradient { axis, .. } => {
                    means::gradients(&ground, simd, axis, &layout, block).await
                }
            };
            FieldTile::new(layout.block(key), values).await
        })
    }
}
