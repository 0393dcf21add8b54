//! Random play for a long time, in which each checkpoint must equal the result from nothing.

use sward::{Simd, Workers, WorldDef};
use sward_scenes::{Game, Scene, SurfacePlay};

use crate::heap::heap_bytes;
use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::percentile;

/// Play piles up edits and removals, so it is taken back to one save after this many checkpoints.
const ROUNDS_BETWEEN_LOADS: usize = 4;

pub(crate) fn run(_: &Job, ticks: usize) {
    let steps = (ticks / 200).clamp(1, 100);
    let on_the_ground = |scene: Scene| {
        let mut game = Game::on(scene, 3, 3, Simd::best(), Workers::Threads(1));
        game.validates = false;
        game.round(20);
        let save = game.peers[0].world.save();
        move || {
            (0..ROUNDS_BETWEEN_LOADS).for_each(|_| _ = game.round(steps));
            game.load(&save);
            game.round(0);
            game.ticks()
        }
    };
    soak("a server and its clients", ticks, || on_the_ground(Scene::shaped(3)));
    soak("the same with water, paths and rows", ticks / 4, || {
        on_the_ground(Scene::with_rows(3).with_land_rules(3, true))
    });
    soak("voxels, a ship, a planet and boulders", ticks, || {
        let mut def = WorldDef::default();
        def.workers = Workers::Threads(1);
        let mut play = SurfacePlay::new(3, 3, def);
        play.round(20);
        let save = play.world.save();
        move || {
            (0..ROUNDS_BETWEEN_LOADS).for_each(|_| _ = play.round(steps));
            play.load(&save);
            play.round(0);
            play.ticks
        }
    });
}

/// `start` returns a function that plays from one load to the next, and says how many ticks there have been.
fn soak<Cycle: FnMut() -> usize>(what: &str, least_ticks: usize, start: impl FnOnce() -> Cycle) {
    heading(&format!("A soak, with saves and loads: {what}"));
    let without_game = heap_bytes();
    let (mut cycle, mut held, mut ticks) = (start(), Vec::new(), 0);
    while held.len() < 4 || ticks < least_ticks {
        ticks = cycle();
        held.push((heap_bytes() - without_game) / 1024.0);
    }
    figure("ticks", ticks as f64, "", Target::None);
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
