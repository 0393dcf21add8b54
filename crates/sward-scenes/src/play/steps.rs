//! The world under random play, and the steps that change its ground, rules and viewer.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use sward::*;

use super::model::Planted;
use crate::AfterTick;
use crate::{Mirror, Random, Scene};

/// A rectangle of the ground's samples.
pub(super) struct Samples {
    first: [i32; 2],
    size: [u32; 2],
}

/// A world under random play.
pub struct Play {
    pub(super) random: Random,
    pub(super) schedule: Random,
    pub(super) center: [f64; 2],
    /// The ground as it was authored, all loaded.
    pub(super) authored: Ground,
    pub(super) unloaded: Vec<Samples>,
    pub(super) rules: Rules,
    pub(super) world: World,
    pub(super) viewer: (ViewerId, [f64; 2]),
    pub(super) groups: BTreeMap<u64, Vec<Transform>>,
    pub(super) model: BTreeMap<Owner, Planted>,
    pub(super) next_id: u64,
    pub(super) mirror: Mirror,
    /// How many `Moved`, `Hidden` and `Restored` events there have been.
    pub counts: [usize; 3],
    /// Another reader of the world.
    pub after_tick: Option<AfterTick>,
}

impl Play {
    /// Starts a random world. The budget and the clock in `def` are ignored.
    pub fn new(seed: u64, schedule: u64, def: WorldDef) -> Self {
        Self::on(Scene::random(seed), seed, schedule, def)
    }

    /// Does the same on a [random](Scene::random) scene. If that has land rules, they change too.
    pub fn on(scene: Scene, seed: u64, schedule: u64, mut def: WorldDef) -> Self {
        let (Scene { mut rules, mut ground, center }, mut random) = (scene, Random(!seed));
        rules.follow = rules.follow.with(&random.overrides(false));
        rules.layers.iter_mut().for_each(|layer| layer.follow = random.overrides(true));
        rules.meshes[0].follow = random.overrides(false);
        let authored = ground.clone();
        ground.edit().set_undo_cap(random.pick(&[usize::MAX, 100_000]));
        let mut schedule = Random(schedule);
        ground.edit().set_journal_capacity(schedule.pick(&[4096, 4096, 3]));

        let micros = AtomicU64::new(0);
        def.clock =
            Arc::new(move || Duration::from_micros(micros.fetch_add(10, Ordering::Relaxed)));
        let mut world = World::new(rules.clone(), ground, def).unwrap();
        let viewer = (world.add_viewer(Viewer::at([center[0], 0.0, center[1]])).unwrap(), center);
        let (unloaded, groups, model, next_id, mirror, counts) = Default::default();
        Self {
            random,
            schedule,
            center,
            authored,
            unloaded,
            rules,
            world,
            viewer,
            groups,
            model,
            next_id,
            mirror,
            counts,
            after_tick: None,
        }
    }

    /// Plays some steps, loads all the ground, ticks until the world is settled, and checks it.
    /// Returns a digest of all that stands.
    pub fn round(&mut self, steps: usize) -> u64 {
        for _ in 0..steps {
            match self.random.below(16) {
                0..6 => self.edit(),
                6..8 => self.load_or_unload(),
                8..13 => self.change_planting(),
                13 => self.change_rules(),
                14 if !self.rules.waters.is_empty() => {
                    self.random.change_the_land(&mut self.rules, self.center);
                    self.world.set_rules(self.rules.clone()).unwrap();
                }
                _ => self.move_viewer(),
            }
            self.world.check_invariants(&mut self.groups);
            self.let_time_pass();
        }
        self.world.set_following(true);
        while let Some(rectangle) = self.unloaded.pop() {
            self.load(rectangle);
            self.let_time_pass();
        }
        self.world.set_budget(Duration::from_micros(self.schedule.pick(&[300, 5000])));
        while !self.world.is_settled() {
            self.tick();
        }
        self.tick();
        self.check()
    }

    fn let_time_pass(&mut self) {
        self.world.set_budget(Duration::from_micros(self.schedule.pick(&[0, 0, 60, 200, 3000])));
        if self.schedule.chance(0.08) {
            self.world.settle_with(&mut self.groups);
            self.world.check_invariants(&mut self.groups);
            self.check_claims();
            // The events are carried over to the next tick.
            self.do_nothing_that_counts();
            self.tick();
        }
        (0..self.schedule.pick(&[0, 1, 1, 4])).for_each(|_| self.tick());
    }

