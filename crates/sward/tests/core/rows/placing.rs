//! Where a row's instances stand, against closed formulas.

use super::*;

fn assert_at(all: &[Transform], expected: &[[f64; 2]]) {
    assert_eq!(all.len(), expected.len(), "{:?}", Vec::from_iter(all.iter().map(on_plane)));
    for &point in expected {
        assert!(on_plane(&nearest(all, point)).distance(point.into()) < 1e-9, "{point:?}");
    }
}

fn forward(one: &Transform) -> Vec3 {
    Quat::from_array(one.rotation) * Vec3::Z
}

/// The two ends of a panel's bottom edge.
fn ends(panel: &Transform) -> [DVec3; 2] {
    [-0.5, 1.5].map(|z| to_world(panel, [0.0, 0.0, z]))
}

#[test]
fn instances_are_evenly_spaced_from_the_start_and_around_corners() {
    let all = standing(posts(&[[0.0, 0.0], [10.0, 0.0], [10.0, -10.0]], 4.0), flat());
    assert_at(
        &all,
        &[[0.0, 0.0], [4.0, 0.0], [8.0, 0.0], [10.0, -2.0], [10.0, -6.0], [10.0, -10.0]],
    );
    for one in &all {
        let way = if one.position[2] == 0.0 { Vec3::X } else { Vec3::NEG_Z };
        assert!(forward(one).distance(way) < 1e-6 && one.scale == [1.0; 3]);
        assert!((one.position[1] - 2.8).abs() < 1e-9);
    }
}

#[test]
fn a_corner_or_a_repeated_point_has_one_instance_and_a_loop_does_not_repeat_its_first() {
    let mut row = posts(&[[0.0, 0.0], [0.3, 0.0], [0.3, 0.0], [0.3, 0.3], [0.0, 0.3]], 0.1);
    assert_eq!(standing(row.clone(), flat()).len(), 10);
    path_of(&mut row).closed = true;
    assert_eq!(standing(row, flat()).len(), 12);
    let there_and_back = posts(&[[0.0, 0.0], [9.0, 0.0], [0.0, 0.0], [9.0, 0.0]], 1.0);
    assert_eq!(standing(there_and_back, flat()).len(), 28);
}

#[test]
fn a_positive_offset_is_to_the_right_and_nothing_stands_on_the_road_at_a_corner() {
    let mut row = posts(&[[0.0, 0.0], [0.0, -10.0]], 10.0);
    row.offset = vec![4.0, -1.0];
    assert_at(&standing(row, flat()), &[[4.0, 0.0], [4.0, -10.0], [-1.0, 0.0], [-1.0, -10.0]]);

    let mut row = posts(&[[0.0, 0.0], [20.0, 0.0], [20.0, 20.0]], 10.0);
    row.offset = vec![-4.0, 4.0];
    let outside = [[0.0, -4.0], [10.0, -4.0], [24.0, 0.0], [24.0, 10.0], [24.0, 20.0]];
    let inside = [[0.0, 4.0], [10.0, 4.0], [16.0, 10.0], [16.0, 20.0]];
    assert_at(&standing(row, flat()), &[&outside[..], &inside].concat());
}

#[test]
fn a_smooth_loop_through_points_of_a_circle_follows_the_circle() {
    let around = |step: i32| 50.0 * DVec2::from_angle(f64::from(step * 15).to_radians());
    let mut row = posts(&Vec::from_iter((0..24).map(|step| around(step).into())), 2.0);
    (path_of(&mut row).smooth, path_of(&mut row).closed, row.offset) = (true, true, vec![5.0]);
    let all = standing(row, flat());
    assert!(all.len().abs_diff(157) <= 1, "{}", all.len());
    for one in &all {
        let Vec3 { x, z, .. } = forward(one);
        assert!((on_plane(one).length() - 45.0).abs() < 0.06);
        assert!(on_plane(one).perp().normalize().dot(DVec2::new(x.into(), z.into())) > 0.998);
    }
}

#[test]
fn stretched_pieces_meet_on_the_ground_and_at_every_corner() {
    let corners = [[20.0, 20.0], [121.3, 35.0], [90.0, 170.7], [31.0, 120.0]];
    for (smooth, offset, jitter) in [(false, 0.0, 0.0), (false, 3.0, 0.2), (true, -2.0, 0.0)] {
        let (mut row, ground) = (fence(&corners), hills());
        (row.offset, row.jitter) = (vec![offset], [0.0, jitter]);
        (path_of(&mut row).smooth, path_of(&mut row).closed) = (smooth, true);
        let all = Vec::from_iter(standing(row, ground.clone()).iter().map(ends));
        assert!(all.len() > 180);
        for [from, to] in &all {
            assert_eq!(all.iter().filter(|[next, _]| next.distance(*to) < 1e-4).count(), 1);
            let height = ground.sample([from.x, from.z]).unwrap().height;
            assert!((from.y - f64::from(height)).abs() < 1e-3);
        }
        let has_joint = |&[x, z]: &[f64; 2]| {
            all.iter().any(|[from, _]| DVec2::new(from.x - x, from.z - z).length() < 1e-4)
        };
        assert_eq!(corners.iter().all(has_joint), offset == 0.0);
    }
}

#[test]
fn a_stretch_has_the_nearest_whole_number_of_pieces_which_lean_only_along_it() {
    let all = standing(fence(&[[10.0, 10.0], [20.8, 10.0]]), land(|x, z| 0.75 * x + 0.3 * z));
    assert_eq!(all.len(), 5);
    for one in &all {
        assert!(forward(one).distance(Vec3::new(0.8, 0.6, 0.0)) < 1e-5);
        assert!((Quat::from_array(one.rotation) * Vec3::X).distance(Vec3::NEG_Z) < 1e-5);
        assert!(Vec3::from(one.scale).distance(Vec3::new(1.0, 1.0, 1.08 / 0.8)) < 1e-5);
    }
    assert_eq!(standing(fence(&[[0.0, 0.0], [0.0, 0.3]]), flat()).len(), 1);
}

