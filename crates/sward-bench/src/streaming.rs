//! What a running world costs its host.

use std::time::{Duration, Instant};

use stats_alloc::INSTRUMENTED_SYSTEM;
use sward::{Viewer, ViewerId, Workers, World, WorldDef};

use crate::job::{Job, SPACING, rules};
use crate::report::{Target, figure, heading};
use crate::timing::percentile;

/// Stands in for the rest of a frame, in which the workers run.
const FRAME: Duration = Duration::from_millis(1);

fn heap_bytes() -> f64 {
    let stats = INSTRUMENTED_SYSTEM.stats();
    stats.bytes_allocated as f64 - stats.bytes_deallocated as f64
}

fn allocations() -> usize {
    let stats = INSTRUMENTED_SYSTEM.stats();
    stats.allocations + stats.reallocations
}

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

pub(crate) fn walking(job: &Job, ticks: usize) {
    for (name, workers) in [("one worker thread", Workers::Threads(1)), ("inline", Workers::Inline)]
    {
        heading(&format!("Walking a circle, {name}"));
        let mut micros = Vec::with_capacity(ticks);
        let without_world = heap_bytes();
        let (mut world, viewer) = world(job, workers, on_circle(job, 0.0));
        let (mut most_bytes, mut in_ticks, mut grown_before) = (0f64, 0, 0);
        // The first lap warms up.
        for frame in 0..2 * ticks {
            world.move_viewer(viewer, on_circle(job, frame as f64 / ticks as f64)).unwrap();
            let (allocations_before, start) = (allocations(), Instant::now());
            world.tick(frame as f64 / 60.0);
            let (took, allocated) = (start.elapsed(), allocations() - allocations_before);
            std::thread::sleep(FRAME);
            if frame < ticks {
                grown_before = world.stats().chunks_grown;
                continue;
            }
            micros.push(took.as_secs_f64() * 1e6);
            in_ticks += allocated;
            most_bytes =
                most_bytes.max((heap_bytes() - without_world) / world.stats().instances as f64);
        }
        figure("resident instances", world.stats().instances as f64, "", Target::None);
        figure(
            "chunks grown in the lap",
            (world.stats().chunks_grown - grown_before) as f64,
            "",
            Target::None,
        );
        figure(
            "most memory for an instance, everything counted",
            most_bytes,
            "bytes",
            Target::AtMost(18.0),
        );
        figure("allocations in the lap's ticks", in_ticks as f64, "", Target::AtMost(0.0));
        figure("tick, 99th percentile", percentile(micros, 99), "µs", Target::AtMost(500.0));
    }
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
    figure("tick, 99th percentile", percentile(micros.clone(), 99), "µs", Target::AtMost(500.0));
    figure("longest tick", percentile(micros, 100), "µs", Target::None);

    let start = Instant::now();
    (0..1_000_000).for_each(|_| std::hint::black_box(&mut world).tick(0.0));
    figure("a tick with nothing to do", start.elapsed().as_secs_f64() * 1e3, "ns", Target::None);
}
