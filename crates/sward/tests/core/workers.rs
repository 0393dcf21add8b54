//! The threads that do the work, and what a tick costs its caller.

use std::sync::Arc;

use sward::*;

use crate::fixtures::*;
use crate::law::assert_holds;

/// Runs each task as a function says.
struct Hook(fn(Task));

impl Executor for Hook {
    fn threads(&self) -> usize {
        2
    }

    fn spawn(&self, task: Task) {
        self.0(task);
    }
}

fn wide_lawn() -> Rules {
    lawn(|layer| (layer.radius, layer.density) = (200, 0.9))
}

#[test]
fn ticks_alone_settle_the_world_on_every_kind_of_workers() {
    let on_rayon = Workers::Host(Arc::new(Hook(|task| rayon::spawn(|| task.run()))));
    let at_once = Workers::Host(Arc::new(Hook(Task::run)));
    for workers in [Workers::Auto, Workers::Threads(0), Workers::Threads(4), on_rayon, at_once] {
        let (mut world, _) = watched(wide_lawn(), workers, 500);
        while !world.is_settled() {
            world.tick(0.0);
        }
        assert_holds(&world, &wide_lawn(), Region::Around([0.0; 2]));
    }
}

#[test]
fn a_tick_never_waits_for_workers_that_never_come_and_settle_does_their_work() {
    let held = Arc::new(HeldTasks::default());
    for workers in [Workers::Host(held.clone()), Workers::Host(Arc::new(Hook(drop)))] {
        let (mut world, _) = watched(wide_lawn(), workers, 500);
        (0..100).for_each(|_| world.tick(0.0));
        assert_eq!((world.is_settled(), world.stats().chunks_grown), (false, 0));
        world.settle();
        assert_holds(&world, &wide_lawn(), Region::Around([0.0; 2]));
    }
    assert_eq!(held.0.lock().unwrap().len(), held.threads());
}

#[test]
fn a_task_that_outlives_its_world_does_no_work() {
    let held = Arc::new(HeldTasks::default());
    for workers in [Workers::Threads(3), Workers::Host(held.clone())] {
        let (mut world, _) = watched(wide_lawn(), workers, 100_000);
        world.tick(0.0);
        assert!(world.stats().pending_chunks > 0);
    }
    // It keeps its scratch memory, and none of the hundred chunks.
    assert!(allocation_counter::measure(|| held.run()).count_total < 10);
}

#[test]
fn too_many_threads_are_refused() {
    assert_eq!(
        refused(World::new(wide_lawn(), plain(), def(Workers::Threads(257), 0))),
        ["threads"]
    );
}

#[test]
fn a_world_can_live_on_any_thread() {
    let (world, _) = settled(wide_lawn(), Workers::Auto);
    let shared = Arc::new(world);
    let batches = shared.stats().batches;
    assert_eq!(std::thread::spawn(move || shared.batches().count()).join().unwrap(), batches);
}

/// The allocations on this thread while a viewer walks on, after it has walked twice as far.
fn allocations_once_warm(rules: Rules, workers: Workers) -> u64 {
    let (mut world, viewer) = settled(rules, workers);
    let mut walk = |frames: std::ops::Range<i32>| {
        for meters in frames.map(|frame| f64::from(frame) * 2.0) {
            world.move_viewer(viewer, [meters, 0.0, 0.3 * meters]).unwrap();
            while !world.is_settled() {
                world.tick(0.0);
                std::thread::yield_now();
            }
        }
        world.stats().chunks_grown
    };
    let (grown, mut grown_after) = (walk(0..1000), 0);
    let allocations = allocation_counter::measure(|| grown_after = walk(1000..1500)).count_total;
    assert!(grown_after > grown + 200);
    allocations
}

#[test]
fn once_warm_a_walk_allocates_nothing_in_tick() {
    let mut varied = wide_lawn();
    varied.layers.push(Layer::new("patches", "tuft"));
    (varied.layers[1].biome, varied.layers[1].release) = (Some([0.0, 0.4]), Release::Free);
    assert_eq!(allocations_once_warm(varied, Workers::Threads(1)), 0);
    // With no worker, a tick also gets the buffers, and where chunks are alike the pool has them.
    assert_eq!(allocations_once_warm(lawn(|layer| layer.radius = 200), Workers::Inline), 0);
}

#[test]
fn an_idle_tick_does_not_read_the_clock() {
    let mut def = def(Workers::Inline, 500);
    let clock = stepping_clock();
    def.clock = clock.clone();
    let mut world = World::new(wide_lawn(), plain(), def).unwrap();
    let viewer = world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    world.settle();
    let before = clock.now();
    world.move_viewer(viewer, [0.0, 5.0, 0.0]).unwrap();
    world.tick(1.5);
    world.tick(f64::NAN);
    assert_eq!(((clock.now() - before).as_micros(), world.seconds()), (10, 1.5));
}

#[test]
fn the_ids_of_one_world_name_nothing_in_the_next() {
    let [(old, viewer), (mut new, _)] = [(); 2].map(|()| settled(lawn(|_| ()), Workers::Inline));
    assert_eq!(new.move_viewer(viewer, [0.0; 3]), Err(Error::StaleId));
    assert!(old.batches().count() > 0 && old.batches().all(|(id, _)| new.batch(id).is_none()));
}

#[test]
fn the_winds_time_comes_out_of_the_budget() {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    // The time in µs, and how long it is until the reading after the next.
    let times = Arc::new([0, 10].map(AtomicU64::new));
    let (mut def, clock) = (def(Workers::Inline, 500), times.clone());
    def.wind = Some(WindDef::default());
    def.clock = Arc::new(move || {
        std::time::Duration::from_micros(clock[0].fetch_add(clock[1].swap(10, Relaxed), Relaxed))
    });
    let mut world = World::new(lawn(|layer| layer.radius = 700), plain(), def).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    let before = times[0].load(Relaxed);
    times[1].store(300, Relaxed);
    world.tick(0.0);
    let spent = times[0].load(Relaxed) - before;
    assert!(world.has_work() && (400..=510).contains(&spent), "{spent} µs");
}
