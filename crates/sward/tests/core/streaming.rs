//! What is resident, and when.

use std::sync::Arc;

use sward::*;

use crate::fixtures::*;
use crate::law::assert_holds;
use sward_scenes::Mirror;

/// A fine `lawn` and a coarse `wood` that collides.
fn lawn_and_wood() -> Rules {
    let mut rules = lawn(|layer| {
        on_whole_meters(layer);
        layer.radius = 150;
    });
    let mut wood = rules.layers[0].clone();
    (wood.name, wood.spacing, wood.radius, wood.collision) = ("wood".into(), 3.0, 100, true);
    rules.layers.push(wood);
    rules
}

fn added(world: &World) -> impl Iterator<Item = Batch<'_>> {
    world.events().iter().filter_map(|event| match event {
        Event::BatchAdded(id) => world.batch(*id),
        _ => None,
    })
}

fn nearest_instance(batch: &Batch<'_>, points: &[[f64; 2]]) -> f64 {
    let distances = batch.placements().flat_map(|p| {
        points.iter().map(move |[x, z]| (p.position[0] - x).hypot(p.position[2] - z))
    });
    distances.fold(f64::INFINITY, f64::min)
}

#[test]
fn chunks_arrive_nearest_first_across_layers_and_viewers() {
    let tasks = Arc::new(HeldTasks::default());
    for (workers, budget) in
        [(Workers::Inline, 0), (Workers::Inline, 300), (Workers::Host(tasks.clone()), 200)]
    {
        let mut world = World::new(lawn_and_wood(), plain(), def(workers, budget)).unwrap();
        let points = [[9.0, -21.0], [2001.0, 300.0], [30.0, 900.0], [-120.0, 60.0]];
        for [x, z] in points {
            world.add_viewer(Viewer::at([x, 0.0, z])).unwrap();
        }
        let mut distances = Vec::new();
        while !world.is_settled() {
            world.tick(0.0);
            tasks.run();
            distances.extend(added(&world).map(|batch| nearest_instance(&batch, &points)));
        }
        assert!(distances.len() > 250);
        assert!(distances.windows(2).all(|pair| pair[0] <= pair[1] + 1e-3), "{distances:?}");
    }
}

#[test]
fn pacing_at_any_border_regenerates_nothing() {
    for pattern in [Pattern::Hex, Pattern::Square] {
        let (mut world, viewer) =
            settled(lawn(|layer| (layer.pattern, layer.radius) = (pattern, 50)), Workers::Inline);
        for start in (0..40).map(|step| f64::from(step) * 3.3) {
            let mut pace = || {
                for offset in [0.0, 5.0, 10.0, 5.0, 0.0] {
                    world.move_viewer(viewer, [start + offset, 0.0, -start + offset]).unwrap();
                    world.settle();
                }
                (world.stats().chunks_grown, world.events().len())
            };
            let (grown, _) = pace();
            assert_eq!(pace(), (grown, 0));
        }
    }
}

#[test]
fn chunks_are_kept_only_a_little_past_the_radius() {
    let (mut world, viewer) = settled(lawn(on_whole_meters), Workers::Inline);
    for x in (0..500).map(f64::from) {
        world.move_viewer(viewer, [x, 0.0, 0.0]).unwrap();
        world.tick(0.0);
        assert!(world.batches().all(|(_, batch)| batch.origin()[0] + 31.0 >= x - 32.0 - 16.0));
    }
    assert!(world.stats().chunks_grown > 40);
}

#[test]
fn a_teleport_cancels_the_work_that_has_not_begun() {
    let tasks = Arc::new(HeldTasks::default());
    let (mut world, viewer) = watched(lawn_and_wood(), Workers::Host(tasks.clone()), 100_000);
    world.tick(0.0);
    let abandoned = world.stats().pending_chunks as u64;
    world.move_viewer(viewer, [1e5, 0.0, 0.0]).unwrap();
    world.tick(0.0);
    tasks.run();
    world.tick(0.0);
    let stats = world.stats();
    assert!(world.is_settled() && abandoned > 100);
    assert_eq!((stats.chunks_cancelled, stats.chunks_grown), (abandoned, stats.chunks as u64));
    assert!(world.batches().all(|(_, batch)| batch.origin()[0] > 9e4));
}

