//! The cubes that a view references, and every change of their state.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::batches::{Reports, ResidentBatches, id_of};
use crate::base::{Handle, Slab};
use crate::math::Box3;
use crate::scatter::{CubeKey, CubeRemovals, Plan, SurfaceBatch, SurfaceSet};
use crate::stream::Ranking;
use crate::stream::surface_jobs::job::{BatchChange, ShownBefore, SurfaceResult};
use crate::stream::surface_jobs::revision::RevisedBatch;
use crate::tick::Revisions;
use crate::{Owner, Stats};

/// A cube shows its old content, if it has any, until a job replaces that.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CubeState {
    /// It is in line for a job.
    Waiting,
    Growing,
    /// Something has changed since its job was made. That result is shown, and then it waits again.
    GrowingOutdated,
    Current,
}

pub(super) struct Cube {
    pub(super) layer: Handle,
    pub(super) key: CubeKey,
    pub(super) refs: u32,
    pub(super) state: CubeState,
    /// It goes up whenever its batches or its removals change.
    pub(super) version: u32,
    pub(super) content: Option<CubeContent>,
    /// A box around the hits that may have changed since its last job was made. `None` is everything.
    pub(super) stale: Option<Box3>,
}

pub(super) struct CubeContent {
    pub(super) plan: Arc<Plan>,
    pub(super) fingerprint: u64,
    /// It was grown before any surface with a later serial number was added.
    pub(super) last_serial: u64,
    /// A batch stays when it has become empty, so that the events about it can be looked up.
    pub(super) batches: Vec<Handle>,
}

#[derive(Default)]
pub(super) struct CubeTable {
    pub(super) all: Slab<Cube>,
    /// This is a tree because growing a hash map would stall a tick.
    pub(super) by_key: BTreeMap<(Handle, CubeKey), Handle>,
    pub(super) batches: ResidentBatches,
    /// Every waiting cube, nearest first. It may also have others.
    pub(super) order: Ranking,
    /// A change counter for each cube, by its index. The draw layer reads these.
    pub(super) revisions: Revisions,
    /// It has only the counts of chunks.
    pub(super) stats: Stats,
}

/// A search for the cubes of a layer in a block, which can be stopped between any two steps.
pub(super) struct CubeScan {
    layer: Handle,
    block: [CubeKey; 2],
    next: CubeKey,
}

impl CubeScan {
    pub(super) fn new(layer: Handle, block: [CubeKey; 2]) -> Self {
        Self { layer, block, next: block[0] }
    }

    /// Looks at the next cube, and returns it if it is in the block. The outer `None` is the end.
    pub(super) fn step(&mut self, table: &CubeTable) -> Option<Option<Handle>> {
        let [low, high] = self.block;
        let rest = table.by_key.range((self.layer, self.next)..).next();
        let (&(_, [x, y, z]), &cube) = rest.filter(|(found, _)| **found <= (self.layer, high))?;
        let is_inside = (low[1]..=high[1]).contains(&y) && (low[2]..=high[2]).contains(&z);
        self.next = match () {
            _ if y < low[1] => [x, low[1], low[2]],
            _ if y > high[1] => [x + 1, low[1], low[2]],
            _ if z >= high[2] => [x, y + 1, low[2]],
            _ => [x, y, low[2].max(z + 1)],
        };
        Some(is_inside.then_some(cube))
    }
}

impl CubeTable {
    pub(super) fn find(&self, layer: Handle, key: CubeKey) -> Option<Handle> {
        self.by_key.get(&(layer, key)).copied()
    }

    pub(super) fn content(&self, layer: Handle, key: CubeKey) -> Option<&CubeContent> {
        self.all.get(self.find(layer, key)?)?.content.as_ref()
    }

    /// Adds a cube that no view references yet.
    pub(super) fn add(&mut self, layer: Handle, key: CubeKey) -> Handle {
        let state = CubeState::Waiting;
        let handle = self.all.insert(Cube {
            layer,
            key,
            refs: 0,
            state,
            version: 0,
            content: None,
            stale: None,
        });
        self.by_key.insert((layer, key), handle);
        self.stats.pending_chunks += 1;
        handle
    }

