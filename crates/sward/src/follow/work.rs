//! Follow's work, oldest first, in steps that a tick can stop between.

use std::time::Duration;

use super::area::Area;
use super::group::{Group, OutOfStep, Stage};
use super::index::{self, Member, Place};
use super::tree::{Branch, Tree};
use super::visit::{Visitor, is_edited};
use super::{Follow, FollowEvent, TransformSource};
use crate::Ground;
use crate::base::slab::Handle;
use crate::tick::agenda::{WorkItem, WorkKind};
use crate::tick::budget::Budget;

/// The chore that has been begun.
pub(super) struct Doing {
    pub(super) since: Duration,
    area: Area,
    /// For changed ground: how far the search for what stands there has come.
    search: Option<Place>,
    group: Option<Handle>,
    /// Whether the walk through that group's tree has begun.
    is_walking: bool,
    /// Whether the walk ends a registration.
    registers: bool,
}

impl Doing {
    /// Leaves a group, if it is the one at hand. A chore of its own must be on the agenda.
    pub(super) fn pass_over(&mut self, handle: Handle) {
        self.group.take_if(|group| *group == handle);
    }

    /// The next leaf of the group at hand, whose records must be in order.
    fn walk(
        &mut self,
        group: &mut Group,
        ground: Option<&Ground>,
        stack: &mut Vec<Branch>,
    ) -> Option<(usize, Area)> {
        if !std::mem::replace(&mut self.is_walking, true) {
            self.registers = self.search.is_none() && std::mem::take(&mut group.is_new);
            let can_move = |area: &Area| group.kept > 0 || is_edited(ground, &group.limits, *area);
            stack.clear();
            stack.extend(
                group.survey.area().intersection(&self.area).filter(can_move).map(Tree::root),
            );
        }
        group.tree.next_leaf(stack)
    }
}

impl Follow {
    pub(super) fn has_chores(&self) -> bool {
        let has_scrap = !self.old_trees.is_empty() || !self.old_ground.is_empty();
        self.oldest().is_some() || !self.untold.is_empty() || has_scrap
    }

    pub(crate) fn oldest(&self) -> Option<Duration> {
        self.doing.as_ref().map(|doing| doing.since).or(self.agenda.oldest())
    }

    pub(super) fn ask_for(&mut self, member: Member) {
        self.is_quiet = false;
        self.agenda.add(WorkKind::Other(member), self.clock.now());
    }

    /// Takes up the groups that were not lent before, and are now.
    pub(crate) fn resume_lent(&mut self, lent: &mut dyn TransformSource) {
        for handle in std::mem::take(&mut self.unlent) {
            let Some(group) = self.groups.get_mut(handle).filter(|group| group.is_unlent) else {
                continue;
            };
            group.is_unlent = lent.transforms_of(group.owner).is_none();
            if group.is_unlent {
                self.unlent.push(handle)
            } else {
                self.ask_for(Member::Group(handle))
            }
        }
    }

    pub(crate) fn read_journal(&mut self, now: Duration) {
        scope!("sward::follow::journal");
        let Some(reader) = &mut self.reader else { return };
        let Some(changes) = reader.cursor.read() else { return };
        if !self.handles.is_empty() {
            changes.add_to(&mut self.agenda, now);
        }
        self.old_ground.add(std::mem::replace(&mut reader.ground, changes.ground));
        reader.cursor.hand_back(&mut self.old_ground);
    }

    /// Merges one change into the agenda, or frees a little. Returns the cost.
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

    /// Takes one step of the oldest chore, and returns the cost.
    pub(crate) fn step(&mut self, groups: &mut dyn TransformSource) -> Option<usize> {
        self.events_with_room();
        let mut doing = match self.doing.take() {
            Some(doing) => doing,
            None => {
                let WorkItem { kind, area, since } = self.agenda.pop()?;
                let (area, (search, group, is_walking, registers)) =
                    (Area::around(&area), Default::default());
                let mut doing = Doing { since, area, search, group, is_walking, registers };
                match kind {
                    WorkKind::Ground { .. } => doing.search = Some(index::START),
                    WorkKind::Other(member) => self.take_up(member, &mut doing),
                }
                doing
            }
        };
        let mut cost = 4;
        if let Some(handle) = doing.group.take() {
            cost = self.step_in_group(handle, &mut doing, groups);
        } else if let Some(last) = doing.search {
            doing.search = self.index.after(last, &doing.area);
            if let Some((_, _, Some(member))) = doing.search {
                self.take_up(member, &mut doing);
            }
        }
        self.doing = (doing.group.is_some() || doing.search.is_some()).then_some(doing);
        Some(cost)
    }

    fn take_up(&mut self, member: Member, doing: &mut Doing) {
        match member {
            Member::Group(handle) => {
                let reaches =
                    |group: &Group| group.survey.area().intersection(&doing.area).is_some();
                let group = self.groups.get(handle).is_some_and(reaches).then_some(handle);
                (doing.group, doing.is_walking) = (group, false);
            }
            Member::Actor(handle) => self.visit_actor(handle, &doing.area),
        }
    }

    /// Whatever chore comes to a group that is registering sees to that first.
    fn step_in_group(
        &mut self,
        handle: Handle,
        doing: &mut Doing,
        lent: &mut dyn TransformSource,
    ) -> usize {
        let Some(group) = self.groups.get_mut(handle) else { return 1 };
        let ground = self.reader.as_ref().map(|reader| &reader.ground);
        let leaf = match group.stage {
            // The registration that ends this will judge every instance.
            Stage::OutOfStep => return 1,
            _ if group.is_unlent => return 1,
            Stage::Registering(_) => None,
            Stage::Following => {
                let Some(leaf) = doing.walk(group, ground, &mut self.stack) else {
                    if doing.registers {
                        self.log.events.push(FollowEvent::Registered(group.owner));
                    }
                    // A chore of the group's own comes of a call, which may have changed its bounds.
                    if doing.search.is_none() {
                        self.announce(handle);
                    }
                    return 2;
                };
                Some(leaf)
            }
        };

        let events = &mut self.log.events;
        let (shown, told) = (group.shown, events.len());
        let Some(transforms) = lent.transforms_of(group.owner) else {
            (group.is_unlent, group.is_new) = (true, group.is_new || doing.registers);
            events.push(FollowEvent::OutOfStep(group.owner));
            self.unlent.push(handle);
            return 1;
        };
        let wrote = match leaf {
            _ if transforms.len() != group.survey.len => Err(OutOfStep),
            None => {
                scope!("sward::follow::register");
                let stepped = group.register_some(transforms, events);
                stepped.map(|()| shown != group.shown || told != events.len())
            }
            Some(leaf) => {
                scope!("sward::follow::visit");
                let visitor = self.visitor.get_or_insert_with(Visitor::new);
                visitor.visit((self.simd, ground), group, leaf, transforms, events)
            }
        };

        match wrote {
            Ok(_) => doing.group = Some(handle),
            Err(OutOfStep) => {
                group.stage = Stage::OutOfStep;
                events.push(FollowEvent::OutOfStep(group.owner));
            }
        }
        if !matches!(wrote, Ok(false)) {
            self.announce(handle);
        }
        Budget::LONG_STEP
    }
}
