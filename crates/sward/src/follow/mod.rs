//! Follow: decides where things stand, now that the ground has been edited.

mod actors;
mod anchor;
mod anchoring;
mod area;
mod basis;
mod changed_slots;
mod departed;
mod events;
mod followed;
mod group;
mod groups;
mod index;
mod inference;
mod leaf;
mod registration;
mod revisions;
mod scan;
mod telling;
mod tree;
pub(crate) mod verdict;
mod visit;
mod work;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

pub use anchor::Anchor;
pub(crate) use basis::Basis;
pub use events::{FollowEvent, Owner, Reason};
pub use followed::Followed;
pub use group::{GroupDef, GroupState};
pub use groups::Groups;
pub(crate) use groups::TransformSource;
pub(crate) use inference::infer;
use rustc_hash::FxHashMap;
pub use scan::{FOLLOW_TAG, LevelItem, LevelItemKind};

use crate::base::check::Check;
use crate::base::slab::{Handle, Slab};
use crate::ground::FreeQueue;
use crate::tick::agenda::{Agenda, WorkKind};
use crate::tick::budget::{self, Budget, Clock, system_clock};
use crate::tick::event_log::EventLog;
use crate::tick::revisions::Revisions;
use crate::{Error, Ground, GroundCursor, Simd};
use actors::Actor;
use departed::Departed;
use group::{Group, Stage};
use index::{Index, Member};
use tree::{Branch, Tree};
use visit::Visitor;
use work::Doing;

/// How follow does its work. None of it changes where anything stands.
#[derive(Clone)]
#[non_exhaustive]
pub struct FollowDef {
    /// The most time that a tick may take. Default: 0.5 ms.
    pub budget: Duration,
    /// The instruction set, though AVX2 stands in for AVX-512. Default: the best that the CPU has.
    pub simd: Simd,
    /// What the budget is measured by. Default: the system's clock, or on bare wasm an estimate
    /// from the work done.
    pub clock: Arc<dyn Clock>,
}

impl Default for FollowDef {
    fn default() -> Self {
        Self { budget: budget::DEFAULT, simd: Simd::best(), clock: system_clock() }
    }
}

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

struct Reader {
    cursor: GroundCursor,
    ground: Ground,
}

/// Keeps the host's groups of instances and its actors on a ground that is being edited.
///
/// It needs no [`World`](crate::World) and no viewer, and starts no thread. It writes transforms
/// in [`tick`](Self::tick) and [`settle`](Self::settle), and nowhere else. Dropping it releases
/// its cursor, and leaves everything as it is.
///
/// ```
/// use sward::{Follow, FollowDef, Ground, GroupDef, Transform};
///
/// let mut ground = Ground::flat(Default::default(), 0.0)?;
/// let mut follow = Follow::new(ground.cursor(), FollowDef::default());
/// let mut groups = vec![vec![Transform::new(0, [0.0; 3]), Transform::new(1, [20.0, 0.0, 0.0])]];
/// follow.track(0, &groups[0], &GroupDef::default())?;
///
/// ground.edit().hole([0.0, 0.0], 2.0)?;
/// ground.edit().raise([20.0, 0.0], 5.0, 1.5)?;
/// while follow.has_work() {
///     follow.tick(&mut groups);
/// }
/// let shown = &groups[0][..follow.group(0).unwrap().shown()];
/// assert_eq!(shown, [Transform::new(1, [20.0, 1.5, 0.0])]);
/// # Ok::<(), sward::Error>(())
/// ```
pub struct Follow {
    /// `None` while it is switched off.
    reader: Option<Reader>,
    /// Whether a tick has nothing to do or to forget, unless the ground has changed.
    is_quiet: bool,
    budget: Duration,
    simd: Simd,
    clock: Arc<dyn Clock>,
    last_tick: Duration,

    handles: FxHashMap<Owner, Handle>,
    groups: Slab<Group>,
    actors: Slab<Actor>,
    index: Index,
    /// What scans have found. `None` is only ever searched for.
    found: BTreeSet<(scan::Source, Option<Owner>)>,
    departed: Departed,

    agenda: Agenda<Member>,
    doing: Option<Doing>,
    /// The groups to ask for in each tick, until they are lent.
    unlent: Vec<Handle>,
    /// What is left to walk of the tree of the group at hand.
    stack: Vec<Branch>,
    /// Made when it is first needed.
    visitor: Option<Box<Visitor>>,
    /// To be freed within the budget.
    old_trees: Vec<Tree>,
    old_ground: FreeQueue,

