//! Fields and water in a running world: who makes them, how long they stay, and what a change redoes.

use std::sync::Arc;

use super::*;
use crate::law::assert_holds;

fn reading_everything() -> Rules {
    let rules = lawn(|layer| {
        (layer.from_water, layer.relief) =
            (Some([0.0, 60.0]), Some(Relief::new([-9.0, 3.0], 20.0)));
        (layer.cliff_foot, layer.radius) = (Some(CliffFoot::new(20.0, 40.0)), 60);
        (layer.soft.from_water, layer.edge_scale) = (30.0, 0.5);
    });
    with_water(rules, [Water::sea(-6.0)])
}

fn watching_hills(workers: Workers, budget_micros: u64) -> (World, ViewerId) {
    let mut world = World::new(
        reading_everything(),
        terrain(400.0, [1.0; 2], hills),
        def(workers, budget_micros),
    )
    .unwrap();
    let viewer = world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    (world, viewer)
}

#[test]
fn only_workers_make_fields_and_an_edit_is_followed_without_them() {
    let tasks = Arc::new(HeldTasks::default());
    let (mut world, _) = watching_hills(Workers::Host(tasks.clone()), 100_000);
    (0..5).for_each(|_| world.tick(0.0));
    assert_eq!(world.stats().field_bytes, 0);
    while !world.is_settled() {
        tasks.run();
        world.tick(0.0);
    }
    let before = world.stats();
    world.ground_mut().raise([0.0; 2], 40.0, 0.5).unwrap();
    world.tick(0.0);
    assert!(world.is_settled() && world.follow_events().len() > 100);
    assert_eq!(
        (world.stats().field_bytes, world.stats().chunks_grown),
        (before.field_bytes, before.chunks_grown)
    );
    assert_holds(&world, &reading_everything(), Region::Around([0.0; 2]));
}

#[test]
fn with_no_workers_a_field_is_made_a_little_in_each_tick() {
    let (mut world, _) = watching_hills(Workers::Inline, 100);
    let mut ticks = 0;
    while world.stats().field_bytes == 0 {
        world.tick(0.0);
        ticks += 1;
    }
    assert!(ticks > 20, "{ticks}");
    while !world.is_settled() {
        world.tick(0.0);
    }
    assert_holds(&world, &reading_everything(), Region::Around([0.0; 2]));
}

#[test]
fn layers_share_their_fields_which_go_with_their_chunks() {
    let (mut world, viewer) = watching_hills(Workers::Threads(2), 100_000);
    world.settle();
    let bytes = world.stats().field_bytes;
    // The chunks reach about 150 m, so each of the three fields has at most four by four tiles.
    assert!(bytes > 0 && bytes <= 3 * 16 * 128 * 128 * 2, "{bytes}");
    let mut twin = reading_everything().layers.remove(0);
    (twin.name, twin.from_water) = ("twin".into(), Some([0.0, 60.5]));
    world.set_layer(twin).unwrap();
    world.settle();
    assert_eq!(world.stats().field_bytes, bytes);
    world.remove_viewer(viewer).unwrap();
    world.settle();
    assert_eq!(world.stats().field_bytes, 0);
}

#[test]
fn a_field_ends_with_the_ground() {
    let rules =
        lawn(|layer| (layer.relief, layer.spacing) = (Some(Relief::new([0.0, 9.0], 200.0)), 4.0));
    let mut world =
        World::new(rules, terrain(128.0, [1.0; 2], hills), WorldDef::default()).unwrap();
    world.request_region(square(200.0), Layers::All).unwrap();
    world.settle();
    // The 257 samples of a side take 17 patches, each with its values and their range.
    assert_eq!(world.stats().field_bytes, 17 * 17 * (2 * 16 * 16 + 4));
}

#[test]
fn streamed_ground_gives_the_whole_grounds_plants_once_their_reach_is_loaded() {
    let (rules, whole) = (reading_everything(), terrain(400.0, [1.0; 2], hills));
    let empty = Ground::empty(whole.def(), whole.size().unwrap()).unwrap();
    let mut world = World::new(rules.clone(), empty, def(Workers::Threads(1), 100_000)).unwrap();
    world.request_region(square(30.0), Layers::All).unwrap();
    let load = |world: &mut World, half: u32| {
        let (first, side) = ([400 - half as i32; 2], 2 * half + 1);
        world
            .ground_mut()
            .load_heights(first, side, &whole.heights(first, [side; 2]).unwrap())
            .unwrap();
        world.settle();
    };
    load(&mut world, 60);
    assert_eq!(world.digest(square(30.0)), Err(Error::MissingGround));
    load(&mut world, 104);
    let expected = Preview::new(&rules, &whole, square(30.0)).unwrap();
    assert_eq!(world.digest(square(30.0)), Ok(expected.digest()));
    let (resident, expected) = (resident(&world), instances(&expected));
    assert!(
        expected.len() > 100 && expected.iter().all(|(key, one)| resident.get(key) == Some(one))
    );
}

/// Returns how many chunks a change has a settled world grow.
fn regrown_by(world: &mut World, change: impl FnOnce(&mut World)) -> u64 {
    let before = world.stats().chunks_grown;
    change(world);
    world.settle();
    assert_holds(world, &world.rules(), Region::Around([0.0; 2]));
    world.stats().chunks_grown - before
}