    /// Gives a cube a place in line, if it is waiting.
    pub(super) fn rank(&mut self, handle: Handle, distance_squared: f64) {
        if self.all.get(handle).is_some_and(|cube| cube.state == CubeState::Waiting) {
            self.order.push(Reverse(((distance_squared as f32).to_bits(), handle)));
        }
    }

    /// Drops a view's reference, and deletes the cube if that was the last.
    pub(super) fn drop_ref(&mut self, handle: Handle, reports: &mut Reports<'_>) {
        let Some(cube) = self.all.get_mut(handle) else { return };
        cube.refs -= 1;
        if cube.refs == 0 {
            self.stats.pending_chunks -= usize::from(cube.state != CubeState::Current);
            self.stats.chunks_cancelled += u64::from(cube.state != CubeState::Current);
            self.by_key.remove(&(cube.layer, cube.key));
            self.empty(handle, reports);
            self.all.remove(handle);
        }
    }

    fn empty(&mut self, handle: Handle, reports: &mut Reports<'_>) {
        if let Some(content) = self.touch(handle).and_then(|cube| cube.content.take()) {
            content.batches.iter().for_each(|&batch| _ = self.batches.remove(batch, reports));
            self.stats.chunks -= 1;
        }
    }

    /// Notes that a cube's batches change.
    fn touch(&mut self, handle: Handle) -> Option<&mut Cube> {
        let cube = self.all.get_mut(handle)?;
        cube.version = cube.version.wrapping_add(1);
        self.revisions.touch(handle.index as usize);
        Some(cube)
    }

    /// Has a cube grown again, ahead of those that have never been.
    pub(super) fn outdate(&mut self, handle: Handle, stale: Option<Box3>) {
        let Some(cube) = self.all.get_mut(handle) else { return };
        cube.stale = cube.stale.zip(stale).map(|(known, more)| known.union(&more));
        match cube.state {
            CubeState::Waiting | CubeState::GrowingOutdated => {}
            CubeState::Growing => cube.state = CubeState::GrowingOutdated,
            CubeState::Current => {
                cube.state = CubeState::Waiting;
                self.stats.pending_chunks += 1;
                self.rank(handle, 0.0);
            }
        }
    }

    /// Gives a cube a plan by which the same instances grow.
    pub(super) fn restyle(&mut self, handle: Handle, plan: &Arc<Plan>, reports: &mut Reports<'_>) {
        let content = self.all.get_mut(handle).and_then(|cube| cube.content.as_mut());
        if let Some(content) = content.filter(|content| !Arc::ptr_eq(&content.plan, plan)) {
            content.plan = plan.clone();
            content.batches.iter().for_each(|&batch| self.batches.restyle(batch, plan, reports));
            self.revisions.touch(handle.index as usize);
        }
    }

    /// Brings the batches on a surface up to date with where it is, or removes them if it is gone.
    pub(super) fn follow_surface(
        &mut self,
        handle: Handle,
        surfaces: &SurfaceSet,
        reports: &mut Reports<'_>,
    ) {
        for batch in Vec::from_iter(self.batches.on(handle)) {
            let surface = surfaces.get(handle);
            let cube = match surface {
                Some(surface) => self.batches.carry(batch, surface.motion.clone(), reports),
                None => self.batches.remove(batch, reports),
            };
            let content = cube.and_then(|cube| self.touch(cube)?.content.as_mut());
            if let Some(content) = content.filter(|_| surface.is_none()) {
                content.batches.retain(|&other| other != batch);
            }
        }
    }