#[test]
fn the_random_keys_stay_in_their_ranges_and_a_lower_density_moves_nothing() {
    let mut row = posts(&[[0.0, 0.0], [9999.0, 0.0]], 5.0);
    row.meshes = vec![MeshChoice::by_weight("post", 3.0), MeshChoice::by_weight("tree", 1.0)];
    (row.jitter, row.scale, row.face) = ([0.1, 0.3], [0.5, 2.0], Face::Random);
    let mut world = start(rules_with([row.clone()]), flat());
    settle(&mut world);
    let counts = world.row_groups("row").iter().map(|&id| world.placed(id).unwrap().shown().len());
    assert!(counts.zip([1500, 500]).all(|(count, expected)| count.abs_diff(expected) < 70));

    let all = shown(&world, "row");
    for one in &all {
        let place = DVec2::new((one.position[0] / 5.0).round() * 5.0, 0.0);
        assert!((0.4999..1.5001).contains(&on_plane(one).distance(place)));
        assert!((0.5..=2.0).contains(&one.scale[0]) && one.scale == [one.scale[0]; 3]);
    }
    assert!(all.iter().map(forward).sum::<Vec3>().length() < 150.0);
    assert!((all.iter().map(|one| one.scale[0]).sum::<f32>() / 2000.0 - 1.25).abs() < 0.04);

    row.density = 0.3;
    let fewer = standing(row, flat());
    assert!(fewer.len().abs_diff(600) < 70 && fewer.iter().all(|one| all.contains(one)));
}

#[test]
fn instances_with_no_ground_are_left_out_with_a_warning() {
    let (rules, mut ground) = (rules_with([posts(&[[-25.0, 9.5], [75.0, 9.5]], 10.0)]), hills());
    ground.edit().load_holes([34, 9], [3, 2]).unwrap();
    let warning = &rules.problems(Some(&ground))[0];
    assert!(warning.message.contains("4 of its 11 instances have no ground"), "{warning:?}");
    let all = standing(rules.rows[0].clone(), ground);
    assert_at(&all, &[5.0, 15.0, 25.0, 45.0, 55.0, 65.0, 75.0].map(|x| [x, 9.5]));
}

#[test]
fn bad_rows_are_refused_with_the_key_at_fault() {
    type Damage = fn(&mut Rules, &mut Row);
    let cases: [(&str, &str, Damage); 14] = [
        ("spacing", "must be from 0.01", |_, row| row.spacing = Some(0.0)),
        ("spacing", "the limit is 1e7", |_, row| path_of(row).points[1] = [1e7; 2]),
        ("offset", "at least one line", |_, row| row.offset.clear()),
        ("offset", "the limit is 64", |_, row| row.offset = vec![0.0; 65]),
        ("offset", "NaN", |_, row| row.offset = vec![1.0, f64::NAN]),
        ("path", "at least 2 points", |_, row| path_of(row).points.truncate(1)),
        ("path", "no path is named", |_, row| row.route = Route::Named("road".into())),
        ("meshes[0].mesh", "no mesh is named", |rules, _| rules.meshes.clear()),
        ("name", "a layer has this name", |rules, _| rules.layers.push(Layer::new("row", "post"))),
        ("face", "must `face`", |_, row| (row.stretch, row.face) = (true, Face::Random)),
        ("follow.mode", "layers only", |rules, _| rules.follow.mode = FollowMode::Regrow),
        ("scale", "from its pivot", |rules, row| {
            (rules.meshes[0].bounds[1][1], row.scale) = (30.0, [1.0, 1000.0]);
        }),
        ("stretch", "no length along Z", |rules, row| {
            (rules.meshes[0], row.stretch) = (Mesh::from_size("post", [1.0, 1.0, 0.0]), true);
        }),
        ("spacing", "needs a `spacing`", |rules, row| {
            (rules.meshes[0], row.spacing) = (Mesh::from_size("post", [1.0, 1.0, 0.0]), None);
        }),
    ];
    for (key, words, damage) in cases {
        let (mut rules, mut row) = (rules_with([]), posts(&[[0.0; 2], [9.0, 0.0]], 1.0));
        damage(&mut rules, &mut row);
        rules.rows.push(row);
        let Err(Error::Invalid(problems)) = rules.validate() else { panic!("{key}: {words}") };
        assert_eq!(problems.len(), 1, "{problems:?}");
        assert_eq!(problems[0].path, format!("rows[0].{key}"));
        assert!(problems[0].message.contains(words), "{problems:?}");
    }
}

#[test]
fn the_inputs_digest_covers_what_places_a_row_and_not_how_it_looks() {
    let digest = |edit: fn(&mut Row)| {
        let mut row = posts(&[[0.0; 2], [9.0, 0.0]], 1.0);
        edit(&mut row);
        rules_with([row]).inputs_digest(&flat()).unwrap()
    };
    let edits: [fn(&mut Row); 8] = [
        |_| {},
        |row| row.offset = vec![1.0],
        |row| row.name = "other".into(),
        |row| row.density = 0.5,
        |row| row.stretch = true,
        |row| row.follow.mode = Some(FollowMode::Stay),
        |row| row.meshes[0].mesh = "tree".into(),
        |row| path_of(row).points[1][1] = 0.5,
    ];
    assert_eq!(std::collections::BTreeSet::from(edits.map(digest)).len(), edits.len());
    assert_eq!(digest(|row| row.fade = Some(Fade::new(1.0, 2.0))), digest(|_| {}));
}
