//! What changed, for the host to mirror.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::Release;

/// Names a resident batch. A batch that is grown again has a new id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchId {
    pub(super) slot: u32,
    /// The chunk's serial number, with the batch's place in the chunk in the low 8 bits.
    pub(super) serial: u32,
}

/// A change to the resident batches. Applied in order, events keep a mirror exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A new batch to upload.
    BatchAdded(BatchId),
    /// A batch has the same instances, but its layer's or mesh's settings are new.
    BatchRestyled(BatchId),
    /// A batch is gone. The host should keep or destroy its buffer as the layer says.
    BatchRemoved(BatchId, Release),
}

/// The events since the host could last have read them.
#[derive(Default)]
pub(super) struct EventLog {
    pub(super) events: Vec<Event>,
    /// Counts the times that the list was cleared.
    pub(super) edition: u32,
    /// Whether the list may name a batch that has since gone.
    pub(super) needs_pruning: bool,
    was_read: AtomicBool,
    holds_a_tick: bool,
}

impl EventLog {
    pub(super) fn read(&self) -> &[Event] {
        self.was_read.store(true, Ordering::Relaxed);
        &self.events
    }

    /// Drops the events that were read, and those that a host ignored from one tick to the next.
    /// So a blocking call between two ticks neither loses an event nor repeats one.
    pub(super) fn begin(&mut self, is_tick: bool) {
        if std::mem::take(self.was_read.get_mut()) || (is_tick && self.holds_a_tick) {
            self.holds_a_tick = false;
            self.edition = self.edition.wrapping_add(u32::from(!self.events.is_empty()));
            self.events.clear();
        }
        self.holds_a_tick |= is_tick;
    }
}
