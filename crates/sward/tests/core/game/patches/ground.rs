//! The ground is patched under edits and under what was planted.

use super::*;

fn sculpted(level: &Level) -> World {
    let mut world = level.start();
    let mut ground = world.ground_mut();
    ground.raise([64.0, 60.0], 12.0, -3.0).unwrap();
    ground.write_heights([10, 10], 3, &[20.0; 9]).unwrap();
    ground.hole([100.0, 30.0], 4.0).unwrap();
    world
}

/// Returns the largest difference in height where two grounds overlap. A hole in only one counts as
/// infinite.
fn greatest_difference(a: &World, b: &World) -> f32 {
    let random = &mut Random(1);
    let spots = [([64.0, 60.0], 14.0), ([11.0; 2], 3.0), ([100.0, 30.0], 6.0)];
    let points = (0..6000).map(|at| random.near(spots[at % 3].0, spots[at % 3].1));
    let differences = points.map(|at| match [a, b].map(|world| world.ground().sample(at)) {
        [Some(a), Some(b)] => (a.height - b.height).abs(),
        [None, None] => 0.0,
        _ => f32::INFINITY,
    });
    differences.fold(0.0, f32::max)
}

#[test]
fn edits_stay_where_they_were_when_the_map_grows_or_gets_finer_and_come_back_exactly() {
    let first = Level::new();
    let mut world = sculpted(&first);
    for level in [first.with(|it| it.west = -64.0), first.with(|it| it.spacing = 0.5)] {
        let patched = level.resume(&world);
        assert!(greatest_difference(&world, &patched) < 1e-5);
        assert_eq!(state(&mut first.resume(&patched)), state(&mut world));
        assert!(first.resume(&patched).save() == world.save());

        // A machine that has yet to load its ground gets the same.
        let mut streamed =
            level.start_on(Ground::empty(level.def(), level.size()).unwrap(), inline());
        streamed.load(&world.save()).unwrap();
        streamed.ground_mut().load_heights([0; 2], level.size()[0], &level.heights()).unwrap();
        assert_eq!(greatest_difference(&streamed, &patched), 0.0);
    }
}

#[test]
fn what_is_sculpted_after_a_patch_survives_its_rollback_too() {
    let (first, finer) = (Level::new(), Level::new().with(|it| it.spacing = 0.5));
    let mut patched = finer.resume(&sculpted(&first));
    patched.ground_mut().raise([70.0, 60.0], 8.0, 2.0).unwrap();
    patched.ground_mut().fill([100.0, 30.0], 9.0).unwrap();
    let back = first.resume(&patched);
    let height = |world: &World, at| world.ground().sample(at).map(|ground| ground.height);
    for at in [[70.0, 60.0], [56.0, 60.0], [100.0, 30.0], [11.0; 2]] {
        assert!(height(&back, at).is_some() && height(&back, at) == height(&patched, at), "{at:?}");
    }
    assert_eq!(greatest_difference(&finer.resume(&back), &patched), 0.0);
}

#[test]
fn edits_beyond_a_cropped_map_or_on_one_far_finer_are_kept() {
    let first = Level::new();
    let mut world = sculpted(&first);
    let mut cropped =
        first.start_on(Ground::from_heights(first.def(), 65, &[0.0; 65 * 65]).unwrap(), inline());
    let mut def = first.def();
    def.spacing = [0.01; 2];
    let mut fine = first.start_on(Ground::flat(def, 0.0).unwrap(), inline());
    for (patched, cause) in
        [(&mut cropped, "what lies beyond is kept"), (&mut fine, "cannot be resampled")]
    {
        let said = patched.load(&world.save()).unwrap();
        assert!(said.iter().any(|warning| warning.message.contains(cause)), "{said:?}");
        assert_eq!(state(&mut first.resume(patched)), state(&mut world));
    }
    assert_eq!(cropped.ground().sample([60.0; 2]), world.ground().sample([60.0; 2]));
}

