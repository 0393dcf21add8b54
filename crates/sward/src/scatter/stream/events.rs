//! What changed, for the host to mirror.

use rustc_hash::FxHashSet;

use crate::Release;
use crate::event_log::EventLog;

/// Names a resident batch. It keeps its id through edits of the ground and removals, and gets a
/// new one when its rules or its authored ground change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchId {
    pub(super) slot: u32,
    /// The chunk's serial number, with the index of the batch's mesh in the low 8 bits.
    pub(super) serial: u32,
}

impl BatchId {
    /// As a number that is never 0. It means nothing to another world.
    pub fn to_bits(self) -> u64 {
        u64::from(self.serial) << 32 | u64::from(self.slot.wrapping_add(1))
    }

    /// The id that [`to_bits`](Self::to_bits) gave. Any other number is safe to use.
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: (bits as u32).wrapping_sub(1), serial: (bits >> 32) as u32 }
    }
}

/// A change to the resident batches. Applied in order, events keep a mirror exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A new batch to upload.
    BatchAdded(BatchId),
    /// A batch has the same instances, but its layer's or mesh's settings are new.
    BatchRestyled(BatchId),
    /// A batch has followed the ground, or a removal. Its count and its bounds may be new, and its instances
    /// are from the first of these slots up to the second.
    BatchChanged(BatchId, [u32; 2]),
    /// A batch is gone. The host should keep or destroy its buffer as the layer says.
    BatchRemoved(BatchId, Release),
}

/// The batch events since the host could last have read them.
#[derive(Default)]
pub(super) struct BatchLog {
    pub(super) list: EventLog<Event>,
    /// Whether the list may name a batch that has since gone, or slots that it has since lost.
    pub(super) needs_pruning: bool,
    has_changes: bool,
    /// The batches that this list adds to chunks which were there before.
    late: FxHashSet<BatchId>,
}

impl BatchLog {
    pub(super) fn begin(&mut self, is_tick: bool) {
        if self.list.begin(is_tick) && std::mem::take(&mut self.has_changes) {
            self.late.clear();
        }
    }

    pub(super) fn add_change(&mut self, event: Event) {
        self.has_changes = true;
        self.list.events.push(event);
    }

    pub(super) fn add_late(&mut self, id: BatchId) {
        self.late.insert(id);
        self.add_change(Event::BatchAdded(id));
    }

    /// Whether an earlier list added a batch, given the edition that added its chunk.
    pub(super) fn has_told_of(&self, id: BatchId, chunk_edition: u32) -> bool {
        chunk_edition != self.list.edition && !self.late.contains(&id)
    }

    pub(super) fn take_need_of_pruning(&mut self) -> bool {
        std::mem::take(&mut self.needs_pruning) || self.has_changes
    }
}
