//! Depth, floating, and the distance to the shore, against closed formulas and brute force.

use super::*;

/// A conical bowl. Under a sea at 10 m, its shore is a circle of 50 m.
fn bowl() -> Ground {
    terrain(100.0, [1.0; 2], |x, z| 0.2 * x.hypot(z))
}

fn in_the_bowl(change: impl FnOnce(&mut Layer)) -> Rules {
    with_water(lawn(change), [Water::sea(10.0)])
}

#[test]
fn a_layer_with_no_rule_about_water_grows_only_on_dry_ground() {
    let dry = |x: f64, z: f64| clearly_in(x.hypot(z), [50.0, 1e9], 0.01);
    check_cells(&in_the_bowl(|_| {}), &bowl(), square(90.0), dry);
}

#[test]
fn depth_chooses_a_ring_of_a_bowl() {
    for (depth, ring) in [
        ([2.0, 6.0], [20.0, 40.0]),
        ([0.0, 1.0], [45.0, 50.0]),
        ([8.0, f64::INFINITY], [-1.0, 10.0]),
    ] {
        let rules = in_the_bowl(|layer| layer.depth = Some(depth));
        check_cells(&rules, &bowl(), square(90.0), |x, z| clearly_in(x.hypot(z), ring, 0.02));
    }
}

#[test]
fn from_water_chooses_a_ring_of_a_bowl_to_within_a_sample() {
    let all = f64::INFINITY;
    for range in [[0.0, 12.0], [-8.0, 3.0], [-30.0, -10.0], [20.0, all], [-all, -35.0], [-5.0, 0.0]]
    {
        let rules = in_the_bowl(|layer| layer.from_water = Some(range));
        check_cells(&rules, &bowl(), square(90.0), |x, z| {
            let from_shore = x.hypot(z) - 50.0;
            // An end of 0 is exact.
            let tolerance = if from_shore.abs() < 1.0 && range.contains(&0.0) { 0.01 } else { 1.0 };
            clearly_in(from_shore, range, tolerance)
        });
    }
}

#[test]
fn from_water_agrees_with_the_nearest_point_of_a_finely_sampled_shore() {
    let lake = Water::lake(
        Area::Polygon(vec![[10.0, -70.0], [75.0, -40.0], [30.0, -30.0], [20.0, 10.0]]),
        6.0,
    );
    let river = Water::river(
        Route::Own(Path::new([[-90.0, 70.0], [0.0, 55.0], [80.0, 80.0]])),
        9.0,
        Some(vec![14.0, 13.0, 12.5]),
    );
    for (spacing, range) in
        [([1.0, 1.0], [3.0, 14.0]), ([0.7, 1.9], [-4.0, 6.0]), ([2.0, 2.0], [-9.0, -2.5])]
    {
        let ground = terrain(130.0, spacing, hills);
        let rules = lawn(|layer| (layer.from_water, layer.spacing) = (Some(range), 3.0));
        let rules = with_water(rules, [Water::sea(-5.0), lake.clone(), river.clone()]);
        let map = WaterMap::new(&rules, &ground).unwrap();
        let is_wet =
            |at: [f64; 2]| map.level_at(at).unwrap() > ground.sample(at).unwrap().height.into();

        const SIDE: usize = 700;
        let point = |index: usize| [index % SIDE, index / SIDE].map(|at| at as f64 / 3.0 - 116.0);
        let wet = Vec::from_iter((0..SIDE * SIDE).map(|index| is_wet(point(index))));
        let is_shore = |&at: &usize| {
            at % SIDE + 1 < SIDE && (wet[at] != wet[at + 1] || wet[at] != wet[at + SIDE])
        };
        let shore = Vec::from_iter((0..SIDE * (SIDE - 1)).filter(is_shore).map(point));
        check_cells(&rules, &ground, square(95.0), |x, z| {
            let squares = shore.iter().map(|[a, b]| (a - x) * (a - x) + (b - z) * (b - z));
            let distance = squares.fold(f64::MAX, f64::min).sqrt();
            // The fine shore is itself a third of a meter out.
            clearly_in(if is_wet([x, z]) { -distance } else { distance }, range, spacing[1] + 0.34)
        });
    }
}

#[test]
fn a_brook_that_passes_between_the_samples_still_has_shores() {
    let brook = Water::river(
        Route::Own(Path::new([[-400.0, 15.0], [400.0, 15.0]])),
        2.0,
        Some(vec![1.0; 2]),
    );
    let rules = lawn(|layer| (layer.from_water, layer.spacing) = (Some([0.0, 90.0]), 10.0));
    let from_brook = |_, z: f64| clearly_in((z - 15.0).abs() - 1.0, [0.0, 90.0], 30.0);
    check_cells(&with_water(rules, [brook]), &plain_at(0.0, 30.0), square(300.0), from_brook);
}

