//! The resident batches on surfaces, and the events about them.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::{Handle, Slab};
use crate::math::Motion;
use crate::scatter::{Plan, SurfaceBatch};
use crate::stream::SolidChanges;
use crate::stream::chunks::events::BatchLog;
use crate::stream::surface_jobs::revision::RevisedBatch;
use crate::{BatchId, Event, FollowEvent, Owner, Stats};

/// Set in the slot of each id here, and in none of the ground's.
const ON_SURFACE: u32 = 1 << 31;

/// Where changes are reported.
pub(crate) struct Reports<'a> {
    pub(crate) log: &'a mut BatchLog,
    pub(crate) solids: &'a mut SolidChanges,
    pub(crate) events: &'a mut Vec<FollowEvent>,
}

pub(super) struct ResidentBatch {
    pub(super) cube: Handle,
    pub(super) plan: Arc<Plan>,
    /// A job may share it.
    pub(super) batch: Arc<SurfaceBatch>,
    /// The editions of the event list that added it, and that last added or restyled it.
    edition: u32,
    style_edition: u32,
}

#[derive(Default)]
pub(super) struct ResidentBatches {
    pub(super) all: Slab<ResidentBatch>,
    /// The surface and the handle of each.
    pub(super) by_surface: BTreeSet<(Handle, Handle)>,
    pub(super) instances: usize,
    pub(super) bytes: usize,
}

pub(super) fn id_of(handle: Handle) -> BatchId {
    let id = BatchId::from_bits(handle.to_bits(0));
    BatchId { slot: id.slot | ON_SURFACE, ..id }
}

impl ResidentBatch {
    fn note_solids(&self, reports: &mut Reports<'_>) {
        if self.plan.layer.collision && !self.batch.all().is_empty() {
            reports.solids.add(self.batch.view(&self.plan).world_bounds().rect());
        }
    }

    fn is_known(&self, reports: &Reports<'_>) -> bool {
        self.edition != reports.log.list.edition
    }
}

impl ResidentBatches {
    pub(super) fn get(&self, id: BatchId) -> Option<&ResidentBatch> {
        let own = BatchId { slot: id.slot.checked_sub(ON_SURFACE)?, ..id };
        self.all.get(Handle::from_bits(own.to_bits(), 0))
    }

    pub(super) fn on(&self, surface: Handle) -> impl Iterator<Item = Handle> {
        let from = self.by_surface.range((surface, Handle::LEAST)..);
        from.take_while(move |(own, _)| *own == surface).map(|&(_, batch)| batch)
    }

    pub(super) fn add_to(&self, stats: &mut Stats) {
        stats.batches += self.all.len();
        stats.instances += self.instances;
        stats.resident_bytes += self.bytes;
    }

    pub(super) fn add(
        &mut self,
        cube: Handle,
        plan: &Arc<Plan>,
        batch: SurfaceBatch,
        reports: &mut Reports<'_>,
    ) -> Handle {
        self.instances += batch.shown().len();
        self.bytes += batch.bytes();
        let (surface, edition) = (batch.frame.surface, reports.log.list.edition);
        let new = ResidentBatch {
            cube,
            plan: plan.clone(),
            batch: batch.into(),
            edition,
            style_edition: edition,
        };
        new.note_solids(reports);
        let handle = self.all.insert(new);
        self.by_surface.insert((surface, handle));
        reports.log.list.events.push(Event::BatchAdded(id_of(handle)));
        handle
    }

    /// Returns the batch's cube.
    pub(super) fn remove(&mut self, handle: Handle, reports: &mut Reports<'_>) -> Option<Handle> {
        let old = self.all.remove(handle)?;
        self.by_surface.remove(&(old.batch.frame.surface, handle));
        self.instances -= old.batch.shown().len();
        self.bytes -= old.batch.bytes();
        old.note_solids(reports);
        reports.log.needs_pruning = true;
        if old.is_known(reports) {
            reports
                .log
                .list
                .events
                .push(Event::BatchRemoved(id_of(handle), old.plan.layer.release));
        }
        Some(old.cube)
    }

    pub(super) fn revise(
        &mut self,
        handle: Handle,
        mut revised: RevisedBatch,
        reports: &mut Reports<'_>,
    ) {
        let Some(resident) = self.all.get_mut(handle) else { return };
        revised.emit_events(Owner::Batch(id_of(handle)), reports.events);
        if resident.is_known(reports) {
            reports.log.add_dirty_range(id_of(handle), revised.dirty);
        }
        resident.note_solids(reports);
        let old = std::mem::replace(&mut resident.batch, revised.batch.into());
        resident.note_solids(reports);
        self.instances = self.instances + resident.batch.shown().len() - old.shown().len();
        self.bytes = self.bytes + resident.batch.bytes() - old.bytes();
    }

    /// Gives a batch a plan by which the same instances grow.
    pub(super) fn restyle(&mut self, handle: Handle, plan: &Arc<Plan>, reports: &mut Reports<'_>) {
        let Some(resident) = self.all.get_mut(handle) else { return };
        resident.note_solids(reports);
        resident.plan = plan.clone();
        resident.note_solids(reports);
        let edition = reports.log.list.edition;
        if std::mem::replace(&mut resident.style_edition, edition) != edition {
            reports.log.list.events.push(Event::BatchRestyled(id_of(handle)));
        }
    }

    /// Moves a batch with its surface, and returns its cube.
    pub(super) fn carry(
        &mut self,
        handle: Handle,
        motion: Option<Arc<Motion>>,
        reports: &mut Reports<'_>,
    ) -> Option<Handle> {
        let resident = self.all.get_mut(handle)?;
        resident.note_solids(reports);
        Arc::make_mut(&mut resident.batch).frame.motion = motion;
        resident.note_solids(reports);
        if resident.is_known(reports) {
            reports.log.add_dirty_range(id_of(handle), [0, resident.batch.shown().len() as u32]);
            reports.events.push(FollowEvent::Replaced(Owner::Batch(id_of(handle))));
        }
        Some(resident.cube)
    }
}
