//! Several kinds of change at once in a running world.

use std::time::Duration;

use super::*;

fn keyed(name: &str, key: &str, spacing: f64) -> Layer {
    let mut layer = layer(name, spacing);
    layer.key = Some(key.to_owned());
    layer
}

fn drawn(world: &World) -> Digest {
    world.batches().map(|(_, batch)| batch).collect()
}

/// Makes a settled world with one viewer that has colliders, and clears its events.
fn colliding(ground: Ground, range: f64) -> (World, ViewerId, usize) {
    let mut rules = rules_of([layer("trees", 5.0), layer("grass", 0.5)]);
    (rules.layers[0].collision, rules.layers[0].radius, rules.layers[1].radius) = (true, 8, 150);
    let (mut world, mut viewer) =
        (World::new(rules, ground, inline()).unwrap(), Viewer::at([20.0, 0.0, 20.0]));
    viewer.collider_range = range;
    let viewer = world.add_viewer(viewer).unwrap();
    world.settle();
    let count = world.collider_events().len();
    world.clear_events();
    world.set_budget(Duration::ZERO);
    (world, viewer, count)
}

fn collider_events(world: &mut World) -> Vec<ColliderEvent> {
    let mut events = Vec::new();
    while world.has_work() {
        world.tick(0.0);
        events.extend_from_slice(world.collider_events());
    }
    events
}

#[test]
fn a_keep_out_holds_for_the_neighbor_that_has_its_name_now() {
    let named = |name: &str, kept_out: &str| {
        let (mut rules, mut house) = (
            rules_of([keyed(name, "t", 5.0), layer("grass", 1.0)]),
            KeepOut::new(Area::Circle([0.0; 2], 20.0)),
        );
        rules.layers.push(keyed(if name == "oaks" { "pines" } else { "oaks" }, "other", 9.0));
        rules.layers[1].avoid.push(Neighbor::new("t", 2.0));
        house.layers.push(kept_out.to_owned());
        rules.keep_outs.push(house);
        rules
    };
    let mut world = running(&named("oaks", "oaks"), &flat());
    world.set_rules(named("pines", "pines")).unwrap();
    world.settle();
    assert_eq!(drawn(&world), drawn(&running(&named("pines", "pines"), &flat())));
    let [before, renamed, other] = [("oaks", "oaks"), ("pines", "pines"), ("pines", "oaks")]
        .map(|(name, kept_out)| named(name, kept_out).inputs_digest(&flat()));
    assert!(before == renamed && before != other);
}

#[test]
fn colliders_stay_while_ground_loads_and_follow_a_new_solid_under_any_budget() {
    let ground = Ground::from_heights(GroundDef::default(), 129, &[0.0; 129 * 129]).unwrap();
    let (mut world, viewer, count) = colliding(ground, 12.0);
    world.ground_mut().load_heights([110, 110], 2, &[1.0; 4]).unwrap();
    for step in 0..400 {
        world.move_viewer(viewer, [20.0, 2.0 * f64::from(step % 2), 20.0]).unwrap();
        world.tick(0.0);
        assert_eq!(world.collider_events(), []);
    }
    assert_eq!(collider_events(&mut world), []);

    let mut mesh = world.rules().meshes.remove(0);
    mesh.collider = Some(Solid::trunk(0.5, 4.0));
    world.set_mesh(mesh).unwrap();
    let is_moved = |event: &&ColliderEvent| matches!(event, ColliderEvent::Moved(_));
    assert!(count > 15 && collider_events(&mut world).iter().filter(is_moved).count() == count);
}

#[test]
fn the_widest_range_has_a_collider_for_all_that_is_resident() {
    let (world, _, count) = colliding(flat(), limits::QUERY_REACH);
    let trees = world.batches().filter(|(_, batch)| batch.layer().collision);
    assert_eq!(count, trees.map(|(_, batch)| batch.instances().len()).sum::<usize>());
}

