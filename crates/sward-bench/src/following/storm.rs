//! How long ticks take while there is more to do than the budget allows.

use std::time::{Duration, Instant};

use rand::Rng;
use sward::{Anchor, Placed, Viewer, Workers, World, WorldDef};
use sward_io::WorldFile;

use super::{painted, random, side_for, sized};
use crate::job::{Job, rules};
use crate::report::{Target, figure, heading};
use crate::timing::percentile;

/// Ticks in shares of the budget.
#[derive(Default)]
struct Ticks(Vec<f64>);

impl Ticks {
    fn take(&mut self, world: &mut World) {
        let start = Instant::now();
        world.tick(0.0);
        self.0.push(start.elapsed().as_secs_f64() / world.budget().as_secs_f64());
        // The rest of a frame, in which the worker runs.
        std::thread::sleep(Duration::from_micros(300));
    }

    fn until_settled(&mut self, world: &mut World) {
        while !world.is_settled() {
            self.take(world);
        }
    }

    fn report(&mut self, title: &str) {
        let ticks = std::mem::take(&mut self.0);
        heading(title);
        figure("ticks", ticks.len() as f64, "", Target::None);
        figure("99th percentile", percentile(ticks.clone(), 99), "budgets", Target::AtMost(1.1));
        figure("longest", percentile(ticks, 100), "budgets", Target::None);
    }
}

pub(crate) fn run(job: &Job, frames: usize) {
    let instances = sized(job, 1_000_000);
    let (side, mut random, mut ticks) = (side_for(instances), random(), Ticks::default());
    let (mut rules, mut def) = (rules(4), WorldDef::default());
    (rules.layers[0].radius, def.workers) = ((0.5 * side) as u32, Workers::Threads(1));
    (rules.follow.align, rules.follow.slope_limit) = (true, 35.0);
    let mut world = World::new(rules, job.ground.clone(), def).unwrap();
    let viewer = world.add_viewer(Viewer::at([side / 2.0; 3])).unwrap();
    world.settle();

    let placed = Placed::new("painted", "mesh 0", painted(&job.ground, instances));
    let start = Instant::now();
    let group = world.add_placed(placed).unwrap();
    let call = start.elapsed().as_secs_f64() * 1e3;
    ticks.until_settled(&mut world);
    ticks.report("Adding a million placed instances, budget 500 µs");
    figure("the call itself, which checks and indexes them", call, "ms", Target::None);
    let fewer = world.placed(group).unwrap().shown()[..instances - 1].to_vec();
    let start = Instant::now();
    world.refresh_placed(group, fewer, &Anchor::UNEDITED).unwrap();
    figure("a call to refresh them", start.elapsed().as_secs_f64() * 1e3, "ms", Target::None);

    for frame in 0..frames {
        let (sin, cos) = (frame as f64 / 300.0).sin_cos();
        world
            .move_viewer(viewer, [0.5 + 0.2 * cos, 0.0, 0.5 + 0.2 * sin].map(|s| s * side))
            .unwrap();
        for _ in 0..8 {
            let at = [(); 2].map(|()| random.random_range(0.0..side));
            let (radius, mut ground) = (random.random_range(2.0..20.0), world.ground_mut());
            match random.random_range(0..8) {
                0 => ground.hole(at, radius / 2.0),
                1 => ground.fill(at, 2.0 * radius),
                2 => ground.smooth(at, radius),
                _ => ground.raise(at, radius, random.random_range(-3.0..3.0)),
            }
            .unwrap();
        }
        ticks.take(&mut world);
    }
    ticks.until_settled(&mut world);
    ticks.report("Eight edits a frame under those and the scattered ones of a walking viewer");

    for by in [1.0, -2.0] {
        world.ground_mut().raise([side / 2.0; 2], 1e4, by).unwrap();
        ticks.until_settled(&mut world);
    }
    world.ground_mut().hole([side / 2.0; 2], 1e4).unwrap();
    ticks.until_settled(&mut world);
    ticks.report("The whole map raised, lowered, and cut away");
    orchard();
}

fn orchard() {
    let Some(path) = sward_scenes::shared("worlds/orchard.toml") else { return };
    heading("Craters 10 m across in the orchard");
    let mut world = WorldFile::load(path).unwrap().start(WorldDef::default()).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    world.settle();
    let (mut random, mut most, mut micros) = (random(), 0, Vec::new());
    for _ in 0..50 {
        let at = [(); 2].map(|()| random.random_range(-24.0..24.0));
        world.ground_mut().raise(at, 5.0, -2.0).unwrap();
        let mut ticks = Ticks::default();
        ticks.until_settled(&mut world);
        most = most.max(ticks.0.len());
        micros.push(ticks.0.iter().sum::<f64>() * world.budget().as_secs_f64() * 1e6);
    }
    figure("most ticks until settled, of 50 craters", most as f64, "", Target::AtMost(3.0));
    figure("median time in those ticks", percentile(micros, 50), "µs", Target::None);
}
