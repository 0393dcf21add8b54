//! A logging game played at random, as the main threads of its server and a client feel it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rand::Rng;
use rand::rngs::StdRng;
use sward::*;

use super::{painted, random, sized};
use crate::job::{Job, rules};
use crate::report::{Target, figure, heading};
use crate::timing::{micros, percentile};

const PLAYERS: usize = 64;
/// The painted trees are spread over a square this many times as wide, so that they stand about 4 m
/// apart.
const SPREAD: f64 = 4.0;
/// Stands in for the rest of a frame, in which the workers run.
const FRAME: Duration = Duration::from_millis(1);

struct Player {
    viewers: [ViewerId; 2],
    at: [f64; 2],
    heading: f64,
}

/// What a player does in one frame.
#[derive(Clone, Copy)]
enum Act {
    Dig(f64),
    FellPlaced,
    FellScattered,
    Plant,
}

fn level(job: &Job) -> PreparedGroup {
    let mut trees = painted(&job.ground, sized(job, 1_000_000));
    for Transform { position: [x, y, z], .. } in &mut trees {
        (*x, *z) = (SPREAD * *x, SPREAD * *z);
        *y = job.ground.sample([*x, *z]).unwrap().height.into();
    }
    let mut wood = Placed::new("wood", "mesh 0", trees);
    (wood.saved, wood.collision) = (false, true);
    PreparedGroup::new(wood).unwrap()
}

/// A world with undergrowth, and scattered trees that collide.
fn start(job: &Job, makes_deltas: bool) -> World {
    let (mut rules, mut def) = (rules(1), WorldDef::default());
    (rules.layers[0].radius, rules.follow.align) = (sized(job, 96).max(10) as u32, true);
    let mut trees = Layer::new("trees", "mesh 1");
    (trees.spacing, trees.radius, trees.collision) = (6.0, 16, true);
    rules.layers.push(trees);
    (def.workers, def.makes_deltas) = (Workers::Threads(1), makes_deltas);
    World::new(rules, job.ground.clone(), def).unwrap()
}

/// Adds the level to a running world, and returns the time of each frame until it is settled.
fn hand_over(world: &mut World, level: PreparedGroup) -> Vec<f64> {
    let (mut level, mut frames) = (Some(level), Vec::new());
    while level.is_some() || !world.is_settled() {
        frames.push(micros(|| {
            if let Some(level) = level.take() {
                let id = world.add_prepared(level).unwrap();
                world.set_moved_events(id, false).unwrap();
            }
            world.tick(0.0);
        }));
    }
    frames
}

pub(crate) fn handing_over(job: &Job, rounds: usize) {
    heading("Handing a million placed instances to a running world that has 200 craters");
    let (mut random, mut best) = (random(), [f64::INFINITY; 4]);
    for _ in 0..rounds {
        let mut world = start(job, false);
        for _ in 0..200 {
            let at = [(); 2].map(|()| random.random_range(0.0..f64::from(job.meters())));
            world.ground_mut().raise(at, 10.0, -2.0).unwrap();
        }
        world.settle();
        let placed = Placed::new("wood", "mesh 0", painted(&job.ground, sized(job, 1_000_000)));
        let start = Instant::now();
        let level = PreparedGroup::new(placed).unwrap();
        let preparing = start.elapsed().as_secs_f64() * 1e3;
        let frames = hand_over(&mut world, level);
        let figures = [preparing, frames.len() as f64, frames[0], percentile(frames, 100)];
        best = std::array::from_fn(|at| best[at].min(figures[at]));
    }
    figure("preparing them, on another thread", best[0], "ms", Target::None);
    figure("frames until they stand in the craters", best[1], "", Target::None);
    figure("the frame that adds them", best[2], "µs", Target::None);
    figure("the longest frame", best[3], "µs", Target::AtMost(500.0));
    figure("preparing, against the longest frame", 1e3 * best[0] / best[3], "times", Target::None);
}

impl Player {
    /// Runs at 6 m/s, and turns back at the edge. Returns where it stands.
    fn run(&mut self, job: &Job, random: &mut StdRng) -> [f64; 3] {
        self.heading += random.random_range(-0.05..0.05);
        let [x, z] = [self.at[0] + 0.1 * self.heading.cos(), self.at[1] + 0.1 * self.heading.sin()];
        match [x, z].iter().all(|at| (20.0..f64::from(job.meters()) - 20.0).contains(at)) {
            true => self.at = [x, z],
            false => self.heading += std::f64::consts::PI,
        }
        [self.at[0], job.ground.sample(self.at).unwrap().height.into(), self.at[1]]
    }
}

