//! Aspect, relief, cliff feet and the slope over an area, against closed formulas and brute force.

use super::*;

/// A cone whose sides fall by a half.
fn cone(half: f64, spacing: f64) -> Ground {
    terrain(half, [spacing; 2], |x, z| 200.0 - 0.5 * x.hypot(z))
}

#[test]
fn aspect_chooses_a_sector_of_a_cone() {
    for (radius, [from, to]) in
        [(0.0, [315.0, 45.0]), (0.0, [80.0, 200.0]), (12.0, [350.0, 130.0]), (30.0, [180.0, 360.0])]
    {
        let rules = lawn(|layer| (layer.aspect, layer.aspect_radius) = (Some([from, to]), radius));
        check_cells(&rules, &cone(140.0, 1.0), square(100.0), |x, z| {
            let past = (x.atan2(-z).to_degrees() - from + 5.0).rem_euclid(360.0) - 5.0;
            clearly_in(past, [0.0, (to - from).rem_euclid(360.0)], 1.5)
                .filter(|_| x.hypot(z) > 30.0)
        });
    }
}

#[test]
fn a_plane_faces_exactly_its_compass_point_and_level_ground_faces_nowhere() {
    for radius in [0.0, 6.0] {
        let grows = |[a, b]: [f64; 2], aspect| {
            let rules = lawn(|layer| (layer.aspect, layer.aspect_radius) = (Some(aspect), radius));
            let ground = terrain(20.0, [1.0; 2], |x, z| a * x + b * z);
            let [some, all] =
                [rules, lawn(|_| {})].map(|rules| placements(&rules, &ground, square(21.0)).len());
            assert!(some == 0 || some == all, "{some} of {all}");
            some > 0
        };
        for (gradient, compass) in
            [([0.0, 0.5], 0.0), ([-0.5, 0.0], 90.0), ([0.0, -0.5], 180.0), ([0.5, 0.0], 270.0)]
        {
            assert!(
                grows(gradient, [compass, compass + 10.0])
                    && grows(gradient, [(compass + 350.0) % 360.0, compass])
            );
            assert!(!grows(gradient, [compass + 0.1, (compass + 359.9) % 360.0]));
        }
        assert!(grows([0.0, 0.5], [360.0, 10.0]) && grows([0.0, 0.5], [350.0, 360.0]));
        assert!(!grows([0.0; 2], [0.0, 360.0]));
    }
}

#[test]
fn slope_over_an_area_sees_through_terraces_up_to_the_edge_of_the_ground() {
    // On average the left half rises by 11.3°, and the right half by 26.6°.
    let ground =
        terrain(120.0, [1.0; 2], |x, _| (x / 5.0).floor() * if x < 0.0 { 1.0 } else { 2.5 });
    for range in [[8.0, 14.0], [22.0, 31.0]] {
        let rules = lawn(|layer| (layer.slope, layer.slope_radius) = (Some(range), 20.0));
        check_cells(&rules, &ground, square(121.0), |x, _| {
            (x.abs() > 22.0).then_some((x < 0.0) == (range[0] < 10.0))
        });
    }
    assert_eq!(
        placements(&lawn(|layer| layer.slope = Some([8.0, 31.0])), &ground, square(100.0)).len(),
        0
    );
}

#[test]
fn the_tip_of_a_cone_stands_two_thirds_of_its_fall_above_the_mean() {
    for (radius, spacing) in [(20.0, 1.0), (200.0, 1.0), (90.0, 3.0)] {
        let (expected, ground) = (0.5 * radius * 2.0 / 3.0, cone(210.0, spacing));
        let grows = |factors: [f64; 2]| {
            let rules = lawn(|layer| {
                on_whole_meters(layer);
                layer.relief = Some(Relief::new(factors.map(|factor| factor * expected), radius));
            });
            placements(&rules, &ground, square(0.5)).len()
        };
        assert_eq!([[0.98, 1.02], [1.02, 9.0], [-9.0, 0.98]].map(grows), [1, 0, 0], "{radius}");
    }
}

