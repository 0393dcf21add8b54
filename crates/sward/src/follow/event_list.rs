//! The life of a list of events, and of the changed slots that go with it.

use std::time::Duration;

use rustc_hash::FxHashSet;

use crate::base::slab::Handle;
use crate::follow::group::changed_slots::ChangedSlots;
use crate::tick::event_log::Earlier;
use crate::{Follow, FollowEvent, Owner};

/// Room for this many events is kept when nothing happens.
const IDLE_EVENTS: usize = 1024;
const BUSY_EVENTS: usize = 32 * 1024;

impl Follow {
    /// Adds an event to the next tick's.
    pub(crate) fn queue_event(&mut self, event: FollowEvent) {
        self.pending_events.push(event);
        self.is_quiet = false;
    }

    /// Whether the current events change one of a world's groups.
    pub(crate) fn has_changed_placed(&self) -> bool {
        self.log.read().iter().any(|event| matches!(event, FollowEvent::Changed(Owner::Placed(_))))
    }

    /// Drops the last tick's events. Those of blocking calls stay, with one `Changed` for each group.
    pub(super) fn begin_list(&mut self, is_tick: bool) {
        let earlier = self.log.begin(is_tick, |events| {
            let mut seen = FxHashSet::default();
            events.retain(
                |event| !matches!(event, FollowEvent::Changed(owner) if !seen.insert(*owner)),
            );
        });
        if earlier == Earlier::Kept {
            self.announced.sort_unstable();
            self.announced.dedup();
        }
        for &handle in self.announced.iter().filter(|_| earlier != Earlier::None) {
            let Some(group) = self.groups.get_mut(handle) else { continue };
            group.announced = is_tick && earlier == Earlier::Kept;
            let (carried_over, slots) = (group.carried_over.take(), group.summary.len);
            if earlier == Earlier::Dropped {
                group.changed.clear();
                continue;
            }
            carried_over.inspect(|carried_over| group.changed.add_all(carried_over, slots));
            if !is_tick {
                let so_far = std::mem::replace(&mut group.changed, ChangedSlots::none(slots));
                group.carried_over = Some(Box::new(so_far));
            }
        }
        if earlier == Earlier::Dropped {
            self.announced.clear();
        }
    }

    /// Begins a tick's events or a blocking call's, with those of the calls since the last.
    pub(crate) fn begin(&mut self, is_tick: bool) {
        self.is_quiet = false;
        self.begin_list(is_tick);
        for event in std::mem::take(&mut self.pending_events) {
            let FollowEvent::Changed(owner) = event else {
                self.log.events.push(event);
                continue;
            };
            // A world's group has been given other transforms.
            if let Ok(handle) = self.handle(owner)
                && let Some(group) = self.groups.get_mut(handle)
            {
                group.changed = ChangedSlots::all(group.summary.len);
                self.announce(handle);
            }
        }
    }

    /// Notes whether the next tick can return at once.
    pub(crate) fn end(&mut self, took: Duration) {
        self.last_tick = took;
        self.count_changed_slots();
        let has_loose_ends = !self.log.events.is_empty() || !self.missing.is_empty();
        self.is_quiet = !self.has_queued_work() && !has_loose_ends && took.is_zero();
        if self.is_quiet && self.log.events.capacity() > IDLE_EVENTS {
            self.log.events = Vec::new();
        }
    }

    /// The events, for a step to add to. Once there are many they get room for a whole tick's, since
    /// moving them to a larger list would take as long as several steps.
    pub(crate) fn events_with_room(&mut self) -> &mut Vec<FollowEvent> {
        let events = &mut self.log.events;
        if events.len() > IDLE_EVENTS / 2 {
            events.reserve(BUSY_EVENTS.saturating_sub(events.len()));
        }
        events
    }

    /// Has the list of events say, once, that a group has changed.
    pub(super) fn announce(&mut self, handle: Handle) {
        if let Some(group) = self.groups.get_mut(handle).filter(|group| !group.announced) {
            group.announced = true;
            self.announced.push(handle);
            self.log.events.push(FollowEvent::Changed(group.owner));
        }
    }
}