impl Act {
    fn apply(self, world: &mut World, garden: PlacedId, place @ [x, _, z]: [f64; 3], id: u64) {
        let mut fell = |layers: Layers| {
            if let Ok(Some(tree)) = world.nearest(place, 8.0, &layers) {
                let (layer, id) = (tree.layer.to_owned(), tree.transform.id);
                world.remove(&layer, id).unwrap();
            }
        };
        match self {
            Self::FellPlaced => fell(Layers::only(["wood", "garden"])),
            Self::FellScattered => fell(Layers::only(["trees"])),
            Self::Dig(radius) => world.ground_mut().raise([x, z], radius, -0.5).unwrap(),
            Self::Plant => world.plant_on_ground(garden, &[Transform::new(id, place)]).unwrap(),
        }
    }
}

fn tick(world: &mut World, frame: usize) {
    world.tick(frame as f64 / 60.0);
    black_box((world.events(), world.follow_events(), world.collider_events()));
}

pub(crate) fn game(job: &Job, frames: usize) {
    heading("A logging game: 64 players, who each dig, fell or plant about once a second");
    let (mut random, mut worlds) = (random(), [true, false].map(|it| start(job, it)));
    let [garden, _] = worlds.each_mut().map(|world| {
        hand_over(world, level(job));
        let mut garden = Placed::new("garden", "mesh 2", Vec::new());
        garden.collision = true;
        world.add_placed(garden).unwrap()
    });
    let mut players = Vec::from_iter((0..PLAYERS).map(|_| {
        let at = [(); 2].map(|()| random.random_range(20.0..f64::from(job.meters()) - 20.0));
        let mut viewer = Viewer::at([at[0], job.ground.sample(at).unwrap().height.into(), at[1]]);
        viewer.collider_range = 15.0;
        let viewers = worlds.each_mut().map(|world| world.add_viewer(viewer.clone()).unwrap());
        Player { viewers, at, heading: random.random_range(0.0..std::f64::consts::TAU) }
    }));
    worlds.iter_mut().for_each(|world| world.settle());
    worlds.iter_mut().for_each(|world| world.clear_events());

    let ([server, client], mut times) = (&mut worlds, [Vec::new(), Vec::new()]);
    let (mut fewest, mut oldest, mut next_id) = (usize::MAX, Duration::ZERO, 0..);
    for frame in 0..frames {
        let places = Vec::from_iter(players.iter_mut().map(|player| player.run(job, &mut random)));
        let mut acts = Vec::new();
        for &place in &places {
            let all = [
                Act::Dig(random.random_range(1.0..4.0)),
                Act::FellPlaced,
                Act::FellScattered,
                Act::Plant,
            ];
            acts.extend(all.get(random.random_range(0..4 * 60)).map(|&act| (act, place)));
        }
        let move_all = |world: &mut World, peer: usize| {
            for (player, &place) in players.iter().zip(&places) {
                world.move_viewer(player.viewers[peer], place).unwrap();
            }
        };
        let mut delta = None;
        times[0].push(micros(|| {
            move_all(server, 0);
            for ((act, place), id) in acts.into_iter().zip(&mut next_id) {
                act.apply(server, garden, place, id);
            }
            delta = server.take_delta().unwrap();
            tick(server, frame);
        }));
        std::thread::sleep(FRAME);
        times[1].push(micros(|| {
            move_all(client, 1);
            delta.iter().for_each(|delta| _ = client.apply_delta(delta).unwrap());
            tick(client, frame);
        }));
        let stats = server.stats();
        (fewest, oldest) = (fewest.min(stats.instances), oldest.max(stats.oldest_work));
        std::thread::sleep(FRAME);
    }

    figure("scattered instances, at their fewest", fewest as f64, "", Target::None);
    figure("the longest that an edit waited", oldest.as_secs_f64() * 1e3, "ms", Target::None);
    for (who, times) in ["server", "client"].into_iter().zip(times) {
        let mut budgets =
            Vec::from_iter(times.iter().map(|it| it / 1e6 / server.budget().as_secs_f64()));
        budgets.sort_by(f64::total_cmp);
        let at = |share: f64| budgets[(share * (frames - 1) as f64) as usize];
        figure(
            &format!("every call of the {who} in a frame, median"),
            at(0.5),
            "budgets",
            Target::None,
        );
        figure("  99.9th percentile", at(0.999), "budgets", Target::AtMost(1.1));
        figure("  longest", at(1.0), "budgets", Target::None);
    }
    let region = Region::Around(players[0].at);
    assert_eq!(server.digest(region), client.digest(region));
}
