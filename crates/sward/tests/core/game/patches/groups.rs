//! A level's groups and meshes are patched under removals and plantings.

use super::*;

fn with_avenue(transforms: Vec<Transform>) -> Level {
    Level::new().with(|it| it.groups = vec![unsaved("avenue", transforms)])
}

#[test]
fn the_same_tree_stays_felled_however_the_rows_are_changed() {
    let first = with_avenue(row(&[10.0, 20.0, 30.0]));
    let mut world = first.start();
    world.remove("avenue", 1).unwrap();
    for (rows, standing) in [
        (&[5.0, 10.0, 20.0, 30.0][..], &[5.0, 10.0, 30.0][..]),
        (&[20.0, 30.0, 10.0], &[10.0, 30.0]),
        (&[5.0, 10.0, 20.004, 30.0], &[5.0, 10.0, 30.0]),
        (&[10.0, 23.0, 30.0], &[10.0, 30.0]),
        (&[10.0, 90.0, 30.0], &[10.0, 30.0, 90.0]),
        (&[10.0, 30.0], &[10.0, 30.0]),
        (&[10.0, 30.0, 40.0], &[10.0, 30.0, 40.0]),
    ] {
        let mut patched = with_avenue(row(rows)).resume(&world);
        assert_eq!(xs(&mut patched, "avenue"), standing, "{rows:?}");
        assert_eq!(xs(&mut first.resume(&patched), "avenue"), [10.0, 30.0]);
    }
    let mut patched = with_avenue(row(&[5.0, 10.0, 20.0, 30.0])).resume(&world);
    assert_eq!([1, 2].map(|id| patched.is_removed("avenue", id)), [Ok(false), Ok(true)]);
    patched.bring_back("avenue", 2).and(patched.remove("avenue", 0)).unwrap();
    assert_eq!(xs(&mut first.resume(&patched), "avenue"), [10.0, 20.0, 30.0]);
}

#[test]
fn an_id_that_is_a_trees_own_goes_with_it_when_it_is_moved() {
    for ids in [[70, 71, 72], [0, 1, 2]] {
        let level = |xs: [f64; 3]| {
            let trees = ids.into_iter().zip(xs).map(|(id, x)| tree(id, x));
            with_avenue(trees.collect())
                .with(|it| it.groups[0].stable_ids = (ids[0] == 0).then_some(true))
        };
        let mut world = level([10.0, 20.0, 30.0]).start();
        world.remove("avenue", ids[1]).unwrap();
        assert_eq!(xs(&mut level([20.0, 90.0, 35.0]).resume(&world), "avenue"), [20.0, 35.0]);
    }
}

#[test]
fn a_planted_group_is_kept_while_its_mesh_is_gone_or_its_name_is_taken() {
    let (first, mut world) = (Level::new(), Level::new().start());
    world.tick(1.0);
    let garden = world.add_placed(Placed::new("garden", "rose", Vec::new())).unwrap();
    world.plant(garden, &row(&[40.0, 50.0])).and(world.remove("garden", 1)).unwrap();
    for (level, standing) in [
        (first.with(|it| it.rules.meshes[1].name = "briar".to_owned()), &[][..]),
        (first.with(|it| it.rules.layers[0].name = "garden".to_owned()), &[]),
        (first.with(|it| it.groups = vec![unsaved("garden", row(&[1.0, 2.0]))]), &[1.0, 2.0]),
        (
            first.with(|it| it.groups = vec![Placed::new("garden", "m", row(&[1.0, 2.0]))]),
            &[1.0, 2.0],
        ),
    ] {
        let mut patched = level.start();
        let said = patched.load(&world.save()).unwrap();
        assert!(said.iter().any(|it| it.message.contains("\"garden\" is kept")), "{said:?}");
        assert_eq!(xs(&mut patched, "garden"), standing);
        _ = patched.remove("garden", 0);
        assert_eq!(state(&mut first.resume(&patched)), state(&mut world));
    }

    // It comes back as soon as it can.
    let mut patched = first.with(|it| _ = it.rules.meshes.pop()).resume(&world);
    patched.set_mesh(first.rules.meshes[1].clone()).unwrap();
    assert_eq!(xs(&mut patched, "garden"), [40.0]);
}

