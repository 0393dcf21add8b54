//! What a running world costs its host.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sward::{Executor, Task, Viewer, ViewerId, Workers, World, WorldDef};

use crate::heap::{allocations, heap_bytes};
use crate::job::{Job, SPACING, rules};
use crate::report::{Target, figure, heading};
use crate::timing::percentile;

/// Stands in for the rest of a frame, in which the workers run.
const FRAME: Duration = Duration::from_millis(1);

/// A viewer that sees a fifth of the way across the ground.
fn world(job: &Job, workers: Workers, position: [f64; 3]) -> (World, ViewerId) {
    let mut rules = rules(1);
    rules.layers[0].radius = (0.21 * job.meters() / SPACING) as u32;
    let mut def = WorldDef::default();
    def.workers = workers;
    let mut world = World::new(rules, job.ground.clone(), def).unwrap();
    let viewer = world.add_viewer(Viewer::at(position)).unwrap();
    world.settle();
    (world, viewer)
}

/// A point on a circle around the ground's middle.
fn on_circle(job: &Job, turns: f64) -> [f64; 3] {
    let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
    [0.5 + 0.25 * cos, 0.0, 0.5 + 0.25 * sin].map(|share| share * f64::from(job.meters()))
}

/// A job system that runs its tasks between ticks, so that the allocator's counts tell their
/// allocations from the tick's.
#[derive(Default)]
struct BetweenTicks(Mutex<Option<Task>>);

impl Executor for BetweenTicks {
    fn threads(&self) -> usize {
        1
    }

    fn spawn(&self, task: Task) {
        *self.0.lock().unwrap() = Some(task);
    }
}

/// The second of two laps. The first warms up.
#[derive(Default)]
struct Lap {
    instances: usize,
    chunks_grown: u64,
    most_bytes_per_instance: f64,
    allocations_in_ticks: usize,
    allocations_between_ticks: usize,
    tick_micros: Vec<f64>,
}

fn walk(job: &Job, ticks: usize, workers: Workers, rest_of_frame: impl Fn()) -> Lap {
    let mut lap = Lap { tick_micros: Vec::with_capacity(ticks), ..Lap::default() };
    let without_world = heap_bytes();
    let (mut world, viewer) = world(job, workers, on_circle(job, 0.0));
    for frame in 0..2 * ticks {
        world.move_viewer(viewer, on_circle(job, frame as f64 / ticks as f64)).unwrap();
        let (grown_before, before, start) =
            (world.stats().chunks_grown, allocations(), Instant::now());
        world.tick(frame as f64 / 60.0);
        let (took, after) = (start.elapsed(), allocations());
        rest_of_frame();
        if frame >= ticks {
            lap.instances = world.stats().instances;
            lap.chunks_grown += world.stats().chunks_grown - grown_before;
            let bytes = (heap_bytes() - without_world) / lap.instances as f64;
            lap.most_bytes_per_instance = lap.most_bytes_per_instance.max(bytes);
            lap.allocations_in_ticks += after - before;
            lap.allocations_between_ticks += allocations() - after;
            lap.tick_micros.push(took.as_secs_f64() * 1e6);
        }
    }
    lap
}

fn report_ticks(micros: Vec<f64>) {
    figure("tick, 99th percentile", percentile(micros.clone(), 99), "µs", Target::AtMost(500.0));
    figure("longest tick", percentile(micros, 100), "µs", Target::None);
}

pub(crate) fn walking(job: &Job, ticks: usize) {
    heading("Walking a circle, one worker thread");
    let lap = walk(job, ticks, Workers::Threads(1), || std::thread::sleep(FRAME));
    figure("resident instances", lap.instances as f64, "", Target::None);
    figure("chunks grown in a lap", lap.chunks_grown as f64, "", Target::None);
    let bytes = lap.most_bytes_per_instance;
    figure("most memory for an instance, everything counted", bytes, "bytes", Target::AtMost(18.0));
    report_ticks(lap.tick_micros);

    heading("Allocations in a lap of the same walk");
    let tasks = Arc::new(BetweenTicks::default());
    let run_tasks = || tasks.0.lock().unwrap().take().map_or((), Task::run);
    let lap = walk(job, ticks, Workers::Host(tasks.clone()), run_tasks);
    figure("in tick", lap.allocations_in_ticks as f64, "", Target::AtMost(0.0));
    figure(
        "on the worker, when no spare buffer fits",
        lap.allocations_between_ticks as f64,
        "",
        Target::None,
    );
    let lap = walk(job, ticks, Workers::Inline, || ());
    figure("in tick, with no worker to do that", lap.allocations_in_ticks as f64, "", Target::None);
}

pub(crate) fn teleporting(job: &Job, jumps: usize) {
    heading("Teleporting, one worker thread, budget 500 µs");
    let (mut world, viewer) = world(job, Workers::Threads(1), on_circle(job, 0.0));
    let mut micros = Vec::new();
    for jump in 1..=jumps {
        world.move_viewer(viewer, on_circle(job, jump as f64 / 2.0)).unwrap();
        while !world.is_settled() {
            let start = Instant::now();
            world.tick(0.0);
            micros.push(start.elapsed().as_secs_f64() * 1e6);
            std::thread::sleep(FRAME);
        }
    }
    figure(
        "ticks to refill, a millisecond apart",
        micros.len() as f64 / jumps as f64,
        "",
        Target::None,
    );
    report_ticks(micros);
}