    /// A cursor that is created and dropped, and a refused edit, must make no difference.
    fn do_nothing_that_counts(&mut self) {
        drop(self.world.ground().cursor());
        assert!(self.world.ground_mut().raise([f64::NAN; 2], 1.0, 1.0).is_err());
    }

    pub(super) fn tick(&mut self) {
        self.world.tick_with(0.0, &mut self.groups);
        self.world.check_invariants(&mut self.groups);
        self.read_events();
        self.after_tick.iter_mut().for_each(|read| read(&self.world));
    }

    fn read_events(&mut self) {
        for event in self.world.follow_events() {
            match event {
                FollowEvent::Moved { .. } => self.counts[0] += 1,
                FollowEvent::Hidden { .. } => self.counts[1] += 1,
                FollowEvent::Restored { .. } => self.counts[2] += 1,
                _ => {}
            }
        }
        self.mirror.follow_with(&self.world, &self.groups);
    }

    fn edit(&mut self) {
        let (at, radius) =
            (self.random.near(self.center, 50.0), self.random.pick(&[1.5, 7.0, 25.0]));
        let amount = self.random.between(-3.0, 3.0);
        let Samples { first, size: [columns, rows] } = self.rectangle();
        let Self { random, world, .. } = self;
        let (count, mut ground) = ((columns * rows) as usize, world.ground_mut());
        let edited = match random.below(12) {
            0..3 => ground.raise(at, radius, amount),
            3 => ground.flatten(at, radius, amount),
            4 => ground.smooth(at, radius),
            5 => ground.hole(at, radius / 2.0),
            6 => ground.fill(at, 2.0 * radius),
            7 => ground.write_heights(first, columns, &vec![amount as f32; count]),
            8 => ground.write_holes(
                first,
                columns,
                &Vec::from_iter((0..count).map(|at| at % 97 == 0)),
            ),
            9 | 10 => Ok((0..random.pick(&[1, 1, 6])).for_each(|_| _ = ground.undo())),
            _ => Ok(_ = ground.redo()),
        };
        assert!(
            edited.is_ok() || (edited == Err(Error::MissingGround) && !self.unloaded.is_empty())
        );
    }

    /// Picks a rectangle of samples near the center.
    fn rectangle(&mut self) -> Samples {
        let (GroundDef { origin, spacing, .. }, at) =
            (self.authored.def(), self.random.near(self.center, 40.0));
        let first = [0, 1].map(|axis| ((at[axis] - origin[axis]) / spacing[axis]) as i32);
        let size = spacing.map(|meters| 1 + (self.random.between(0.0, 30.0) / meters) as u32);
        Samples { first, size }
    }

    fn load_or_unload(&mut self) {
        match self.unloaded.pop_if(|_| self.random.chance(0.6)) {
            Some(rectangle) => self.load(rectangle),
            None => {
                let Samples { first, size } = self.rectangle();
                self.world.ground_mut().unload(first, size).unwrap();
                self.unloaded.push(Samples { first, size });
            }
        }
    }

    fn load(&mut self, Samples { first, size }: Samples) {
        let heights = self.authored.heights(first, size).unwrap();
        let solid: Vec<_> = heights.iter().map(|&h| if h.is_nan() { 0.0 } else { h }).collect();
        let mut ground = self.world.ground_mut();
        ground.load_heights(first, size[0], &solid).unwrap();
        for at in (0..heights.len() as u32).filter(|&at| heights[at as usize].is_nan()) {
            let hole = [first[0] + (at % size[0]) as i32, first[1] + (at / size[0]) as i32];
            ground.load_holes(hole, [1; 2]).unwrap();
        }
    }

    fn change_rules(&mut self) {
        let Self { random, rules, world, .. } = self;
        match random.below(5) {
            0 => return world.set_following(!world.follow().is_on()),
            1 => rules.meshes[0].follow = random.overrides(false),
            2 => rules.layers[0].density = random.pick(&[0.6, 1.0]),
            _ => rules.layers[random.below(3)].follow = random.overrides(true),
        }
        world.set_rules(rules.clone()).unwrap();
    }

    fn move_viewer(&mut self) {
        let reach = self.random.pick(&[10.0, 40.0, 40.0, 600.0]);
        let at @ [x, z] = self.random.near(self.center, reach);
        self.world.move_viewer(self.viewer.0, [x, 0.0, z]).unwrap();
        self.viewer.1 = at;
    }
}
