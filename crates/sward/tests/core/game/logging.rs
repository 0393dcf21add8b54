//! Felling and planting in placed groups that are larger than a leaf.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use sward::*;
use sward_scenes::{Mirror, Random};

use super::{flat, inline, rules_of};

/// A square of trees 3 m apart, whose ids are a multiple of their row numbers.
fn wood(name: &str, side: u64, stride: u64) -> Placed {
    let tree = |row: u64| {
        Transform::new(row * stride, [3.0 * (row % side) as f64, 0.0, 3.0 * (row / side) as f64])
    };
    let mut wood = Placed::new(name, "m", (0..side * side).map(tree).collect());
    wood.collision = true;
    wood
}

fn world_with(wood: Placed, makes_deltas: bool) -> (World, PlacedId) {
    let mut def = inline();
    def.makes_deltas = makes_deltas;
    let mut world = World::new(rules_of([]), flat(), def).unwrap();
    let id = world.add_placed(wood).unwrap();
    (world, id)
}

fn settle(world: &mut World) {
    world.settle();
    world.clear_events();
}

fn add_player(world: &mut World, position: [f64; 3]) {
    let mut viewer = Viewer::at(position);
    viewer.collider_range = 10.0;
    world.add_viewer(viewer).unwrap();
}

fn by_id(transforms: &[Transform]) -> BTreeMap<u64, Transform> {
    transforms.iter().map(|transform| (transform.id, *transform)).collect()
}

/// The instances that the events have hidden or restored, in order.
fn named(world: &World) -> Vec<(u64, Reason)> {
    let name = |event: &FollowEvent| match *event {
        FollowEvent::Hidden { transform, reason, .. }
        | FollowEvent::Restored { transform, reason, .. } => Some((transform.id, reason)),
        FollowEvent::Replaced(_) => panic!("the whole group is to be read again"),
        _ => None,
    };
    world.follow_events().iter().filter_map(name).collect()
}

#[test]
fn each_change_names_its_instance_and_dirties_one_slot_on_the_server_and_the_client() {
    let sapling = [Transform::new(9000, [1.0, 0.0, 1.0])];
    for saved in [false, true] {
        let mut wood = wood("wood", 60, 1);
        wood.saved = saved;
        let [(mut server, id), mut client] = [true, false].map(|it| world_with(wood.clone(), it));
        server.take_delta().unwrap().inspect(|delta| _ = client.0.apply_delta(delta).unwrap());
        [&mut server, &mut client.0].into_iter().for_each(settle);
        let mut check = |call: &dyn Fn(&mut World) -> Result<(), Error>, expected| {
            call(&mut server).unwrap();
            client.0.apply_delta(&server.take_delta().unwrap().unwrap()).unwrap();
            for (world, id) in [(&mut server, id), (&mut client.0, client.1)] {
                world.tick(0.0);
                assert_eq!(named(world), [expected], "saved: {saved}");
                assert!(world.placed(id).unwrap().changed(0).flatten().count() <= 1);
            }
        };
        check(&|world| world.remove("wood", 700), (700, Reason::Removed));
        check(&|world| world.remove("wood", 5), (5, Reason::Removed));
        check(&|world| world.bring_back("wood", 700), (700, Reason::Fit));
        if saved {
            check(&|world| world.plant(id, &sapling), (9000, Reason::Planted));
            check(&|world| world.remove("wood", 9000), (9000, Reason::Removed));
            check(&|world| world.bring_back("wood", 9000), (9000, Reason::Fit));
            check(&|world| world.uproot(id, &[9000]), (9000, Reason::Uprooted));
            check(&|world| world.uproot(id, &[8]), (8, Reason::Uprooted));
        }
    }
}

#[test]
fn a_load_fells_no_tree_before_the_players_eyes() {
    let [(mut played, _), (mut later, id)] =
        [(); 2].map(|()| world_with(wood("wood", 30, 1), false));
    played.remove("wood", 7).unwrap();
    settle(&mut later);
    later.load(&played.save()).unwrap();
    later.tick(0.0);
    let owner = Owner::Placed(id);
    assert_eq!(later.follow_events(), [FollowEvent::Changed(owner), FollowEvent::Replaced(owner)]);
}

