//! Surfaces that are added, replaced, moved and removed in a running world.

use std::collections::BTreeSet;

use super::*;

fn ids(events: &[FollowEvent], hidden: bool) -> BTreeSet<u64> {
    let id = |event: &FollowEvent| match *event {
        FollowEvent::Hidden { transform, reason: Reason::Surface, .. } if hidden => {
            Some(transform.id)
        }
        FollowEvent::Restored { transform, reason: Reason::Surface, .. } if !hidden => {
            Some(transform.id)
        }
        _ => None,
    };
    events.iter().filter_map(id).collect()
}

fn only_in(one: &Instances, other: &Instances) -> BTreeSet<u64> {
    one.keys().filter(|name| !other.contains_key(name)).map(|name| name.1).collect()
}

#[test]
fn a_dig_changes_only_the_plants_there_and_filling_it_brings_them_back() {
    let mut voxels = Voxels { side: 32, digs: Vec::new() };
    let (mut world, _) = started(on([], |_| {}), [16.0; 3]);
    let block = world.add_surface(voxels.surface([0; 3])).unwrap();
    world.settle();
    let dig = DVec3::new(16.0, 15.0, 16.0);
    let felled = [dig, DVec3::new(3.0, 15.0, 3.0)]
        .map(|at| world.nearest(at.into(), 3.0, &Layers::All).unwrap().unwrap().transform.id);
    felled.iter().for_each(|&id| world.remove("lawn", id).unwrap());
    world.settle();
    let (before, batches) = (resident(&world), Vec::from_iter(world.batches().map(|(id, _)| id)));

    voxels.digs.push((dig.into(), 3.0));
    world.set_surface(block, voxels.surface([0; 3])).unwrap();
    let (events, after) = (events_until_settled(&mut world), resident(&world));
    assert!(ids(&events, true).len() > 80 && ids(&events, true) == only_in(&before, &after));
    assert!(
        ids(&events, false).is_subset(&only_in(&after, &before)) && ids(&events, false).len() > 80
    );
    let is_far =
        |(_, (_, one)): &(_, &(String, Placement))| dig.distance(one.position.into()) > 7.0;
    assert!(before.iter().filter(is_far).eq(after.iter().filter(is_far)));
    assert!(batches.iter().all(|&id| world.batch(id).is_some()));

    voxels.digs.clear();
    world.set_surface(block, voxels.surface([0; 3])).unwrap();
    assert_eq!(ids(&events_until_settled(&mut world), false), only_in(&before, &after));
    assert!(resident(&world) == before, "the felled ones must stay felled");
    world.bring_back("lawn", felled[0]).unwrap();
    world.tick(0.0);
    assert!(matches!(world.follow_events(), [FollowEvent::Restored { reason: Reason::Fit, .. }]));
}

#[test]
fn an_empty_shape_hides_each_plant_and_unloading_only_removes_the_batches() {
    let (mut world, _) = started(on([], |_| {}), [0.0; 3]);
    let cube = Shape::cube(4.0, 1).surface("rock");
    let id = world.add_surface(cube.clone()).unwrap();
    world.settle();
    let all = resident(&world);
    world.set_surface(id, MeshSurface::new("rock", Triangles::default())).unwrap();
    let events = events_until_settled(&mut world);
    assert_eq!(ids(&events, true), only_in(&all, &Instances::new()));
    let knows_mesh = |event: &FollowEvent| matches!(event, FollowEvent::Hidden { owner: Owner::Batch(it), .. } if world.batch(*it).is_some());
    assert!(events.iter().all(knows_mesh));

    world.set_surface(id, cube).unwrap();
    world.settle();
    assert!(resident(&world) == all);
    world.remove_surface(id).unwrap();
    assert!(events_until_settled(&mut world).is_empty() && world.stats().batches == 0);
    assert_eq!(world.remove_surface(id), Err(Error::StaleId));
}

