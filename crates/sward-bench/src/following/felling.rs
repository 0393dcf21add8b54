//! What felling and planting cost in a placed group, however large it is.

use std::hint::black_box;
use std::time::Instant;

use rand::Rng;
use rand::seq::SliceRandom;
use sward::*;

use super::{craters, painted, random, side_for, sized};
use crate::job::{Job, rules};
use crate::report::{Target, figure, heading};
use crate::timing::{micros, percentile};

/// A world with no layers, in which one group of the level stands.
fn wood(job: &Job, instances: usize, makes_deltas: bool) -> World {
    let (mut rules, mut def) = (rules(1), WorldDef::default());
    rules.layers.clear();
    (def.workers, def.makes_deltas) = (Workers::Inline, makes_deltas);
    let mut world = World::new(rules, job.ground.clone(), def).unwrap();
    let mut wood = Placed::new("wood", "mesh 0", painted(&job.ground, instances));
    (wood.saved, wood.collision) = (false, true);
    world.add_placed(wood).unwrap();
    settle(&mut world);
    world
}

fn settle(world: &mut World) {
    world.settle();
    world.clear_events();
}

/// The ids of a group in random order.
fn shuffled(instances: usize) -> Vec<u64> {
    let mut ids = Vec::from_iter(0..instances as u64);
    ids.shuffle(&mut random());
    ids
}

fn on_ground(world: &World, [x, z]: [f64; 2]) -> [f64; 3] {
    [x, world.ground().sample([x, z]).unwrap().height.into(), z]
}

/// Adds 64 viewers that have colliders, and returns their positions.
fn add_players(world: &mut World, instances: usize) -> Vec<[f64; 3]> {
    let places =
        Vec::from_iter(craters(instances, 10.0, 64).into_iter().map(|at| on_ground(world, at)));
    for &place in &places {
        let mut viewer = Viewer::at(place);
        viewer.collider_range = 5.0;
        world.add_viewer(viewer).unwrap();
    }
    settle(world);
    places
}

pub(crate) fn run(job: &Job, fellings: usize) {
    let instances = sized(job, 1_000_000);
    one_tree(job, instances, fellings);
    queries_meanwhile(job, instances, fellings);
    colliders(job, instances, fellings);
    far_groups(job, 20 * fellings);
    planting(job, 2 * fellings);
}

fn one_tree(job: &Job, instances: usize, fellings: usize) {
    heading("Felling a placed tree anywhere: the call, its delta and the next tick");
    let [few, many] = [1000, instances].map(|instances| {
        let [mut server, mut client] = [true, false].map(|it| wood(job, instances, it));
        let (mut on_server, mut on_client) = (Vec::new(), Vec::new());
        for &id in &shuffled(instances)[..fellings] {
            let start = Instant::now();
            server.remove("wood", id).unwrap();
            let delta = server.take_delta().unwrap().unwrap();
            server.tick(0.0);
            on_server.push(start.elapsed().as_secs_f64() * 1e6);
            on_client.push(micros(|| {
                client.apply_delta(&delta).unwrap();
                client.tick(0.0);
            }));
            assert!(
                !client.follow_events().iter().any(|it| matches!(it, FollowEvent::Replaced(_)))
            );
        }
        [on_server, on_client].map(|times| percentile(times, 50))
    });
    for (at, who) in ["on the server", "on a client"].into_iter().enumerate() {
        figure(&format!("among 1,000, {who}"), few[at], "µs", Target::None);
        figure("  among a million", many[at] / few[at], "times", Target::AtMost(2.0));
    }
}

fn queries_meanwhile(job: &Job, instances: usize, fellings: usize) {
    heading("`nearest` in every tick, among a million placed");
    let (mut world, ids) = (wood(job, instances, false), shuffled(instances));
    let mut times = [Vec::new(), Vec::new()];
    for (tick, at) in craters(instances, 10.0, 60 * fellings).into_iter().enumerate() {
        // Stretches with and without felling take turns.
        let is_felling = tick / 300 % 2 == 1;
        if is_felling && tick % 30 == 0 {
            world.remove("wood", ids[tick / 30]).unwrap();
        }
        world.tick(0.0);
        let point = on_ground(&world, at);
        let query = || _ = black_box(world.nearest(point, 10.0, &Layers::All).unwrap());
        times[usize::from(is_felling)].push(micros(query));
    }
    let [calm, felling] = times.map(|times| percentile(times, 50));
    figure("with no felling", calm, "µs", Target::None);
    figure("with a felling every 30 ticks", felling / calm, "times", Target::AtMost(1.05));
}

