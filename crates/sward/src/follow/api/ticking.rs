//! The calls that create a `Follow`, tick it and report on it.

use std::time::Duration;

use crate::follow::state::GroundLink;
use crate::follow::{Group, TransformSource, UntrackedCache};
use crate::tick::budget;
use crate::tick::{Budget, Revisions, WorkKind};
use crate::{Follow, FollowDef, FollowEvent, GroundCursor, Groups};

/// Counts of the groups and actors that are followed, and of the work that is waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FollowStats {
    /// How many groups are tracked.
    pub groups: usize,
    /// How many groups are [out of step](FollowEvent::OutOfStep).
    pub groups_out_of_step: usize,
    /// How many instances all groups have together, including hidden ones.
    pub instances: usize,
    /// How many actors are tracked.
    pub actors: usize,
    /// How many instances and actors are hidden.
    pub hidden: usize,
    /// How many instances are moved, hidden or anchored. These take more memory than the others.
    pub displaced: usize,
    /// How many registrations and changed tiles are waiting or in progress.
    pub queued: usize,
    /// How long the oldest of those has waited. It is zero if there is none.
    pub oldest_work: Duration,
    /// How long the last tick took. It is zero if that tick had nothing to do.
    pub last_tick: Duration,
}

/// # Starting and ticking
impl Follow {
    /// Creates a `Follow` for the ground that a [cursor](crate::Ground::cursor) reads.
    pub fn new(cursor: GroundCursor, FollowDef { budget, simd, clock }: FollowDef) -> Self {
        let (handles, groups, actors, index, agenda, stack) = Default::default();
        let (old_trees, old_ground, log, announced, pending_events, found) = Default::default();
        Self {
            link: Some(GroundLink { ground: cursor.ground(), cursor }),
            is_quiet: true,
            budget,
            simd: simd.for_short_bursts(),
            clock,
            last_tick: Duration::ZERO,
            handles,
            groups,
            actors,
            index,
            agenda,
            task: None,
            missing: Vec::new(),
            once_out_of_step: Default::default(),
            stack,
            updater: None,
            old_trees,
            old_ground,
            log,
            first_new_event: 0,
            announced,
            placed_revisions: Revisions::default(),
            moved_places: Vec::new(),
            pending_events,
            found,
            untracked: UntrackedCache::default(),
        }
    }

    /// Does up to one budget of work on new registrations and edits, oldest first. It always makes
    /// some progress, however small the budget is. Pass every tracked group. If one is missing,
    /// Sward skips it and reports [`OutOfStep`](FollowEvent::OutOfStep).
    ///
    /// A tick with nothing to do costs one atomic load. It does not depend on the game's time, so
    /// it can run while the game is paused.
    #[inline]
    pub fn tick(&mut self, groups: &mut impl Groups) {
        if !self.is_quiet() {
            self.work(groups);
        }
    }

    #[inline]
    pub(crate) fn is_quiet(&self) -> bool {
        self.is_quiet && !self.has_ground_changes()
    }

