//! Begins and ends each list of follow events, together with the groups' dirty slots, which last as
//! long as the list does.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{ChangedSlots, PendingSlots};
use crate::base::Handle;
use crate::tick::Earlier;
use crate::{Follow, FollowEvent};

/// An idle `Follow` keeps memory for at most this many events.
const IDLE_EVENTS: usize = 1024;
const BUSY_EVENTS: usize = 32 * 1024;

impl Follow {
    /// Adds an event to the list of the next tick or blocking call.
    pub(crate) fn queue_event(&mut self, event: FollowEvent) {
        self.pending_events.push(event);
        self.is_quiet = false;
    }

    /// The events that the current call has added. A tick's list may also have those of earlier
    /// blocking calls.
    pub(crate) fn newest_events(&self) -> &[FollowEvent] {
        self.log.events.get(self.first_new_event..).unwrap_or_default()
    }

    /// Drops the last tick's events and dirty slots. Those of blocking calls stay, merged into one
    /// `Changed` event for each group.
    pub(super) fn begin_list(&mut self, is_tick: bool) {
        let earlier = self.log.begin(is_tick, |events| {
            let mut seen = FxHashSet::default();
            events.retain(|e| !matches!(e, FollowEvent::Changed(owner) if !seen.insert(*owner)));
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

    /// Begins the list of a tick or a blocking call. It starts with the events that were queued
    /// since the last one.
    pub(crate) fn begin(&mut self, is_tick: bool) {
        self.is_quiet = false;
        self.begin_list(is_tick);
        self.first_new_event = self.log.events.len();
        for event in std::mem::take(&mut self.pending_events) {
            let FollowEvent::Changed(owner) = event else {
                self.log.events.push(event);
                continue;
            };
            if let Ok(handle) = self.handle(owner)
                && let Some(group) = self.groups.get_mut(handle)
            {
                let count = group.summary.len;
                match std::mem::take(&mut group.pending) {
                    PendingSlots::Unchanged => {}
                    PendingSlots::All => group.changed = ChangedSlots::all(count),
                    PendingSlots::Some(slots) => {
                        let slots = slots.into_iter().filter(|&slot| slot < count);
                        slots.for_each(|slot| group.changed.add(slot));
                    }
                }
                self.announce(handle);
            }
        }
    }

    /// Ends a tick, and records whether the next one can return at once.
    pub(crate) fn end(&mut self, took: Duration) {
        self.last_tick = took;
        self.count_changed_slots();
        let has_loose_ends = !self.log.events.is_empty() || !self.missing.is_empty();
        self.is_quiet = !self.has_queued_work() && !has_loose_ends && took.is_zero();
        if self.is_quiet && self.log.events.capacity() > IDLE_EVENTS {
            self.log.events = Vec::new();
        }
    }

    /// Returns the list for a step to add events to. Once it is long, it gets room for a whole busy
    /// tick, because each reallocation would take as long as several steps.
    pub(crate) fn events_with_room(&mut self) -> &mut Vec<FollowEvent> {
        let events = &mut self.log.events;
        if events.len() > IDLE_EVENTS / 2 {
            events.reserve(BUSY_EVENTS.saturating_sub(events.len()));
        }
        events
    }

    /// Adds a `Changed` event for a group, unless the list already has one.
    pub(super) fn announce(&mut self, handle: Handle) {
        if let Some(group) = self.groups.get_mut(handle).filter(|group| !group.announced) {
            group.announced = true;
            self.announced.push(handle);
            self.log.events.push(FollowEvent::Changed(group.owner));
        }
    }
}
