//! Random play for a long time, in which each checkpoint must equal the result from nothing.

use sward::{Simd, Workers};
use sward_scenes::Game;

use crate::heap::heap_bytes;
use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::percentile;

/// Play piles up edits and removals, so it is taken back to one save after this many checkpoints.
const ROUNDS_BETWEEN_LOADS: usize = 4;

pub(crate) fn run(_: &Job, ticks: usize) {
    heading("A soak: a server and its clients, with saves and loads");
    let without_game = heap_bytes();
    let mut game = Game::new(3, 3, Simd::best(), Workers::Threads(1));
    game.validates = false;
    game.round(20);
    let (save, mut held) = (game.peers[0].world.save(), Vec::new());
    while held.len() < 4 || game.ticks() < ticks {
        (0..ROUNDS_BETWEEN_LOADS).for_each(|_| _ = game.round((ticks / 200).clamp(1, 100)));
        game.load(&save);
        game.round(0);
        held.push((heap_bytes() - without_game) / 1024.0);
    }
    figure("ticks", game.ticks() as f64, "", Target::None);
    let checkpoints = held.len() * (ROUNDS_BETWEEN_LOADS + 1);
    figure(
        "checkpoints, all equal to the result from nothing",
        checkpoints as f64,
        "",
        Target::None,
    );
    // A peer whose last tick was busy holds 3 MB more, for events. So a slow leak shows in the median.
    for (what, percent, target) in
        [("median", 50, Target::AtMost(1.1)), ("most", 100, Target::None)]
    {
        let quarters = held.chunks_exact(held.len() / 4).take(4);
        let quarters = Vec::from_iter(quarters.map(|part| percentile(part.to_vec(), percent)));
        for (number, &kib) in (1..).zip(&quarters) {
            figure(
                &format!("{what} memory after a load, in quarter {number}"),
                kib,
                "KiB",
                Target::None,
            );
        }
        let growth = quarters[3] / quarters[1];
        figure("the last quarter against the second", growth, "times", target);
    }
}