#[test]
fn a_change_of_a_water_or_a_path_regrows_only_the_chunks_that_it_reaches() {
    // The ground rises toward +X, and the road runs along Z.
    let mut rules =
        lawn(|layer| (layer.radius, layer.from_water) = (250, Some([5.0, f64::INFINITY])));
    let mut road = Path::new(Vec::from_iter((-8..=8).map(|step| [100.0, 40.0 * f64::from(step)])));
    rules.paths.insert("road".into(), road.clone());
    rules.keep_outs.push(KeepOut::new(Area::Along("road".into(), 8.0)));
    rules.waters.push(Water::river(Route::Named("road".into()), 2.0, Some(vec![11.0; 17])));
    let mut world =
        World::new(rules, terrain(400.0, [1.0; 2], |x, _| 0.1 * x), WorldDef::default()).unwrap();
    let all = regrown_by(&mut world, |world| _ = world.add_viewer(Viewer::at([0.0; 3])).unwrap());

    let pond = Water::lake(Area::Circle([-20.0, -20.0], 9.0), 5.0);
    assert!((1..=6).contains(&regrown_by(&mut world, |world| _ = world.add_water(pond).unwrap())));
    road.points[8][0] += 10.0;
    assert!(
        (1..=12).contains(&regrown_by(&mut world, |world| world.set_path("road", road).unwrap()))
    );
    let sea = world.add_water(Water::sea(-99.0)).unwrap();
    assert_eq!(regrown_by(&mut world, |_| {}), 0);
    let flooded = regrown_by(&mut world, |world| world.set_water(sea, Water::sea(-30.0)).unwrap());
    assert!(all > 200 && (1..all / 4).contains(&flooded), "{flooded} of {all}");
}

#[test]
fn rising_water_hides_what_stands_in_a_pit_that_was_dug_before() {
    let rules = lawn(|layer| layer.follow.slope_limit = Some(90.0));
    let (mut world, _) = settled(with_water(rules, [Water::sea(-9.0)]), Workers::Inline);
    world.ground_mut().raise([0.0; 2], 10.0, -3.0).unwrap();
    let sea = world.waters().next().unwrap().0;
    for (level, hides) in [(-9.0, false), (-1.0, true), (-4.0, false)] {
        assert_eq!(
            regrown_by(&mut world, |world| world.set_water(sea, Water::sea(level)).unwrap()),
            0
        );
        assert_eq!(world.stats().hidden > 0, hides);
    }
}

#[test]
fn a_path_cannot_be_taken_from_under_what_lies_along_it() {
    let (mut world, _) = settled(lawn(|_| {}), Workers::Inline);
    let along = || Area::Along("road".into(), 3.0);
    assert_eq!(refused(world.add_keep_out(KeepOut::new(along()))), ["path"]);
    assert_eq!(refused(world.remove_in(&along(), &Layers::All)), ["path"]);
    world.set_path("road", Path::new([[0.0; 2], [9.0; 2]])).unwrap();
    let river = world
        .add_water(Water::river(Route::Named("road".into()), 3.0, Some(vec![1.0; 2])))
        .unwrap();
    assert_eq!(
        refused(world.set_path("road", Path::new([[0.0; 2], [5.0; 2], [9.0; 2]]))),
        ["water.levels"]
    );
    assert_eq!(refused(world.remove_path("road")), ["path"]);
    let summary = SaveSummary::of(&world.save()).unwrap();
    assert_eq!((summary.waters, summary.paths), (1, vec!["road".to_owned()]));
    world.remove_water(river).unwrap();
    world.remove_path("road").unwrap();
    assert_eq!(world.save(), settled(lawn(|_| {}), Workers::Inline).0.save());
}

#[test]
fn handing_a_world_its_own_rules_does_not_make_a_played_path_part_of_the_level() {
    let [level, moved] = [9.0, 20.0].map(|end| Path::new([[0.0; 2], [end; 2]]));
    let mut rules = lawn(|_| {});
    rules.paths.insert("road".into(), level.clone());
    let (mut world, _) = settled(rules, Workers::Inline);
    let before = world.save();
    world.set_path("road", moved.clone()).unwrap();
    world.set_rules(world.rules()).unwrap();
    assert_eq!(world.path("road"), Some(&moved));
    world.load(&before).unwrap();
    assert_eq!(world.path("road"), Some(&level));
}

#[test]
fn chunks_on_edited_ground_arrive_while_the_tide_changes_in_every_frame() {
    let tasks = Arc::new(HeldTasks::default());
    let (mut world, _) = watching_hills(Workers::Host(tasks.clone()), 100_000);
    world.ground_mut().raise([0.0; 2], 250.0, 0.5).unwrap();
    let sea = world.waters().next().unwrap().0;
    for frame in 0..12 {
        world.set_water(sea, Water::sea(-6.0 + 0.01 * f64::from(frame))).unwrap();
        world.tick(0.0);
        world.check_invariants(&mut ());
        tasks.run();
    }
    let during = world.stats().chunks;
    while !world.is_settled() {
        tasks.run();
        world.tick(0.0);
    }
    assert_eq!(during, world.stats().chunks);
    assert_holds(&world, &world.rules(), Region::Around([0.0; 2]));
}
