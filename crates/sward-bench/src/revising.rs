//! What felling and digging cost the ticking thread in scattered layers.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sward::{
    Area, Clock, Executor, FollowMode, Ground, Layers, Neighbor, Region, Rules, Task, Viewer,
    Workers, World, WorldDef,
};
use sward_io::WorldFile;
use sward_scenes::Random;

use crate::job::{Job, SPACING, rules};
use crate::report::{Target, figure, heading};
use crate::timing::{micros, percentile};

/// The job's layer with 4 ground points and collision.
fn forest() -> Rules {
    let mut rules = rules(4);
    rules.layers[0].collision = true;
    rules
}

/// The same, kept apart from itself and from a second layer that it must grow to find that out.
fn forest_with_neighbors(mode: FollowMode) -> Rules {
    let mut rules = forest();
    let mut rocks = rules.layers[0].clone();
    (rocks.name, rocks.spacing) = ("rocks".into(), 3.0);
    rocks.avoid = vec![Neighbor::new("rocks", 3.5)];
    rules.layers[0].avoid = vec![Neighbor::new("rocks", 1.0)];
    // A layer that regrows may not avoid itself.
    rules.layers[0]
        .avoid
        .extend((mode != FollowMode::Regrow).then(|| Neighbor::new("plants", 1.0)));
    rules.layers[0].follow.mode = Some(mode);
    rules.layers.push(rocks);
    rules
}

fn settled(rules: Rules, ground: &Ground, region: Region, def: WorldDef) -> World {
    let mut world = World::new(rules, ground.clone(), def).unwrap();
    world.request_region(region, Layers::All).unwrap();
    world.settle();
    world.tick(0.0);
    world
}

/// Returns the id and the place of each instance of the job's layer, in random order.
fn shuffled_trees(world: &World) -> Vec<(u64, [f64; 2])> {
    let batches = world.batches().filter(|(_, batch)| batch.layer().name == "plants");
    let trees = batches.flat_map(|(_, batch)| batch.placements());
    let mut trees = Vec::from_iter(trees.map(|it| (it.id, [it.position[0], it.position[2]])));
    let mut random = Random(1);
    (1..trees.len()).for_each(|last| trees.swap(last, random.below(last + 1)));
    trees
}

/// Times an action together with all the ticks that it takes.
fn micros_of(world: &mut World, action: impl FnOnce(&mut World)) -> f64 {
    micros(|| {
        action(world);
        while world.has_work() {
            world.tick(0.0);
        }
    })
}

fn times_to_fell(world: &mut World, trees: &[(u64, [f64; 2])]) -> Vec<f64> {
    let fell = |&(id, _)| micros_of(world, |world| world.remove("plants", id).unwrap());
    trees.iter().map(fell).collect()
}

/// The median time of the ticks after a dig. The time of editing the ground is left out.
fn micros_to_follow(world: &mut World, trees: &[(u64, [f64; 2])], radius: f64) -> f64 {
    let dig = |&(_, place)| {
        world.ground_mut().raise(place, radius, -0.5).unwrap();
        micros_of(world, |_| {})
    };
    percentile(trees.iter().map(dig).collect(), 50)
}

pub(crate) fn felling(job: &Job, count: usize) {
    for (title, rules, share) in [
        ("4 ground points", forest(), 0.3),
        ("4 ground points and neighbors", forest_with_neighbors(FollowMode::Follow), 0.1),
    ] {
        heading(&format!("Scattered trees with {title}: one call and its tick, at random places"));
        let mut world = settled(rules, &job.ground, job.region(share), WorldDef::default());
        let trees = shuffled_trees(&world);
        figure("resident instances", world.stats().instances as f64, "", Target::None);
        let (first, rest) = trees.split_at(count);
        let (second, rest) = rest.split_at(count);

        let at_first = percentile(times_to_fell(&mut world, first), 50);
        rest.iter().step_by(4).for_each(|&(id, _)| world.remove("plants", id).unwrap());
        micros_of(&mut world, |_| {});
        let later = times_to_fell(&mut world, second);
        let median = percentile(later.clone(), 50);
        figure("a felling, median", at_first, "µs", Target::AtMost(5.0));
        figure("with a quarter of the trees felled", median, "µs", Target::AtMost(5.0));
        figure("against the first ones", median / at_first, "times", Target::AtMost(2.0));
        figure("99th percentile", percentile(later, 99), "µs", Target::None);

        let bring_back =
            |&(id, _)| micros_of(&mut world, |it| it.bring_back("plants", id).unwrap());
        let back = percentile(first.iter().map(bring_back).collect(), 50);
        figure("bringing one back", back, "µs", Target::None);
        let small = micros_to_follow(&mut world, &first[..count / 4], 2.0);
        let large = micros_to_follow(&mut world, &second[..count / 20], 16.0 * f64::from(SPACING));
        figure("the tick after a dig with a radius of 2 m", small, "µs", Target::None);
        figure("a dig as wide as a chunk, against that", large / small, "times", Target::None);
    }
}