#[test]
fn a_tree_that_is_felled_as_a_house_is_built_beside_it_is_told_of() {
    let mut world = running(&rules_of([layer("a", 5.0)]), &flat());
    let id = world.nearest([40.0, 0.0, 40.0], 9.0, &Layers::All).unwrap().unwrap().transform.id;
    world.remove("a", id).unwrap();
    world.add_keep_out(KeepOut::new(Area::Circle([60.0; 2], 5.0))).unwrap();
    world.settle();
    let is_it = |event: &FollowEvent| matches!(event, FollowEvent::Hidden { transform, reason: Reason::Removed, .. } if transform.id == id);
    assert!(world.follow_events().iter().any(is_it));
}

#[test]
fn all_that_was_removed_comes_back_at_once_and_what_is_uprooted_leaves_nothing() {
    let mut world = running(&rules_of([layer("a", 1.0)]), &flat());
    let garden = world.add_placed(Placed::new("garden", "m", Vec::new())).unwrap();
    let before = world.save();
    for at in [-5e6, 0.0, 70_000.0] {
        world.remove_in(&Area::Circle([at; 2], 30.0), &Layers::All).unwrap();
    }
    world.bring_back_in(&Area::Rect([-1e7, -1e7, 1e7, 1e7]), &Layers::All).unwrap();
    for x in [1.0, 2.0] {
        world.plant(garden, &[Transform::new(7, [x, 0.0, 0.0])]).unwrap();
        assert_eq!(world.find("garden", 7).unwrap().unwrap().transform.position[0], x);
        world.remove("garden", 7).unwrap();
    }
    world.uproot(garden, &[7]).unwrap();
    assert!(world.save() == before);
}

#[test]
fn a_digest_needs_the_ground_under_its_placed_instances() {
    let mut world = running(&rules_of([]), &Ground::empty(GroundDef::default(), [9; 2]).unwrap());
    world.add_placed(Placed::new("far", "m", vec![Transform::new(0, [4.0; 3])])).unwrap();
    assert_eq!(world.digest(Region::Around([900.0; 2])), Err(Error::MissingGround));
}

fn resident_plants(world: &World) -> Plants {
    world
        .batches()
        .flat_map(|(_, batch)| batch.placements())
        .map(|plant| (plant.id, plant))
        .collect()
}

#[test]
fn a_dig_under_rules_that_are_taken_back_reaches_the_feet_of_the_first_rules() {
    let mut rules = rules_of([layer("trees", 1.0)]);
    (rules.layers[0].radius, rules.meshes[0]) = (20, Mesh::from_size("m", [12.0, 4.0, 12.0]));
    let [narrow, wide] = [1, 4].map(|points| {
        rules.meshes[0].ground_points = points;
        rules.meshes[0].clone()
    });
    let mut world = running(&rules, &flat());
    world.set_budget(Duration::ZERO);
    world.set_mesh(narrow).unwrap();
    world.ground_mut().raise([0.0; 2], 2.0, -0.3).unwrap();
    world.tick(0.0);
    world.set_mesh(wide).unwrap();
    world.settle();
    let (fresh, resident) =
        (grown(&rules, world.ground(), square([0.0; 2], 12.0), "trees"), resident_plants(&world));
    assert!(
        fresh.values().any(|plant| on_plane(plant).length() > 6.0 && plant.position[1] < -0.01)
    );
    assert!(fresh.iter().all(|(id, plant)| resident[id] == *plant));
}

#[test]
fn a_removal_that_a_load_takes_back_under_another_seed_is_taken_back_in_resident_chunks() {
    let (rules, mut other) = (rules_of([layer("trees", 3.0)]), rules_of([layer("trees", 3.0)]));
    other.seed += 1;
    let mut world = running(&rules, &flat());
    let (save, all) = (world.save(), resident_plants(&world));
    world.remove("trees", *all.keys().next().unwrap()).unwrap();
    world.settle();
    world.set_rules(other).unwrap();
    world.load(&save).unwrap();
    world.set_rules(rules).unwrap();
    world.settle();
    assert!(resident_plants(&world) == all);
}
