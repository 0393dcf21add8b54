//! Registration makes a group's records agree with transforms that the host has changed.
//!
//! The host's call keeps the records that still match, and removes the others. Ticks then insert
//! records for the slots that have none. So a new registration does not undo the work of the last,
//! and a group that gains an instance every frame still follows the ground.

use rustc_hash::FxHashMap;

use super::tracking::{Registration, RegistrationStep};
use crate::follow::{ChangedSlots, FullRecord, Group, GroupStage, KdTree, OutOfStep, match_key};
use crate::math::TransformSummary;
use crate::math::point_at;
use crate::{Anchor, FollowEvent, Reason, Transform};

/// One step inserts or swaps at most `SLOTS` slots, or trims at most `LEAVES` leaves.
const SLOTS: usize = 128;
const LEAVES: usize = 32;

impl Registration {
    fn has_record(&self, slot: usize) -> bool {
        self.recorded[slot / 64] >> (slot % 64) & 1 == 1
    }

    fn next_without_record(&self, from: usize) -> usize {
        let mut slot = from;
        while self.recorded.get(slot / 64).is_some_and(|&word| word >> (slot % 64) & 1 == 1) {
            slot += (self.recorded[slot / 64] >> (slot % 64)).trailing_ones() as usize;
        }
        slot
    }
}

impl Group {
    /// Matches the existing records, side entries and anchors with new transforms, and returns the
    /// work that is left for ticks.
    pub(super) fn match_records(
        &mut self,
        transforms: &[Transform],
        anchor: &Anchor,
    ) -> Registration {
        let recorded = vec![0; transforms.len().div_ceil(64)];
        let next = RegistrationStep::Insert { slot: 0 };
        let mut work = Registration { recorded, hidden_slots: Vec::new(), next };
        let mut unindexed = std::mem::take(&mut self.unindexed);
        let starts_over = self.tree.is_too_sparse(transforms.len());
        self.displaced = self.tree.retain(
            |&FullRecord { record, mark, .. }| {
                let transform = transforms.get(record.slot())?;
                let is_unchanged = match mark {
                    Some(mark) => match_key(transform) == (mark, record.point),
                    None => {
                        point_at(transform.on_plane()) == record.point
                            && anchor.base(transform).is_none()
                    }
                };
                (is_unchanged && !starts_over).then_some(transform.id)
            },
            |record| {
                work.recorded[record.slot() / 64] |= 1 << (record.slot() % 64);
                work.hidden_slots.extend(record.is_hidden().then_some(record.slot() as u32));
            },
            &mut unindexed,
        );

        if starts_over {
            self.tree = KdTree::new(self.tree.area);
        }

        let known = unindexed.into_iter().filter_map(|e| Some((e.match_key()?, e)));
        let mut known: FxHashMap<_, _> = known.collect();
        if !known.is_empty() || *anchor != Anchor::UNEDITED {
            for (slot, transform) in transforms.iter().enumerate().rev() {
                if work.has_record(slot) {
                    continue;
                }
                let anchored =
                    || Some(FullRecord::as_put(transform, slot, Some(anchor.base(transform)?)));
                let found = known.remove(&match_key(transform)).or_else(anchored);
                if let Some(mut entry) = found {
                    entry.record.set(slot, entry.record.is_hidden());
                    work.hidden_slots.extend(entry.record.is_hidden().then_some(slot as u32));
                    self.unindexed.push(entry);
                }
            }
        }
        self.displaced += self.unindexed.len();
        self.hidden = work.hidden_slots.len();
        work
    }

    /// Begins a registration.
    pub(crate) fn restart(
        &mut self,
        transforms: &[Transform],
        summary: TransformSummary,
        anchor: &Anchor,
    ) {
        let work = self.match_records(transforms, anchor);
        self.tree.make_room(summary.area(), summary.len);
        // Until the hidden instances are moved to the end, do not show any slot that was not shown
        // before.
        let most = summary.len - self.hidden;
        let is_partitioned = work.hidden_slots.iter().all(|&slot| slot as usize >= most);
        self.shown = if is_partitioned { most } else { self.shown.min(most) };
        self.stage = GroupStage::Registering(Box::new(work));
        let mut changed = ChangedSlots::none(summary.len);
        changed.add_all(&self.changed, summary.len);
        (self.summary, self.changed) = (summary, changed);
        (self.is_new, self.is_missing) = (true, false);
    }