#[test]
fn a_felled_trees_collider_leaves_in_the_next_tick_however_many_viewers_are_waiting() {
    let (mut world, _) = world_with(wood("wood", 60, 1), false);
    (0..64).for_each(|at| add_player(&mut world, [2.5 * f64::from(at), 0.0, 0.0]));
    settle(&mut world);
    // With no budget, a tick updates one viewer.
    world.set_budget(Duration::ZERO);
    (0..64).for_each(|at| add_player(&mut world, [2.5 * f64::from(at), 0.0, 100.0]));
    let collider = world.colliders().find(|collider| collider.instance == 30).unwrap().id;
    world.remove("wood", 30).unwrap();
    world.tick(0.0);
    assert!(world.collider_events().contains(&ColliderEvent::Left(collider)));
    world.check_invariants(&mut ());
}

#[test]
fn colliders_follow_a_dig_while_trees_are_felled_in_every_tick() {
    let (mut world, _) = world_with(wood("wood", 100, 1), false);
    add_player(&mut world, [0.0; 3]);
    settle(&mut world);
    world.set_budget(Duration::ZERO);
    world.ground_mut().raise([0.0; 2], 4.0, -2.0).unwrap();
    for id in 5000..5040 {
        world.remove("wood", id).unwrap();
        world.tick(0.0);
    }
    let collider = world.colliders().find(|collider| collider.instance == 0).unwrap();
    assert!(
        matches!(collider.solid, Solid::Box { center: [_, y, _], .. } if y == 0.0),
        "{collider:?}"
    );
}

#[test]
fn a_prepared_group_is_the_same_as_one_that_is_added_at_once() {
    let mut wood = wood("wood", 40, 1);
    wood.transforms.extend((5000..5600).map(|id| Transform::new(id, [7.0, 0.0, 7.0])));
    let (mut first, _) = world_with(wood.clone(), false);
    let mut second = World::new(rules_of([]), flat(), inline()).unwrap();
    for world in [&mut first, &mut second] {
        world.ground_mut().raise([20.0; 2], 15.0, -0.3).unwrap();
    }
    let prepare = |wood: &Placed| {
        std::thread::scope(|s| s.spawn(|| PreparedGroup::new(wood.clone())).join()).unwrap()
    };
    second.add_prepared(prepare(&wood).unwrap()).unwrap();
    let shown = [&mut first, &mut second].map(|world| {
        world.remove("wood", 5300).unwrap();
        world.settle();
        world.check_invariants(&mut ());
        (by_id(world.placed_groups().next().unwrap().1.shown()), world.save())
    });
    assert!(shown[0] == shown[1] && shown[0].0.len() == 2199);

    let message = |result: Result<PlacedId, Error>| result.unwrap_err().to_string();
    assert!(
        message(second.add_prepared(prepare(&wood).unwrap()))
            .contains("another group has this name")
    );
    (wood.name, wood.mesh) = ("other".into(), "none".into());
    assert!(message(second.add_prepared(prepare(&wood).unwrap())).contains("\"none\""));
    wood.transforms[3].id = 4;
    assert!(prepare(&wood).unwrap_err().to_string().contains("two instances have the id 4"));
}

#[test]
fn a_dig_dirties_few_ranges_whatever_order_the_instances_were_given_in() {
    let (mut wood, mut random) = (wood("wood", 200, 1), Random(1));
    (1..wood.transforms.len()).for_each(|at| wood.transforms.swap(at, random.below(at + 1)));
    let (mut world, id) = world_with(wood, false);
    settle(&mut world);
    world.ground_mut().raise([300.0; 2], 20.0, -1.0).unwrap();
    world.settle();
    let group = world.placed(id).unwrap();
    assert!(group.changed(0).flatten().count() > 100 && group.changed(256).count() <= 4);
}