#[test]
fn a_moved_surface_carries_its_plants_in_one_tick_and_grows_nothing() {
    let (mut world, _) = started(
        on([], |layer| (layer.slope, layer.collision) = (Some([0.0, 30.0]), true)),
        [0.0; 3],
    );
    let ship = tilted(Shape::ball(6.0, 6).surface("rock"), &mut Random(3));
    let ship = ship.clone().at(&Transform { position: [1.0, 2.0, 3.0], ..ship.transform() });
    let id = world.add_surface(ship.clone()).unwrap();
    world.settle();
    let (before, grown) = (resident(&world), world.stats().chunks_grown);
    world.set_budget(std::time::Duration::ZERO);

    let (turn, to) = (glam::DQuat::from_rotation_x(2.5), DVec3::new(9.0, -7.0, 2.0));
    let rotation = turn.as_quat() * glam::Quat::from_array(ship.rotation);
    world.move_surface(id, to.into(), rotation.into()).unwrap();
    world.tick(0.0);
    let after = resident(&world);
    assert!(before.len() > 100 && before.keys().eq(after.keys()));
    for ((_, was), (_, now)) in before.values().zip(after.values()) {
        let expected = to + turn * (DVec3::from(was.position) - DVec3::from(ship.position));
        assert!(
            expected.distance(now.position.into()) < 1e-5
                && (turn * axis(was)).distance(axis(now)) < 1e-5
        );
        assert_eq!(
            world.nearest(now.position, 0.1, &Layers::All).unwrap().map(|it| it.distance < 1e-4),
            Some(true)
        );
    }
    world.settle();
    assert_eq!(world.stats().chunks_grown, grown);
    assert!(DVec3::from(world.surface_transform(id).unwrap().position).distance(to) < 1e-9);
    assert!(instances(&world.preview(&world.rules(), EVERYWHERE).unwrap()) == after);
}

#[test]
fn plants_stream_within_a_sphere_and_follow_a_ship_out_of_it_and_back() {
    let wall = Shape::sheet(1, |a, b| [200.0 * a, 200.0 * b, 0.0]).surface("rock");
    let rules = on([wall], |layer| (layer.spacing, layer.radius) = (1.0, 30));
    let (all, (mut world, viewer)) = (grown(&rules), started(rules, [0.0; 3]));
    for position in
        [[0.0, 150.0, 5.0], [3.0, 147.0, 5.0], [-90.0, -150.0, -20.0], [0.0, 0.0, 150.0]]
    {
        world.move_viewer(viewer, position).unwrap();
        events_until_settled(&mut world);
        let (now, meters) = (resident(&world), |one: &Placement| {
            DVec3::from(position).distance(one.position.into())
        });
        assert!(
            all.iter()
                .filter(|(_, it)| meters(&it.1) <= 30.0)
                .all(|(name, it)| now.get(name) == Some(it))
        );
        assert!(now.values().all(|(_, one)| meters(one) < 100.0));
    }
    let id = world.surfaces().next().unwrap().0;
    for (meters, is_near) in (0..=140).chain((0..140).rev()).map(|it| (it, it >= 127)) {
        world.move_surface(id, [0.0, 0.0, meters.into()], [0.0, 0.0, 0.0, 1.0]).unwrap();
        world.settle();
        let found = world.in_sphere([0.0, 0.0, 150.0], 22.0, &Layers::All).unwrap().len();
        assert!(if is_near { found > 0 } else { meters > 123 || found == 0 }, "{meters}");
        assert!(meters < 140 || found > 1000);
    }
    world.remove_viewer(viewer).unwrap();
    events_until_settled(&mut world);
    assert_eq!((world.stats().chunks, world.stats().resident_bytes), (0, 0));
}

