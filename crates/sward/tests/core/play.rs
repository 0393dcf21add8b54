//! After any random play, a settled world equals a computation from scratch.

use std::sync::Arc;
use std::time::Duration;

use sward::*;
use sward_scenes::{Mirror, Random, Scene};

use crate::draw::DrawMirror;
use crate::fixtures::*;
use crate::law::assert_holds;

/// Checks that each resident batch is exactly what the rules grow from scratch.
fn assert_nothing_stale(world: &World, rules: &Rules) {
    for (_, batch) in world.batches() {
        let mut one_layer = rules.clone();
        one_layer.layers.retain(|layer| layer == batch.layer());
        assert_eq!(one_layer.layers.len(), 1, "{batch:?} has settings that the rules do not");
        assert!(rules.meshes.contains(batch.mesh()));
        // A disc around the chunk's middle that holds all of it.
        one_layer.layers[0].radius = 40;
        let middle = [0, 1]
            .map(|axis| batch.origin()[2 * axis] + 16.0 * 4096.0 * f64::from(batch.step()[axis]));
        let mut twins = 0;
        world.preview(&one_layer, Region::Around(middle)).unwrap().for_each_batch(|fresh| {
            if (fresh.chunk(), fresh.mesh()) == (batch.chunk(), batch.mesh()) {
                assert!((fresh.instances(), fresh.bounds()) == (batch.instances(), batch.bounds()));
                twins += 1;
            }
        });
        assert_eq!(twins, 1, "{batch:?}");
    }
}

/// A world whose viewers, regions and rules change at random, with the host's own record of what it
/// has asked for.
struct Play {
    random: Random,
    center: [f64; 2],
    world: World,
    rules: Rules,
    viewers: Vec<(ViewerId, Viewer)>,
    regions: Vec<(RegionId, Region)>,
    tasks: Arc<HeldTasks>,
    mirror: Mirror,
    drawn: (DrawMirror, Random),
}

impl Play {
    fn new(seed: u64) -> Self {
        let (Scene { rules, ground, center }, mut random) = (Scene::random(seed), Random(!seed));
        let tasks = Arc::new(HeldTasks::default());
        let all_workers = [
            Workers::Inline,
            Workers::Threads(1),
            Workers::Threads(3),
            Workers::Host(tasks.clone()),
        ];
        let mut def = def(all_workers[seed as usize % 4].clone(), 0);
        def.simd = random.pick(&Simd::available());
        let world = World::new(rules.clone(), ground, def).unwrap();
        let (viewers, regions, mirror) = Default::default();
        let drawn = (DrawMirror::numbered(seed as usize, &mut Random(seed)), Random(seed));
        Self { random, center, world, rules, viewers, regions, tasks, mirror, drawn }
    }

    fn viewer(&mut self) -> Viewer {
        let reach = self.random.pick(&[30.0, 90.0, 400.0]);
        let [x, z] = self.random.near(self.center, reach);
        let mut viewer = Viewer::at([x, 0.0, z]);
        viewer.radius_scale = self.random.pick(&[1.0, 0.5, 2.0]);
        viewer.layers = if self.random.chance(0.3) { Layers::Colliding } else { Layers::All };
        viewer
    }

    fn change_watchers(&mut self) {
        let (new, which) = (self.viewer(), self.random.below(self.viewers.len().max(1)));
        match self.random.below(8) {
            _ if self.viewers.is_empty() => {
                self.viewers.push((self.world.add_viewer(new.clone()).unwrap(), new))
            }
            0 => self.viewers.push((self.world.add_viewer(new.clone()).unwrap(), new)),
            1 => self.world.remove_viewer(self.viewers.swap_remove(which).0).unwrap(),
            2 => {
                self.world.set_viewer(self.viewers[which].0, new.clone()).unwrap();
                self.viewers[which].1 = new;
            }
            3 => match self.regions.pop() {
                Some((id, _)) => self.world.release_region(id).unwrap(),
                None => {
                    let region = Region::Rect([
                        new.position[0],
                        new.position[2],
                        new.position[0] + 70.0,
                        new.position[2] + 40.0,
                    ]);
                    self.regions
                        .push((self.world.request_region(region, Layers::All).unwrap(), region));
                }
            },
            kind => {
                let (id, viewer) = &mut self.viewers[which];
                let [x, z] = self.random.near([viewer.position[0], viewer.position[2]], 15.0);
                viewer.position = if kind == 4 { new.position } else { [x, 0.0, z] };
                self.world.move_viewer(*id, viewer.position).unwrap();
            }
        }
    }