#[test]
fn planted_trees_stand_on_a_terrain_that_is_raised_whether_it_is_loaded_or_streamed() {
    let (first, raised) = (Level::new(), Level::new().with(|it| it.raised_by = 3.0));
    for mode in [FollowMode::Follow, FollowMode::Clear, FollowMode::Stay] {
        let (mut world, mut bed) = (first.start(), Placed::new("bed", "rose", row(&[8.0])));
        (bed.follow.mode, bed.transforms[0].position[1]) = (Some(mode), 10.9);
        let bed = world.add_placed(bed).unwrap();
        world.ground_mut().raise([64.0, 50.0], 9.0, -2.0).unwrap();
        world.plant_on_ground(bed, &row(&[0.0, 16.0, 64.0])[1..]).unwrap();
        let heights = |world: &mut World| {
            Vec::from_iter(shown(world, "bed").iter().map(|one| one.position[1]))
        };
        assert_eq!(heights(&mut world), [10.9, 12.0, 16.0]);

        let mut streamed =
            raised.start_on(Ground::empty(raised.def(), raised.size()).unwrap(), inline());
        streamed.load(&world.save()).unwrap();
        streamed.tick(0.0);
        streamed.ground_mut().load_heights([0; 2], raised.size()[0], &raised.heights()).unwrap();
        let region = square([64.0; 2], 64.0);
        assert_eq!(streamed.digest(region), raised.resume(&world).digest(region));
        for mut patched in [raised.resume(&world), streamed] {
            // The pit keeps its own heights.
            assert_eq!(heights(&mut patched), [13.9, 15.0, 16.0]);
            assert_eq!(state(&mut first.resume(&patched)), state(&mut world));
        }
    }
}

#[test]
fn a_save_and_deltas_of_format_1_meet_a_patch_as_well_as_they_can() {
    let first = Level::new().with(|it| {
        it.groups = vec![
            unsaved("avenue", row(&[10.0, 20.0, 30.0])),
            Placed::new("hedge", "m", row(&[5.0, 6.0, 7.0])),
        ]
    });
    // Written by the first release, as `first_format/README.md` says.
    let save = include_bytes!("first_format/save.bin");
    let deltas = [
        &include_bytes!("first_format/delta-1.bin")[..],
        include_bytes!("first_format/delta-2.bin"),
    ];
    let [mut loaded, mut followed] = [(); 2].map(|()| first.start());
    let said = loaded.load(save).unwrap();
    assert!(said.len() == 1 && said[0].message.contains("taken to be uprooted"), "{said:?}");
    deltas.iter().for_each(|delta| assert_eq!(followed.apply_delta(delta), Ok(Vec::new())));
    for world in [&mut loaded, &mut followed] {
        assert_eq!(greatest_difference(world, &sculpted(&first)), 0.0);
        let all = ["avenue", "hedge", "garden"].map(|name| xs(world, name));
        assert_eq!(all, [&[10.0, 30.0][..], &[5.0, 40.0], &[16.0, 100.0]]);
        world.bring_back("hedge", 2).and(world.bring_back("garden", 1)).unwrap();
        assert_eq!([xs(world, "hedge").len(), xs(world, "garden").len()], [3, 3]);
    }
    loaded.ground_mut().fill([100.0, 30.0], 9.0).unwrap();
    loaded.ground_mut().raise([100.0, 30.0], 9.0, -3.0).unwrap();
    assert_eq!(shown(&mut loaded, "garden")[2].position[1], Level::height(100.0) - 3.0);

    for (level, most) in
        [(first.with(|it| it.west = -64.0), 0.0), (first.with(|it| it.spacing = 0.5), 5.0)]
    {
        let mut patched = level.start();
        patched.load(save).unwrap();
        assert!(greatest_difference(&patched, &sculpted(&first)) <= most + 1e-5);
        assert_eq!(patched.ground().sample([64.5, 60.0]).unwrap().height, 15.0625);
        assert_eq!(greatest_difference(&first.resume(&patched), &sculpted(&first)), 0.0);
    }
    let mut raised = first.with(|it| it.raised_by = 3.0).start();
    raised.load(save).unwrap();
    assert_eq!(shown(&mut raised, "garden")[0].position[1], 15.0);
    assert_eq!(shown(&mut first.resume(&raised), "garden")[0].position[1], 12.0);
}
