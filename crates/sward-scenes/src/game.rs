//! Random play on a server, with clients that receive its deltas or join late by loading a save.
//!
//! One seed decides what happens. Another decides when ticks, deltas and new clients come, and must
//! make no difference to the result.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use sward::*;

use crate::AfterTick;
use crate::{Mirror, Random, Scene, uploads};

const COLLIDER_RANGE: f64 = 12.0;
const NAMES: [&str; 5] = ["trees", "bushes", "grass", "orchard", "garden"];

/// A server or a client: a world with a viewer, and the host's copies of its batches and colliders.
pub struct Peer {
    /// The world.
    pub world: World,
    viewer: (ViewerId, [f64; 3]),
    mirror: Mirror,
    colliders: BTreeMap<ColliderId, Collider>,
    ticks: usize,
    /// Another reader of the world.
    pub after_tick: Option<AfterTick>,
}

/// A server and its clients.
pub struct Game {
    random: Random,
    schedule: Random,
    scene: Scene,
    def: WorldDef,
    /// The server, and then the clients.
    pub peers: Vec<Peer>,
    seconds: f64,
    /// How many deltas the server has sent.
    pub deltas: usize,
    /// Whether to run each world's validators after each step. Default: true. A benchmark turns it off.
    pub validates: bool,
}

/// The digests of a game's state after a round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The digest of everything that stands.
    pub standing: u64,
    /// A hash of the save's bytes.
    pub save: u64,
}

impl Peer {
    /// Starts a world whose level has one placed group, "orchard", of 60 instances. A scene with
    /// rows also has its village.
    pub fn new(scene @ Scene { rules, ground, center }: &Scene, mut def: WorldDef) -> Self {
        let micros = AtomicU64::new(0);
        def.clock =
            Arc::new(move || Duration::from_micros(micros.fetch_add(10, Ordering::Relaxed)));
        let (mut world, random) =
            (World::new(rules.clone(), ground.clone(), def).unwrap(), &mut Random(1));
        let trees = (0..60).map(|id| (id, random.near(*center, 50.0))).collect::<Vec<_>>();
        let mut orchard = Placed::new(
            "orchard",
            "trees",
            trees.into_iter().map(|(id, at)| random.transform(id, at)).collect(),
        );
        (orchard.saved, orchard.collision) = (false, true);
        let (mut mirror, transforms) = (Mirror::default(), orchard.transforms.clone());
        mirror.host_wrote(Owner::Placed(world.add_placed(orchard).unwrap()), &transforms, |_| true);
        if !rules.rows.is_empty() {
            world.add_placed(scene.village()).unwrap();
        }
        let mut viewer = Viewer::at([center[0], 5.0, center[1]]);
        viewer.collider_range = COLLIDER_RANGE;
        let viewer = (world.add_viewer(viewer.clone()).unwrap(), viewer.position);
        Self { world, viewer, mirror, colliders: BTreeMap::new(), ticks: 0, after_tick: None }
    }

    fn tick(&mut self, seconds: f64) {
        let world = &mut self.world;
        world.tick(seconds);
        self.ticks += 1;
        self.mirror.follow(world);
        self.after_tick.iter_mut().for_each(|read| read(world));
        for event in world.events() {
            let Event::BatchAdded(id) = *event else { continue };
            let batch = world.batch(id).unwrap();
            let is_removed =
                |&instance| world.is_removed(batch.layer().key(), batch.id(instance)).unwrap();
            assert!(
                !batch.instances().iter().any(is_removed),
                "a chunk arrived with what was felled"
            );
        }
        for event in world.collider_events() {
            match event.clone() {
                ColliderEvent::Entered(new) => {
                    assert!(self.colliders.insert(new.id, new).is_none())
                }
                ColliderEvent::Moved(new) => {
                    assert!(self.colliders.insert(new.id, new.clone()).unwrap() != new)
                }
                ColliderEvent::Left(id) => assert!(self.colliders.remove(&id).is_some()),
                other => panic!("unknown event {other:?}"),
            }
        }
    }

