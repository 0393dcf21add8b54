//! What stands in the world is a pure function of the rules, the seed and the ground.

use std::sync::Arc;
use std::time::Duration;

use sward::*;
use sward_scenes::{Random, Scene};

use crate::fixtures::*;
use crate::mirror::Mirror;

/// Checks that a world has all that `rules` grow in a region, bit for bit.
pub(crate) fn assert_holds(world: &World, rules: &Rules, region: Region) {
    let resident = resident(world);
    for (key, expected) in instances(&world.preview(rules, region).unwrap()) {
        assert_eq!(resident.get(&key), Some(&expected), "{key:?}");
    }
}

/// Checks that each resident batch is the very one that the rules grow from nothing.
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

#[test]
fn every_instruction_set_gives_the_scalar_paths_bytes_and_bounds() {
    for scene in (1000..1060).map(Scene::random) {
        let batches = |simd| {
            let mut all = Vec::new();
            let preview = scene.preview(scene.region()).with_simd(simd);
            preview.for_each_batch(|b| {
                all.push((b.bytes().to_vec(), b.bounds().map(|c| c.map(f32::to_bits))))
            });
            all
        };
        let expected = batches(Simd::scalar());
        for simd in Simd::available() {
            assert!(batches(simd) == expected, "{simd:?}");
        }
    }
}

#[test]
fn the_tiles_of_a_region_add_up_to_the_whole() {
    for seed in 0..30 {
        let (scene, random) = (Scene::random(seed), &mut Random(seed));
        let cuts = scene.center.map(|at| {
            [
                at - 80.0,
                at + random.between(-79.0, 0.0),
                at,
                at + random.between(1.0, 79.0),
                at + 80.0,
            ]
        });
        let (mut tiled, mut digest) = (Instances::new(), Digest::default());
        for (x, z) in cuts[0].windows(2).flat_map(|x| cuts[1].windows(2).map(move |z| (x, z))) {
            let tile = scene.preview(Region::Rect([x[0], z[0], x[1], z[1]]));
            tile.for_each_batch(|batch| add_batch(&mut tiled, &batch));
            digest.merge(tile.digest());
        }
        let whole = scene.preview(scene.region());
        assert!(tiled == instances(&whole));
        assert_eq!(digest, whole.digest());
    }
}

#[test]
fn the_order_of_layers_meshes_and_zones_changes_nothing() {
    for mut scene in (0..30).map(Scene::random) {
        let state = |scene: &Scene| {
            (instances(&scene.preview(scene.region())), scene.rules.inputs_digest(&scene.ground))
        };
        let before = state(&scene);
        scene.rules.layers.rotate_left(1);
        scene.rules.meshes.reverse();
        scene.rules.zones.reverse();
        assert!(state(&scene) == before);
    }
}

#[test]
fn thinning_only_takes_away_and_leaves_other_layers_alone() {
    let mut taken = 0;
    for mut scene in (0..20).map(Scene::random) {
        let before = instances(&scene.preview(scene.region()));
        scene.rules.layers[0].density *= 0.5;
        scene.rules.layers[1].enabled = false;
        let after = instances(&scene.preview(scene.region()));
        assert!(
            after
                .iter()
                .all(|(key, instance)| key.0 != "second" && before.get(key) == Some(instance))
        );
        assert!(before.keys().all(|key| key.0 != "third" || after.contains_key(key)));
        taken += before.keys().filter(|key| key.0 == "first" && !after.contains_key(key)).count();
    }
    assert!(taken > 1000);
}

#[test]
fn a_key_keeps_a_renamed_layers_plants_and_the_digest_sees_all_else() {
    let digest = |change: fn(&mut Layer)| {
        Preview::new(&lawn(change), &plain(), Region::Around([0.0; 2])).unwrap().digest()
    };
    assert_eq!(
        digest(|_| {}),
        digest(|layer| (layer.name, layer.key) = ("green".into(), Some("lawn".into())))
    );
    let changes: [fn(&mut Layer); 5] = [
        |layer| layer.name = "green".into(),
        |layer| layer.rotate = false,
        |layer| layer.scale[1] = 2.001,
        |layer| layer.spacing = 1.5001,
        |layer| layer.density = 0.999,
    ];
    assert!(changes.into_iter().all(|change| digest(change) != digest(|_| {})));
}

/// A world under random play, beside what its host knows it has asked for.
struct Play {
    random: Random,
    center: [f64; 2],
    world: World,
    rules: Rules,
    viewers: Vec<(ViewerId, Viewer)>,
    regions: Vec<(RegionId, Region)>,
    tasks: Arc<HeldTasks>,
    mirror: Mirror,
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
        Self { random, center, world, rules, viewers, regions, tasks, mirror }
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
                rules.zones.pop();
                world.set_rules(rules.clone()).unwrap();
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
                }
            }
            _ => self
                .world
                .set_budget(Duration::from_micros(self.random.pick(&[0, 0, 40, 150, 2000]))),
        }
        if self.random.chance(0.6) {
            self.tick();
        }
    }

    fn tick(&mut self) {
        self.world.tick(0.0);
        self.mirror.follow(&self.world);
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
        let stats = play.world.stats();
        assert_eq!(
            (stats.chunks, stats.resident_bytes, stats.pending_chunks),
            (0, 0, 0),
            "seed {seed}"
        );
    }
}

#[test]
fn a_pivot_that_is_rounded_onto_the_grounds_edge_grows_in_every_kind_of_region() {
    let mut def = GroundDef::default();
    (def.spacing, def.origin) = ([30.0; 2], [1e-5, -1e-5]);
    let (rules, ground) = (lawn(on_whole_meters), Ground::from_heights(def, 2, &[0.0; 4]).unwrap());
    let count = |region| placements(&rules, &ground, region).len();
    assert_eq!(count(Region::Around([15.0; 2])), 31 * 31);
    assert_eq!(count(Region::Rect([-9.0, -9.0, 99.0, 99.0])), 31 * 31);
    assert_eq!(count(Region::Rect([-9.0, -9.0, 5e-6, 99.0])), 31);
}
