//! Re-grounding with alignment on one thread, beside an R-tree and a plain grid.

use std::time::{Duration, Instant};

use rand::seq::SliceRandom;
use sward::{Ground, Placed, PlacedId, Transform, Workers, World, WorldDef};

use super::peers::{Heights, Output, Peer, Shortcut, WholeRule, grid, tree};
use super::{aligning, craters, painted, random, sized};
use crate::job::{Job, rules};
use crate::report::{Target, figure, heading};

const RADIUS: f64 = 20.0;

type Builder = fn(&[Transform], &Heights) -> Peer;

/// Each with the ratio that Sward aims at.
const PEERS: [(&str, Builder, Option<f64>); 4] = [
    ("rstar, the whole rule", tree::<WholeRule>, Some(4.0)),
    ("rstar, with the shortcut", tree::<Shortcut>, None),
    ("a plain grid, the whole rule", grid::<WholeRule>, Some(2.5)),
    ("a plain grid, with the shortcut", grid::<Shortcut>, None),
];

/// Who keeps the transforms that Sward follows, and what everyone reports.
#[derive(Clone, Copy, PartialEq)]
enum Setup {
    /// The world does, in an order of its own. The peers keep the order that they are given.
    Placed,
    /// The same, but the peers are given the world's order.
    PlacedAndPeersSorted,
    /// The host does, and each instance that moves also gets an event.
    HostWithEvents,
}

pub(crate) fn run(job: &Job, rounds: usize) {
    let mut transforms = painted(&job.ground, sized(job, 1_000_000));
    let craters = craters(transforms.len(), RADIUS + 2.0, transforms.len() / 4000);
    let stroke: Vec<_> = (0..craters.len()).map(|step| [30.0 + step as f64, 50.0]).collect();
    heading("Re-grounding a million painted instances under craters 40 m across");
    race(job, &transforms, &craters, Setup::Placed, rounds);
    heading("The same, with the peers' transforms in Sward's order");
    race(job, &transforms, &craters, Setup::PlacedAndPeersSorted, rounds);
    heading("In a host's own group, with an event for each instance");
    race(job, &transforms, &craters, Setup::HostWithEvents, rounds);
    heading("Under a brush that is dragged a meter a frame");
    race(job, &transforms, &stroke, Setup::Placed, rounds);
    heading("Under the craters, with the instances given in random order");
    transforms.shuffle(&mut random());
    race(job, &transforms, &craters, Setup::Placed, rounds);
}

/// A world that only follows one group.
struct Follower {
    world: World,
    placed: Option<PlacedId>,
    groups: Vec<Vec<Transform>>,
}

impl Follower {
    fn new(job: &Job, transforms: &[Transform], setup: Setup) -> Self {
        let (mut rules, mut def) = (rules(1), WorldDef::default());
        (rules.layers, rules.follow) = (Vec::new(), aligning().rule);
        (def.budget, def.workers) = (Duration::MAX, Workers::Inline);
        let mut world = World::new(rules, job.ground.clone(), def).unwrap();
        let (mut placed, mut groups) = (None, Vec::new());
        if setup == Setup::HostWithEvents {
            world.follow_mut().track(0, transforms, &aligning()).unwrap();
            groups.push(transforms.to_vec());
        } else {
            let mut group = Placed::new("painted", "mesh 0", transforms.to_vec());
            group.saved = false;
            let id = world.add_placed(group).unwrap();
            world.set_moved_events(*placed.insert(id), false).unwrap();
        }
        world.settle_with(&mut groups);
        world.clear_events();
        world.ground_mut().set_undo_cap(usize::MAX);
        Self { world, placed, groups }
    }

    fn transforms(&self) -> &[Transform] {
        self.placed.map_or_else(|| &self.groups[0][..], |id| self.world.placed(id).unwrap().shown())
    }

    /// The slot, height and rotation of each instance that the last tick has moved.
    fn answers(&self) -> Vec<(u32, f64, [f32; 4])> {
        let (all, world) = (self.transforms(), &self.world);
        let slots = match self.placed {
            Some(id) => Vec::from_iter(world.placed(id).unwrap().changed(0).flatten()),
            None => Vec::from_iter(world.follow().group(0).unwrap().changed(0).flatten()),
        };
        slots.into_iter().map(|at| (at as u32, all[at].position[1], all[at].rotation)).collect()
    }
}