#[test]
fn queries_find_what_a_search_of_everything_finds_and_never_a_false_empty() {
    let random = &mut Random(6);
    let (mut world, _) = started(on([Shape::ball(9.0, 9).surface("rock")], |_| {}), [0.0; 3]);
    assert_eq!(
        world.in_sphere([0.0, 9.0, 0.0], 1.0, &Layers::All).unwrap_err(),
        Error::NotResident
    );
    assert!(world.in_sphere([0.0, 90.0, 0.0], 1.0, &Layers::All).unwrap().is_empty());
    let ship = world
        .add_surface(Shape::cube(3.0, 1).surface("rock").at(&Transform::new(0, [900.0; 3])))
        .unwrap();
    world.move_surface(ship, [9.0, 0.0, 0.0], [0.6, 0.0, 0.0, 0.8]).unwrap();
    world.settle();
    let all = Vec::from_iter(
        resident(&world).into_keys().map(|(_, id)| world.find("lawn", id).unwrap().unwrap()),
    );
    for _ in 0..60 {
        let [point, direction] = [12.0, 1.0].map(|far| [(); 3].map(|()| random.between(-far, far)));
        let found = BTreeSet::from_iter(
            world.in_sphere(point, 1.5, &Layers::All).unwrap().iter().map(|it| it.transform.id),
        );
        assert_eq!(
            found,
            all.iter()
                .filter(|it| it.solid.distance(point) <= 1.5)
                .map(|it| it.transform.id)
                .collect()
        );
        let hit = world.cast_ray(point, direction, 15.0, &Layers::All).unwrap();
        let (meters, way) =
            (hit.map_or(15.0, |hit| hit.distance), DVec3::from(direction).normalize());
        let at = |meters: f64| (DVec3::from(point) + way * meters).to_array();
        assert!(hit.is_none_or(|hit| hit.solid.distance(at(meters)) < 1e-6));
        assert!(
            meters == 0.0
                || (0..12).all(|step| all
                    .iter()
                    .all(|it| it.solid.distance(at(meters * f64::from(step) / 12.0)) > 0.0))
        );
    }

    // A new surface is unknown until it has been grown, although its chunks are resident.
    let id = all[0].transform.id;
    world.remove("lawn", id).unwrap();
    assert!(world.find("lawn", id).unwrap().is_none());
    world.set_budget(std::time::Duration::ZERO);
    world.add_surface(Shape::cube(1.0, 1).surface("rock")).unwrap();
    while !world.is_settled() {
        world.tick(0.0);
        assert!(
            !world
                .in_sphere([0.0, 1.0, 0.0], 0.5, &Layers::All)
                .is_ok_and(|found| found.is_empty())
        );
    }
}

#[test]
fn a_saved_removal_on_a_surface_has_no_cell_at_any_height() {
    for share in [-1.0, -0.6, 0.0, 0.6, 1.0] {
        let at = [0.0, share * (0.5 * limits::SURFACE_CELLS - 2.0), 0.0];
        let rules = on([Shape::cube(1.0, 1).surface("rock").at(&Transform::new(0, at))], |_| {});
        let ((mut world, _), id) = (started(rules.clone(), at), plants(&rules)[0].id);
        world.remove("lawn", id).unwrap();
        let saved = SavedRemoval::all_in(&world.save()).unwrap().map(|it| (it.id, it.cell));
        assert_eq!(Vec::from_iter(saved), [(Some(id), None)], "{at:?}");
    }
}

#[test]
fn removals_on_surfaces_are_saved_and_listed() {
    let rules = on([Shape::ball(9.0, 9).surface("rock")], |_| {});
    let ((mut world, _), (mut later, _), all) =
        (started(rules.clone(), [0.0; 3]), started(rules.clone(), [0.0; 3]), grown(&rules));
    let area = Area::Circle([4.0, 0.0], 3.0);
    world.remove_in(&area, &Layers::All).unwrap();
    assert!(later.load(&world.save()).unwrap().is_empty());
    later.settle();
    let inside =
        all.iter().filter(|(_, it)| (it.1.position[0] - 4.0).hypot(it.1.position[2]) <= 3.0);
    let inside = BTreeSet::from_iter(inside.map(|(name, _)| name.1));
    assert!(inside.len() > 200 && only_in(&all, &resident(&later)) == inside);
    assert_eq!(
        BTreeSet::from_iter(SavedRemoval::all_in(&world.save()).unwrap().map(|it| it.id.unwrap())),
        inside
    );
    for removal in later.removals() {
        let [x, _, z] = all[&("lawn".into(), removal.id)].1.position;
        assert!((removal.position[0] - x).hypot(removal.position[1] - z) < 0.5);
    }
    later.bring_back_in(&area, &Layers::All).unwrap();
    later.settle();
    assert!(resident(&later) == all && later.removals().count() == 0);
}

