//! The calls that create a `Follow`, tick it and report on it.

use std::time::Duration;

use crate::follow::group::source::TransformSource;
use crate::follow::group::tracking::{Group, GroupStage};
use crate::follow::state::GroundLink;
use crate::follow::untracked::UntrackedCache;
use crate::tick::agenda::WorkKind;
use crate::tick::budget::{self, Budget};
use crate::tick::revisions::Revisions;
use crate::{Follow, FollowDef, FollowEvent, GroundCursor, Groups};

/// Counts of the groups and actors that are followed, and of the work that waits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FollowStats {
    /// Tracked groups.
    pub groups: usize,
    /// The groups that are [out of step](FollowEvent::OutOfStep).
    pub groups_out_of_step: usize,
    /// The instances of all groups, hidden or not.
    pub instances: usize,
    /// Tracked actors.
    pub actors: usize,
    /// Hidden instances and actors.
    pub hidden: usize,
    /// The instances that are moved, hidden or anchored, and so take more memory.
    pub displaced: usize,
    /// Registrations and changed tiles that wait, or are under way.
    pub queued: usize,
    /// How long the oldest of those has waited. Zero if there is none.
    pub oldest_work: Duration,
    /// How long the last tick took. Zero if it had nothing to do.
    pub last_tick: Duration,
}

/// # Starting and ticking
impl Follow {
    /// Follows the ground that a [cursor](Ground::cursor) reads.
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
            stack,
            updater: None,
            old_trees,
            old_ground,
            log,
            announced,
            placed_revisions: Revisions::default(),
            pending_events,
            found,
            untracked: UntrackedCache::default(),
        }
    }

    /// Takes in registrations, reads the journal, and does up to a budget's worth of work, oldest
    /// first. It always makes some progress, however small the budget.
    ///
    /// With nothing to do it is one atomic load. It knows nothing of the game's time, so it may
    /// run while the game is paused.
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

    /// Does all the work now, with no budget, as on a loading screen.
    pub fn settle(&mut self, groups: &mut impl Groups) {
        self.begin(false);
        self.finish(groups);
    }

    /// The rest of a blocking call that has begun.
    pub(crate) fn finish(&mut self, groups: &mut dyn TransformSource) {
        self.resume_missing(groups);
        self.read_journal(self.clock.now());
        while self.tidy_one().or_else(|| self.step(groups)).is_some() {}
        self.count_changed_slots();
    }

    /// After a tick, all that has happened since the tick before it. Read them after each tick, before
    /// you [`settle`](Self::settle) or change a group's transforms. Reading changes nothing.
    ///
    /// After `settle` they are that call's, which the next tick gives again unless they are
    /// [cleared](Self::clear_events).
    pub fn events(&self) -> &[FollowEvent] {
        self.log.read()
    }

    /// Drops the current [events](Self::events). Call it if you have applied those of
    /// [`settle`](Self::settle), or the next tick gives them again.
    pub fn clear_events(&mut self) {
        self.log.count_as_a_tick();
        self.begin_list(true);
    }

    /// Whether a tick would do anything.
    pub fn has_work(&self) -> bool {
        self.has_ground_changes() || self.has_queued_work()
    }

    /// Whether every registration and every edit is applied, as far as the ground is loaded. It is
    /// not while a group is [out of step](FollowEvent::OutOfStep), so wait on `has_work` instead.
    pub fn is_settled(&self) -> bool {
        !self.has_ground_changes()
            && self.oldest().is_none()
            && self.pending_events.is_empty()
            && self.groups_out_of_step() == 0
    }

    fn groups_out_of_step(&self) -> usize {
        self.groups
            .iter()
            .filter(|(_, group)| group.is_missing || matches!(group.stage, GroupStage::OutOfStep))
            .count()
    }

    /// What it tracks, and what waits. This goes through every group and actor.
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

    /// How long the last tick took. Zero if it had nothing to do.
    pub fn last_tick(&self) -> Duration {
        self.last_tick
    }

    /// The most time that a tick may take.
    pub fn budget(&self) -> Duration {
        self.budget
    }

    /// Changes the budget, from the next tick on.
    pub fn set_budget(&mut self, budget: Duration) {
        self.budget = budget;
    }

    /// Whether it is switched on, as it is when new.
    pub fn is_on(&self) -> bool {
        self.link.is_some()
    }

    /// Releases the cursor and ignores edits, as an editor's world should. Everything stays
    /// tracked, and the next ticks put it back as it was authored.
    pub fn switch_off(&mut self) {
        self.set_link(None);
    }

    /// Follows the ground that a cursor reads, with all the edits that it has by now.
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
