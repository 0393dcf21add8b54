//! Follow's work, oldest first, in steps that a tick can stop between.

use std::time::Duration;

use super::group::{OutOfStep, Stage};
use super::index::{self, Member, Place};
use super::tree::Area;
use super::visit::{Visitor, is_edited};
use super::{Follow, FollowEvent, Groups, Owner};
use crate::agenda::{Chore, Due};
use crate::budget::Budget;
use crate::slab::Handle;

/// The chore that has been begun.
pub(super) struct Doing {
    pub(super) since: Duration,
    area: Area,
    /// For changed ground: how far the search for what stands there has come.
    search: Option<Place>,
    /// The group at hand, and whether the walk through its tree has begun.
    group: Option<(Handle, bool)>,
}

impl Doing {
    pub(super) fn is_registration_of(&self, handle: Handle) -> bool {
        self.search.is_none() && self.group.is_some_and(|(group, _)| group == handle)
    }
}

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
    }

    /// Notes whether the next tick can return at once.
    pub(crate) fn end(&mut self, took: Duration) {
        self.last_tick = took;
        self.is_quiet = !self.has_chores() && self.log.events.is_empty() && took.is_zero();
    }

    pub(super) fn has_chores(&self) -> bool {
        self.oldest().is_some() || !self.old_trees.is_empty() || !self.old_ground.is_empty()
    }

    pub(crate) fn oldest(&self) -> Option<Duration> {
        self.doing.as_ref().map(|doing| doing.since).or(self.agenda.oldest())
    }

    pub(super) fn ask_for(&mut self, member: Member) {
        self.is_quiet = false;
        self.agenda.add(Chore::Other(member), self.clock.now());
    }

    pub(crate) fn read_journal(&mut self, now: Duration) {
        scope!("sward::follow::journal");
        let Some(reader) = &mut self.reader else { return };
        let Some(changes) = reader.cursor.read() else { return };
        if !self.handles.is_empty() {
            self.agenda.add_changes(&changes, now);
        }
        self.old_ground.add(std::mem::replace(&mut reader.ground, changes.ground));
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
    pub(crate) fn step(&mut self, groups: &mut dyn Groups) -> Option<usize> {
        let mut doing = match self.doing.take() {
            Some(doing) => doing,
            None => {
                let Due { chore, area, since } = self.agenda.pop()?;
                let mut doing =
                    Doing { since, area: Area::around(&area), search: None, group: None };
                match chore {
                    Chore::Ground { .. } => doing.search = Some(index::START),
                    Chore::Other(member) => self.take_up(member, &mut doing),
                }
                doing
            }
        };
        let mut cost = 4;
        if let Some((handle, _)) = doing.group {
            cost = self.step_in_group(handle, &mut doing, groups);
        } else if let Some(last) = doing.search {
            doing.search = self.index.after(last, &doing.area);
            doing
                .search
                .and_then(|(_, _, member)| member)
                .inspect(|&m| self.take_up(m, &mut doing));
        }
        self.doing = (doing.group.is_some() || doing.search.is_some()).then_some(doing);
        Some(cost)
    }

    fn take_up(&mut self, member: Member, doing: &mut Doing) {
        match member {
            Member::Group(handle) => doing.group = Some((handle, false)),
            Member::Actor(handle) => self.visit_actor(handle, &doing.area),
        }
    }

    fn step_in_group(&mut self, handle: Handle, doing: &mut Doing, lent: &mut dyn Groups) -> usize {
        let (was_walking, is_own_chore) =
            (doing.group == Some((handle, true)), doing.search.is_none());
        doing.group = None;
        let Some(group) = self.groups.get_mut(handle) else { return 1 };
        let ground = self.reader.as_ref().map(|reader| &reader.ground);
        let leaf = match group.stage {
            Stage::Registering(_) if is_own_chore => None,
            // A registration that is still to come will judge every instance.
            Stage::Registering(_) | Stage::OutOfStep(_) => return 1,
            Stage::Following { catching_up } => {
                if !was_walking {
                    self.stack.clear();
                    let can_move = |area| group.kept > 0 || is_edited(ground, &group.limits, area);
                    let area = group.tree.area.intersection(&doing.area).filter(|&a| can_move(a));
                    self.stack.extend(area.and_then(|area| group.tree.root(&area)));
                }
                let leaf = group.tree.next_leaf(&mut self.stack);
                if leaf.is_none() {
                    if catching_up && is_own_chore {
                        group.stage = Stage::Following { catching_up: false };
                        self.log.events.push(FollowEvent::Registered(group.owner));
                        self.announce(handle);
                    }
                    return 2;
                }
                leaf
            }
        };

        let mut owned = std::mem::take(&mut group.owned);
        let transforms = match group.owner {
            Owner::Group(key) => lent.transforms(key),
            _ => Some(&mut owned[..]),
        };
        let events = &mut self.log.events;
        let (shown, told) = (group.shown, events.len());
        let wrote = match (transforms.filter(|all| all.len() == group.survey.len), leaf) {
            (None, _) => Err(OutOfStep),
            (Some(transforms), None) => {
                scope!("sward::follow::register");
                let stepped = group.register_some(transforms, events, &mut self.old_trees);
                stepped.map(|()| shown != group.shown || told != events.len())
            }
            (Some(transforms), Some(leaf)) => {
                scope!("sward::follow::visit");
                let visitor = self.visitor.get_or_insert_with(Visitor::new);
                let next = group.tree.peek_leaf(&mut self.stack);
                visitor.visit((self.simd, ground), group, (leaf, next), transforms, events)
            }
        };
        group.owned = owned;
        match wrote {
            Ok(_) => doing.group = Some((handle, leaf.is_some())),
            Err(OutOfStep) => {
                group.stage = Stage::OutOfStep(group.halt(&mut self.old_trees));
                events.push(FollowEvent::OutOfStep(group.owner));
            }
        }
        if !matches!(wrote, Ok(false)) {
            self.announce(handle);
        }
        Budget::LONG_STEP
    }
}
