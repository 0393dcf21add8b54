//! The calls with which a world has its placed groups followed.
//!
//! They change a group at once. Their events and dirty slots wait for the next tick.

use crate::base::Handle;
use crate::follow::{Exchange, IndexedGroup, PendingSlots, Report, Tracked};
use crate::math::TransformSummary;
use crate::{Anchor, Follow, FollowEvent, GroupDef, GroupState, Owner, PlacedId, Transform};

impl Follow {
    /// Starts to follow a group in place of any that had its id, and returns its transforms. The rule
    /// must be valid.
    pub(crate) fn add_placed(
        &mut self,
        id: PlacedId,
        new: IndexedGroup,
        def: &GroupDef,
    ) -> Vec<Transform> {
        let (owner, mut group) = (Owner::Placed(id), *new.group);
        let area = group.summary.area();
        group.owner = owner;
        group.define(def);
        let known = self.handle(owner).ok();
        let handle = match known.and_then(|handle| Some((handle, self.groups.get_mut(handle)?))) {
            Some((handle, old)) => {
                group.moved_events = old.moved_events;
                self.index.remove(Tracked::Group(handle), &old.summary.area());
                self.old_trees.push(std::mem::replace(old, group).tree);
                self.task.iter_mut().for_each(|task| task.skip_group(handle));
                handle
            }
            None => *self.handles.entry(owner).or_insert(self.groups.insert(group)),
        };
        self.index.insert(Tracked::Group(handle), &area);
        self.schedule(Tracked::Group(handle));
        self.note_all_written(handle);
        if new.is_reordered {
            self.queue_event(FollowEvent::Replaced(owner));
        }
        new.transforms
    }

    /// Gives a group the valid transforms that the host has passed, in the host's order.
    pub(crate) fn refresh_placed(
        &mut self,
        id: PlacedId,
        transforms: &mut [Transform],
        summary: TransformSummary,
        anchor: &Anchor,
    ) {
        let owner = Owner::Placed(id);
        let mut events = std::mem::take(&mut self.pending_events);
        // The events that are waiting name slots of the old list.
        let is_stale = |event: &FollowEvent| event.owner_of_instance() == Some(owner);
        if events.iter().any(is_stale) {
            events.push(FollowEvent::Replaced(owner));
        }
        let group = self.put_group(owner, transforms, summary, anchor);
        group.index_slots(transforms);
        group.finish_registration(transforms, &mut events);
        self.pending_events = events;
        self.handle(owner).into_iter().for_each(|handle| self.note_all_written(handle));
    }

    fn note_all_written(&mut self, handle: Handle) {
        if let Some(group) = self.groups.get_mut(handle) {
            group.pending = PendingSlots::All;
            let owner = group.owner;
            self.touch(owner);
            self.queue_event(FollowEvent::Changed(owner));
        }
    }

    /// Gives a world's placed group another valid rule or mesh.
    pub(crate) fn redefine_placed(&mut self, id: PlacedId, def: &GroupDef) {
        let Ok(handle) = self.handle(Owner::Placed(id)) else { return };
        self.touch(Owner::Placed(id));
        let Some(group) = self.groups.get_mut(handle) else { return };
        let (limits, bounds) = (group.limits, GroupState(group).bounds());
        group.define(def);
        if (limits, bounds) != (group.limits, GroupState(group).bounds()) {
            self.schedule(Tracked::Group(handle));
        }
    }

    /// Returns whether the group exists.
    pub(crate) fn set_moved_events(&mut self, id: PlacedId, is_on: bool) -> bool {
        let group = self.handle(Owner::Placed(id)).ok().and_then(|it| self.groups.get_mut(it));
        group.map(|group| group.moved_events = is_on).is_some()
    }

    /// Deletes the instances that are `leaving`, which must be in the group, and then adds those that
    /// are `coming`, which must not.
    pub(crate) fn exchange(
        &mut self,
        id: PlacedId,
        transforms: &mut Vec<Transform>,
        exchange: &Exchange,
        report: Report,
    ) {
        let owner = Owner::Placed(id);
        let Ok(handle) = self.handle(owner) else { return };
        let ground = (!exchange.coming.is_empty()).then(|| self.latest_ground()).flatten();
        let ground = ground.map(std::borrow::Cow::into_owned);
        let Self { groups, pending_events: events, .. } = self;
        let Some(group) = groups.get_mut(handle) else { return };
        if let PendingSlots::Unchanged = group.pending {
            group.pending = PendingSlots::Some(Vec::new());
            events.push(FollowEvent::Changed(owner));
        }
        if report == Report::WholeGroup {
            events.push(FollowEvent::Replaced(owner));
        }
        let kept_events = if report == Report::WholeGroup { events.len() } else { usize::MAX };
        let old_area = group.summary.area();
        for &(id, reason) in &exchange.leaving {
            let Some(slot) = GroupState(group).slot_of(id) else { continue };
            group.take_out(slot, reason, transforms, events);
            events.truncate(kept_events);
        }
        for &(one, reason) in &exchange.coming {
            group.put_in(one, reason, ground.as_ref(), transforms, events);
            events.truncate(kept_events);
        }

        let has_moved = self.index.shift(Tracked::Group(handle), &old_area, &group.summary.area());
        if has_moved && self.task.as_ref().is_some_and(|task| task.search.is_some()) {
            self.schedule(Tracked::Group(handle));
        }
        self.touch(owner);
        self.is_quiet = false;
    }
}