#[test]
fn relief_agrees_with_the_mean_of_the_samples_in_a_circle() {
    for (spacing, radius, range) in [
        ([1.0, 1.0], 25.0, [1.0, 99.0]),
        ([2.0, 0.8], 14.0, [-99.0, -0.5]),
        ([3.0, 3.0], 60.0, [-2.0, 3.0]),
    ] {
        let mut ground = terrain(100.0, spacing, hills);
        ground.edit().load_holes([20, 25], [7, 9]).unwrap();
        let [columns, rows] = ground.size().unwrap();
        let samples = ground
            .heights([0; 2], [columns, rows])
            .unwrap()
            .into_iter()
            .zip(0..)
            .filter(|(h, _)| !h.is_nan());
        let at = |index: u32, axis: usize| f64::from(index) * spacing[axis] - 100.0;
        let samples = Vec::from_iter(
            samples.map(|(h, i)| [at(i % columns, 0), at(i / columns, 1), h.into()]),
        );
        let rules =
            lawn(|layer| (layer.relief, layer.spacing) = (Some(Relief::new(range, radius)), 6.0));
        check_cells(&rules, &ground, square(100.0), |x, z| {
            let near = samples
                .iter()
                .filter(|[a, b, _]| (a - x) * (a - x) + (b - z) * (b - z) <= radius * radius);
            let (sum, count) =
                near.fold((0.0, 0.0), |(sum, count), [.., height]| (sum + height, count + 1.0));
            clearly_in(f64::from(ground.sample([x, z])?.height) - sum / count, range, 0.15)
        });
    }
}

#[test]
fn a_cliffs_foot_is_below_it_and_a_ledge_belongs_to_the_cliff_above() {
    // Two cliffs rise toward +X, from 0 to 4 m and from 34 to 38 m.
    let step = |x: f64| 20.0 * (x / 4.0).clamp(0.0, 1.0);
    let ground = terrain(100.0, [1.0; 2], |x, _| step(x) + step(x - 34.0));
    for distance in [8.0, 27.0, 60.0] {
        let rules = lawn(|layer| layer.cliff_foot = Some(CliffFoot::new(50.0, distance)));
        check_cells(&rules, &ground, square(99.0), |x, _| match x {
            ..0.0 => clearly_in(-x, [-1.0, distance], 0.1),
            4.0..34.0 => clearly_in(34.0 - x, [-1.0, distance], 2.0),
            _ => Some(false),
        });
    }
}

#[test]
fn cliff_foot_agrees_with_a_search_of_every_steep_quad() {
    for (spacing, distance) in [([1.0, 1.0], 9.0), ([1.5, 0.8], 20.0)] {
        let ground = terrain(90.0, spacing, |x, z| 2.2 * hills(x, z));
        let is_steep = |sample: &GroundSample| sample.normal[1].acos().to_degrees() >= 38.0;
        let [columns, rows] = ground.size().unwrap().map(|side| side - 1);
        let middle = |i: u32| {
            [0, 1].map(|axis| {
                (f64::from([i % columns, i / columns][axis]) + 0.5) * spacing[axis] - 90.0
            })
        };
        let cliffs = (0..columns * rows)
            .map(middle)
            .filter_map(|at| Some((at, ground.sample(at).filter(is_steep)?.height)));
        let cliffs = Vec::from_iter(cliffs);
        let rules = lawn(|layer| {
            (layer.cliff_foot, layer.spacing) = (Some(CliffFoot::new(38.0, distance)), 3.0)
        });
        check_cells(&rules, &ground, square(89.0), |x, z| {
            let here = ground.sample([x, z])?;
            // The field has the pivot's height and place only to within a sample.
            let finds = |sign: f64| {
                let (reach, above) = (
                    distance + sign * 3.0 * spacing[0],
                    here.height - sign as f32 * 1.2 * spacing[0] as f32,
                );
                cliffs
                    .iter()
                    .any(|&([a, b], height)| height > above && (a - x).hypot(b - z) <= reach)
            };
            if is_steep(&here) || !finds(1.0) { Some(false) } else { finds(-1.0).then_some(true) }
        });
    }
}

#[test]
fn a_regrowing_layer_reads_the_slope_around_it_on_the_edited_ground() {
    let rules = lawn(|layer| {
        (layer.slope, layer.slope_radius, layer.aspect) =
            (Some([5.0, 90.0]), 10.0, Some([0.0, 180.0]));
        (layer.aspect_radius, layer.follow.mode) = (10.0, Some(FollowMode::Regrow));
    });
    let (mut world, _) = settled(rules.clone(), Workers::Threads(1));
    world.ground_mut().raise([0.0; 2], 9.0, 12.0).unwrap();
    world.settle();
    let first = [-40; 2];
    let mut authored = plain();
    authored
        .edit()
        .load_heights(first, 81, &world.ground().heights(first, [81; 2]).unwrap())
        .unwrap();
    let expected = instances(&Preview::new(&rules, &authored, square(40.0)).unwrap());
    assert!(resident(&world) == expected);
    assert!(
        expected.values().any(|(_, one)| one.position[0] > 10.0)
            && expected.values().all(|(_, one)| one.position[0] > -0.01)
    );
}
