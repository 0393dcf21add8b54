//! Collects events from one tick to the next.

/// The events that the host reads. After a tick, the list has the events of any blocking calls
/// since the previous tick, followed by the tick's own.
pub(crate) struct EventLog<E> {
    pub(crate) events: Vec<E>,
    /// Goes up whenever a call begins while there are events, because the host may have read those.
    pub(crate) edition: u32,
    /// If the last call was a blocking one, the index of its first event.
    pub(crate) blocking_from: Option<usize>,
}

/// What [`EventLog::begin`] did with the events that were already in the log.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Earlier {
    None,
    /// They came from a tick, and have been dropped.
    Dropped,
    /// They came from blocking calls, and are kept for the next tick to report.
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

    /// Starts a tick or a blocking call. If earlier events are kept, `merge` may remove those that
    /// cancel or repeat each other.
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

    /// Makes the next call drop all the events, as if they had come from a tick.
    pub(crate) fn count_as_a_tick(&mut self) {
        self.blocking_from = None;
    }
}
