//! Changes a batch on a surface so that as few instances as possible get another slot, and lists the
//! events that describe the change.

use rustc_hash::FxHashMap;

use crate::scatter::{CubeRemovals, IdWindow, Plan, SurfaceBatch, SurfaceInstance};
use crate::{Batch, FollowEvent, Instance, Owner, Reason};

/// The events have this owner until the batch's id is known.
const UNKNOWN: Owner = Owner::Actor(0);

/// A batch that has changed.
pub(crate) struct RevisedBatch {
    pub(crate) batch: SurfaceBatch,
    /// The slots that have new content. The end is below the start if there are none.
    pub(crate) dirty: [u32; 2],
    events: Vec<FollowEvent>,
}

struct BatchRevision<'a> {
    old: &'a SurfaceBatch,
    unpacker: Batch<'a>,
    removals: &'a CubeRemovals,
    shown: Vec<Instance>,
    removed: Vec<Instance>,
    dirty: [u32; 2],
    events: Vec<FollowEvent>,
}

impl RevisedBatch {
    /// Gives a batch the instances that have been grown for it.
    /// Those outside the window stay. Returns `None` if nothing changes.
    pub(crate) fn regrown(
        old: &SurfaceBatch,
        plan: &Plan,
        removals: &CubeRemovals,
        window: Option<&IdWindow>,
        grown: &[Instance],
    ) -> Option<Self> {
        let local = |instance: &Instance| SurfaceInstance::of(*instance).local().0;
        let is_inside =
            |it: &Instance| window.is_none_or(|ids| ids.has(SurfaceInstance::of(*it).local()));
        if grown.is_empty() && !old.all().iter().any(is_inside) {
            return None;
        }
        let places = FxHashMap::from_iter(grown.iter().map(local).zip(0u32..));
        let mut is_new = vec![true; grown.len()];
        let mut revision = BatchRevision::of(old, plan, removals, |old| {
            if !is_inside(&old) {
                return Some(old);
            }
            let at = *places.get(&local(&old))? as usize;
            is_new[at] = false;
            Some(grown[at])
        });
        let newcomers = grown.iter().zip(is_new).filter(|(_, is_new)| *is_new);
        newcomers.for_each(|(&instance, _)| revision.add(instance, Reason::Surface));
        revision.finish()
    }

    /// Removes a batch's instances, or brings them back. Returns `None` if nothing changes.
    pub(crate) fn with_removals(
        old: &SurfaceBatch,
        plan: &Plan,
        removals: &CubeRemovals,
    ) -> Option<Self> {
        let is_right =
            |all: &[Instance], removed| all.iter().all(|&it| removals.has_instance(it) == removed);
        if is_right(old.shown(), false) && is_right(old.removed(), true) {
            return None;
        }
        BatchRevision::of(old, plan, removals, Some).finish()
    }

    pub(crate) fn emit_events(&mut self, batch: Owner, events: &mut Vec<FollowEvent>) {
        for event in &mut self.events {
            if let FollowEvent::Moved { owner, .. }
            | FollowEvent::Hidden { owner, .. }
            | FollowEvent::Restored { owner, .. }
            | FollowEvent::SlotChanged { owner, .. } = event
            {
                *owner = batch;
            }
        }
        events.append(&mut self.events);
    }
}

impl<'a> BatchRevision<'a> {
    /// Updates the instances that a batch has. `fate` says what each has become, if it still grows.
    fn of(
        old: &'a SurfaceBatch,
        plan: &'a Plan,
        removals: &'a CubeRemovals,
        mut fate: impl FnMut(Instance) -> Option<Instance>,
    ) -> Self {
        let (shown, removed, events) = (old.shown().to_vec(), Vec::new(), Vec::new());
        let mut revision = Self {
            old,
            unpacker: old.view(plan),
            removals,
            shown,
            removed,
            dirty: [u32::MAX, 0],
            events,
        };
        // Go backward, so that the last instance, which fills each gap, is already up to date.
        for (slot, &was) in old.shown().iter().enumerate().rev() {
            match fate(was) {
                None => revision.hide(slot, Reason::Surface),
                Some(now) if removals.has_instance(now) => {
                    revision.hide(slot, Reason::Removed);
                    revision.removed.push(now);
                }
                Some(now) if now != was => revision.overwrite(slot, now),
                Some(_) => {}
            }
        }
        old.removed()
            .iter()
            .filter_map(|&was| fate(was))
            .for_each(|now| revision.add(now, Reason::Fit));
        revision
    }

    fn mark(&mut self, slot: usize) -> u32 {
        self.dirty = [self.dirty[0].min(slot as u32), self.dirty[1].max(slot as u32 + 1)];
        slot as u32
    }

    fn hide(&mut self, slot: usize, reason: Reason) {
        let transform = self.unpacker.placement(self.shown.swap_remove(slot)).into();
        self.events.push(FollowEvent::Hidden {
            owner: UNKNOWN,
            slot: slot as u32,
            transform,
            reason,
        });
        if let Some(&filler) = self.shown.get(slot) {
            let (id, from, to) =
                (self.unpacker.id(filler), self.shown.len() as u32, self.mark(slot));
            self.events.push(FollowEvent::SlotChanged { owner: UNKNOWN, id, from, to });
        }
    }

    fn overwrite(&mut self, slot: usize, instance: Instance) {
        let was = std::mem::replace(&mut self.shown[slot], instance);
        let (slot, transform) = (self.mark(slot), self.unpacker.placement(instance).into());
        // It may only have another tint.
        if transform != self.unpacker.placement(was).into() {
            self.events.push(FollowEvent::Moved { owner: UNKNOWN, slot, transform });
        }
    }

    fn add(&mut self, instance: Instance, reason: Reason) {
        if self.removals.has_instance(instance) {
            return self.removed.push(instance);
        }
        let (slot, transform) =
            (self.mark(self.shown.len()), self.unpacker.placement(instance).into());
        self.shown.push(instance);
        self.events.push(FollowEvent::Restored { owner: UNKNOWN, slot, transform, reason });
    }

    fn finish(self) -> Option<RevisedBatch> {
        let Self { old, shown, removed, dirty, events, .. } = self;
        if shown == old.shown() && removed == old.removed() {
            return None;
        }
        let batch = SurfaceBatch::with_shown(
            old.frame.clone(),
            old.mesh(),
            [&shown[..], &removed].concat(),
            shown.len(),
        );
        Some(RevisedBatch { batch, dirty, events })
    }
}
