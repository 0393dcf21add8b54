//! Changing the rules of a running world redoes only what the change touches.

use std::sync::Arc;

use sward::*;

use crate::fixtures::*;
use crate::law::assert_holds;

/// A `lawn` everywhere, and `rocks` on the walls: 100 chunks each.
fn dungeon() -> Rules {
    let mut rules = lawn(|layer| {
        on_whole_meters(layer);
        layer.radius = 150;
    });
    let mut rocks = rules.layers[0].clone();
    (rocks.name, rocks.meshes, rocks.zone.kind) =
        ("rocks".into(), vec![MeshChoice::new("rock")], Some(ZoneKind::Wall));
    rules.layers.push(rocks);
    rules.meshes.push(Mesh::from_size("rock", [1.0; 3]));
    rules
}

/// Makes a change, and counts the chunks grown and the batches added, restyled and removed.
fn cost(world: &mut World, change: impl FnOnce(&mut World) -> Result<(), Error>) -> [usize; 4] {
    let before = world.stats().chunks_grown;
    change(world).unwrap();
    world.settle();
    assert_holds(world, &world.rules(), Region::Around([0.0; 2]));
    let count = |is: fn(&&Event) -> bool| world.events().iter().filter(is).count();
    [
        (world.stats().chunks_grown - before) as usize,
        count(|event| matches!(event, Event::BatchAdded(_))),
        count(|event| matches!(event, Event::BatchRestyled(_))),
        count(|event| matches!(event, Event::BatchRemoved(..))),
    ]
}

fn edit(
    key: &str,
    change: impl FnOnce(&mut Layer),
) -> impl FnOnce(&mut World) -> Result<(), Error> {
    move |world| {
        let mut layer = world.layer(key).unwrap().clone();
        change(&mut layer);
        world.set_layer(layer)
    }
}

fn room(x: f64, tag: &str) -> Zone {
    Zone::new(ZoneShape::Rect([x, 5.0, x + 10.0, 15.0])).tagged(tag)
}

#[test]
fn a_change_to_a_layer_or_a_mesh_redoes_only_the_layers_that_it_moves() {
    let (world, _) = &mut settled(dungeon(), Workers::Threads(1));
    assert_eq!(cost(world, |world| world.set_rules(dungeon())), [0; 4]);
    assert_eq!(cost(world, edit("lawn", |layer| layer.density = 0.5)), [100, 100, 0, 100]);
    assert_eq!(
        cost(world, |world| world.set_mesh(Mesh::from_size("rock", [2.0; 3]))),
        [100, 100, 0, 100]
    );
    assert_eq!(cost(world, |world| world.set_mesh(Mesh::from_size("unused", [2.0; 3]))), [0; 4]);
    assert_eq!(cost(world, edit("lawn", |layer| layer.enabled = false)), [0, 0, 0, 100]);
    assert_eq!(cost(world, edit("lawn", |layer| layer.enabled = true)), [100, 100, 0, 0]);
    assert_eq!(cost(world, |world| world.remove_layer("rocks")), [0, 0, 0, 100]);
    assert_eq!(world.remove_layer("rocks"), Err(Error::UnknownLayer("rocks".into())));
}

#[test]
fn a_change_that_moves_nothing_restyles_and_grows_nothing_again() {
    let (world, _) = &mut settled(dungeon(), Workers::Inline);
    assert_eq!(
        cost(world, edit("lawn", |layer| layer.fade = Some(Fade::new(1.0, 2.0)))),
        [0, 0, 100, 0]
    );
    let rename =
        |layer: &mut Layer| (layer.name, layer.key) = ("green".into(), Some("lawn".into()));
    assert_eq!(cost(world, edit("lawn", rename)), [0, 0, 100, 0]);
    assert_eq!(cost(world, edit("lawn", |layer| layer.radius = 170)), [44, 44, 100, 0]);
    let there_and_back = |world: &mut World| {
        edit("rocks", |layer| layer.density = 0.5)(world)?;
        edit("rocks", |layer| layer.density = 1.0)(world)
    };
    assert_eq!(cost(world, there_and_back)[..2], [0, 0]);
}

#[test]
fn a_zone_redoes_only_the_chunks_under_it_in_layers_that_heed_zones() {
    let (world, _) = &mut settled(dungeon(), Workers::Inline);
    assert_eq!(cost(world, |world| world.add_zone(room(5.0, "crypt")).map(drop)), [1, 1, 0, 1]);
    let (id, _) = world.zones().next().unwrap();
    assert_eq!(cost(world, |world| world.set_rules(world.rules())), [0; 4]);
    assert_eq!(cost(world, |world| world.set_zone(id, room(70.0, "crypt"))), [2, 2, 0, 2]);
    assert_eq!(cost(world, |world| world.remove_zone(id).map(drop)), [1, 1, 0, 1]);
    assert_eq!(cost(world, |world| world.add_zone(room(5000.0, "crypt")).map(drop)), [0; 4]);
    assert_eq!(world.remove_zone(id), Err(Error::StaleId));
    assert_eq!(refused(world.add_zone(room(f64::NAN, "crypt"))), ["zone.rect"]);
}

#[test]
fn a_room_redoes_the_walls_that_it_could_be_nearest_to_however_far_they_are() {
    let mut rules = dungeon();
    rules.layers[1].zone.tags.push("crypt".into());
    let (world, _) = &mut settled(rules, Workers::Inline);
    assert_eq!(
        cost(world, |world| world.add_zone(room(5000.0, "crypt")).map(drop)),
        [100, 100, 0, 0]
    );
    assert_eq!(
        cost(world, |world| world.add_zone(room(0.0, "garden")).map(drop)),
        [100, 0, 0, 100]
    );
    assert_eq!(cost(world, |world| world.add_zone(room(-3000.0, "crypt")).map(drop)), [0; 4]);
}