/// A clock that advances by a fixed time on each reading, so that every run takes the same steps.
/// It records the real time of each reading.
#[derive(Default)]
struct StepClock(Mutex<Vec<Instant>>);

impl Clock for StepClock {
    fn now(&self) -> Duration {
        let mut readings = self.0.lock().unwrap();
        readings.push(Instant::now());
        Duration::from_micros(20 * readings.len() as u64)
    }
}

/// Grows chunks with a worker's kernel, so that the ticking thread's own has nothing cached.
struct AtOnce;

impl Executor for AtOnce {
    fn threads(&self) -> usize {
        1
    }

    fn spawn(&self, task: Task) {
        task.run();
    }
}

/// Returns the real time from each reading of the clock in a tick to the next, while a world
/// follows small and large digs, a clearing, and the undoing of that clearing.
fn step_micros(start: &dyn Fn(WorldDef) -> World, [x, z]: [f64; 2]) -> Vec<f64> {
    let (clock, mut def) = (Arc::new(StepClock::default()), WorldDef::default());
    (def.clock, def.workers) = (clock.clone(), Workers::Host(Arc::new(AtOnce)));
    let (mut world, mut micros) = (start(def), Vec::new());
    clock.0.lock().unwrap().reserve(1 << 16);
    let clearing = Area::Circle([x + 20.0, z], 70.0);
    let actions: [&dyn Fn(&mut World); 6] = [
        &|world| world.ground_mut().raise([x - 60.0, z], 2.0, -1.0).unwrap(),
        &|world| world.ground_mut().raise([x, z], 100.0, -3.0).unwrap(),
        &|world| world.remove_in(&clearing, &Layers::All).unwrap(),
        &|world| world.ground_mut().raise([x, z + 30.0], 80.0, 2.0).unwrap(),
        &|world| world.bring_back_in(&clearing, &Layers::All).unwrap(),
        &|world| world.ground_mut().hole([x, z], 60.0).unwrap(),
    ];
    for action in actions {
        action(&mut world);
        while world.has_work() {
            let first = clock.0.lock().unwrap().len();
            world.tick(0.0);
            let readings = &clock.0.lock().unwrap()[first..];
            micros.extend(readings.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64() * 1e6));
        }
    }
    micros
}

/// Each step counts with its fastest time of all the runs.
fn report_steps(what: &str, runs: usize, center: [f64; 2], start: &dyn Fn(WorldDef) -> World) {
    let all = (0..runs).map(|_| step_micros(start, center));
    let fastest = all.reduce(|one, other| {
        assert_eq!(one.len(), other.len(), "every run takes the same steps");
        one.into_iter().zip(other).map(|(one, other)| one.min(other)).collect()
    });
    let fastest = fastest.unwrap();
    let [median, longest] = [50, 100].map(|percent| percentile(fastest.clone(), percent));
    figure(what, longest, "µs", Target::AtMost(50.0));
    figure("against the median step", longest / median, "times", Target::None);
}

pub(crate) fn steps(job: &Job, runs: usize) {
    heading("The longest step of a tick, under digs and clearings up to 200 m across");
    for (what, rules) in [
        ("4 ground points", forest()),
        ("with neighbors", forest_with_neighbors(FollowMode::Follow)),
        ("with neighbors, regrowing", forest_with_neighbors(FollowMode::Regrow)),
    ] {
        let region = Region::Rect([100.0, 100.0, 400.0, 400.0]);
        report_steps(what, runs, [250.0; 2], &|def| {
            settled(rules.clone(), &job.ground, region, def)
        });
    }
    let (valley, [x, z]) = (WorldFile::built_in(), [1050.0, 1130.0]);
    report_steps("the built-in valley", runs, [x, z], &|def| {
        let mut world = valley.start(def).unwrap();
        world.add_viewer(Viewer::at([x, 0.0, z])).unwrap();
        world.settle();
        world.tick(0.0);
        world
    });
}
