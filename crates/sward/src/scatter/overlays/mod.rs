//! The overlays are everything that a layer reads about a place, apart from the ground: zones,
//! keep-outs, water, surfaces, paint and removals.

mod keep_outs;
mod key_tree;
mod paint;
mod removals;
mod sparse_grid;
mod zone_filter;
mod zones;

pub(crate) use paint::{MaskReader, PaintTile, TILE as PAINT_TILE, UNPAINTED};
pub(crate) use removals::{cells_in, removed_cells_in};
pub(crate) use sparse_grid::{SparseGrid, SparseGrids};
pub(super) use zones::ZoneIndex;

use std::sync::Arc;

use super::{CellSet, FieldCache, Paths, Plan, SurfaceSet, Thinning, WaterIndex, field_slack};
use crate::base::Hash;
use crate::math::Rect;
use crate::{Ground, Path, Rules};
use keep_outs::KeepOuts;

/// All the overlays of a world or a preview. A clone is a snapshot, and takes constant time.
#[derive(Clone, Default)]
pub(crate) struct Overlays {
    pub(crate) zones: ZoneIndex,
    pub(crate) keep_outs: KeepOuts,
    pub(crate) paths: Paths,
    pub(crate) water: WaterIndex,
    pub(crate) surfaces: SurfaceSet,
    /// All snapshots of one world share this.
    pub(crate) fields: Arc<FieldCache>,
    /// The paint, stored under each mask's identity.
    pub(crate) paint: SparseGrids<PaintTile>,
    /// The removed cells, stored under each layer's cell identity.
    pub(crate) removed: SparseGrids<CellSet>,
}

impl Overlays {
    /// The zones, keep-outs and waters of valid rules, with no surfaces and nothing painted or removed.
    pub(crate) fn of(rules: &Rules, ground: &Ground) -> Self {
        let (paths, zones) = (shared_paths(rules), ZoneIndex::of(&rules.zones));
        let mut all = Self { zones, paths, ..Self::default() };
        for (number, keep_out) in (0..).zip(&rules.keep_outs) {
            all.keep_outs.insert(number, keep_out, &all.paths);
        }
        (0..).zip(&rules.waters).for_each(|(number, water)| all.water.insert(number, water));
        all.water.update(&all.paths, ground);
        all
    }

    /// Adds, changes or removes a shared path, and moves the keep-outs along it. Returns a rectangle
    /// around what has changed of those. Its waters move in their next update.
    pub(crate) fn set_path(&mut self, name: &str, path: Option<Arc<Path>>) -> Option<Rect> {
        let old = self.paths.clone();
        match path {
            _ if old.get(name) == path.as_ref() => return None,
            Some(path) => self.paths.insert(name.to_owned(), path),
            None => self.paths.remove(name),
        };
        self.water.follow_path(name);
        self.keep_outs.follow_path(name, &old, &self.paths)
    }

    /// A hash of all the overlays that decide which of a layer's instances exist in a rectangle. It
    /// leaves out the removals, which are applied to resident chunks in the same way as edits of
    /// the ground.
    pub(crate) fn fingerprint(&self, plan: &Plan, ground: &Ground, rect: &Rect) -> u64 {
        self.hash(Hash::new(), plan, ground, rect).finish()
    }

    /// All the layers are mixed into one running hash. A separate hash of another layer could equal
    /// the state so far, and would then cancel it.
    fn hash(&self, mut hash: Hash, plan: &Plan, ground: &Ground, rect: &Rect) -> Hash {
        hash = hash.word(self.zones.fingerprint(&plan.layer.zone, rect));
        hash = hash.word(self.keep_outs.fingerprint(plan, rect));
        hash = hash.word(self.water_fingerprint(plan, ground, rect));
        for term in plan.thinnings.iter().flat_map(Thinning::masks) {
            hash = hash.word(MaskReader::new(&term.mask, &self.paint).fingerprint(rect));
        }
        for avoided in plan.avoided_surfaces() {
            hash = hash.word(avoided.fingerprint(&self.surfaces, rect));
        }
        for other in &plan.groups {
            hash = hash.word(other.outlines.fingerprint(&rect.padded(other.distance)));
        }
        for other in &plan.neighbors {
            hash = self.hash(hash, &other.plan, ground, &rect.padded(other.distance));
        }
        hash
    }

    fn water_fingerprint(&self, plan: &Plan, ground: &Ground, rect: &Rect) -> u64 {
        if self.water.is_empty() {
            return 0;
        }
        let around =
            rect.padded(plan.shore_reach.map_or(0.0, |meters| meters + field_slack(ground)));
        self.water.fingerprint(&around, || ground.lowest_authored_in(&around))
    }
}

pub(crate) fn shared_paths(rules: &Rules) -> Paths {
    rules.paths.iter().map(|(name, path)| (name.clone(), path.clone().into())).collect()
}
