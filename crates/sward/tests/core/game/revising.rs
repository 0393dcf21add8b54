//! Resident chunks that are updated a few cells at a time.

use std::sync::Arc;
use std::time::Duration;

use sward_scenes::{Mirror, Random, Scene};

use super::*;
use crate::fixtures::{HeldTasks, def};

/// Everything about a batch that must not depend on the way that it came about.
#[derive(Debug, Default, PartialEq)]
struct Content {
    shown: Vec<[u32; 4]>,
    hidden: Vec<[u32; 4]>,
    bounds: [[f32; 3]; 2],
    capacity: usize,
}

fn content(batch: &Batch<'_>) -> Content {
    let [shown, hidden] = [batch.instances(), batch.hidden()].map(|instances| {
        let mut words = Vec::from_iter(instances.iter().map(|instance| instance.words()));
        words.sort_unstable();
        words
    });
    Content { shown, hidden, bounds: batch.bounds(), capacity: batch.capacity() }
}

/// Compares every resident batch with a preview, which grows whole chunks from nothing.
fn assert_as_grown(world: &World, center: [f64; 2]) {
    let name = |it: &Batch<'_>| (it.layer().name.clone(), it.chunk(), it.mesh().name.clone());
    let (mut wider, mut fresh) = (world.rules(), BTreeMap::new());
    wider.layers.iter_mut().for_each(|layer| layer.radius += 100);
    let preview = world.preview(&wider, Region::Around(center)).unwrap();
    preview.for_each_batch(|batch| _ = fresh.insert(name(&batch), content(&batch)));
    for (_, batch) in world.batches() {
        assert!(content(&batch) == fresh.remove(&name(&batch)).unwrap_or_default(), "{batch:?}");
    }
}

/// Fells, digs or takes either back, and now and then changes a follow mode, the paint, a keep-out
/// or the viewer.
fn act(world: &mut World, viewer: ViewerId, center: [f64; 2], random: &mut Random) {
    let (place, radius) = (random.near(center, 30.0), random.pick(&[0.7, 2.0, 6.0, 40.0]));
    let name = random.pick(&["trees", "bushes", "grass"]);
    match random.below(14) {
        0..3 => {
            let batches = world.batches().filter(|(_, batch)| batch.layer().name == name);
            let ids = Vec::from_iter(batches.flat_map(|(_, it)| it.placements()).map(|it| it.id));
            (0..ids.len().min(3)).for_each(|_| world.remove(name, random.pick(&ids)).unwrap());
        }
        3 => {
            let all =
                Vec::from_iter(world.removals().filter(|it| it.layer == name).map(|it| it.id));
            (0..all.len().min(3)).for_each(|_| world.bring_back(name, random.pick(&all)).unwrap());
        }
        4 => world.remove_in(&Area::Circle(place, radius), &Layers::All).unwrap(),
        5 => world.bring_back_in(&Area::Circle(place, 2.0 * radius), &Layers::All).unwrap(),
        6 | 7 => world.ground_mut().raise(place, radius, random.between(-4.0, 4.0)).unwrap(),
        8 => world.ground_mut().hole(place, radius.min(6.0)).unwrap(),
        9 => _ = world.ground_mut().undo(),
        10 if random.chance(0.4) => {
            let mut layer = world.layer(name).unwrap().clone();
            layer.follow = random.overrides(name == "grass");
            world.set_layer(layer).unwrap();
        }
        11 => world.paint("soil", place, radius, random.between(0.0, 1.0)).unwrap(),
        12 => {
            let first = world.keep_outs().map(|(id, _)| id).next();
            match first.filter(|_| random.chance(0.5)) {
                Some(id) => _ = world.remove_keep_out(id).unwrap(),
                None => _ = world.add_keep_out(random.keep_out(center, &world.rules())).unwrap(),
            }
        }
        _ => {
            let [x, z] = random.near(center, 25.0);
            world.move_viewer(viewer, [x, 0.0, z]).unwrap();
        }
    }
}

#[test]
fn any_felling_and_digging_leaves_the_batches_that_would_grow_from_nothing() {
    let mut events = 0;
    for seed in 0..24 {
        let (Scene { rules, ground, center }, random) = (Scene::shaped(seed), &mut Random(seed));
        let tasks = Arc::new(HeldTasks::default());
        let mut def =
            def([Workers::Inline, Workers::Host(tasks.clone())][seed as usize % 2].clone(), 0);
        def.simd = random.pick(&Simd::available());
        let (mut world, mut mirror) = (World::new(rules, ground, def).unwrap(), Mirror::default());
        world.ground_mut().set_undo_cap(1 << 24);
        let viewer = world.add_viewer(Viewer::at([center[0], 0.0, center[1]])).unwrap();
        for step in 1..=90 {
            act(&mut world, viewer, center, random);
            world.set_budget(Duration::from_micros(random.pick(&[0, 0, 100, 5000])));
            while random.chance(0.5) || step % 30 == 0 && !world.is_settled() {
                random.chance(0.5).then(|| tasks.run());
                world.tick(0.0);
                world.check_invariants(&mut ());
                mirror.follow(&world);
                events += world.follow_events().len();
            }
            if step % 30 == 0 {
                assert_as_grown(&world, center);
            }
        }
    }
    assert!(events > 50_000, "{events}");
}