#[test]
fn a_levels_group_that_is_saved_is_as_patched_with_what_was_planted_in_it() {
    let first = Level::new()
        .with(|it| it.groups = vec![Placed::new("hedge", "m", row(&[10.0, 20.0, 30.0]))]);
    let mut world = first.start();
    let hedge = world.placed_named("hedge").unwrap();
    world.plant(hedge, &[tree(100, 90.0), tree(3, 80.0)]).unwrap();
    world.remove("hedge", 1).and(world.uproot(hedge, &[2])).unwrap();
    world.tick(60.0);

    let mut level = Level::new();
    level.groups = vec![
        Placed::new("hedge", "rose", row(&[5.0, 11.0, 20.0, 30.0])),
        Placed::new("avenue", "m", row(&[70.0])),
    ];
    // The level is added before the load, after a long menu, or after the load.
    for order in 0..3 {
        let mut patched = Level::new().start();
        (order == 1).then(|| patched.tick(600.0));
        (order == 2).then(|| patched.load(&world.save()).unwrap());
        level.groups.iter().for_each(|group| _ = patched.add_placed(group.clone()).unwrap());
        (order < 2).then(|| patched.load(&world.save()).unwrap());
        assert_eq!(xs(&mut patched, "hedge"), [5.0, 11.0, 80.0, 90.0], "{order}");
        assert_eq!(xs(&mut patched, "avenue"), [70.0]);
        assert_eq!(state(&mut level.resume(&patched)), state(&mut patched));
        if order < 2 {
            assert_eq!(state(&mut first.resume(&patched)), state(&mut world));
        }
    }
}

#[test]
fn a_levels_group_is_known_after_some_setting_up_or_under_another_name() {
    let named = |name: &str, xs: &[f64]| {
        let rows = (1..).zip(xs).map(|(id, &x)| tree(id, x)).collect();
        Level::new().with(|it| it.groups = vec![Placed::new(name, "m", rows)])
    };
    let first = named("hedge", &[10.0, 20.0, 30.0]);
    let mut world = first.start();
    world.remove("hedge", 2).unwrap();

    let mut patched = Level::new().start();
    patched.ground_mut().flatten([90.0; 2], 4.0, 0.0).unwrap();
    patched.add_placed(named("hedge", &[5.0, 10.0, 20.0, 30.0]).groups.remove(0)).unwrap();
    patched.load(&world.save()).unwrap();
    assert_eq!(xs(&mut patched, "hedge"), [5.0, 10.0, 30.0]);

    let mut renamed = named("yews", &[10.0, 20.0, 30.0]).resume(&world);
    assert_eq!(["hedge", "yews"].map(|name| xs(&mut renamed, name)), [&[][..], &[10.0, 30.0]]);
    assert_eq!(state(&mut first.resume(&renamed)), state(&mut world));

    let said = named("hedge", &[70.0]).start().load(&world.save()).unwrap();
    assert!(said.iter().any(|one| one.message.contains("are kept, but do not show")), "{said:?}");
}

#[test]
fn a_load_takes_back_the_groups_that_play_has_added_refreshed_or_removed_since() {
    let level =
        Level::new().with(|it| it.groups = vec![Placed::new("hedge", "m", row(&[10.0, 20.0]))]);
    let mut world = level.resume(&Level::new().start());
    let (before, save) = (state(&mut world), world.save());
    for removes in [false, true] {
        world.tick(5.0);
        world.add_placed(Placed::new("garden", "rose", row(&[40.0]))).unwrap();
        let hedge = world.placed_named("hedge").unwrap();
        world
            .refresh_placed(hedge, vec![tree(1, 25.0), tree(2, 30.0)], &Anchor::default())
            .unwrap();
        removes.then(|| world.remove_placed(hedge).unwrap());
        assert_eq!(xs(&mut world, "hedge"), if removes { &[][..] } else { &[25.0, 30.0] });
        assert_eq!(state(&mut level.resume(&world)), state(&mut world));
        world.load(&save).unwrap();
        assert_eq!(state(&mut world), before);
    }
}