    /// Ticks until the world is settled, and compares what is resident with a computation from
    /// scratch.
    fn settle(&mut self, seconds: f64) {
        self.world.set_budget(Duration::from_millis(3));
        self.tick(seconds);
        while !self.world.is_settled() {
            self.tick(seconds);
        }
        let (world, point @ [x, _, z]) = (&self.world, self.viewer.1);
        let (preview, mut grower) =
            (world.preview(&world.rules(), Region::Around([x, z])).unwrap(), Grower::new());
        let mut resident = Digest::default();
        for layer in preview.layers() {
            (0..layer.chunk_count()).for_each(|index| {
                resident.merge(grower.read(world, layer, index).unwrap().batches().collect())
            });
        }
        assert_eq!(resident, preview.digest());
        for (id, group) in world.placed_groups() {
            let by_id =
                |all: Vec<Transform>| BTreeMap::from_iter(all.into_iter().map(|on| (on.id, on)));
            let fresh = world.preview_placed(id, Region::Around([x, z])).unwrap().into_iter();
            assert!(
                by_id(group.shown().to_vec())
                    == by_id(fresh.filter(|f| f.hidden.is_none()).map(|f| f.transform).collect())
            );
            assert!(self.mirror.shown(Owner::Placed(id)) == group.shown());
        }

        let around = world.in_sphere(point, 1.5 * COLLIDER_RANGE, &Layers::Colliding).unwrap();
        let mut held: BTreeSet<_> = self.colliders.keys().collect();
        for found in around {
            let is_it = |collider: &&Collider| {
                (&*collider.layer, collider.instance) == (found.layer, found.transform.id)
            };
            match self.colliders.values().find(is_it) {
                Some(collider) => {
                    assert!(collider.solid == found.solid && held.remove(&collider.id))
                }
                None => assert!(found.distance > COLLIDER_RANGE),
            }
        }
        assert!(held.is_empty());
    }
}

impl Game {
    /// Starts a server and one client.
    pub fn new(seed: u64, schedule: u64, simd: Simd, workers: Workers) -> Self {
        Self::on(Scene::shaped(seed), seed, schedule, simd, workers)
    }

    /// Does the same on a [shaped](Scene::shaped) scene. If that has land rules, play changes its waters
    /// and its path too. If it has rows, play changes those.
    pub fn on(mut scene: Scene, seed: u64, schedule: u64, simd: Simd, workers: Workers) -> Self {
        let mut def = WorldDef::default();
        scene.rules.meshes[0].wind = Some(Random(seed).profile(30.0).into());
        let mut wind = WindDef::default();
        (wind.strength, wind.fronts.size, wind.fronts.strength) = (0.3, 20.0, 0.5);
        Random(seed).timing(&mut wind.air_response, &mut wind.air_gusts);
        (def.simd, def.workers, def.wind) = (simd, workers, Some(wind));
        let mut server = def.clone();
        server.makes_deltas = true;
        let mut peers = vec![Peer::new(&scene, server), Peer::new(&scene, def.clone())];
        let (random, mut schedule) = (Random(!seed), Random(schedule));
        peers[0].world.ground_mut().set_journal_capacity(schedule.pick(&[4096, 2]));
        peers[0].world.ground_mut().set_undo_cap(usize::MAX);
        // A group that is added before the first tick is part of the level, and not play.
        peers[0].tick(0.0);
        Self { random, schedule, scene, def, peers, seconds: 0.0, deltas: 0, validates: true }
    }

    /// Starts a new client on this game's level.
    pub fn fresh_peer(&self) -> Peer {
        Peer::new(&self.scene, self.def.clone())
    }

    /// How many times the server and its first client have ticked.
    pub fn ticks(&self) -> usize {
        self.peers.iter().map(|peer| peer.ticks).sum()
    }