#[test]
fn a_group_without_moved_events_has_the_same_dirty_ranges_and_other_events() {
    let [loud, quiet] = [true, false].map(|is_on| {
        let (mut world, id) = world_with(wood("wood", 40, 1), false);
        world.set_moved_events(id, is_on).unwrap();
        let (mut def, mut groups) = (GroupDef::default(), vec![wood("", 20, 1).transforms]);
        def.moved_events = is_on;
        world.follow_mut().track(0, &groups[0], &def).unwrap();
        world.ground_mut().raise([30.0; 2], 20.0, -1.0).unwrap();
        world.ground_mut().hole([30.0; 2], 4.0).unwrap();
        world.settle_with(&mut groups);
        let is_move = |event: &&FollowEvent| matches!(event, FollowEvent::Moved { .. });
        assert_eq!(world.follow_events().iter().any(|event| is_move(&event)), is_on);
        let others = world.follow_events().iter().filter(|event| !is_move(event)).count();
        let (own, hosts) = (world.placed(id).unwrap(), world.follow().group(0).unwrap());
        (
            others,
            own.shown().to_vec(),
            groups,
            Vec::from_iter(own.changed(0).chain(hosts.changed(0))),
        )
    });
    assert!(loud == quiet && !quiet.3.is_empty());
}

/// What should be in a group: each instance as it was put, the ground that it was put on, and
/// whether it is felled.
type Model = BTreeMap<u64, (Transform, Option<GroundSample>, bool)>;

fn change_at_random(world: &mut World, group: PlacedId, model: &mut Model, random: &mut Random) {
    let at = random.near([50.0; 2], 70.0);
    let id = *model.keys().nth(random.below(model.len())).unwrap();
    match random.below(12) {
        0 => world.ground_mut().raise(at, 12.0, random.pick(&[-9.0, -1.0, 2.0])).unwrap(),
        1..4 => {
            // Now and then it replaces an instance, or is planted far outside the group.
            let id = if random.chance(0.2) { id } else { random.bits() };
            let at = at.map(|meters| meters * random.pick(&[1.0, 1.0, 1.0, -40.0]));
            let ground = world.ground().sample(at);
            let new = Transform::new(id, [at[0], ground.unwrap().height.into(), at[1]]);
            world.plant(group, &[new]).unwrap();
            model.insert(id, (new, ground, false));
        }
        4 => {
            world.uproot(group, &[id]).unwrap();
            model.remove(&id);
        }
        5 => {
            let (area, is_felled) = (Area::Circle(at, 9.0), random.chance(0.5));
            let call = if is_felled { World::remove_in } else { World::bring_back_in };
            call(world, &area, &Layers::All).unwrap();
            for (Transform { position: [x, _, z], .. }, _, felled) in model.values_mut() {
                *felled = if (*x - at[0]).hypot(*z - at[1]) <= 9.0 { is_felled } else { *felled };
            }
        }
        _ => {
            let is_felled = &mut model.get_mut(&id).unwrap().2;
            *is_felled = !*is_felled;
            if *is_felled { world.remove("wood", id) } else { world.bring_back("wood", id) }
                .unwrap();
        }
    }
}

#[test]
fn random_logging_agrees_with_a_plain_model_on_the_server_a_client_and_their_mirrors() {
    for (seed, stride) in [(1, 1), (2, 2), (3, 1 << 40)] {
        let (mut random, mut wood) = (Random(seed), wood("wood", 34, stride));
        (wood.follow.slope_limit, wood.follow.align) = (Some(35.0), Some(true));
        let rule = rules_of([]).follow.for_mesh(&wood.follow, &rules_of([]).meshes[0]);
        let as_added = |one: &Transform| (one.id, (*one, flat().sample([0.0; 2]), false));
        let mut model = Model::from_iter(wood.transforms.iter().map(as_added));
        let mut peers = [true, false].map(|is_server| {
            let (mut world, id) = world_with(wood.clone(), is_server);
            world.set_budget(Duration::ZERO);
            (0..3).for_each(|at| add_player(&mut world, [30.0 * f64::from(at), 0.0, 50.0]));
            (world, id, Mirror::default(), BTreeSet::new())
        });
        for step in 0..400 {
            change_at_random(&mut peers[0].0, peers[0].1, &mut model, &mut random);
            if random.chance(0.5) || step % 50 == 49 {
                let delta = peers[0].0.take_delta().unwrap();
                delta.inspect(|delta| _ = peers[1].0.apply_delta(delta).unwrap());
            }
            for (world, id, mirror, colliders) in &mut peers {
                while random.chance(0.5) || (step % 50 == 49 && world.has_work()) {
                    world.tick(0.0);
                    mirror.follow(world);
                    for event in world.collider_events() {
                        assert!(match event {
                            ColliderEvent::Entered(new) => colliders.insert(new.id),
                            ColliderEvent::Moved(old) => colliders.contains(&old.id),
                            ColliderEvent::Left(old) => colliders.remove(old),
                            _ => false,
                        });
                    }
                }
                if step % 50 == 49 {
                    world.check_invariants(&mut ());
                    let stands = |(put, before, _): &(Transform, _, _)| {
                        let now = world.ground().sample([put.position[0], put.position[2]]);
                        Some(rule.apply(put, *before, now)).filter(|it| it.hidden.is_none())
                    };
                    let shown =
                        model.values().filter(|(_, _, is_felled)| !is_felled).filter_map(stands);
                    let shown = by_id(&Vec::from_iter(shown.map(|followed| followed.transform)));
                    assert!(by_id(world.placed(*id).unwrap().shown()) == shown, "{seed}, {step}");
                    let found = |id: &u64| world.find("wood", *id).unwrap().map(|it| it.transform);
                    assert!(model.keys().all(|id| found(id) == shown.get(id).copied()));
                    assert!(*colliders == world.colliders().map(|collider| collider.id).collect());
                }
            }
        }
    }
}