    /// Makes a cube's batches show exactly what has not been removed. Returns the number of instances.
    pub(super) fn apply_removals(
        &mut self,
        handle: Handle,
        removals: &CubeRemovals,
        reports: &mut Reports<'_>,
    ) -> usize {
        let Some(content) = self.all.get(handle).and_then(|cube| cube.content.as_ref()) else {
            return 0;
        };
        let (mut count, mut has_changed) = (0, false);
        for &batch in &content.batches {
            let Some(old) = self.batches.all.get(batch) else { continue };
            count += old.batch.all().len();
            if let Some(revised) = RevisedBatch::with_removals(&old.batch, &old.plan, removals) {
                self.batches.revise(batch, revised, reports);
                has_changed = true;
            }
        }
        if has_changed {
            self.touch(handle);
        }
        count
    }

    /// What a job must know to work out how a cube changes.
    pub(super) fn shown_before(
        &self,
        cube: &Cube,
        removals: impl FnOnce() -> CubeRemovals,
    ) -> Option<ShownBefore> {
        let &CubeContent { fingerprint, last_serial, ref batches, .. } = cube.content.as_ref()?;
        let batches =
            batches.iter().filter_map(|&at| Some(self.batches.all.get(at)?.batch.clone()));
        Some(ShownBefore {
            version: cube.version,
            fingerprint,
            batches: batches.collect(),
            removals: removals(),
            last_serial,
        })
    }

    /// Shows a job's result, and returns how many events that took. `removals` are the cube's newest.
    pub(super) fn accept(
        &mut self,
        SurfaceResult { job, fingerprint, grown, mut changes }: SurfaceResult,
        surfaces: &SurfaceSet,
        removals: impl Fn() -> CubeRemovals,
        reports: &mut Reports<'_>,
    ) -> usize {
        self.stats.chunks_grown += 1;
        let Some(cube) = self.all.get(job.chunk) else { return 0 };
        let (handle, is_outdated, first_event) =
            (job.chunk, cube.state == CubeState::GrowingOutdated, reports.events.len());
        let last_serial = job.overlays.surfaces.last_serial;
        match job.before.as_ref().filter(|before| before.fingerprint == fingerprint) {
            Some(before) if before.version == cube.version => {}
            Some(_) => {
                let now = self.shown_before(cube, &removals);
                changes = now.map(|now| job.changes(&now, &grown)).unwrap_or_default();
            }
            None => {
                self.empty(handle, reports);
                self.stats.chunks += 1;
                changes = grown.into_iter().map(BatchChange::Added).collect();
            }
        }
        self.restyle(handle, &job.plan, reports);
        if !changes.is_empty() {
            self.touch(handle);
        }

        let Some(cube) = self.all.get_mut(handle) else { return 0 };
        let new = || CubeContent {
            plan: job.plan.clone(),
            fingerprint,
            last_serial,
            batches: Vec::new(),
        };
        let content = cube.content.get_or_insert_with(new);
        content.last_serial = last_serial;
        let newest = std::cell::LazyCell::new(removals);
        for change in changes {
            let (mut batch, restored) = match change {
                BatchChange::Revised(index, revised) => {
                    self.batches.revise(content.batches[index], revised, reports);
                    continue;
                }
                BatchChange::Restored(revised) => (revised.batch.clone(), Some(revised)),
                BatchChange::Added(batch) => (without_removed(batch, &job.plan, &newest), None),
            };
            let Some(surface) = surfaces.get(batch.frame.surface) else { continue };
            batch.frame.motion = surface.motion.clone();
            let added = self.batches.add(handle, &job.plan, batch, reports);
            restored
                .into_iter()
                .for_each(|mut it| it.emit_events(Owner::Batch(id_of(added)), reports.events));
            content.batches.push(added);
        }

        cube.state = CubeState::Current;
        self.stats.pending_chunks -= 1;
        if is_outdated {
            self.outdate(handle, Some(Box3::NOTHING));
        }
        reports.events.len() - first_event
    }
}

fn without_removed(batch: SurfaceBatch, plan: &Plan, removals: &CubeRemovals) -> SurfaceBatch {
    let revised =
        (!removals.is_empty()).then(|| RevisedBatch::with_removals(&batch, plan, removals));
    revised.flatten().map_or(batch, |revised| revised.batch)
}
