//! Rows on ground that is loaded piece by piece, and within a budget.

use sward::draw::{Camera, DrawDef, DrawSet};
use sward_scenes::{Mirror, Random};

use super::*;

fn mixed_rules() -> Rules {
    let corners = [[3.0, 60.0], [250.0, 64.0], [190.0, 250.0], [64.0, 129.0], [-9.0, 200.0]];
    let (mut avenue, mut wall) = (posts(&corners, 1.7), fence(&corners));
    avenue.meshes = ["post", "hut", "tree"].map(|mesh| MeshChoice::by_weight(mesh, 1.0)).into();
    (avenue.offset, avenue.face, path_of(&mut avenue).smooth) =
        (vec![-3.0, 3.0], Face::Random, true);
    (wall.name, wall.collision) = ("wall".into(), true);
    rules_with([avenue, wall])
}

fn events_of_instances(world: &World) -> Vec<Transform> {
    let one = |event: &FollowEvent| match *event {
        FollowEvent::Hidden { transform, .. } | FollowEvent::Restored { transform, .. } => {
            Some(transform)
        }
        _ => None,
    };
    world.follow_events().iter().filter_map(one).collect()
}

#[test]
fn ground_loaded_in_any_order_gives_the_rows_of_the_whole_ground() {
    let (rules, ground) = (mixed_rules(), hills());
    let mut whole = start(rules.clone(), ground.clone());
    whole.ground_mut().raise([128.0, 62.0], 20.0, 4.0).unwrap();
    settle(&mut whole);
    for seed in 0..4 {
        let (mut world, random) = (start(rules.clone(), unloaded()), &mut Random(seed));
        let mut mirror = Mirror::default();
        world.ground_mut().set_journal_capacity([4096, 2][seed as usize % 2]);
        world.load(&whole.save()).unwrap();
        for step in 0..46 {
            let tile = if step < 30 { random.below(16) as i32 } else { step - 30 };
            match random.below(if step < 30 { 4 } else { 1 }) {
                1 => world.ground_mut().unload([tile % 4 * 64, tile / 4 * 64], [50; 2]).unwrap(),
                2 => load_tile(&mut world, &land(|_, _| 40.0), tile),
                _ => load_tile(&mut world, &ground, tile),
            }
            world.set_budget(Duration::from_micros(random.pick(&[0, 300, 100_000])));
            for _ in 0..random.below(3) {
                world.tick(0.0);
                mirror.follow(&world);
                world.check_invariants(&mut ());
            }
        }
        settle(&mut world);
        assert!(["row", "wall"].iter().all(|name| shown(&world, name) == shown(&whole, name)));
        assert_eq!(world.digest(EVERYWHERE), whole.digest(EVERYWHERE));
    }
}

#[test]
fn a_query_gives_the_whole_answer_or_says_why_it_cannot() {
    let (rules, ground) = (mixed_rules(), hills());
    let (mut whole, mut world) = (start(rules.clone(), ground.clone()), start(rules, unloaded()));
    settle(&mut whole);
    world.set_budget(Duration::from_micros(300));
    let (all, random) = (shown(&whole, "row"), &mut Random(3));
    let (mut answered, mut not_resident, mut missing) = (0, 0, 0);
    for step in 0..64 {
        match step % 4 {
            0 => load_tile(&mut world, &ground, step / 4 * 7 % 16),
            _ => world.tick(0.0),
        }
        for _ in 0..40 {
            let one = random.pick(&all);
            let ask = |world: &World| {
                let found = world.in_sphere(one.position, 4.0, &Layers::All)?;
                Ok(Vec::from_iter(found.iter().map(|it| (it.layer.to_owned(), it.transform))))
            };
            match ask(&world) {
                Err(Error::NotResident) => not_resident += 1,
                Err(Error::MissingGround) => missing += 1,
                answer => {
                    assert_eq!(answer, ask(&whole));
                    answered += 1;
                }
            }
            match world.find("row", one.id) {
                Ok(found) => assert_eq!(found.unwrap().transform, one),
                Err(error) => assert!(matches!(error, Error::NotResident | Error::MissingGround)),
            }
        }
    }
    assert!(
        answered > 200 && not_resident > 50 && missing > 200,
        "{answered} {not_resident} {missing}"
    );
}