    /// Adds a `Restored` event for each hidden instance, without moving it.
    pub(crate) fn restore_all(&mut self, transforms: &[Transform], events: &mut Vec<FollowEvent>) {
        if self.hidden == 0 || transforms.is_empty() {
            return;
        }
        let (owner, reason) = (self.owner, Reason::Untracked);
        let mut slots = self.match_records(transforms, &Anchor::UNEDITED).hidden_slots;
        slots.sort_unstable();
        for slot in slots {
            let transform = transforms[slot as usize];
            events.push(FollowEvent::Restored { owner, slot, transform, reason });
        }
    }

    /// Takes one step of the registration, if one is in progress.
    pub(crate) fn register_some(
        &mut self,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<(), OutOfStep> {
        let GroupStage::Registering(work) = &mut self.stage else { return Ok(()) };
        match work.next {
            RegistrationStep::Insert { mut slot } => {
                for _ in 0..SLOTS {
                    slot = work.next_without_record(slot);
                    let Some(transform) = transforms.get(slot) else {
                        self.unindexed = Vec::new();
                        work.next = RegistrationStep::Trim { leaf: 0 };
                        return Ok(());
                    };
                    let unindexed =
                        self.unindexed.last().filter(|entry| entry.record.slot() == slot);
                    let plain = FullRecord::as_put(transform, slot, None);
                    self.tree.insert(*unindexed.unwrap_or(&plain), transforms).ok_or(OutOfStep)?;
                    self.unindexed.pop_if(|entry| entry.record.slot() == slot);
                    slot += 1;
                }
                work.next = RegistrationStep::Insert { slot };
            }
            RegistrationStep::Trim { leaf } => {
                work.next = match self.tree.trim(leaf, LEAVES) {
                    Some(leaf) => RegistrationStep::Trim { leaf },
                    None => RegistrationStep::Partition { border: transforms.len() - self.hidden },
                };
            }
            RegistrationStep::Partition { border } => {
                let mut misplaced = std::mem::take(&mut work.hidden_slots);
                let border = self.partition_some(border, &mut misplaced, transforms, events)?;
                if let GroupStage::Registering(work) = &mut self.stage
                    && !misplaced.is_empty()
                {
                    work.hidden_slots = misplaced;
                    work.next = RegistrationStep::Partition { border };
                } else {
                    self.stage = GroupStage::Following;
                    self.shown = transforms.len() - self.hidden;
                }
            }
        }
        Ok(())
    }

    /// Takes some slots off the list of hidden ones. Each that lies in the shown part is swapped
    /// with the next shown instance from `border` on. Returns the new `border`.
    fn partition_some(
        &mut self,
        mut border: usize,
        hidden_slots: &mut Vec<u32>,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<usize, OutOfStep> {
        for _ in 0..SLOTS {
            let Some(slot) = hidden_slots.last().map(|&slot| slot as usize) else { break };
            if slot < transforms.len() - self.hidden {
                let transform = transforms.get(border).ok_or(OutOfStep)?;
                let other = self.tree.record_mut(transform, border).ok_or(OutOfStep)?;
                border += 1;
                if other.is_hidden() {
                    continue;
                }
                self.swap_misplaced(border - 1, slot, transforms, events)?;
            }
            hidden_slots.pop();
        }
        Ok(border)
    }

    fn swap_misplaced(
        &mut self,
        from: usize,
        hidden_slot: usize,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<(), OutOfStep> {
        // Go through a spare slot number, or two records in one leaf could have the same slot for a
        // moment.
        let spare = transforms.len();
        for (slot, was, is, hidden) in [
            (hidden_slot, hidden_slot, spare, true),
            (from, from, hidden_slot, false),
            (hidden_slot, spare, from, true),
        ] {
            self.tree.record_mut(&transforms[slot], was).ok_or(OutOfStep)?.set(is, hidden);
        }
        self.swap_slots(from, hidden_slot, transforms, events);
        Ok(())
    }
}