    #[inline]
    fn has_ground_changes(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.cursor.has_changes())
    }

    fn work(&mut self, groups: &mut dyn TransformSource) {
        scope!("sward::follow::tick");
        self.resume_missing(groups);
        if !self.has_work() {
            self.begin(true);
            return self.end(Duration::ZERO);
        }
        let clock = self.clock.clone();
        let mut budget = Budget::start(&*clock, self.budget);
        self.begin(true);
        self.read_journal(budget.started());
        budget.run(budget::TIDYING, || self.tidy_one());
        budget.run(budget::ALL, || self.step(groups).or_else(|| self.tidy_one()));
        self.end(budget.elapsed());
    }

    /// Does all the work at once, with no budget, as you would behind a loading screen.
    pub fn settle(&mut self, groups: &mut impl Groups) {
        self.begin(false);
        self.finish(groups);
    }

    /// Does all the work of a blocking call whose list of events has been begun.
    pub(crate) fn finish(&mut self, groups: &mut dyn TransformSource) {
        self.resume_missing(groups);
        self.read_journal(self.clock.now());
        while self.tidy_one().or_else(|| self.step(groups)).is_some() {}
        self.count_changed_slots();
    }

    /// Lists what the last tick did. Read the events after each tick, before you call
    /// [`settle`](Self::settle) or change a group's transforms. Reading does not consume them.
    ///
    /// After `settle`, the list has that call's events. The next tick repeats those unless you call
    /// [`clear_events`](Self::clear_events).
    pub fn events(&self) -> &[FollowEvent] {
        self.log.read()
    }

    /// Drops the current [events](Self::events). Call it after you have applied the events of
    /// [`settle`](Self::settle), or the next tick repeats them.
    pub fn clear_events(&mut self) {
        self.log.count_as_a_tick();
        self.begin_list(true);
    }

    /// Says whether a tick would do anything.
    pub fn has_work(&self) -> bool {
        self.has_ground_changes() || self.has_queued_work()
    }

    /// Says whether every registration and every edit has been applied, as far as the ground is
    /// loaded. It stays false while a group is [out of step](FollowEvent::OutOfStep), so loop on
    /// [`has_work`](Self::has_work) instead if you want to wait.
    pub fn is_settled(&self) -> bool {
        !self.has_ground_changes()
            && self.oldest().is_none()
            && self.pending_events.is_empty()
            && self.groups_out_of_step() == 0
    }

    fn groups_out_of_step(&self) -> usize {
        let groups = self.once_out_of_step.iter().filter_map(|&handle| self.groups.get(handle));
        groups.filter(|group| group.is_out_of_step()).count()
    }

    /// Counts what is tracked and what is waiting. It goes through every group and actor.
    pub fn stats(&self) -> FollowStats {
        let sum = |count: fn(&Group) -> usize| self.groups.iter().map(|(_, g)| count(g)).sum();
        let hidden_actors = self.actors.iter().filter(|(_, actor)| actor.now.hidden.is_some());
        FollowStats {
            groups: self.groups.len(),
            groups_out_of_step: self.groups_out_of_step(),
            instances: sum(|group| group.summary.len),
            actors: self.actors.len(),
            hidden: hidden_actors.count() + sum(|group| group.hidden),
            displaced: sum(|group| group.displaced),
            queued: self.agenda.len() + usize::from(self.task.is_some()),
            oldest_work: budget::age(&*self.clock, self.oldest()),
            last_tick: self.last_tick,
        }
    }

    /// Returns how long the last tick took. It is zero if that tick had nothing to do.
    pub fn last_tick(&self) -> Duration {
        self.last_tick
    }

    /// Returns the most time that a tick may take.
    pub fn budget(&self) -> Duration {
        self.budget
    }

    /// Changes the budget, from the next tick on.
    pub fn set_budget(&mut self, budget: Duration) {
        self.budget = budget;
    }

    /// Says whether following is switched on, as it is at first.
    pub fn is_on(&self) -> bool {
        self.link.is_some()
    }

    /// Releases the cursor and ignores all edits, which is what a level editor wants. Everything
    /// stays tracked, and the next ticks put it back as it was authored.
    pub fn switch_off(&mut self) {
        self.set_link(None);
    }

    /// Starts to follow the ground that a cursor reads, including all the edits that it already
    /// has.
    pub fn switch_on(&mut self, cursor: GroundCursor) {
        self.set_link(Some(GroundLink { ground: cursor.ground(), cursor }));
    }

    fn set_link(&mut self, link: Option<GroundLink>) {
        (self.link, self.is_quiet) = (link, false);
        self.agenda.add(WorkKind::Ground { tile: None, loaded: false }, self.clock.now());
    }
}

impl std::fmt::Debug for Follow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Follow").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