#[test]
fn a_chunk_that_is_dug_and_felled_while_it_grows_arrives_up_to_date() {
    for mode in [FollowMode::Follow, FollowMode::Regrow] {
        let mut trees = layer("trees", 1.0);
        (trees.avoid, trees.slope) = (vec![Neighbor::new("rocks", 1.0)], Some([0.0, 20.0]));
        trees.follow.mode = Some(mode);
        let (rules, tasks) =
            (rules_of([trees, layer("rocks", 4.0)]), Arc::new(HeldTasks::default()));
        let mut world =
            World::new(rules, flat(), def(Workers::Host(tasks.clone()), 100_000)).unwrap();
        world.add_viewer(Viewer::at([0.0; 3])).unwrap();
        for frame in 0..4 {
            world.tick(0.0);
            assert_as_grown(&world, [0.0; 2]);
            assert_eq!(world.is_settled(), frame >= if mode == FollowMode::Follow { 1 } else { 2 });
            tasks.run();
            let x = 5.0 * f64::from(frame);
            world.ground_mut().raise([x, 0.0], 6.0, 2.0).unwrap();
            world.remove_in(&Area::Circle([x, 9.0], 3.0), &Layers::All).unwrap();
        }
    }
}

#[test]
fn a_felling_does_not_wait_for_a_large_dig() {
    let mut world = running(&rules_of([layer("a", 1.0)]), &flat());
    world.set_budget(Duration::ZERO);
    world.ground_mut().raise([0.0; 2], 90.0, 1.0).unwrap();
    for id in 0..8 {
        world.remove("a", id).unwrap();
        world.tick(0.0);
        let felled = world.follow_events().iter().filter_map(|event| match event {
            FollowEvent::Hidden { transform, reason: Reason::Removed, .. } => Some(transform.id),
            _ => None,
        });
        assert!(felled.eq([id]) && !world.is_settled());
    }
}

#[test]
fn a_large_dig_takes_small_steps_and_names_each_batch_once_in_a_tick() {
    let mut world = running(&rules_of([layer("a", 1.0)]), &flat());
    world.set_budget(Duration::from_secs(60));
    world.ground_mut().set_journal_capacity(1);
    world.ground_mut().raise([0.0; 2], 200.0, 1.0).unwrap();
    world.tick(0.0);
    assert_eq!(world.events().len(), world.stats().batches);

    world.set_budget(Duration::ZERO);
    world.ground_mut().raise([0.0; 2], 200.0, 1.0).unwrap();
    let mut moved = 0;
    while world.has_work() {
        world.tick(0.0);
        assert!(world.follow_events().len() <= 256);
        moved += world.follow_events().len();
    }
    assert_eq!(moved, world.stats().instances);
}

#[test]
fn a_felled_trees_collider_leaves_in_the_next_tick() {
    let mut trees = layer("a", 3.0);
    trees.collision = true;
    let mut world = World::new(rules_of([trees]), flat(), def(Workers::Inline, 500)).unwrap();
    for place in 0..64 {
        let mut viewer =
            Viewer::at([f64::from(place % 8) * 11.0, 0.0, f64::from(place / 8) * 11.0]);
        viewer.collider_range = 4.0;
        world.add_viewer(viewer).unwrap();
    }
    world.settle();
    world.clear_events();
    let colliders = Vec::from_iter(world.colliders().cloned());
    assert!(colliders.len() > 200);
    for collider in colliders.into_iter().step_by(5) {
        world.remove("a", collider.instance).unwrap();
        world.tick(0.0);
        assert_eq!(world.collider_events(), [ColliderEvent::Left(collider.id)]);
    }
}

#[test]
fn a_keep_out_is_applied_in_as_few_ticks_among_many_chunks_as_among_few() {
    let [few, many] = [100, 900].map(|radius| {
        let mut sparse = layer("a", 1.0);
        (sparse.radius, sparse.density) = (radius, 0.02);
        let mut world = running(&rules_of([sparse]), &flat());
        // The first ranking after the view has filled also takes the finished chunks off its list.
        world.add_keep_out(KeepOut::new(Area::Circle([50.0; 2], 5.0))).unwrap();
        world.settle();
        world.set_budget(Duration::ZERO);
        let before = world.stats().instances;
        world.add_keep_out(KeepOut::new(Area::Circle([0.0; 2], 20.0))).unwrap();
        let ticks =
            (0..).take_while(|_| (!world.is_settled()).then(|| world.tick(0.0)).is_some()).count();
        assert!(world.stats().instances < before);
        ticks
    });
    assert_eq!(few, many);
}