#[test]
fn results_for_a_place_that_was_left_are_dropped_unannounced() {
    let tasks = Arc::new(HeldTasks::default());
    let (mut world, viewer) = watched(lawn_and_wood(), Workers::Host(tasks.clone()), 100_000);
    world.tick(0.0);
    tasks.run();
    world.move_viewer(viewer, [1e5, 0.0, 0.0]).unwrap();
    world.tick(0.0);
    assert!(world.stats().chunks_grown > 100);
    assert_eq!((world.events(), world.stats().instances), (&[][..], 0));
}

#[test]
fn a_tick_keeps_to_its_budget_however_much_there_is_to_do() {
    let tasks = Arc::new(HeldTasks::default());
    for workers in [Workers::Inline, Workers::Host(tasks.clone())] {
        let rules = lawn(|layer| (layer.radius, layer.density) = (700, 0.01));
        let (mut world, viewer) = watched(rules, workers, 500);
        let mut ticks = 0;
        for x in [0.0, 1e5] {
            world.move_viewer(viewer, [x, 0.0, 0.0]).unwrap();
            while !world.is_settled() {
                world.tick(0.0);
                tasks.run();
                ticks += 1;
                // The clock counts readings, and a reading follows at most 32 small steps.
                assert!(world.stats().last_tick <= world.budget());
                assert!(world.events().len() <= 50 * 8);
            }
        }
        assert!(ticks > 20 && world.stats().chunks > 1400);
    }
}

#[test]
fn with_no_budget_and_a_viewer_that_never_rests_the_view_still_fills() {
    let (mut world, viewer) = watched(lawn_and_wood(), Workers::Inline, 0);
    for frame in 0..400 {
        world.move_viewer(viewer, [f64::from(frame % 7), 0.0, 0.0]).unwrap();
        world.tick(0.0);
    }
    assert_holds(&world, &lawn_and_wood(), Region::Around([3.0, 0.0]));
}

#[test]
fn a_viewer_grows_only_its_layers_at_its_radius() {
    for layers in [Layers::Colliding, Layers::only(["wood"])] {
        let mut world = World::new(lawn_and_wood(), plain(), WorldDef::default()).unwrap();
        let mut player = Viewer::at([48.0, 0.0, 48.0]);
        (player.layers, player.radius_scale) = (layers, 0.1);
        world.add_viewer(player).unwrap();
        world.settle();
        let batches: Vec<_> =
            world.batches().map(|(_, batch)| (batch.layer().key(), batch.chunk())).collect();
        assert_eq!(batches, [("wood", [0, 0])]);
    }
}

#[test]
fn viewers_share_chunks_and_a_handover_regenerates_nothing() {
    let (mut world, first) = settled(lawn_and_wood(), Workers::Threads(1));
    let before = world.stats();
    world.remove_viewer(first).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    world.settle();
    assert_eq!((world.stats(), world.events()), (before, &[][..]));
}

#[test]
fn a_region_needs_no_viewer_and_goes_ahead_of_other_work() {
    let mut world = World::new(lawn_and_wood(), plain(), def(Workers::Inline, 0)).unwrap();
    world.settle();
    assert_eq!(world.stats().chunks, 0);

    let viewer = world.add_viewer(Viewer::at([9000.0, 0.0, 0.0])).unwrap();
    let region = Region::Rect([-100.0, -100.0, 100.0, 100.0]);
    let id = world.request_region(region, Layers::All).unwrap();
    assert_eq!(world.is_region_settled(id), Ok(false));
    world.settle_region(id).unwrap();
    assert!(world.is_region_settled(id).unwrap() && !world.is_settled());
    assert!(world.stats().pending_chunks > 100);
    assert_holds(&world, &lawn_and_wood(), region);

    world.remove_viewer(viewer).unwrap();
    world.release_region(id).unwrap();
    world.settle();
    assert_eq!(world.stats().chunks, 0);
}

#[test]
fn blocking_calls_neither_lose_nor_repeat_an_event() {
    // Each digit is a call: a tick, or a blocking one. One host reads after ticks alone. The other
    // reads after every call, and clears a blocking call's events.
    for (pattern, reads_all) in (0..128u32).map(|bits| (bits / 2, bits % 2 == 1)) {
        let mut world = World::new(lawn(|_| {}), plain(), def(Workers::Inline, 60)).unwrap();
        let (viewer, mut mirror) =
            (world.add_viewer(Viewer::at([0.0; 3])).unwrap(), Mirror::default());
        for (step, blocks) in (0..7).map(|step| (step, pattern >> step & 1 == 1)) {
            let x = f64::from(step) * 70.0;
            world.move_viewer(viewer, [x, 0.0, 0.0]).unwrap();
            world.ground_mut().hole([x - 40.0, 0.0], 9.0).unwrap();
            if blocks {
                world.settle()
            } else {
                world.tick(0.0)
            }
            if reads_all || !blocks {
                mirror.follow(&world);
            }
            if reads_all && blocks {
                world.clear_events();
            }
        }
    }
}