fn colliders(job: &Job, instances: usize, fellings: usize) {
    heading("Colliders of 64 viewers among a million placed, with a felling in every tick");
    let (mut world, mut others) = (wood(job, instances, false), shuffled(instances).into_iter());
    let (places, mut most) = (add_players(&mut world, instances), [0; 2]);
    let mut ticks_until = |world: &mut World, is_it: &dyn Fn(&ColliderEvent) -> bool| {
        let has_come = |_: &usize| {
            world.tick(0.0);
            world.remove("wood", others.next().unwrap()).unwrap();
            world.collider_events().iter().any(is_it)
        };
        (1..1000).find(has_come).unwrap_or(1000)
    };
    for &[x, y, z] in places.iter().cycle().take(fellings) {
        let near = world.in_sphere([x, y, z], 4.0, &Layers::All).unwrap();
        let [felled, _, _, ..] = &near[..] else { continue };
        let id = felled.transform.id;
        let collider = world.colliders().find(|it| it.instance == id).unwrap().id;
        world.remove("wood", id).unwrap();
        most[0] =
            most[0].max(ticks_until(&mut world, &|event| *event == ColliderEvent::Left(collider)));
        world.ground_mut().raise([x, z], 8.0, -0.05).unwrap();
        most[1] =
            most[1].max(ticks_until(&mut world, &|event| matches!(event, ColliderEvent::Moved(_))));
    }
    figure(
        "most ticks until a felled tree's collider leaves",
        most[0] as f64,
        "",
        Target::AtMost(1.0),
    );
    figure("most ticks until those on dug ground move", most[1] as f64, "", Target::AtMost(3.0));
}

fn far_groups(job: &Job, groups: usize) {
    heading("A frame in which 64 viewers with colliders each move and ask for the nearest tree");
    let instances = sized(job, 100_000);
    let mut worlds = [0, groups].map(|far| {
        let (mut world, mut random) = (wood(job, instances, false), random());
        for group in 0..far {
            let [x, z] = [(); 2].map(|()| side_for(instances) + random.random_range(50.0..3000.0));
            let row = (0..20).map(|id| Transform::new(id, [x + id as f64, 0.0, z]));
            let mut placed = Placed::new(format!("far {group}"), "mesh 0", row.collect());
            placed.collision = true;
            world.add_placed(placed).unwrap();
        }
        let mut viewer = Viewer::at([0.0; 3]);
        viewer.collider_range = 5.0;
        let viewers = Vec::from_iter((0..64).map(|_| world.add_viewer(viewer.clone()).unwrap()));
        settle(&mut world);
        (world, viewers, Vec::new())
    });
    let starts = craters(instances, 10.0, 64);
    for frame in 0..groups / 20 {
        for (world, viewers, times) in &mut worlds {
            let step = 9.0 * (frame as f64 / 100.0).sin();
            let places =
                Vec::from_iter(starts.iter().map(|&[x, z]| on_ground(world, [x + step, z])));
            times.push(micros(|| {
                for (&viewer, &place) in viewers.iter().zip(&places) {
                    world.move_viewer(viewer, place).unwrap();
                    black_box(world.nearest(place, 2.0, &Layers::All).unwrap());
                }
                world.tick(0.0);
            }));
        }
    }
    let [one, many] = worlds.map(|(_, _, times)| percentile(times, 50));
    figure("with one group", one, "µs", Target::None);
    figure("with 10,000 more that nobody is near", many / one, "times", Target::AtMost(1.1));
}

fn planting(job: &Job, count: usize) {
    heading("Planting one at a time, each with its delta and its tick");
    let plant = |count: usize| {
        let [(mut server, garden), (mut client, _)] = [true, false].map(|makes_deltas| {
            let mut world = wood(job, 0, makes_deltas);
            let garden = world.add_placed(Placed::new("garden", "mesh 0", Vec::new())).unwrap();
            (world, garden)
        });
        let mut times = [0.0; 2];
        for sapling in painted(&job.ground, count.max(1000)).into_iter().take(count) {
            times[0] += micros(|| {
                server.plant(garden, &[sapling]).unwrap();
                server.tick(0.0);
            });
            times[1] += micros(|| {
                client.apply_delta(&server.take_delta().unwrap().unwrap()).unwrap();
                client.tick(0.0);
            });
        }
        times
    };
    let mut fastest = [[f64::INFINITY; 2]; 2];
    for _ in 0..9 {
        for (fastest, times) in fastest.iter_mut().zip([plant(count), plant(10 * count)]) {
            *fastest = [0, 1].map(|at| fastest[at].min(times[at]));
        }
    }
    let [few, many] = fastest;
    for (at, what) in ["planting 1,000", "making and applying their deltas"].into_iter().enumerate()
    {
        figure(what, few[at] / 1e3, "ms", Target::None);
        figure("  with 10,000", many[at] / few[at], "times", Target::AtMost(11.0));
    }
}
