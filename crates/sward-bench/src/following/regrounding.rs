//! Re-grounding with alignment on one thread, beside an R-tree and a plain grid.

use std::time::{Duration, Instant};

use rand::seq::SliceRandom;
use sward::{FollowDef, FollowEvent, Ground, Transform};

use super::peers::{Heights, Output, Peer, Shortcut, WholeRule, grid, tree};
use super::{craters, painted, random, sized, tracked};
use crate::job::Job;
use crate::report::{Target, figure, heading};

const RADIUS: f64 = 20.0;

type Builder = fn(&[Transform], &Heights) -> Peer;

/// Each with the ratio that Sward aims at.
const PEERS: [(&str, Builder, f64); 4] = [
    ("rstar, the whole rule", tree::<WholeRule>, 12.0),
    ("rstar, with the shortcut", tree::<Shortcut>, 12.0),
    ("a plain grid, the whole rule", grid::<WholeRule>, 3.0),
    ("a plain grid, with the shortcut", grid::<Shortcut>, 3.0),
];

pub(crate) fn run(job: &Job, rounds: usize) {
    let mut transforms = painted(&job.ground, sized(job, 1_000_000));
    let craters = craters(transforms.len(), RADIUS + 2.0, transforms.len() / 4000);
    heading("Re-grounding a million painted instances under craters 40 m across");
    race(job, &transforms, &craters, rounds);
    heading("The same, under a brush that is dragged a meter a frame");
    let stroke: Vec<_> = (0..craters.len()).map(|step| [30.0 + step as f64, 50.0]).collect();
    race(job, &transforms, &stroke, rounds);
    heading("Under the craters, with the slots in random order");
    transforms.shuffle(&mut random());
    race(job, &transforms, &craters, rounds);
}

/// A round digs each crater, digs each deeper, and undoes it all. The contenders take turns on
/// every edit, and each is given its fastest round.
fn race(job: &Job, transforms: &[Transform], craters: &[[f64; 2]], rounds: usize) {
    let (mut ground, mut groups) = (job.ground.clone(), vec![transforms.to_vec()]);
    ground.edit().set_undo_cap(usize::MAX);
    let mut def = FollowDef::default();
    def.budget = Duration::MAX;
    let mut follow = tracked(&ground, &mut groups, def);
    let [authored, mut current] =
        [(); 2].map(|()| Heights { side: job.side, values: job.heights.clone() });
    let mut peers =
        PEERS.map(|(_, peer, _)| (peer(transforms, &authored), Output::new(transforms)));
    let mut floor = Output::new(transforms);

    let (mut fastest, mut moved) = ([f64::INFINITY; 2 + PEERS.len()], 0);
    for _ in 0..=rounds {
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
                ground.edit().raise(at, RADIUS, -1.5).unwrap();
            } else {
                assert!(ground.edit().undo());
            }
            let area = copy_crater(&ground, at, &mut current);

            time(0, &mut || follow.tick(&mut groups));
            let answers = answers(follow.events());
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
                if step == craters.len() {
                    assert_alike(&groups[0], &output.transforms);
                }
            }
        }
        fastest = std::array::from_fn(|at| fastest[at].min(seconds[at]));
    }

    let [own, floor, peers @ ..] = fastest.map(|seconds| seconds * 1e9 / moved as f64);
    figure("Sward", own, "ns/moved", Target::None);
    figure("only writing and reporting, the answers given", floor, "ns/moved", Target::None);
    for ((name, _, target), nanos) in PEERS.into_iter().zip(peers) {
        figure(name, nanos, "ns/moved", Target::None);
        figure("  Sward against that", nanos / own, "times", Target::AtLeast(target));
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

fn answers(events: &[FollowEvent]) -> Vec<(u32, f64, [f32; 4])> {
    let answer = |event: &FollowEvent| match *event {
        FollowEvent::Moved { slot, transform: to, .. } => Some((slot, to.position[1], to.rotation)),
        _ => None,
    };
    events.iter().filter_map(answer).collect()
}

/// A pivot on the border of two triangles may get either's normal, so a few rotations differ.
fn assert_alike(own: &[Transform], peers: &[Transform]) {
    let pairs = || own.iter().zip(peers);
    assert!(pairs().all(|(a, b)| (a.position[1] - b.position[1]).abs() < 1e-3));
    let unlike =
        pairs().filter(|(a, b)| (0..4).any(|i| (a.rotation[i] - b.rotation[i]).abs() > 1e-3));
    assert!(unlike.count() <= own.len() / 2000, "a peer does another job");
}