/// A round digs each crater, digs each deeper, and undoes it all. The contenders take turns on
/// every edit, and each is given its fastest round.
fn race(job: &Job, transforms: &[Transform], craters: &[[f64; 2]], setup: Setup, rounds: usize) {
    let (mut own, moved_events) =
        (Follower::new(job, transforms, setup), setup == Setup::HostWithEvents);
    let [authored, mut current] =
        [(); 2].map(|()| Heights { side: job.side, values: job.heights.clone() });
    let given = if setup == Setup::PlacedAndPeersSorted { own.transforms() } else { transforms };
    let mut peers =
        PEERS.map(|(_, peer, _)| (peer(given, &authored), Output::new(given, moved_events)));
    let mut floor = Output::new(own.transforms(), moved_events);

    let (mut fastest, mut moved) = ([f64::INFINITY; 2 + PEERS.len()], 0);
    for round in 0..=rounds {
        let mut seconds = fastest.map(|_| 0.0);
        let mut time = |contender: usize, work: &mut dyn FnMut()| {
            let start = Instant::now();
            work();
            seconds[contender] += start.elapsed().as_secs_f64();
        };
        moved = 0;
        let digs = craters.iter().chain(craters).map(|&at| (at, true));
        let undos = digs.clone().rev().map(|(at, _)| (at, false));
        for (step, (at, digs)) in digs.chain(undos).enumerate() {
            if digs {
                own.world.ground_mut().raise(at, RADIUS, -1.5).unwrap();
            } else {
                assert!(own.world.ground_mut().undo());
            }
            let area = copy_crater(own.world.ground(), at, &mut current);

            time(0, &mut || own.world.tick_with(0.0, &mut own.groups));
            let answers = own.answers();
            moved += answers.len();
            time(1, &mut || {
                floor.forget();
                answers.iter().for_each(|&(slot, y, rotation)| floor.write(slot, y, rotation));
            });
            for (index, (peer, output)) in peers.iter_mut().enumerate() {
                time(2 + index, &mut || {
                    output.forget();
                    peer([&authored, &current], area, output);
                });
                if round == 0 && step == craters.len() {
                    assert_alike(own.transforms(), &output.transforms);
                }
            }
        }
        fastest = std::array::from_fn(|at| fastest[at].min(seconds[at]));
    }

    let [own, floor, peers @ ..] = fastest.map(|seconds| seconds * 1e9 / moved as f64);
    let aim = |target: Target| if setup == Setup::Placed { target } else { Target::None };
    figure("Sward", own, "ns/moved", Target::None);
    figure("only writing and reporting, the answers given", floor, "ns/moved", Target::None);
    figure("  Sward takes", own / floor, "times", aim(Target::AtMost(1.6)));
    for ((name, _, target), nanos) in PEERS.into_iter().zip(peers) {
        figure(name, nanos, "ns/moved", Target::None);
        figure(
            "  Sward against that",
            nanos / own,
            "times",
            aim(target.map_or(Target::None, Target::AtLeast)),
        );
    }
}

/// Brings the peers' heights up to date, and returns the rectangle that has changed.
fn copy_crater(ground: &Ground, at: [f64; 2], heights: &mut Heights) -> [[f32; 2]; 2] {
    let (first, side) = (at.map(|meters| (meters - RADIUS) as usize), 2 * RADIUS as usize + 2);
    let new = ground.heights(first.map(|at| at as i32), [side as u32; 2]).unwrap();
    for (row, new) in new.chunks(side).enumerate() {
        heights.values[(first[1] + row) * heights.side + first[0]..][..side].copy_from_slice(new);
    }
    [0, side - 1].map(|by| first.map(|at| (at + by) as f32))
}

/// A pivot on the border of two triangles may get either's normal, so a few rotations differ.
fn assert_alike(own: &[Transform], peers: &[Transform]) {
    let [mut own, mut peers] = [own, peers].map(<[_]>::to_vec);
    [&mut own, &mut peers].into_iter().for_each(|all| all.sort_unstable_by_key(|one| one.id));
    let pairs = || own.iter().zip(&peers);
    assert!(pairs().all(|(a, b)| (a.position[1] - b.position[1]).abs() < 1e-3));
    let unlike =
        pairs().filter(|(a, b)| (0..4).any(|i| (a.rotation[i] - b.rotation[i]).abs() > 1e-3));
    assert!(unlike.count() <= own.len() / 2000, "a peer does another job");
}
