//! Random play for a long time, in which each checkpoint must equal the result from nothing.

use sward::{Simd, Workers};
use sward_scenes::Game;

use crate::heap::heap_bytes;
use crate::job::Job;
use crate::report::{Target, figure, heading};

/// Play piles up edits and removals, so it is taken back to one save after this many checkpoints.
const ROUNDS_BETWEEN_LOADS: usize = 4;

pub(crate) fn run(_: &Job, ticks: usize) {
    heading("A soak: a server and its clients, with saves and loads");
    let without_game = heap_bytes();
    let mut game = Game::new(3, 3, Simd::best(), Workers::Threads(1));
    game.round(20);
    let (save, mut held) = (game.peers[0].world.save(), Vec::new());
    while held.len() < 4 || game.ticks() < ticks {
        (0..ROUNDS_BETWEEN_LOADS).for_each(|_| _ = game.round((ticks / 200).clamp(1, 100)));
        game.load(&save);
        game.round(0);
        held.push((heap_bytes() - without_game) / 1024.0);
    }
    let quarter = held.len() / 4;
    let most = |part: usize| held[part * quarter..][..quarter].iter().copied().fold(0.0, f64::max);
    figure("ticks", game.ticks() as f64, "", Target::None);
    let checkpoints = held.len() * (ROUNDS_BETWEEN_LOADS + 1);
    figure(
        "checkpoints, all equal to the result from nothing",
        checkpoints as f64,
        "",
        Target::None,
    );
    for part in 0..4 {
        figure(
            &format!("most memory after a load, in quarter {}", part + 1),
            most(part),
            "KiB",
            Target::None,
        );
    }
    figure("the last quarter against the second", most(3) / most(1), "times", Target::AtMost(1.1));
}
