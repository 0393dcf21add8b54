//! Placed groups that take their heights from the ground.

use sward_scenes::{Mirror, Random};

use super::*;

fn village(count: u64) -> Placed {
    let random = &mut Random(4);
    let house = |id| {
        let [x, z] = random.near([128.0; 2], 120.0);
        Transform::new(id, [x, 777.0, z]).with_yaw(random.between(0.0, 360.0))
    };
    let mut village = Placed::new("village", "hut", (0..count).map(house).collect());
    (village.on_ground, village.saved) = (true, false);
    village
}

fn with_village(ground: Ground, village: Placed) -> World {
    let mut world = start(rules_with([]), ground);
    world.add_placed(village).unwrap();
    world
}

#[test]
fn an_instance_gets_the_height_that_the_kernel_gives_a_scattered_one() {
    let mut ground = hills();
    (0..40).for_each(|at| ground.edit().load_holes([6 * at + 9, 5 * at + 20], [1; 2]).unwrap());
    for mesh in ["post", "hut", "tree"] {
        let (mut rules, mut layer) = (rules_with([]), Layer::new("layer", mesh));
        (layer.spacing, layer.align) = (3.0, mesh == "tree");
        rules.layers.push(layer);
        let mut scattered = Vec::<Transform>::new();
        let preview =
            Preview::new(&rules, &ground, Region::Rect([0.0, 0.0, 256.0, 256.0])).unwrap();
        preview.for_each_batch(|batch| scattered.extend(batch.placements().map(Transform::from)));

        let mut group = Placed::new("group", mesh, scattered.clone());
        group.transforms.iter_mut().for_each(|one| one.position[1] = -50.0);
        group.on_ground = true;
        let stood = group.preview(&rules, &ground).unwrap();
        assert!(stood.len() == scattered.len() && stood.len() > 5000, "{mesh}");
        for (Followed { transform, .. }, expected) in stood.iter().zip(&scattered) {
            let error = transform.position[1] - expected.position[1];
            assert!(error.abs() < 1e-3, "{mesh}: {transform:?}, not {expected:?}");
        }
    }
}

#[test]
fn a_house_on_a_plane_rests_on_its_lowest_corner_as_soon_as_it_is_added() {
    let world = with_village(land(|x, _| 0.5 * x), village(50));
    assert_eq!(shown(&world, "village").len(), 50);
    for one in shown(&world, "village") {
        let corners = [[2.0, 3.0], [-2.0, 3.0], [2.0, -3.0], [-2.0, -3.0]];
        let least_x =
            corners.map(|[x, z]| to_world(&one, [x, 0.0, z]).x).into_iter().reduce(f64::min);
        assert!((one.position[1] - (0.5 * least_x.unwrap() - 0.3)).abs() < 1e-4);
    }
}

#[test]
fn houses_come_and_go_with_their_ground_and_keep_their_removals() {
    let (ground, clearing) = (hills(), Area::Circle([100.0, 140.0], 50.0));
    let mut whole = with_village(ground.clone(), village(500));
    let mut world = start(rules_with([]), unloaded());
    world.add_prepared(PreparedGroup::new(village(500)).unwrap()).unwrap();
    for world in [&mut whole, &mut world] {
        world.remove_in(&clearing, &Layers::All).unwrap();
        world.bring_back_in(&Area::Circle([100.0, 140.0], 20.0), &Layers::All).unwrap();
        world.remove("village", 7).unwrap();
    }
    assert_eq!(world.save(), whole.save());
    assert_eq!(world.find("village", 8).err(), Some(Error::MissingGround));
    assert_eq!(world.digest(EVERYWHERE), Err(Error::MissingGround));

    let mut mirror = Mirror::default();
    world.load(&whole.save()).unwrap();
    for round in 0..2 {
        world.ground_mut().unload([0; 2], [SIDE; 2]).unwrap();
        settle(&mut world);
        assert!(shown(&world, "village").is_empty());
        let asked = world.in_sphere([128.0, 0.0, 128.0], 60.0, &Layers::All);
        assert_eq!(asked.err(), Some(Error::MissingGround));
        for tile in 0..16 {
            load_tile(&mut world, &ground, (tile * 5 + round) % 16);
            world.tick(0.0);
            if round == 0 {
                mirror.follow(&world);
            }
        }
        settle(&mut world);
        assert_eq!(shown(&world, "village"), shown(&whole, "village"));
    }
    assert!((400..490).contains(&shown(&world, "village").len()));
    assert_eq!(world.digest(EVERYWHERE), whole.digest(EVERYWHERE));
}

#[test]
fn houses_stand_on_the_authored_ground_and_follow_edits_from_there() {
    let mut early = with_village(hills(), village(200));
    let mut late = start(rules_with([]), hills());
    let before = shown(&early, "village");
    for world in [&mut early, &mut late] {
        world.ground_mut().raise([128.0; 2], 60.0, 5.0).unwrap();
    }
    late.add_placed(village(200)).unwrap();
    [&mut early, &mut late].into_iter().for_each(settle);
    assert!(
        shown(&early, "village") == shown(&late, "village") && shown(&late, "village") != before
    );
}

#[test]
fn a_new_list_or_a_new_mesh_stands_the_group_again() {
    let mut world = with_village(hills(), village(90));
    let (id, mut rules) = (world.placed_named("village").unwrap(), rules_with([]));
    world.remove("village", 3).unwrap();
    world.refresh_placed(id, village(40).transforms, &Anchor::INFERRED).unwrap();
    rules.meshes[2].sink = 0.4;
    world.set_rules(rules.clone()).unwrap();
    settle(&mut world);
    let expected =
        village(40).preview(&rules, &hills()).unwrap().into_iter().map(|it| it.transform);
    assert_eq!(shown(&world, "village"), Vec::from_iter(expected.filter(|one| one.id != 3)));
}

#[test]
fn a_saved_group_needs_its_ground_when_it_is_added_and_keeps_its_heights_in_a_save() {
    let mut saved = village(30);
    saved.saved = true;
    let refused = start(rules_with([]), unloaded()).add_placed(saved.clone());
    assert_eq!(refused, Err(Error::MissingGround));
    assert!(PreparedGroup::new(saved.clone()).is_err());

    let mut other = start(rules_with([]), hills());
    other.load(&with_village(hills(), saved).save()).unwrap();
    assert_eq!(shown(&other, "village"), shown(&with_village(hills(), village(30)), "village"));
}
