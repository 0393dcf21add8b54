//! Paths, and the surfaces of rivers.

use super::*;

/// A valley along X that falls toward +X, with a bump across it, and a bed that is 3 m deep.
fn valley() -> Ground {
    terrain(100.0, [1.0; 2], |x, z| {
        20.0 - 0.1 * x + 5.0 * (-(x / 8.0).powi(2)).exp() + 0.5 * z.abs().min(6.0)
    })
}

fn filling(points: [[f64; 2]; 2]) -> Rules {
    let rules = lawn(|layer| (layer.depth, layer.floats) = (Some([0.0, 9.0]), true));
    with_water(rules, [Water::river(Route::Own(Path::new(points)), 12.0, None)])
}

#[test]
fn a_rivers_surface_is_straight_between_its_levels_and_ends_at_its_width() {
    let path = Path::new([[0.0, 0.0], [40.0, 0.0], [100.0, 0.0]]);
    let rules = with_water(
        Rules::new(1),
        [Water::river(Route::Own(path), 20.0, Some(vec![9.0, 5.0, 2.0]))],
    );
    let map = WaterMap::new(&rules, &plain()).unwrap();
    let points =
        Vec::from_iter((0..=100).flat_map(|x| [-10.0, 0.0, 7.0, 10.1].map(|z| [f64::from(x), z])));
    for (&point @ [x, z], level) in points.iter().zip(map.levels_at(&points)) {
        let expected = if x < 40.0 { 9.0 - 0.1 * x } else { 5.0 - 0.05 * (x - 40.0) };
        assert_eq!(level, map.level_at(point));
        assert_eq!(
            level.map(|level| (level - expected).abs() < 1e-5),
            (z <= 10.0).then_some(true),
            "{point:?}"
        );
    }
    assert_eq!(map.level_range_in([-20.0, -20.0, 10.0, 20.0]), Some([5.0, 9.0]));
    assert_eq!(map.level_range_in([0.0, 30.0, 99.0, 99.0]), None);
}

#[test]
fn a_river_without_levels_fills_its_bed_and_never_runs_uphill_whichever_way_it_is_drawn() {
    for ends in [[[-90.0, 0.0], [90.0, 0.0]], [[90.0, 0.0], [-90.0, 0.0]]] {
        let map = WaterMap::new(&filling(ends), &valley()).unwrap();
        let level = |x: i32| map.level_at([x.into(), 0.0]).unwrap();
        assert!((-90..90).all(|x| level(x + 1) <= level(x)));
        for x in [-80, -40, 30, 80] {
            assert!((level(x) - (23.0 - 0.1 * f64::from(x))).abs() < 0.02, "{x}: {}", level(x));
        }
        assert!(level(0) < 25.0, "the bump stays dry");
    }
}

#[test]
fn streamed_ground_needs_a_rivers_levels_and_then_grows_the_same() {
    let (mut rules, ground) = (filling([[-90.0, 0.0], [90.0, 0.0]]), valley());
    let expected = instances(&Preview::new(&rules, &ground, square(100.0)).unwrap());
    let empty = Ground::empty(ground.def(), ground.size().unwrap()).unwrap();
    assert_eq!(
        refused(World::new(rules.clone(), empty.clone(), WorldDef::default())),
        ["water[0].levels"]
    );
    assert_eq!(rules.fill_rivers(&empty), Err(Error::MissingGround));

    rules.fill_rivers(&ground).unwrap();
    let mut world = World::new(rules.clone(), empty, WorldDef::default()).unwrap();
    world
        .ground_mut()
        .load_heights([0; 2], 201, &ground.heights([0; 2], [201; 2]).unwrap())
        .unwrap();
    assert!(
        expected.len() > 500
            && instances(&world.preview(&rules, square(100.0)).unwrap()) == expected
    );
}

#[test]
fn a_river_follows_new_authored_ground_and_keeps_its_levels_while_that_is_unloaded() {
    let mut world =
        World::new(filling([[-90.0, 0.0], [90.0, 0.0]]), valley(), WorldDef::default()).unwrap();
    let level = |world: &mut World| {
        world.tick(0.0);
        world.water_map().level_at([-40.0, 0.0]).unwrap()
    };
    let before = level(&mut world);
    world.ground_mut().raise([-60.0, 6.0], 5.0, -9.0).unwrap();
    world.ground_mut().unload([0, 90], [30, 30]).unwrap();
    assert_eq!(level(&mut world), before);
    world.ground_mut().load_heights([0, 90], 30, &[25.0; 900]).unwrap();
    assert!((level(&mut world) - 25.0).abs() < 0.02);
}

#[test]
fn a_river_that_play_adds_loads_without_its_ground() {
    let start = |ground| World::new(Rules::new(1), ground, WorldDef::default()).unwrap();
    let (mut played, whole) = (start(valley()), valley());
    played.add_water(filling([[-90.0, 0.0], [90.0, 0.0]]).waters.remove(0)).unwrap();
    let mut streamed = start(Ground::empty(whole.def(), whole.size().unwrap()).unwrap());
    assert_eq!(streamed.load(&played.save()), Ok(Vec::new()));
    let [own, theirs] = [played, streamed].map(|world| world.water_map().level_at([30.0, 0.0]));
    assert!(own.is_some() && own == theirs);
}

#[test]
fn splitting_a_river_in_two_changes_the_water_where_they_overlap() {
    let river = |ends: &[f64]| {
        let points = Vec::from_iter(ends.iter().map(|&x| [x, 0.0]));
        Water::river(
            Route::Own(Path::new(points)),
            20.0,
            Some(ends.iter().map(|x| 9.0 - 0.1 * x).collect()),
        )
    };
    let rules = |waters| {
        with_water(lawn(|layer| (layer.depth, layer.floats) = (Some([0.0, 99.0]), true)), waters)
    };
    let (mut world, _) = settled(rules(vec![river(&[-40.0, 0.0, 40.0])]), Workers::Inline);
    let (before, split) =
        (world.water_map().revision(), rules(vec![river(&[-40.0, 0.0]), river(&[0.0, 40.0])]));
    world.set_rules(split.clone()).unwrap();
    world.settle();
    assert_ne!(world.water_map().revision(), before);
    crate::law::assert_holds(&world, &split, Region::Around([0.0; 2]));
}

#[test]
fn a_smooth_path_passes_through_its_points_and_a_moved_point_changes_only_four_stretches() {
    let on_circle = |index: i32| (f64::from(index) * std::f64::consts::TAU / 12.0).sin_cos();
    let mut path =
        Path::new(Vec::from_iter((0..12).map(on_circle).map(|(x, z)| [50.0 * x, 50.0 * z])));
    (path.smooth, path.closed) = (true, true);
    let (spans, line) = (Vec::from_iter(path.spans()), path.line());
    assert_eq!(Vec::from_iter(spans.iter().map(|span| span[0])), path.points);
    assert_eq!(line.first(), line.last());
    // A straight stretch would be 1.7 m inside the circle.
    let middles =
        line.array_windows().map(|[a, b]| ((a[0] + b[0]) / 2.0).hypot((a[1] + b[1]) / 2.0));
    assert!(middles.into_iter().all(|radius| (radius - 50.0).abs() < 0.12));

    path.points[5][0] += 9.0;
    let changed = path.spans().zip(spans).enumerate().filter(|(_, (new, old))| new != old);
    assert_eq!(Vec::from_iter(changed.map(|(index, _)| index)), [3, 4, 5, 6]);
}
