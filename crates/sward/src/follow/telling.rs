//! The life of a list of events, and of the changed slots that go with it.

use std::time::Duration;

use super::changed_slots::ChangedSlots;
use super::{Follow, FollowEvent};
use crate::slab::Handle;

/// Room for this many events is kept when nothing happens.
const IDLE_EVENTS: usize = 1024;
const BUSY_EVENTS: usize = 32 * 1024;

impl Follow {
    /// Starts a list of events, if the last has had its chance to be read.
    pub(crate) fn begin(&mut self, is_tick: bool) {
        self.is_quiet = false;
        if self.log.begin(is_tick) {
            for handle in self.announced.drain(..) {
                if let Some(group) = self.groups.get_mut(handle) {
                    group.announced = false;
                    group.changed.clear();
                }
            }
        }
        for event in std::mem::take(&mut self.untold) {
            let FollowEvent::Changed(owner) = event else {
                self.log.events.push(event);
                continue;
            };
            // A world's group has been given other transforms.
            if let Ok(handle) = self.handle(owner)
                && let Some(group) = self.groups.get_mut(handle)
            {
                group.changed = ChangedSlots::all(group.survey.len);
                self.announce(handle);
            }
        }
    }

    /// Notes whether the next tick can return at once.
    pub(crate) fn end(&mut self, took: Duration) {
        self.last_tick = took;
        let has_loose_ends = !self.log.events.is_empty() || !self.unlent.is_empty();
        self.is_quiet = !self.has_chores() && !has_loose_ends && took.is_zero();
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