#[test]
fn a_system_that_peeks_takes_no_event_from_another() {
    let [alone, beside_a_peeker] = [false, true].map(|peeks| {
        let mut rules = lawn(|layer| layer.collision = true);
        rules.layers[0].radius = 40;
        let (mut world, mut viewer) =
            (World::new(rules, plain(), def(Workers::Inline, 60)).unwrap(), Viewer::at([0.0; 3]));
        viewer.collider_range = 3.0;
        world.add_viewer(viewer).unwrap();
        world.add_placed(Placed::new("bed", "tuft", vec![Transform::new(0, [0.0; 3])])).unwrap();
        world.settle();
        let counts = |world: &World| {
            [world.events().len(), world.follow_events().len(), world.collider_events().len()]
        };
        let peeked = peeks.then(|| counts(&world));
        world.tick(0.0);
        assert!(peeked.is_none_or(|peeked| peeked == counts(&world)));
        let entered = world.colliders().cloned().map(ColliderEvent::Entered);
        assert!(entered.into_iter().all(|event| world.collider_events().contains(&event)));
        assert_eq!(counts(&world), [world.batches().count(), 2, world.colliders().count()]);
        counts(&world)
    });
    assert!(alone == beside_a_peeker && alone.iter().all(|&count| count > 0));
}

#[test]
fn a_host_that_never_reads_events_does_not_pile_them_up() {
    let (mut world, viewer) = settled(lawn(|_| {}), Workers::Inline);
    for calls in [[true, true], [false, false], [true, false]] {
        for jump in 0..200 {
            let blocking = calls[jump as usize % 2];
            world
                .set_layer(lawn(|layer| layer.description = jump.to_string()).layers.remove(0))
                .unwrap();
            world.move_viewer(viewer, [f64::from(jump / 20) * 500.0, 0.0, 0.0]).unwrap();
            if blocking { world.settle() } else { world.tick(0.0) }
        }
        assert!(world.events().len() < 30);
    }
}

#[test]
fn departed_buffers_are_pooled_or_freed_as_the_layer_says() {
    for release in [Release::Pool, Release::Free] {
        let (mut world, viewer) =
            settled(lawn(|layer| (layer.release, layer.radius) = (release, 300)), Workers::Inline);
        world.remove_viewer(viewer).unwrap();
        world.settle();
        assert!(world.events().len() > 250);
        assert!(
            world
                .events()
                .iter()
                .all(|event| matches!(event, Event::BatchRemoved(_, told) if *told == release))
        );
        // The pool keeps a few, not all.
        assert_eq!(
            world.stats().pooled_bytes,
            if release == Release::Pool { 32 * 16_384 } else { 0 }
        );
    }
}

#[test]
fn bad_viewers_regions_and_stale_handles_are_errors_that_change_nothing() {
    let (mut world, viewer) = settled(lawn(|_| {}), Workers::Inline);
    assert_eq!(refused(world.move_viewer(viewer, [0.0, f64::NAN, 0.0])), ["position"]);
    assert_eq!(refused(world.add_viewer(Viewer::at([2e7, 0.0, 0.0]))), ["position"]);
    let mut wide = Viewer::at([0.0; 3]);
    for radius_scale in [-1.0, f64::NAN, 200.0] {
        wide.radius_scale = radius_scale;
        assert_eq!(refused(world.set_viewer(viewer, wide.clone())), ["radius_scale"]);
    }
    assert_eq!(
        refused(world.request_region(Region::Rect([0.0, 0.0, 1e5, 1.0]), Layers::All)),
        ["region"]
    );
    let unknown = world.request_region(Region::Around([0.0; 2]), Layers::only(["lwan"]));
    assert_eq!(unknown, Err(Error::UnknownLayer("lwan".into())));
    assert!(world.is_settled());

    wide.radius_scale = 2.0;
    world.set_viewer(viewer, wide).unwrap();
    assert_eq!(
        refused(world.set_rules(lawn(|layer| layer.radius = limits::RADIUS))),
        ["radius_scale"]
    );
    assert_eq!(world.rules(), lawn(|_| {}));

    let region = world.request_region(Region::Around([0.0; 2]), Layers::All).unwrap();
    world.release_region(region).unwrap();
    world.remove_viewer(viewer).unwrap();
    for _ in 0..2 {
        assert_eq!(world.move_viewer(viewer, [0.0; 3]), Err(Error::StaleId));
        assert_eq!(world.remove_viewer(viewer), Err(Error::StaleId));
        assert_eq!(world.settle_region(region), Err(Error::StaleId));
        // New viewers and regions reuse the removed ones' storage.
        world.settle();
        world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    }
}

