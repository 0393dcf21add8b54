//! The calls that create a world and make it work.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::base::slab::Slab;
use crate::scatter::Overlays;
use crate::stream::Streamer;
use crate::tick::budget;
use crate::world::colliders::Colliders;
use crate::world::play::delta_log::DeltaLog;
use crate::world::play::preserved::Preserved;
use crate::world::play::shapes::ShapeSet;
use crate::world::tick::AllGroups;
use crate::{Error, Follow, FollowDef, Ground, Groups, Rules, Stats, Wind, World, WorldDef};

/// # Starting and ticking
impl World {
    /// Checks the rules and starts the workers. Nothing grows until there is a viewer or a region.
    pub fn new(rules: Rules, mut ground: Ground, def: WorldDef) -> Result<Self, Error> {
        let WorldDef { workers, budget, simd, clock, wind, makes_deltas } = def;
        let mut world = Self {
            rules: Rules::default(),
            zones: ShapeSet::default(),
            keep_outs: ShapeSet::default(),
            overlays: Overlays::default(),
            cursor: ground.cursor(),
            follows: true,
            stream: Streamer::new(ground.clone(), workers, simd)?,
            follow: Follow::new(ground.cursor(), FollowDef { budget, simd, clock: clock.clone() }),
            placed: Slab::default(),
            names: BTreeMap::new(),
            histories: BTreeMap::new(),
            stashed: BTreeMap::new(),
            preserved: Preserved::default(),
            colliders: Colliders::default(),
            delta_log: DeltaLog::new(makes_deltas, &mut ground),
            wind: wind.map(|def| Wind::new(&rules, &def).map(Box::new)).transpose()?,
            ground,
            clock,
            seconds: 0.0,
            has_ticked: false,
        };
        world.wind.iter_mut().filter(|_| makes_deltas).for_each(|wind| wind.start_command_log());
        world.set_rules(rules).map(|()| world)
    }

    /// Does up to a budget's worth of work, and never waits for a worker. It always makes some
    /// progress, however small the budget.
    ///
    /// `seconds` is the game's time, which goes on from a [loaded](Self::load) save's. The wind
    /// advances to it, and what stands where does not depend on it.
    pub fn tick(&mut self, seconds: f64) {
        self.tick_with(seconds, &mut ());
    }

    /// [`tick`](Self::tick), for a world that also [follows](Self::follow_mut) the host's groups.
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
        self.colliders.log.begin(true, |_| {});
        if !self.follow.is_quiet()
            || !self.stream.is_idle()
            || self.has_ground_changes()
            || self.has_collider_work()
        {
            self.work(groups, started);
        }
    }

    /// Blocks until the world [is settled](Self::is_settled). This thread works too.
    pub fn settle(&mut self) {
        self.settle_with(&mut ());
    }

    /// [`settle`](Self::settle), for a world that also follows the host's groups.
    pub fn settle_with(&mut self, groups: &mut impl Groups) {
        self.apply_edits();
        self.follow.finish(&mut AllGroups { host: groups, placed: &mut self.placed });
        self.stream.settle();
        self.settle_colliders();
    }

    /// Whether all that viewers and regions ask for is resident, and every change is applied, as
    /// far as the ground is loaded.
    pub fn is_settled(&self) -> bool {
        !self.has_ground_changes()
            && self.stream.is_settled()
            && self.follow.is_settled()
            && !self.has_collider_work()
    }

    /// Whether a tick would do anything.
    pub fn has_work(&self) -> bool {
        self.has_ground_changes()
            || !self.stream.is_idle()
            || self.follow.has_work()
            || self.has_collider_work()
    }

    /// The last finite time that [`tick`](Self::tick) was given, or that of a save loaded since.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The most time that a tick may take.
    pub fn budget(&self) -> Duration {
        self.follow.budget()
    }

    /// Changes the budget, from the next tick on.
    pub fn set_budget(&mut self, budget: Duration) {
        self.follow.set_budget(budget);
    }

    /// What it holds and has done. For groups and actors, see [`Follow::stats`].
    pub fn stats(&self) -> Stats {
        let oldest = self.follow.oldest().into_iter().chain(self.stream.oldest_edit()).min();
        let oldest_work = budget::age(&*self.clock, oldest);
        Stats { oldest_work, last_tick: self.follow.last_tick(), ..self.stream.stats() }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