#[test]
fn a_digest_needs_the_ground_under_its_own_region_and_regions_add_up() {
    let (rules, ground) = (mixed_rules(), hills());
    let (whole, mut world) = (start(rules.clone(), ground.clone()), start(rules, unloaded()));
    [0, 1, 4, 5].into_iter().for_each(|tile| load_tile(&mut world, &ground, tile));
    let loaded = Region::Rect([0.0, 0.0, 120.0, 120.0]);
    assert_eq!(world.digest(loaded), whole.digest(loaded));
    assert_eq!(world.digest(Region::Rect([0.0, 0.0, 140.0, 120.0])), Err(Error::MissingGround));

    let mut sum = Digest::default();
    for tile in 0..49 {
        let [x, z] = [tile % 7, tile / 7].map(|at| 40.0 * f64::from(at) - 16.0);
        sum.merge(whole.digest(Region::Rect([x, z, x + 40.0, z + 40.0])).unwrap());
    }
    assert!(Ok(sum) == whole.digest(EVERYWHERE) && sum != Digest::default());
}

#[test]
fn a_long_fence_comes_in_small_steps_from_the_viewer_outward() {
    let mut world = start(rules_with([fence(&[[0.0, 0.0], [20_000.0, 0.0]])]), flat());
    world.add_viewer(Viewer::at([15_000.0, 0.0, 0.0])).unwrap();
    world.tick(0.0);
    assert!(world.nearest([15_000.0, 3.0, 1.0], 5.0, &Layers::All).unwrap().is_some());
    assert_eq!(
        world.nearest([19_000.0, 3.0, 1.0], 5.0, &Layers::All).err(),
        Some(Error::NotResident)
    );
    let mut ticks = 1;
    while !world.is_settled() {
        world.tick(0.0);
        assert!(events_of_instances(&world).len() <= 32 * 25);
        ticks += 1;
    }
    assert!(ticks > 12 && shown(&world, "row").len() == 10_000);
}

#[test]
fn moving_a_point_redoes_only_the_two_stretches_beside_it() {
    let points = Vec::from_iter((0..40).map(|at| [50.0 * f64::from(at), f64::from(at % 2)]));
    let (mut rules, mut row) = (rules_with([]), fence(&[]));
    row.route = Route::Named("road".into());
    rules.rows.push(row);
    rules.paths.insert("road".into(), Path::new(points));
    let mut world = start(rules.clone(), flat());
    settle(&mut world);
    world.tick(0.0);

    rules.paths.get_mut("road").unwrap().points[20][1] = 3.0;
    world.set_rules(rules).unwrap();
    // With no budget a tick does one run, and each stretch is one.
    world.set_budget(Duration::ZERO);
    let mut redone = Vec::new();
    for _ in 0..4 {
        world.tick(0.0);
        redone.extend(events_of_instances(&world));
    }
    assert!(world.is_settled() && redone.len() == 100);
    assert!(redone.iter().all(|one| (950.0..1050.0).contains(&one.position[0])));
    world.check_invariants(&mut ());
}

#[test]
fn the_draw_layer_gets_each_mesh_under_the_rows_name_with_its_fade_and_shadow() {
    let mut rules = mixed_rules();
    rules.rows.truncate(1);
    let mut world = start(rules.clone(), hills());
    let mut draw_set = DrawSet::new(DrawDef::default());
    for (fade, casts) in [(None, true), (Some(Fade::new(50.0, 70.0)), false)] {
        (rules.rows[0].fade, rules.rows[0].shadow.cast) = (fade, casts);
        world.set_rules(rules.clone()).unwrap();
        settle(&mut world);
        draw_set.sync(&world, &Camera::perspective([0.0; 3], 60.0, 1080.0)).for_each(drop);
        let parts = Vec::from_iter(draw_set.parts());
        assert!(
            parts
                .iter()
                .all(|it| (it.layer(), it.fade(), it.shadow().cast) == ("row", fade, casts))
        );
        assert_eq!(
            parts.iter().map(|part| part.count()).sum::<usize>(),
            shown(&world, "row").len()
        );
        assert!(
            ["post", "hut", "tree"]
                .iter()
                .all(|mesh| parts.iter().any(|it| it.mesh().name == *mesh))
        );
    }
}