    fn change_rules(&mut self) {
        let Self { random, world, rules, center, .. } = self;
        let name = random.pick(&["first", "second", "third", "fourth"]);
        let old = rules
            .layers
            .iter()
            .position(|layer| layer.name == name)
            .map(|at| rules.layers.remove(at));
        let mut layer = old.clone().unwrap_or_else(|| random.layer(name));
        match random.below(8) {
            0 if old.is_some() => return world.remove_layer(name).unwrap(),
            1 => layer = random.layer(name),
            2 => layer.density = random.pick(&[1.0, 0.5]),
            3 => (layer.collision, layer.radius) = (!layer.collision, 5 + random.below(40) as u32),
            4 => layer.enabled = !layer.enabled,
            5 => {
                rules.meshes[1] = random.mesh("b");
                world.set_mesh(rules.meshes[1].clone()).unwrap();
            }
            6 => {
                rules.seed += random.below(2) as u64;
                let dropped = rules.zones.pop();
                world.set_rules(rules.clone()).unwrap();
                // A zone that play has added survives a change of the rules.
                let left = world.zones().find(|(_, zone)| Some(*zone) == dropped.as_ref());
                left.map(|(id, _)| id)
                    .into_iter()
                    .for_each(|id| _ = world.remove_zone(id).unwrap());
            }
            _ => {
                let (zone, first) = (
                    random.zone(*center),
                    world.zones().next().map(|(id, zone)| (id, zone.clone())),
                );
                match first.filter(|_| random.chance(0.6)) {
                    Some((id, old)) => {
                        rules.zones.retain(|zone| *zone != old);
                        if random.chance(0.5) {
                            world.set_zone(id, zone.clone()).unwrap();
                        } else {
                            assert_eq!(world.remove_zone(id), Ok(old));
                            world.add_zone(zone.clone()).unwrap();
                        }
                    }
                    None => _ = world.add_zone(zone.clone()).unwrap(),
                }
                rules.zones.push(zone);
            }
        }
        world.set_layer(layer.clone()).unwrap();
        rules.layers.push(layer);
    }

    fn step(&mut self) {
        match self.random.below(10) {
            0..4 => self.change_watchers(),
            4..6 => self.change_rules(),
            6 => self.tasks.run(),
            7 if self.random.chance(0.3) => {
                let Some(&(id, _)) = self.regions.last() else { return };
                self.world.settle_region(id).unwrap();
                assert_eq!(self.world.is_region_settled(id), Ok(true));
                if self.random.chance(0.5) {
                    self.mirror.follow(&self.world);
                    self.world.clear_events();
                }
            }
            _ => self
                .world
                .set_budget(Duration::from_micros(self.random.pick(&[0, 0, 40, 150, 2000]))),
        }
        self.world.check_invariants(&mut ());
        if self.random.chance(0.6) {
            self.tick();
        }
    }

    fn tick(&mut self) {
        self.world.tick(0.0);
        self.world.check_invariants(&mut ());
        self.mirror.follow(&self.world);
        self.drawn.0.play_frame(&self.world, &mut self.drawn.1);
    }

    /// Whenever the world claims that something is settled, it must be.
    fn check_claims(&self) {
        for &(id, region) in &self.regions {
            assert!(self.world.is_region_settled(id).unwrap() || !self.world.is_settled());
            if self.world.is_region_settled(id).unwrap() {
                assert_holds(&self.world, &self.rules, region);
            }
        }
        if !self.world.is_settled() {
            return;
        }
        assert_nothing_stale(&self.world, &self.rules);
        for (_, Viewer { position: [x, _, z], layers, radius_scale, .. }) in &self.viewers {
            let mut seen = self.rules.clone();
            seen.layers.retain(|layer| layer.collision || *layers == Layers::All);
            seen.layers
                .iter_mut()
                .for_each(|l| l.radius = (f64::from(l.radius) * radius_scale).round() as u32);
            assert_holds(&self.world, &seen, Region::Around([*x, *z]));
        }
    }
}

#[test]
fn after_any_play_with_any_workers_and_budget_the_world_equals_the_result_from_nothing() {
    for seed in 0..48 {
        let mut play = Play::new(seed);
        for _ in 0..3 {
            for step in 0..30 {
                play.step();
                if step % 10 == 0 {
                    play.check_claims();
                }
            }
            if play.random.chance(0.3) {
                play.world.settle();
                play.tick();
            }
            while !play.world.is_settled() {
                play.tasks.run();
                play.tick();
            }
            play.check_claims();
        }

        play.viewers.iter().for_each(|(id, _)| play.world.remove_viewer(*id).unwrap());
        play.regions.iter().for_each(|(id, _)| play.world.release_region(*id).unwrap());
        play.world.settle();
        play.mirror.follow(&play.world);
        play.drawn.0.check(&play.world);
        let stats = play.world.stats();
        assert_eq!(
            (stats.chunks, stats.resident_bytes, stats.pending_chunks),
            (0, 0, 0),
            "seed {seed}"
        );
    }
}

#[test]
fn after_any_edits_loading_and_planting_it_does_too_whatever_the_schedule() {
    let mut counts = [0; 3];
    for seed in 0..32 {
        let digests = [(Workers::Inline, 0), (Workers::Threads(2), 1)].map(|(workers, other)| {
            let mut def = def(workers, 0);
            def.simd = Random(seed + other).pick(&Simd::available());
            let mut play = sward_scenes::Play::new(seed, 2 * seed + other, def);
            let digests = [(); 3].map(|()| play.round(25));
            counts = [0, 1, 2].map(|kind| counts[kind] + play.counts[kind]);
            digests
        });
        assert_eq!(digests[0], digests[1], "seed {seed}");
    }
    assert!(counts.iter().all(|&count| count > 10_000), "{counts:?}");
}
