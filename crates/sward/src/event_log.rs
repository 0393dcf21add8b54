//! Holds events until the host has had its chance to read them.

use std::sync::atomic::{AtomicBool, Ordering};

/// The events since the host could last have read them.
pub(crate) struct EventLog<E> {
    pub(crate) events: Vec<E>,
    /// Counts the times that the list was cleared.
    pub(crate) edition: u32,
    was_read: AtomicBool,
    holds_a_tick: bool,
}

impl<E> Default for EventLog<E> {
    fn default() -> Self {
        Self { events: Vec::new(), edition: 0, was_read: false.into(), holds_a_tick: false }
    }
}

impl<E> EventLog<E> {
    pub(crate) fn read(&self) -> &[E] {
        self.was_read.store(true, Ordering::Relaxed);
        &self.events
    }

    /// Drops the events that were read, and those that a host ignored from one tick to the next.
    /// So a blocking call between two ticks neither loses an event nor repeats one. Says whether
    /// it dropped any.
    pub(crate) fn begin(&mut self, is_tick: bool) -> bool {
        let are_old = std::mem::take(self.was_read.get_mut()) || (is_tick && self.holds_a_tick);
        let drops = are_old && !self.events.is_empty();
        if drops {
            self.edition = self.edition.wrapping_add(1);
            self.events.clear();
        }
        self.holds_a_tick = is_tick || (self.holds_a_tick && !self.events.is_empty());
        drops
    }
}