#[test]
fn old_batches_stay_until_their_replacements_arrive() {
    let (mut world, _) = settled(dungeon(), Workers::Inline);
    world.set_budget(std::time::Duration::ZERO);
    edit("lawn", |layer| layer.scale = [2.0; 2])(&mut world).unwrap();
    assert!(!world.is_settled());
    while !world.is_settled() {
        world.tick(0.0);
        assert_eq!(world.stats().batches, 200);
    }
}

#[test]
fn a_job_that_the_rules_overtook_is_dropped_but_endless_changes_starve_nothing() {
    let tasks = Arc::new(HeldTasks::default());
    let (mut world, _) = watched(dungeon(), Workers::Host(tasks.clone()), 100_000);
    let mut lawn_batches = Vec::new();
    for frame in 1..=5 {
        edit("lawn", |layer| layer.density = 1.0 / f64::from(frame))(&mut world).unwrap();
        world.tick(0.0);
        tasks.run();
        lawn_batches
            .push(world.batches().filter(|(_, batch)| batch.layer().name == "lawn").count());
    }
    assert_eq!((lawn_batches[1], lawn_batches[4]), (0, 100));
}

#[test]
fn a_refused_change_and_a_preview_leave_the_world_untouched() {
    let (mut world, _) = settled(dungeon(), Workers::Inline);
    let before = world.stats();
    assert_eq!(refused(world.set_layer(Layer::new("ferns", "fern"))), ["layers[2].meshes[0].mesh"]);
    let other = lawn(|layer| layer.radius = 2);
    assert_eq!(instances(&world.preview(&other, Region::Around([0.0; 2])).unwrap()).len(), 19);
    assert!(world.is_settled());
    assert_eq!((world.rules(), world.stats()), (dungeon(), before));
}

#[test]
fn far_from_a_dungeon_only_a_room_that_could_be_nearest_redoes_the_walls() {
    let mut rules = dungeon();
    rules.layers[1].zone.tags.push("crypt".into());
    let room_at =
        |x: f64, z: f64| Zone::new(ZoneShape::Rect([x, z, x + 10.0, z + 10.0])).tagged("crypt");
    rules.zones.push(room_at(1500.0, 1500.0));
    let (world, _) = &mut settled(rules, Workers::Inline);
    assert_eq!(cost(world, |world| world.add_zone(room_at(1520.0, 1520.0)).map(drop)), [0; 4]);
    assert_eq!(cost(world, |world| world.add_zone(room_at(1480.0, 1480.0)).map(drop))[0], 100);
}

#[test]
fn a_tick_never_frees_the_zones_of_an_old_level() {
    let tasks = Arc::new(HeldTasks::default());
    let mut old_level = dungeon();
    old_level.zones = (0..1000).map(|number| room(f64::from(number) * 20.0, "crypt")).collect();
    let (mut world, _) = watched(old_level, Workers::Host(tasks.clone()), 100_000);
    world.tick(0.0);
    world.set_rules(dungeon()).unwrap();
    let freed = -allocation_counter::measure(|| world.tick(0.0)).count_current;
    assert!(freed < 100, "{freed}");
    // The next change of the rules frees them.
    let freed = -allocation_counter::measure(|| world.set_rules(dungeon()).unwrap()).count_current;
    assert!(freed > 1000, "{freed}");
}

#[test]
fn every_rule_that_moves_plants_redoes_them() {
    let changes: [fn(&mut Rules); 21] = [
        |r| r.seed += 1,
        |r| r.biome.size += 9.0,
        |r| r.biome.octaves += 1,
        |r| r.meshes[0].sink = 0.3,
        |r| r.meshes[0].ground_points = 4,
        |r| r.meshes[0].bounds[1][1] = 3.0,
        |r| r.layers[0].meshes[0].range = Some([0.0, 0.9]),
        |r| r.layers[0].meshes[0].mesh = "rock".into(),
        |r| r.layers[0].density = 0.9,
        |r| r.layers[0].jitter[1] = 0.1,
        |r| r.layers[0].scale[1] = 3.0,
        |r| r.layers[0].rotate = true,
        |r| r.layers[0].align = false,
        |r| r.layers[0].max_tilt = 5.0,
        |r| r.layers[0].slope = Some([0.0, 20.0]),
        |r| r.layers[0].altitude = Some([0.0, 5.0]),
        |r| r.layers[0].biome = Some([0.2, 0.9]),
        |r| r.layers[0].zone.kind = Some(ZoneKind::Wall),
        |r| r.layers[0].zone.tags = vec!["garden".into()],
        |r| r.layers[0].zone.from_center = Some([0.0, 0.5]),
        |r| r.layers[0].zone.from_edge = Some([0.0, 0.5]),
    ];
    let mut base = dungeon();
    base.layers.truncate(1);
    base.zones.push(room(0.0, "crypt"));
    let layer = &mut base.layers[0];
    (layer.radius, layer.align, layer.biome) = (20, true, Some([0.01, 0.99]));
    layer.zone.tags = vec!["crypt".into()];
    for (index, change) in changes.into_iter().enumerate() {
        let (world, _) = &mut settled(base.clone(), Workers::Inline);
        let mut rules = base.clone();
        change(&mut rules);
        assert_ne!(rules.inputs_digest(&plain()), base.inputs_digest(&plain()), "change {index}");
        assert_eq!(cost(world, |world| world.set_rules(rules))[0], 4, "change {index}");
    }
}