#[test]
fn the_moss_on_a_placed_boulder_moves_and_goes_with_it() {
    let mut rules = on([], |_| {});
    let boulders = [3.0, 20.0].map(|x| Transform::new(x as u64, [x, 0.0, 0.0]).with_yaw(x));
    let group = Placed::new("boulders", "tuft", boulders.into());
    rules.surfaces = group
        .surfaces("rock", &Shape::ball(2.0, 4).surface("").triangles, &rules, &plain())
        .unwrap();
    let at_rest = grown(&rules);
    let (mut world, _) = watched(rules, Workers::Inline, 500);
    world.add_placed(group).unwrap();
    world.settle();
    assert!(at_rest.len() > 300 && resident(&world) == at_rest);

    world.ground_mut().raise([3.0, 0.0], 5.0, -1.5).unwrap();
    let expected = world.digest(EVERYWHERE).unwrap();
    world.settle();
    for ((_, was), (_, now)) in at_rest.values().zip(resident(&world).values()) {
        assert!(
            (now.position[1] - was.position[1] - if was.position[0] < 10.0 { -1.5 } else { 0.0 })
                .abs()
                < 1e-6
        );
    }
    assert_eq!(world.digest(EVERYWHERE).unwrap(), expected);

    world.remove("boulders", 20).unwrap();
    let on_it = at_rest.iter().filter(|(_, it)| it.1.position[0] > 10.0).map(|(name, _)| name.1);
    assert_eq!(ids(&events_until_settled(&mut world), true), on_it.collect());
    world.bring_back("boulders", 20).unwrap();
    world.settle();
    assert!(resident(&world).keys().eq(at_rest.keys()));
    let id = world.surfaces().next().unwrap().0;
    assert_eq!(refused(world.move_surface(id, [0.0; 3], [0.0, 0.0, 0.0, 1.0])), ["placed"]);
}

#[test]
fn new_rules_keep_the_surfaces_that_they_still_have_and_those_of_the_host() {
    let cube = |x| Shape::cube(2.0, 1).surface("rock").at(&Transform::new(0, [x, 0.0, 0.0]));
    let (mut world, _) = started(on([cube(0.0), cube(10.0)], |_| {}), [0.0; 3]);
    let kept = world.surfaces().next().unwrap().0;
    world.add_surface(cube(-10.0)).unwrap();
    world.settle();
    world.set_rules(on([cube(20.0), cube(0.0)], |_| {})).unwrap();
    events_until_settled(&mut world);
    assert_eq!(world.surface(kept), Some(&cube(0.0)));
    assert!(resident(&world) == grown(&on([-10.0, 0.0, 20.0].map(cube), |_| {})));
    assert_eq!(world.rules().surfaces, [cube(20.0), cube(0.0)]);
}

#[test]
fn moss_goes_with_its_boulder_however_soon_that_is_felled() {
    let shape = Shape::cube(0.5, 1).surface("").triangles;
    let stones = (0..200)
        .map(|id| Transform::new(id, [2.0 * (id % 15) as f64, 0.0, 2.0 * (id / 15) as f64]));
    let (group, mut rules) = (Placed::new("stones", "tuft", stones.collect()), on([], |_| {}));
    rules.surfaces = group.surfaces("rock", &shape, &rules, &plain()).unwrap();
    for seed in 0..12 {
        let ((mut world, _), random) =
            (watched(rules.clone(), Workers::Inline, 60), &mut Random(seed));
        world.add_placed(group.clone()).unwrap();
        for _ in 0..4 {
            (0..random.pick(&[1, 2, 5, 30])).for_each(|_| world.tick(0.0));
            for id in 0..200 {
                match random.chance(0.5) {
                    true => world.remove("stones", id).unwrap(),
                    false => world.bring_back("stones", id).unwrap(),
                }
            }
        }
        world.settle();
        assert!(
            resident(&world) == instances(&world.preview(&rules, EVERYWHERE).unwrap()),
            "{seed}"
        );
    }
}

#[test]
fn a_ship_that_comes_back_after_moving_unseen_is_overgrown() {
    let (mut world, viewer) = started(on([], |_| {}), [500.0, 0.0, 0.0]);
    let ship = world.add_surface(Shape::cube(3.0, 1).surface("rock")).unwrap();
    let sail = |world: &mut World, x| {
        world.move_surface(ship, [x, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]).unwrap();
        world.settle();
        world.stats().instances
    };
    world.settle();
    let count = sail(&mut world, 500.0);
    world.remove_viewer(viewer).unwrap();
    world.settle();
    sail(&mut world, 2000.0);
    world.add_viewer(Viewer::at([500.0, 0.0, 0.0])).unwrap();
    world.settle();
    assert!(count > 900 && sail(&mut world, 500.0) == count);
}
