//! Finds the slot of an instance by its id, in a group that a world owns.

use std::collections::BTreeMap;

use crate::Transform;

/// The slot of an id that the group does not have.
const ABSENT: u32 = u32::MAX;

/// The table only grows up to this length, since it never shrinks, and growing may copy it.
const MOST_APPENDED: usize = 1 << 16;

/// The ids that the group began with have a table, and most later ones go into a tree. So nothing
/// ever has to be rehashed.
#[derive(Default)]
pub(crate) struct SlotIndex {
    /// The ids in the table, sorted. It is empty if they count up from `first_id`.
    ids: Vec<u64>,
    first_id: u64,
    slots: Vec<u32>,
    added: BTreeMap<u64, u32>,
}

impl SlotIndex {
    pub(crate) fn of(transforms: &[Transform]) -> Self {
        let all = transforms.iter().zip(0..).map(|(transform, slot)| (transform.id, slot));
        let range = |[low, high]: [u64; 2], (id, _): (u64, u32)| [low.min(id), high.max(id)];
        let [first_id, last_id] = all.clone().fold([u64::MAX, 0], range);
        let mut index = Self { first_id, ..Self::default() };
        // A table that is a third full takes as much memory as a list of the ids would.
        match last_id.checked_sub(first_id).filter(|&span| span / 3 < transforms.len() as u64) {
            Some(span) => {
                index.slots = vec![ABSENT; span as usize + 1];
                all.for_each(|(id, slot)| index.slots[(id - first_id) as usize] = slot);
            }
            None => {
                let mut sorted = Vec::from_iter(all);
                sorted.sort_unstable_by_key(|&(id, _)| id);
                (index.ids, index.slots) = sorted.into_iter().unzip();
            }
        }
        index
    }

    fn place_in_table(&self, id: u64) -> Option<usize> {
        if !self.ids.is_empty() {
            return self.ids.binary_search(&id).ok();
        }
        let offset = id.wrapping_sub(self.first_id);
        (offset < self.slots.len() as u64).then_some(offset as usize)
    }

    /// Says whether the table can grow by this id, as it can when a game counts its ids up.
    fn is_next_in_table(&self, id: u64) -> bool {
        let follows =
            self.slots.is_empty() || self.first_id.checked_add(self.slots.len() as u64) == Some(id);
        follows && self.ids.is_empty() && self.added.is_empty() && self.slots.len() < MOST_APPENDED
    }

    pub(crate) fn get(&self, id: u64) -> Option<usize> {
        let slot = match self.place_in_table(id) {
            Some(at) => self.slots[at],
            None => *self.added.get(&id)?,
        };
        (slot != ABSENT).then_some(slot as usize)
    }

    /// Sets the slot of an id, or forgets the id.
    pub(super) fn set(&mut self, id: u64, slot: Option<usize>) {
        match (self.place_in_table(id), slot.map(|slot| slot as u32)) {
            (Some(at), slot) => self.slots[at] = slot.unwrap_or(ABSENT),
            (None, Some(slot)) if self.is_next_in_table(id) => {
                self.first_id = id - self.slots.len() as u64;
                self.slots.push(slot);
            }
            (None, Some(slot)) => _ = self.added.insert(id, slot),
            (None, None) => _ = self.added.remove(&id),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.slots.iter().filter(|&&slot| slot != ABSENT).count() + self.added.len()
    }
}
