//! Collects events from one tick to the next. Reading them changes nothing.

/// A tick's list has the events of any blocking calls since the last tick, and then its own.
pub(crate) struct EventLog<E> {
    pub(crate) events: Vec<E>,
    /// Counts the calls that have begun after some events, which the host may have read.
    pub(crate) edition: u32,
    /// Where the events of the last call begin, if it was a blocking one.
    pub(crate) blocking_from: Option<usize>,
}

/// What the beginning of a call has done with the events before it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Earlier {
    None,
    /// They were a tick's.
    Dropped,
    /// They are of blocking calls, and wait for a tick.
    Kept,
}

impl<E> Default for EventLog<E> {
    fn default() -> Self {
        Self { events: Vec::new(), edition: 0, blocking_from: None }
    }
}

impl<E> EventLog<E> {
    pub(crate) fn read(&self) -> &[E] {
        &self.events[self.blocking_from.unwrap_or(0)..]
    }

    /// `merge` may take out of the kept events what cancels or repeats.
    #[inline]
    pub(crate) fn begin(&mut self, is_tick: bool, merge: impl FnOnce(&mut Vec<E>)) -> Earlier {
        let earlier = match self.blocking_from {
            _ if self.events.is_empty() => Earlier::None,
            None => Earlier::Dropped,
            Some(_) => Earlier::Kept,
        };
        match earlier {
            Earlier::None => {}
            Earlier::Dropped => self.events.clear(),
            Earlier::Kept => merge(&mut self.events),
        }
        self.edition = self.edition.wrapping_add(u32::from(earlier != Earlier::None));
        self.blocking_from = (!is_tick).then_some(self.events.len());
        earlier
    }

    /// Has the next call drop them all, as it would a tick's.
    pub(crate) fn count_as_a_tick(&mut self) {
        self.blocking_from = None;
    }
}
