//! The calls that create a world and make it work.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::base::{SharedMap, Slab};
use crate::math::SpatialIndex;
use crate::scatter::Overlays;
use crate::stream::Streamer;
use crate::tick::budget;
use crate::world::tick::AllGroups;
use crate::world::{Colliders, DeltaLog, OwnedRows, Preserved, Runs, ShapeSet};
use crate::{Error, Follow, FollowDef, Ground, Groups, Rules, Stats, Wind, World, WorldDef};

/// # Starting and ticking
impl World {
    /// Checks the rules and starts the worker threads. Nothing grows until there is a viewer or a
    /// region.
    pub fn new(rules: Rules, mut ground: Ground, def: WorldDef) -> Result<Self, Error> {
        let WorldDef { workers, budget, simd, clock, wind, makes_deltas } = def;
        let mut world = Self {
            rules: Default::default(),
            zones: ShapeSet::default(),
            keep_outs: ShapeSet::default(),
            waters: ShapeSet::default(),
            paths: Default::default(),
            surfaces: Default::default(),
            overlays: Overlays::default(),
            cursor: ground.cursor(),
            follows: true,
            stream: Streamer::new(ground.clone(), workers, simd)?,
            follow: Follow::new(ground.cursor(), FollowDef { budget, simd, clock: clock.clone() }),
            placed: Slab::default(),
            placed_index: SpatialIndex::default(),
            names: BTreeMap::new(),
            rows: OwnedRows::default(),
            runs: Runs::default(),
            histories: SharedMap::default(),
            stashed: BTreeMap::new(),
            long_names: Default::default(),
            preserved: Preserved::default(),
            colliders: Colliders::default(),
            delta_log: DeltaLog::new(makes_deltas, &mut ground),
            wind: wind.map(|def| Wind::new(&rules, &def).map(Box::new)).transpose()?,
            ground,
            clock,
            seconds: 0.0,
            spent: Duration::ZERO,
            has_ticked: false,
        };
        world.wind.iter_mut().filter(|_| makes_deltas).for_each(|wind| wind.start_command_log());
        world.set_rules(rules).map(|()| world)
    }

    /// Does up to one [budget](Self::budget) of work. Call it once a frame, and then read the
    /// [events](Self::events). It never waits for a worker, and always makes some progress, however
    /// small the budget is. The time of your edits, fellings, plantings, deltas and viewer moves since
    /// the last tick counts against the budget, up to half of it.
    ///
    /// `seconds` is the game's time. After a [load](Self::load), continue from the save's time. The
    /// wind advances to this time, but it has no effect on where anything stands.
    pub fn tick(&mut self, seconds: f64) {
        self.tick_with(seconds, &mut ());
    }

    /// Does the same as [`tick`](Self::tick), and also follows the groups that you track through
    /// [`follow_mut`](Self::follow_mut). Pass every one of them. If one is missing, Sward skips it
    /// and reports [`OutOfStep`](crate::FollowEvent::OutOfStep).
    pub fn tick_with(&mut self, seconds: f64, groups: &mut impl Groups) {
        self.has_ticked = true;
        if seconds.is_finite() {
            self.seconds = seconds;
        }
        // Without wind, an idle tick reads no clock.
        let mut started = None;
        if let Some(wind) = &mut self.wind {
            started = Some(self.clock.now());
            wind.advance(seconds);
        }
        self.stream.begin(true);
        self.colliders.table.log.begin(true, |_| {});
        if !self.follow.is_quiet()
            || !self.stream.is_idle()
            || self.has_ground_changes()
            || self.runs.has_work()
            || self.has_rider_work()
            || self.has_collider_work()
        {
            self.work(groups, started);
        }
        self.spent = Duration::ZERO;
    }

    /// Blocks until the world [is settled](Self::is_settled), as you would behind a loading screen.
    /// The calling thread helps the workers meanwhile.
    pub fn settle(&mut self) {
        self.settle_with(&mut ());
    }

    /// Does the same as [`settle`](Self::settle), and also follows your own groups, as
    /// [`tick_with`](Self::tick_with) does.
    pub fn settle_with(&mut self, groups: &mut impl Groups) {
        self.apply_edits();
        self.follow.finish(&mut AllGroups { host: groups, placed: &mut self.placed });
        self.settle_surfaces(None);
        self.stream.settle();
        self.settle_colliders();
    }

    /// Says whether every chunk that a viewer or a region needs is resident and every change has
    /// been applied, as far as the ground is loaded.
    pub fn is_settled(&self) -> bool {
        !self.has_ground_changes()
            && !self.runs.has_work()
            && self.stream.is_settled()
            && self.follow.is_settled()
            && !self.has_rider_work()
            && !self.has_collider_work()
    }

    /// Says whether a tick would do anything.
    pub fn has_work(&self) -> bool {
        self.has_ground_changes()
            || !self.stream.is_idle()
            || self.runs.has_work()
            || self.follow.has_work()
            || self.has_rider_work()
            || self.has_collider_work()
    }

    /// Returns the last finite time that was passed to [`tick`](Self::tick), or the time of a save
    /// that was loaded since.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Returns the most time that a tick may take.
    pub fn budget(&self) -> Duration {
        self.follow.budget()
    }

    /// Changes the budget, from the next tick on.
    pub fn set_budget(&mut self, budget: Duration) {
        self.follow.set_budget(budget);
    }

    /// Returns counts of what is resident and what is waiting. For groups and actors, see
    /// [`Follow::stats`].
    pub fn stats(&self) -> Stats {
        let oldest = self.follow.oldest().into_iter().chain(self.stream.oldest_edit()).min();
        let oldest_work = budget::age(&*self.clock, oldest);
        let (last_tick, field_bytes) = (self.follow.last_tick(), self.overlays.fields.bytes());
        Stats { oldest_work, last_tick, field_bytes, ..self.stream.stats() }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
