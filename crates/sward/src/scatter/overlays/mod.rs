//! The overlays are everything that a layer reads about a place, apart from the ground: zones,
//! keep-outs, paint and removals.

mod keep_outs;
mod key_tree;
mod paint;
mod rect_tree;
mod removals;
mod sparse_grid;
mod tree_query;
mod zone_filter;
mod zones;

pub(crate) use keep_outs::{AreaPiece, Paths};
pub(crate) use paint::{MaskReader, PaintTile, TILE as PAINT_TILE, UNPAINTED};
pub(crate) use removals::{cells_in, removed_cells_in};
pub(crate) use sparse_grid::{SparseGrid, SparseGrids};
pub(super) use zones::ZoneIndex;

use super::{CellSet, Plan, Thinning};
use crate::base::Hash;
use crate::math::Rect;
use crate::rules::Rules;
use keep_outs::KeepOuts;

/// All the overlays of a world or a preview. A clone is a snapshot, and takes constant time.
#[derive(Clone, Default)]
pub(crate) struct Overlays {
    pub(crate) zones: ZoneIndex,
    pub(crate) keep_outs: KeepOuts,
    pub(crate) paths: Paths,
    /// The paint, stored under each mask's identity.
    pub(crate) paint: SparseGrids<PaintTile>,
    /// The removed cells, stored under each layer's cell identity.
    pub(crate) removed: SparseGrids<CellSet>,
}

impl Overlays {
    /// The zones and keep-outs of valid rules, with nothing painted or removed.
    pub(crate) fn of(rules: &Rules) -> Self {
        let paths = rules.paths.iter().map(|(name, path)| (name.clone(), path.clone().into()));
        let paths: Paths = paths.collect();
        let mut keep_outs = KeepOuts::default();
        for (number, keep_out) in (0..).zip(&rules.keep_outs) {
            keep_outs.insert(number, keep_out, &paths);
        }
        Self { zones: ZoneIndex::of(&rules.zones), keep_outs, paths, ..Self::default() }
    }

    /// A hash of all the overlays that decide which of a layer's instances exist in a rectangle. It
    /// leaves out the removals, which are applied to resident chunks in the same way as edits of
    /// the ground.
    pub(crate) fn fingerprint(&self, plan: &Plan, rect: &Rect) -> u64 {
        self.hash(Hash::new(), plan, rect).finish()
    }

    /// All the layers are mixed into one running hash. A separate hash of another layer could equal
    /// the state so far, and would then cancel it.
    fn hash(&self, mut hash: Hash, plan: &Plan, rect: &Rect) -> Hash {
        hash = hash.word(self.zones.fingerprint(&plan.layer.zone, rect));
        hash = hash.word(self.keep_outs.fingerprint(&plan.layer, rect));
        for thinning in &plan.thinnings {
            if let Thinning::Mask(mask) = thinning {
                hash = hash.word(MaskReader::new(mask, &self.paint).fingerprint(rect));
            }
        }
        for other in &plan.neighbors {
            hash = self.hash(hash, &other.plan, &rect.padded(other.distance));
        }
        hash
    }
}
