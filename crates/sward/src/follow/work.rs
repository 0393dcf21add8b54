//! Works through the agenda, oldest item first, in small steps so that a tick can stop between any
//! two.

use std::time::Duration;

use super::{CurrentTask, GroupStage, LeafUpdater, OutOfStep, Tracked, TransformSource};
use crate::base::Handle;
use crate::math::FixedRect;
use crate::math::SpatialIndex;
use crate::tick::{Budget, WorkItem, WorkKind};
use crate::{Follow, FollowEvent, Owner};

impl Follow {
    pub(super) fn has_queued_work(&self) -> bool {
        let has_garbage = !self.old_trees.is_empty() || !self.old_ground.is_empty();
        self.oldest().is_some() || !self.pending_events.is_empty() || has_garbage
    }

    pub(crate) fn oldest(&self) -> Option<Duration> {
        self.task.as_ref().map(|task| task.since).or(self.agenda.oldest())
    }

    pub(super) fn schedule(&mut self, tracked: Tracked) {
        self.is_quiet = false;
        self.agenda.add(WorkKind::Other(tracked), self.clock.now());
    }

    /// Schedules the groups that were missing from an earlier tick, and have been passed to this
    /// one.
    pub(crate) fn resume_missing(&mut self, groups: &mut dyn TransformSource) {
        for handle in std::mem::take(&mut self.missing) {
            let Some(group) = self.groups.get_mut(handle).filter(|group| group.is_missing) else {
                continue;
            };
            group.is_missing = groups.transforms_of(group.owner).is_none();
            match group.is_missing {
                true => self.missing.push(handle),
                false => self.schedule(Tracked::Group(handle)),
            }
        }
    }

    pub(crate) fn read_journal(&mut self, now: Duration) {
        scope!("sward::follow::journal");
        let Some(link) = &mut self.link else { return };
        let Some(changes) = link.cursor.read() else { return };
        if !self.handles.is_empty() {
            changes.add_to(&mut self.agenda, now);
        }
        self.old_ground.add(std::mem::replace(&mut link.ground, changes.ground));
        link.cursor.hand_back(&mut self.old_ground);
    }

    /// Merges one change into the agenda, or else frees a little old memory. Returns the cost.
    pub(crate) fn tidy_one(&mut self) -> Option<usize> {
        if let Some(cost) = self.agenda.file_one() {
            return Some(cost);
        }
        if let Some(tree) = self.old_trees.last_mut() {
            tree.leaves.truncate(tree.leaves.len().saturating_sub(64));
            if tree.leaves.is_empty() {
                self.old_trees.pop();
            }
            return Some(Budget::LONG_STEP);
        }
        self.old_ground.free_some().then_some(Budget::LONG_STEP)
    }

    /// Takes one step of the oldest task, and returns the cost.
    pub(crate) fn step(&mut self, groups: &mut dyn TransformSource) -> Option<usize> {
        self.events_with_room();
        let mut task = match self.task.take() {
            Some(task) => task,
            None => {
                let WorkItem { kind, area, since } = self.agenda.pop()?;
                let area = FixedRect::around(&area);
                let (search, group, is_walking, registers) = Default::default();
                let mut task = CurrentTask { since, area, search, group, is_walking, registers };
                match kind {
                    WorkKind::Ground { .. } => task.search = Some(SpatialIndex::START),
                    WorkKind::Other(tracked) => self.start_on(tracked, &mut task),
                }
                task
            }
        };
        let mut cost = 4;
        if let Some(handle) = task.group.take() {
            cost = self.step_in_group(handle, &mut task, groups);
        } else if let Some(last) = task.search {
            task.search = self.index.after(last, &task.area);
            if let Some((_, _, Some(tracked))) = task.search {
                self.start_on(tracked, &mut task);
            }
        }
        self.task = (task.group.is_some() || task.search.is_some()).then_some(task);
        Some(cost)
    }

    fn start_on(&mut self, tracked: Tracked, task: &mut CurrentTask) {
        match tracked {
            Tracked::Group(handle) => {
                let area = self.groups.get(handle).map(|group| group.summary.area());
                let overlap = area.and_then(|area| area.intersection(&task.area));
                (task.group, task.is_walking) = (overlap.map(|_| handle), false);
            }
            Tracked::Actor(handle) => self.update_actor(handle, &task.area),
        }
    }

    /// Takes one step in a group, and returns the cost. If the group is still registering, the task
    /// finishes that first.
    fn step_in_group(
        &mut self,
        handle: Handle,
        task: &mut CurrentTask,
        groups: &mut dyn TransformSource,
    ) -> usize {
        let Some(group) = self.groups.get_mut(handle) else { return 1 };
        let ground = self.link.as_ref().map(|link| &link.ground);
        let leaf = match group.stage {
            // It needs a new registration, which will update every instance anyway.
            GroupStage::OutOfStep => return 1,
            _ if group.is_missing => return 1,
            GroupStage::Registering(_) => None,
            GroupStage::Following => {
                let Some(leaf) = task.walk(group, ground, &mut self.stack) else {
                    if task.registers {
                        self.log.events.push(FollowEvent::Registered(group.owner));
                    }
                    // A task for one group comes from a call, which may have changed the group's
                    // bounds.
                    if task.search.is_none() {
                        self.announce(handle);
                    }
                    return 2;
                };
                Some(leaf)
            }
        };

        let events = &mut self.log.events;
        let (shown, event_count) = (group.shown, events.len());
        let Some(transforms) = groups.transforms_of(group.owner) else {
            (group.is_missing, group.is_new) = (true, group.is_new || task.registers);
            events.push(FollowEvent::OutOfStep(group.owner));
            self.missing.push(handle);
            self.once_out_of_step.insert(handle);
            return 1;
        };
        let wrote = match leaf {
            _ if transforms.len() != group.summary.len => Err(OutOfStep),
            None => {
                scope!("sward::follow::register");
                let stepped = group.register_some(transforms, events);
                stepped.map(|()| shown != group.shown || event_count != events.len())
            }
            Some(leaf) => {
                scope!("sward::follow::visit");
                let updater = self.updater.get_or_insert_with(LeafUpdater::new);
                updater.update(self.simd, ground, group, leaf, transforms, events)
            }
        };

        if let (Owner::Placed(id), Some(leaf), Ok(true)) = (group.owner, leaf, &wrote) {
            self.moved_places.push((id, leaf.area));
        }
        match wrote {
            Ok(_) => task.group = Some(handle),
            Err(OutOfStep) => {
                group.stage = GroupStage::OutOfStep;
                self.once_out_of_step.insert(handle);
                events.push(FollowEvent::OutOfStep(group.owner));
            }
        }
        if !matches!(wrote, Ok(false)) {
            self.announce(handle);
        }
        Budget::LONG_STEP
    }
}