#[test]
fn so_has_a_ditch_that_runs_askew_between_them() {
    let corners = vec![[-400.0, -386.0], [400.0, 414.0], [400.0, 416.0], [-400.0, -384.0]];
    let rules = lawn(|layer| (layer.from_water, layer.spacing) = (Some([0.0, 90.0]), 10.0));
    let rules = with_water(rules, [Water::lake(Area::Polygon(corners), 1.0)]);
    let from_ditch =
        |x: f64, z: f64| clearly_in((z - x - 15.0).abs() / 2f64.sqrt(), [0.0, 90.0], 30.0);
    check_cells(&rules, &plain_at(0.0, 30.0), square(250.0), from_ditch);
}

#[test]
fn reeds_keep_to_the_waterline_between_samples_that_are_far_apart() {
    let reeds =
        |waters: [Water; 1]| with_water(lawn(|layer| layer.from_water = Some([-3.5, 2.0])), waters);
    for turn in [0.0f64, 0.3, 0.8, 2.0] {
        let from_line = |x: f64, z: f64| x * turn.cos() + z * turn.sin() - 7.0;
        let near_line = |x, z| clearly_in(from_line(x, z), [-3.5, 2.0], 0.05);
        let bank = terrain(150.0, [30.0; 2], |x, z| 0.2 * from_line(x, z));
        check_cells(&reeds([Water::sea(0.0)]), &bank, square(60.0), near_line);

        let ends = [-400.0, 400.0]
            .map(|by| [7.0 * turn.cos() - by * turn.sin(), 7.0 * turn.sin() + by * turn.cos()]);
        for width in [3.0, 10.0, 70.0] {
            let river = Water::river(Route::Own(Path::new(ends)), width, Some(vec![1.0, 0.5]));
            let near_bank =
                |x, z| clearly_in(from_line(x, z).abs() - width / 2.0, [-3.5, 2.0], 0.05);
            check_cells(&reeds([river]), &plain_at(0.0, 30.0), square(60.0), near_bank);
        }
    }
}

#[test]
fn a_pit_is_no_shore_for_a_regrowing_layer() {
    let rules = lawn(|layer| {
        (layer.from_water, layer.follow.mode) = (Some([-10.0, 0.0]), Some(FollowMode::Regrow))
    });
    let mut ground = plain();
    ground.edit().raise([0.0; 2], 20.0, -3.0).unwrap();
    assert_eq!(placements(&with_water(rules, [Water::sea(-1.0)]), &ground, square(30.0)), []);
}

#[test]
fn the_edge_of_the_ground_and_of_a_hole_is_no_shore() {
    let mut ground = terrain(40.0, [1.0; 2], |_, _| 0.0);
    ground.edit().load_holes([30, 30], [9, 9]).unwrap();
    let count = |range| {
        let rules = with_water(
            lawn(|layer| layer.from_water = Some(range)),
            [Water::lake(Area::Circle([0.0; 2], 500.0), 3.0)],
        );
        placements(&rules, &ground, square(50.0)).len()
    };
    assert_eq!(count([-20.0, 20.0]), 0);
    assert_eq!(
        count([f64::NEG_INFINITY, -20.0]),
        placements(&lawn(|_| {}), &ground, square(50.0)).len()
    );
}

#[test]
fn the_highest_of_overlapping_waters_counts_in_any_order() {
    let mut waters = [
        Water::sea(1.0),
        Water::lake(Area::Circle([0.0; 2], 20.0), 3.0),
        Water::lake(Area::Rect([10.0, -9.0, 40.0, 9.0]), 2.0),
    ];
    for _ in 0..3 {
        waters.rotate_left(1);
        let rules = lawn(|layer| (layer.depth, layer.floats) = (Some([0.0, 9.0]), true));
        let mut rules = with_water(rules, waters.clone());
        rules.meshes[0].sink = 0.0;
        let all = placements(&rules, &plain(), square(50.0));
        assert!(all.len() > 5000);
        for Placement { position: [x, y, z], .. } in all {
            let in_rect = (10.0..=40.0).contains(&x) && z.abs() <= 9.0;
            assert_eq!(
                y,
                if x.hypot(z) <= 20.0 {
                    3.0
                } else if in_rect {
                    2.0
                } else {
                    1.0
                }
            );
        }
    }
}