#[test]
fn a_region_that_reads_as_settled_stays_so() {
    for ticks_before in 0..12 {
        let (mut world, viewer) = settled(lawn_and_wood(), Workers::Inline);
        world.set_budget(std::time::Duration::ZERO);
        world.move_viewer(viewer, [1e5, 0.0, 0.0]).unwrap();
        (0..ticks_before).for_each(|_| world.tick(0.0));
        let region = world.request_region(Region::Rect([0.0, 0.0, 9.0, 9.0]), Layers::All).unwrap();
        let mut answers = Vec::new();
        while answers.is_empty() || !world.is_settled() {
            answers.push(world.is_region_settled(region).unwrap());
            world.tick(0.0);
        }
        assert!(answers.is_sorted() && answers.contains(&true));
    }
}

#[test]
fn a_region_may_be_as_long_as_the_limit_and_no_longer() {
    let (mut world, _) = settled(lawn(on_whole_meters), Workers::Inline);
    let most = f64::from(limits::RESIDENT_REGION_CELLS);
    assert!(world.request_region(Region::Rect([0.0, 0.0, most, 1.0]), Layers::All).is_ok());
    assert_eq!(
        refused(world.request_region(Region::Rect([0.0, 0.0, 1.0, most + 1.0]), Layers::All)),
        ["region"]
    );
}

#[test]
fn a_crowd_that_creeps_walks_and_jumps_has_the_chunks_that_it_would_get_standing_there() {
    for pattern in [Pattern::Hex, Pattern::Square] {
        let mut rules = lawn_and_wood();
        rules.layers.iter_mut().for_each(|layer| (layer.pattern, layer.radius) = (pattern, 20));
        let start = || World::new(rules.clone(), plain(), def(Workers::Inline, 400)).unwrap();
        let (mut world, mut random) = (start(), sward_scenes::Random(5));
        let mut crowd = Vec::from_iter((0..40).map(|_| {
            (world.add_viewer(Viewer::at([0.0; 3])).unwrap(), random.near([0.0; 2], 900.0))
        }));
        for _ in 0..150 {
            for (id, place) in &mut crowd {
                let reach =
                    if random.chance(0.01) { 500.0 } else { random.pick(&[0.05, 0.4, 3.0]) };
                *place = random.near(*place, reach);
                world.move_viewer(*id, [place[0], 0.0, place[1]]).unwrap();
            }
            world.tick(0.0);
            world.check_invariants(&mut ());
        }
        while world.has_work() {
            world.tick(0.0);
        }
        let mut fresh = start();
        crowd
            .iter()
            .for_each(|&(_, [x, z])| _ = fresh.add_viewer(Viewer::at([x, 0.0, z])).unwrap());
        fresh.settle();
        let chunks = |world: &World| {
            let names = world.batches().map(|(_, it)| (it.layer().name.clone(), it.chunk()));
            std::collections::BTreeSet::from_iter(names)
        };
        assert!(chunks(&fresh).len() > 200 && chunks(&fresh).is_subset(&chunks(&world)));
    }
}

#[test]
fn a_teleported_viewer_goes_ahead_of_another_viewers_distant_chunks() {
    let rules = lawn(|layer| (layer.radius, layer.density) = (700, 0.01));
    let (mut world, _) = watched(rules, Workers::Inline, 500);
    let mut small = Viewer::at([1e4, 0.0, 0.0]);
    small.radius_scale = 0.01;
    let small = world.add_viewer(small).unwrap();
    while world.stats().chunks < 100 {
        world.tick(0.0);
    }
    world.move_viewer(small, [2e4, 0.0, 0.0]).unwrap();
    while world.in_sphere([2e4, 0.0, 0.0], 1.0, &Layers::All).is_err() {
        world.tick(0.0);
    }
    assert!(world.stats().pending_chunks > 1000);
}