    /// Loads one of the server's saves on every peer.
    pub fn load(&mut self, save: &[u8]) {
        for peer in &mut self.peers {
            assert_eq!(peer.world.load(save), Ok(Vec::new()));
            self.seconds = peer.world.seconds();
        }
        self.validate();
    }

    /// Restarts the random play and its schedule from a seed.
    pub fn reseed(&mut self, seed: u64) {
        (self.random, self.schedule) = (Random(!seed), Random(seed));
    }

    /// Plays some steps, and then settles and checks every peer.
    pub fn round(&mut self, steps: usize) -> Outcome {
        for _ in 0..steps {
            self.seconds += 0.25;
            self.act();
            self.validate();
            self.let_time_pass();
        }
        self.send();
        // This client has played on its own before it loads the server's save.
        let mut latecomer = self.fresh_peer();
        latecomer.world.remove_in(&Area::Circle(self.scene.center, 20.0), &Layers::All).unwrap();
        latecomer.world.ground_mut().raise(self.scene.center, 20.0, 3.0).unwrap();
        latecomer.world.paint("soil", self.scene.center, 30.0, 0.1).unwrap();
        latecomer.world.add_keep_out(KeepOut::new(Area::Circle(self.scene.center, 9.0))).unwrap();
        latecomer.world.add_water(Water::sea(9.0)).unwrap();
        latecomer.world.set_path("road", Random(1).path(self.scene.center)).unwrap();
        latecomer.tick(0.0);
        assert_eq!(latecomer.world.load(&self.peers[0].world.save()), Ok(Vec::new()));
        self.peers.push(latecomer);
        self.validate();

        let [x, z] = self.scene.center;
        let outcome = |peer: &mut Peer| {
            peer.settle(self.seconds);
            let digest =
                peer.world.digest(Region::Rect([x - 70.0, z - 70.0, x + 70.0, z + 70.0])).unwrap();
            // Leave out the count of deltas and the checksum, because they depend on the schedule.
            let mut bytes = peer.world.save();
            bytes.drain(..21);
            bytes.truncate(bytes.len() - 8);
            (digest.to_bits(), bytes, uploads(peer.world.wind().unwrap().frame()))
        };
        let outcomes: Vec<_> = self.peers.iter_mut().map(outcome).collect();
        for (index, outcome) in outcomes.iter().enumerate() {
            assert!(
                outcome.0 == outcomes[0].0 && outcome.2 == outcomes[0].2,
                "peer {index} has another world"
            );
            assert!(outcome.1 == outcomes[0].1, "peer {index} has another save");
        }
        self.validate();
        self.peers.truncate(2);
        let save =
            outcomes[0].1.iter().fold(0, |state, &byte| Random(state ^ u64::from(byte)).bits());
        Outcome { standing: outcomes[0].0, save }
    }

    fn validate(&self) {
        if self.validates {
            self.peers.iter().for_each(|peer| peer.world.check_invariants(&mut ()));
        }
    }

    fn send(&mut self) {
        let Some(delta) = self.peers[0].world.take_delta().unwrap() else { return };
        self.deltas += 1;
        self.peers[1..]
            .iter_mut()
            .for_each(|peer| assert_eq!(peer.world.apply_delta(&delta), Ok(Vec::new())));
    }

    fn let_time_pass(&mut self) {
        if self.peers.len() < 3 && self.schedule.chance(0.05) {
            let mut joiner = self.fresh_peer();
            assert_eq!(joiner.world.load(&self.peers[0].world.save()), Ok(Vec::new()));
            self.peers.push(joiner);
        }
        if self.schedule.chance(0.4) {
            self.send();
            self.validate();
        }
        for peer in &mut self.peers {
            peer.world.set_budget(Duration::from_micros(self.schedule.pick(&[0, 60, 3000])));
            if self.schedule.chance(0.2) {
                let [x, z] = self.schedule.near(self.scene.center, 60.0);
                peer.viewer.1 = [x, 5.0, z];
                peer.world.move_viewer(peer.viewer.0, peer.viewer.1).unwrap();
            }
            if self.schedule.chance(0.03) {
                peer.world.set_quality(self.schedule.pick(&[0.0, 0.3, 1.0])).unwrap();
            }
            for _ in 0..self.schedule.pick(&[0, 1, 3]) {
                peer.tick(self.seconds);
                if self.validates {
                    peer.world.check_invariants(&mut ());
                }
            }
        }
    }