#[test]
fn a_floating_layer_stands_upright_on_the_surface_and_on_the_ground_where_that_is_dry() {
    let mut rules = in_the_bowl(|layer| {
        (layer.from_water, layer.floats, layer.align, layer.rotate) =
            (Some([-9.0, 9.0]), true, true, false);
    });
    (rules.meshes[0].sink, rules.meshes[0].ground_points) = (0.0, 1);
    let all = placements(&rules, &bowl(), square(90.0));
    assert!(all.len() > 1000);
    for Placement { position: [x, y, z], rotation, .. } in all {
        assert!((y - (0.2 * x.hypot(z)).max(10.0)).abs() < 0.002, "{y}");
        assert_eq!(rotation, [0.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn soft_edges_thin_toward_the_far_end_and_leave_the_shore_full() {
    let share_in = |rules: &Rules, ring: [f64; 2]| {
        let count = |rules: &Rules| {
            let all = placements(rules, &bowl(), square(99.0));
            all.iter()
                .filter(|one| (ring[0]..ring[1]).contains(&one.position[0].hypot(one.position[2])))
                .count() as f64
        };
        count(rules) / count(&lawn(|layer| layer.spacing = 0.5))
    };
    let bank = in_the_bowl(|layer| {
        (layer.spacing, layer.from_water, layer.soft.from_water) = (0.5, Some([0.0, 40.0]), 20.0)
    });
    let shallows = in_the_bowl(|layer| {
        (layer.spacing, layer.depth, layer.soft.depth) = (0.5, Some([0.0, 6.0]), 4.0)
    });
    assert_eq!([share_in(&bank, [50.1, 69.0]), share_in(&shallows, [40.1, 49.9])], [1.0; 2]);
    for share in [share_in(&bank, [79.0, 81.0]), share_in(&shallows, [29.0, 31.0])] {
        assert!((share - 0.5).abs() < 0.05, "{share}");
    }
}

#[test]
fn an_edit_that_floods_a_plant_hides_it_until_its_ground_is_back() {
    for (mode, hides) in
        [(FollowMode::Follow, true), (FollowMode::Clear, true), (FollowMode::Stay, false)]
    {
        let rules = lawn(|layer| {
            on_whole_meters(layer);
            layer.follow.mode = Some(mode);
        });
        let (mut world, _) = settled(with_water(rules, [Water::sea(-1.0)]), Workers::Inline);
        let before = resident(&world);
        world.ground_mut().write_heights([3, 3], 1, &[-1.5]).unwrap();
        world.tick(0.0);
        let reasons = world.follow_events().iter().filter_map(|event| match event {
            FollowEvent::Hidden { reason, .. } => Some(*reason),
            _ => None,
        });
        assert_eq!(
            reasons.filter(|&reason| reason == Reason::Water).count(),
            usize::from(hides),
            "{mode:?}"
        );
        let causes = Vec::from_iter(
            world.explain([3.0; 2]).unwrap()[0].rejections.iter().map(|one| one.cause),
        );
        assert_eq!(causes, Vec::from_iter(hides.then_some(Cause::Follow)));
        world.ground_mut().write_heights([3, 3], 1, &[0.0]).unwrap();
        world.tick(0.0);
        assert!(resident(&world) == before);
    }
}

#[test]
fn a_lily_stays_on_the_surface_over_a_pit_and_goes_when_the_bed_is_raised_dry() {
    let rules = lawn(|layer| {
        on_whole_meters(layer);
        (layer.depth, layer.floats, layer.follow.slope_limit) =
            (Some([0.0, 5.0]), true, Some(90.0));
    });
    let (mut world, _) = settled(with_water(rules, [Water::sea(1.0)]), Workers::Inline);
    let before = resident(&world);
    world.ground_mut().raise([0.0; 2], 8.0, -2.0).unwrap();
    world.tick(0.0);
    assert!(resident(&world) == before && world.follow_events().is_empty());
    world.ground_mut().write_heights([20, 0], 2, &[2.0, -9.0]).unwrap();
    world.tick(0.0);
    assert_eq!((world.stats().hidden, resident(&world).len()), (2, before.len() - 2));
}

#[test]
fn a_regrowing_layer_fills_a_pond_that_is_dug() {
    let rules = lawn(|layer| {
        (layer.depth, layer.follow.mode) = (Some([0.0, 9.0]), Some(FollowMode::Regrow));
        layer.follow.slope_limit = Some(90.0);
    });
    let (mut world, _) = settled(with_water(rules, [Water::sea(-1.0)]), Workers::Inline);
    assert_eq!(world.stats().instances, 0);
    world.ground_mut().raise([0.0; 2], 12.0, -3.0).unwrap();
    world.settle();
    let cells = placements(&lawn(|_| {}), &plain(), square(20.0));
    let is_wet = |one: &&Placement| {
        world.ground().sample([one.position[0], one.position[2]]).unwrap().height < -1.0
    };
    assert_eq!(world.stats().instances, cells.iter().filter(is_wet).count());
    assert!(world.stats().instances > 50);
}
