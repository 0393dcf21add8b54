//! Re-grounding with alignment on one thread, beside an R-tree and a plain grid.

use std::time::{Duration, Instant};

use rand::seq::SliceRandom;
use sward::{FollowDef, FollowEvent, Transform};

use super::peers::{Heights, Peer};
use super::{craters, painted, random, sized, tracked};
use crate::job::Job;
use crate::report::{Target, figure, heading};

const RADIUS: f64 = 20.0;

pub(crate) fn run(job: &Job, rounds: usize) {
    let mut transforms = painted(&job.ground, sized(job, 1_000_000));
    heading("Re-grounding a million painted instances under craters 40 m across");
    race(job, &transforms, rounds);
    heading("The same, with the slots in random order");
    transforms.shuffle(&mut random());
    race(job, &transforms, rounds);
}

/// A round digs each crater, digs each deeper, and undoes it all. The three take turns on every
/// edit, and each is given its fastest round.
fn race(job: &Job, transforms: &[Transform], rounds: usize) {
    let (mut ground, mut groups) = (job.ground.clone(), vec![transforms.to_vec()]);
    ground.edit().set_undo_cap(usize::MAX);
    let mut def = FollowDef::default();
    def.budget = Duration::MAX;
    let mut follow = tracked(&ground, &mut groups, def);
    let mut heights = Heights { side: job.side, values: job.heights.clone() };
    let mut peers = [true, false].map(|as_tree| Peer::new(transforms, &heights, as_tree));
    let craters = craters(transforms.len(), RADIUS + 2.0, transforms.len() / 4000);

    let (mut fastest, mut moved) = ([f64::INFINITY; 3], 0);
    for _ in 0..=rounds {
        let mut seconds = [0.0; 3];
        moved = 0;
        let digs = craters.iter().chain(&craters).map(|&at| (at, true));
        let undos = digs.clone().rev().map(|(at, _)| (at, false));
        for (step, (at, digs)) in digs.chain(undos).enumerate() {
            if digs {
                ground.edit().raise(at, RADIUS, -1.5).unwrap();
            } else {
                assert!(ground.edit().undo());
            }
            let first = at.map(|meters| (meters - RADIUS) as usize);
            let side = 2 * RADIUS as usize + 2;
            let new = ground.heights(first.map(|at| at as i32), [side as u32; 2]).unwrap();
            for (row, new) in new.chunks(side).enumerate() {
                heights.values[(first[1] + row) * job.side + first[0]..][..side]
                    .copy_from_slice(new);
            }
            let area = [0, side - 1].map(|by| first.map(|at| (at + by) as f32));

            let start = Instant::now();
            follow.tick(&mut groups);
            seconds[0] += start.elapsed().as_secs_f64();
            moved +=
                follow.events().iter().filter(|e| matches!(e, FollowEvent::Moved { .. })).count();
            for (peer, seconds) in peers.iter_mut().zip(&mut seconds[1..]) {
                let start = Instant::now();
                peer.follow(&heights, area);
                *seconds += start.elapsed().as_secs_f64();
            }
            if step == craters.len() {
                peers.iter().for_each(|peer| assert_alike(&groups[0], &peer.output.transforms));
            }
        }
        fastest = [0, 1, 2].map(|at| fastest[at].min(seconds[at]));
    }

    let [own, tree, grid] = fastest.map(|seconds| seconds * 1e9 / moved as f64);
    figure("Sward", own, "ns/moved", Target::None);
    figure("rstar, direct look-ups and glam", tree, "ns/moved", Target::None);
    figure("a plain grid and a scalar loop", grid, "ns/moved", Target::None);
    figure("against rstar", tree / own, "times", Target::AtLeast(8.0));
    figure("against the grid", grid / own, "times", Target::AtLeast(3.0));
}

/// A pivot on the border of two triangles may get either's normal, so a few rotations differ.
fn assert_alike(own: &[Transform], peers: &[Transform]) {
    let pairs = || own.iter().zip(peers);
    assert!(pairs().all(|(a, b)| (a.position[1] - b.position[1]).abs() < 1e-3));
    let unlike =
        pairs().filter(|(a, b)| (0..4).any(|i| (a.rotation[i] - b.rotation[i]).abs() > 1e-3));
    assert!(unlike.count() <= own.len() / 2000, "a peer does another job");
}
