//! A request to grow one chunk on surfaces, and its result.

use std::sync::Arc;

use super::revision::RevisedBatch;
use crate::Simd;
use crate::base::Handle;
use crate::scatter::{
    CubeKey, CubeRemovals, IdWindow, Kernel, Overlays, Plan, SurfaceBatch, SurfaceRecipe,
};

pub(crate) struct SurfaceJob {
    pub(crate) chunk: Handle,
    pub(crate) key: CubeKey,
    pub(crate) plan: Arc<Plan>,
    pub(crate) overlays: Arc<Overlays>,
    pub(crate) simd: Simd,
    pub(crate) before: Option<ShownBefore>,
    /// The ids that can differ from before, unless the rules do. With `None`, all can.
    pub(crate) window: Option<IdWindow>,
}

/// What a chunk showed when its job was made.
pub(crate) struct ShownBefore {
    /// The chunk's version then. With another, the differences from this are of no use.
    pub(crate) version: u32,
    pub(crate) fingerprint: u64,
    pub(crate) batches: Vec<Arc<SurfaceBatch>>,
    pub(crate) removals: CubeRemovals,
    /// The plants of a surface with a later serial number have not come back, but are new.
    pub(crate) last_serial: u64,
}

pub(crate) struct SurfaceResult {
    pub(crate) job: SurfaceJob,
    pub(crate) fingerprint: u64,
    pub(crate) grown: Vec<SurfaceBatch>,
    /// It is empty unless the chunk showed something by the same rules.
    pub(crate) changes: Vec<BatchChange>,
}

pub(crate) enum BatchChange {
    /// With the batch's index in the chunk.
    Revised(usize, RevisedBatch),
    /// A new batch on a surface that was there before. It has an event for each instance.
    Restored(RevisedBatch),
    /// A batch on a new surface, of which nothing has been removed yet.
    Added(SurfaceBatch),
}

impl SurfaceJob {
    /// Returns the fields of a [`SurfaceResult`] after the first.
    pub(crate) fn run(&self, kernel: &mut Kernel) -> (u64, Vec<SurfaceBatch>, Vec<BatchChange>) {
        scope!("sward::surfaces::grow");
        let recipe = SurfaceRecipe { plan: &self.plan, overlays: &self.overlays, simd: self.simd };
        let fingerprint = recipe.fingerprint(self.key);
        let before = self.before.as_ref().filter(|before| before.fingerprint == fingerprint);
        let window = before.and(self.window.as_ref());
        let grown = kernel.on_surfaces().grow(recipe, self.key, window, |_, _| {});
        let changes = before.map(|before| self.changes(before, &grown)).unwrap_or_default();
        (fingerprint, grown, changes)
    }

    /// Lists what turns a chunk's batches into those that have been grown.
    pub(crate) fn changes(&self, before: &ShownBefore, grown: &[SurfaceBatch]) -> Vec<BatchChange> {
        let kind = |batch: &SurfaceBatch| (batch.frame.surface, batch.mesh());
        let revise = |old: &SurfaceBatch, new: &[_]| {
            RevisedBatch::regrown(old, &self.plan, &before.removals, self.window.as_ref(), new)
        };
        let mut unmatched =
            rustc_hash::FxHashMap::from_iter(grown.iter().map(|new| (kind(new), new)));
        let mut changes = Vec::new();
        for (index, old) in before.batches.iter().enumerate() {
            let new = unmatched.remove(&kind(old)).map_or(&[][..], SurfaceBatch::all);
            changes.extend(revise(old, new).map(|revised| BatchChange::Revised(index, revised)));
        }
        for new in grown.iter().filter(|new| unmatched.contains_key(&kind(new))) {
            let surface = self.overlays.surfaces.get(new.frame.surface);
            if surface.is_some_and(|surface| surface.serial <= before.last_serial) {
                let empty = SurfaceBatch::new(new.frame.clone(), new.mesh(), Vec::new());
                changes.extend(revise(&empty, new.all()).map(BatchChange::Restored));
            } else {
                changes.push(BatchChange::Added(new.clone()));
            }
        }
        changes
    }
}