    fn act(&mut self) {
        let Self { random, scene: Scene { rules, center, .. }, peers, seconds, .. } = self;
        let Peer { world, mirror, .. } = &mut peers[0];
        if !rules.rows.is_empty() && random.chance(0.4) {
            return random.play_with_rows(world, *center).unwrap();
        }
        if !rules.waters.is_empty() && random.chance(0.25) {
            return random.play_on_the_land(world, *center).unwrap();
        }
        let (at, area, size) =
            (random.near(*center, 45.0), random.area(*center), random.between(2.0, 15.0));
        let name = NAMES[random.below(if world.placed_named("garden").is_some() { 5 } else { 4 })];
        let layers = if random.chance(0.5) { Layers::All } else { Layers::only([name]) };
        let id = world
            .explain(at)
            .unwrap()
            .into_iter()
            .find(|cell| cell.layer == name)
            .map_or(random.bits() % 60, |cell| cell.id);
        let done = match random.below(18) {
            0 | 1 => world.ground_mut().raise(at, size, random.between(-3.0, 3.0)),
            2 => world.ground_mut().hole(at, size / 2.0),
            3 => Ok(_ = world.ground_mut().undo()),
            4 | 5 => match world.remove(name, id) {
                Err(Error::StaleId) if name == "garden" => Ok(()),
                removed => removed,
            },
            6 | 7 => world.remove_in(&area, &layers),
            8 => world.bring_back_in(&Area::Circle(at, 30.0), &layers),
            9 => world.add_keep_out(random.keep_out(*center, rules)).map(drop),
            10 => {
                // The golden digests depend on this order, so it names the fields one by one.
                let order = |KeepOut { name, area, layers, feather, whole, .. }: &KeepOut| {
                    (format!("{name:?}, {area:?}, {layers:?}, {feather:?}"), *whole)
                };
                let first = world.keep_outs().min_by_key(|(_, one)| order(one)).map(|(id, _)| id);
                first.map_or(Ok(()), |id| world.remove_keep_out(id).map(drop))
            }
            11 => world
                .add_zone(Zone::new(ZoneShape::Rect([at[0], at[1], at[0] + size, at[1] + 9.0])))
                .map(drop),
            12 => world.paint("soil", at, 2.0 * size, random.pick(&[0.0, 0.5, 1.0])),
            13 => world.wind_mut().unwrap().set_strength(*seconds, size / 15.0),
            14 => world.wind_mut().unwrap().blast(*seconds, [at[0], 0.0, at[1]], size, 20.0),
            _ => match world.placed_named("garden") {
                Some(garden) if random.chance(0.1) => world.remove_placed(garden),
                Some(garden) if random.chance(0.2) => {
                    world.uproot(garden, &[0, 20, 40].map(|first| first + random.bits() % 20))
                }
                Some(garden) => world.plant(
                    garden,
                    &[0, 20, 40].map(|first| {
                        let (id, at) = (first + random.bits() % 20, random.near(at, 12.0));
                        random.transform(id, at)
                    }),
                ),
                None => {
                    let mut garden = Placed::new("garden", "bushes", Vec::new());
                    (garden.collision, garden.follow) = (true, random.overrides(false));
                    world
                        .add_placed(garden)
                        .map(|id| mirror.host_wrote(Owner::Placed(id), &[], |_| true))
                }
            },
        };
        done.unwrap();
    }
}