    log: EventLog<FollowEvent>,
    /// The groups that the events say have changed.
    announced: Vec<Handle>,
    placed_revisions: Revisions,
    /// The events of calls since the last tick. They wait, so that its list stays as it is.
    untold: Vec<FollowEvent>,
}

impl Follow {
    /// Follows the ground that a [cursor](Ground::cursor) reads.
    pub fn new(cursor: GroundCursor, FollowDef { budget, simd, clock }: FollowDef) -> Self {
        let (handles, groups, actors, index, agenda, stack) = Default::default();
        let (old_trees, old_ground, log, announced, untold, found) = Default::default();
        Self {
            reader: Some(Reader { ground: cursor.ground(), cursor }),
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
            doing: None,
            unlent: Vec::new(),
            stack,
            visitor: None,
            old_trees,
            old_ground,
            log,
            announced,
            placed_revisions: Revisions::default(),
            untold,
            found,
            departed: Departed::default(),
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
        self.is_quiet && !self.has_news()
    }

    #[inline]
    fn has_news(&self) -> bool {
        self.reader.as_ref().is_some_and(|reader| reader.cursor.has_changes())
    }

    fn work(&mut self, groups: &mut dyn TransformSource) {
        scope!("sward::follow::tick");
        self.resume_lent(groups);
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
        self.resume_lent(groups);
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

    /// Whether a tick would do anything.
    pub fn has_work(&self) -> bool {
        self.has_news() || self.has_chores()
    }

    /// Whether every registration and every edit is applied, as far as the ground is loaded. It is
    /// not while a group is [out of step](FollowEvent::OutOfStep), so wait on `has_work` instead.
    pub fn is_settled(&self) -> bool {
        !self.has_news()
            && self.oldest().is_none()
            && self.untold.is_empty()
            && self.groups_out_of_step() == 0
    }

    fn groups_out_of_step(&self) -> usize {
        self.groups
            .iter()
            .filter(|(_, group)| group.is_unlent || matches!(group.stage, Stage::OutOfStep))
            .count()
    }

    /// What it tracks, and what waits. This goes through every group and actor.
    pub fn stats(&self) -> FollowStats {
        let sum = |count: fn(&Group) -> usize| self.groups.iter().map(|(_, g)| count(g)).sum();
        let hidden_actors = self.actors.iter().filter(|(_, actor)| actor.now.hidden.is_some());
        FollowStats {
            groups: self.groups.len(),
            groups_out_of_step: self.groups_out_of_step(),
            instances: sum(|group| group.survey.len),
            actors: self.actors.len(),
            hidden: hidden_actors.count() + sum(|group| group.hidden),
            displaced: sum(|group| group.kept),
            queued: self.agenda.len() + usize::from(self.doing.is_some()),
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
        self.reader.is_some()
    }

    /// Releases the cursor and ignores edits, as an editor's world should. Everything stays
    /// tracked, and the next ticks put it back as it was authored.
    pub fn switch_off(&mut self) {
        self.set_reader(None);
    }

    /// Follows the ground that a cursor reads, with all the edits that it has by now.
    pub fn switch_on(&mut self, cursor: GroundCursor) {
        self.set_reader(Some(Reader { ground: cursor.ground(), cursor }));
    }

    fn set_reader(&mut self, reader: Option<Reader>) {
        (self.reader, self.is_quiet) = (reader, false);
        self.agenda.add(WorkKind::Ground { tile: None, loaded: false }, self.clock.now());
    }

    /// Adds an event to the next tick's.
    pub(crate) fn tell(&mut self, event: FollowEvent) {
        self.untold.push(event);
        self.is_quiet = false;
    }

    /// Whether the current events change one of a world's groups.
    pub(crate) fn has_changed_placed(&self) -> bool {
        self.log.read().iter().any(|event| matches!(event, FollowEvent::Changed(Owner::Placed(_))))
    }

    fn handle(&self, owner: Owner) -> Result<Handle, Error> {
        self.handles.get(&owner).copied().ok_or(Error::StaleId)
    }

    fn check_unused(&self, owner: Owner) -> Result<(), Error> {
        let mut check = Check::default();
        if self.handles.contains_key(&owner) {
            check.error("key", format!("{owner:?} is tracked already"));
        }
        check.finish()
    }
}

impl std::fmt::Debug for Follow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Follow").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