#[test]
fn a_group_that_is_emptied_replanted_elsewhere_and_removed_leaves_no_collider() {
    let (mut world, id) = world_with(wood("wood", 1, 1), false);
    add_player(&mut world, [0.0; 3]);
    settle(&mut world);
    assert_eq!(world.colliders().count(), 1);
    world.uproot(id, &[0]).unwrap();
    world.plant(id, &[Transform::new(1, [900.0, 0.0, 0.0])]).unwrap();
    world.remove_placed(id).unwrap();
    world.settle();
    assert_eq!(world.colliders().count(), 0);
}

#[test]
fn anchored_instances_that_a_host_swaps_unannounced_keep_their_own_heights() {
    let mut ground = flat();
    ground.edit().raise([0.0; 2], 20.0, 1.0).unwrap();
    let mut follow = Follow::new(ground.cursor(), FollowDef::default());
    let mut groups =
        vec![vec![Transform::new(0, [0.0, 1.0, 0.0]), Transform::new(1, [1.0, 5.0, 0.0])]];
    let mut def = GroupDef::default();
    def.anchor = Anchor::on_current(&ground, &groups[0]).unwrap();
    follow.track(0, &groups[0], &def).unwrap();
    follow.settle(&mut groups);
    groups[0].swap(0, 1);
    ground.edit().raise([0.0; 2], 20.0, 1.0).unwrap();
    follow.settle(&mut groups);
    assert!(follow.events().contains(&FollowEvent::OutOfStep(Owner::Group(0))));
    follow.refresh(0, &groups[0], &Anchor::UNEDITED).unwrap();
    follow.settle(&mut groups);
    assert_eq!(
        Vec::from_iter(groups[0].iter().map(|one| (one.id, one.position[1]))),
        [(1, 6.0), (0, 2.0)]
    );
}

#[test]
fn a_tick_leaves_room_for_the_calls_before_it_but_keeps_half_its_budget() {
    use std::sync::atomic::{AtomicU64, Ordering};
    // Each reading of this clock takes a microsecond.
    let (mut def, micros) = (inline(), AtomicU64::new(0));
    def.clock =
        std::sync::Arc::new(move || Duration::from_micros(micros.fetch_add(1, Ordering::Relaxed)));
    def.budget = Duration::from_micros(100);
    let mut world = World::new(rules_of([]), flat(), def).unwrap();
    world.add_placed(wood("wood", 300, 1)).unwrap();
    world.ground_mut().raise([450.0; 2], 900.0, 1.0).unwrap();
    world.tick(0.0);
    let [calm, busy, flooded] = [0..0, 0..20, 20..900].map(|ids| {
        ids.for_each(|id| world.remove("wood", id).unwrap());
        world.tick(0.0);
        world.stats().last_tick.as_micros()
    });
    assert!(
        (80..90).contains(&calm) && (55..75).contains(&busy) && (38..50).contains(&flooded),
        "{calm} {busy} {flooded}"
    );
}
