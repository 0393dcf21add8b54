//! Meshes, poses and keys that must be refused.

use super::*;

#[test]
fn a_bad_mesh_is_refused_with_the_place() {
    let message = |result: Result<Triangles, Error>| result.unwrap_err().to_string();
    let (mut corners, white) = ([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[1.0; 4]; 3]);
    assert!(message(Triangles::new(&corners, &[0, 1])).contains("each triangle needs 3"));
    assert!(
        message(Triangles::new(&corners, &[0, 1, 2, 0, 3, 1])).contains("triangle 1 has vertex 3")
    );
    assert!(
        message(Triangles::with_colors(&corners, &[], &white[1..]))
            .contains("2 colors for 3 vertices")
    );
    assert!(
        message(Triangles::with_colors(&corners, &[], &[[f32::NAN; 4]; 3]))
            .contains("color of vertex 0")
    );
    for bad in [f32::NAN, f32::INFINITY, -2e7] {
        corners[2][1] = bad;
        assert!(message(Triangles::new(&corners, &[0, 1, 2])).contains("vertex 2 is"));
    }
}

#[test]
fn a_bad_pose_is_refused_and_changes_nothing() {
    let (mut world, _) = started(on([], |_| {}), [0.0; 3]);
    let cube = Shape::cube(1.0, 1).surface("rock");
    let id = world.add_surface(cube.clone()).unwrap();
    let changes: [(_, fn(&mut MeshSurface)); 6] = [
        ("name", |it| it.name.clear()),
        ("position", |it| it.position[1] = f64::NAN),
        ("position", |it| it.position[1] = 240_001.0),
        ("rotation", |it| it.rotation = [0.0; 4]),
        ("scale", |it| it.scale[0] = f32::INFINITY),
        ("center", |it| it.center = Some([f64::NAN; 3])),
    ];
    for (key, change) in changes {
        let mut bad = cube.clone();
        change(&mut bad);
        assert_eq!(refused(world.set_surface(id, bad.clone())), [format!("surface.{key}")]);
        assert_eq!(refused(on([bad], |_| {}).validate()), [format!("surfaces[0].{key}")]);
    }
    assert_eq!(refused(world.move_surface(id, [f64::NAN; 3], cube.rotation)), ["position"]);
    assert_eq!(world.surface(id), Some(&cube));

    // A finer layer's ids would not reach this one.
    world.add_surface(cube.clone().at(&Transform::new(0, [200_000.0; 3]))).unwrap();
    assert_eq!(
        refused(world.set_layer(on([], |layer| layer.spacing = 0.1).layers.remove(0))),
        ["surface.position"]
    );
    // One with no size has no triangle with an area.
    assert!(
        grown(&on(
            [cube.at(&Transform { scale: [0.0; 3], ..Transform::new(0, [0.0; 3]) })],
            |_| {}
        ))
        .is_empty()
    );
}

#[test]
fn a_key_that_cannot_apply_is_an_error_that_says_so() {
    let changes: [(_, fn(&mut Layer)); 10] = [
        ("aspect", |it| it.aspect = Some([0.0, 90.0])),
        ("slope.radius", |it| (it.slope, it.slope_radius) = (Some([0.0, 9.0]), 5.0)),
        ("relief", |it| it.relief = Some(Relief::new([0.0, 1.0], 9.0))),
        ("cliff_foot", |it| it.cliff_foot = Some(CliffFoot::new(40.0, 9.0))),
        ("depth", |it| it.depth = Some([0.0, 1.0])),
        ("from_water", |it| it.from_water = Some([0.0, 1.0])),
        ("floats", |it| it.floats = true),
        ("zone", |it| it.zone.kind = Some(ZoneKind::Room)),
        ("near", |it| it.near.push(Neighbor::new("rock", 1.0))),
        ("follow", |it| it.follow.mode = Some(FollowMode::Regrow)),
    ];
    for (key, change) in changes {
        let error = on([], change).validate().unwrap_err().to_string();
        assert!(error.contains(&format!("`{key}` cannot apply to a layer with `on`")), "{error}");
    }
    let beside = |change: fn(&mut Layer, &mut Layer)| {
        let (mut rules, mut grass) = (on([], |_| {}), Layer::new("grass", "tuft"));
        change(&mut rules.layers[0], &mut grass);
        rules.layers.push(grass);
        refused(rules.validate())
    };
    assert_eq!(
        beside(|moss, _| moss.avoid.push(Neighbor::new("grass", 1.0))),
        ["layers[0].avoid[0].layer"]
    );
    assert_eq!(
        beside(|_, grass| grass.avoid.push(Neighbor::new("lawn", 1.0))),
        ["layers[1].avoid[0].layer"]
    );
    assert_eq!(
        beside(|_, grass| grass.near.push(Neighbor::new("rock", 1.0))),
        ["layers[1].near[0].layer"]
    );
    assert_eq!(
        beside(|_, grass| grass.avoid.push(Neighbor::new("rock", 101.0))),
        ["layers[1].avoid[0].distance"]
    );
    assert_eq!(beside(|_, grass| grass.slope = Some([0.0, 120.0])), ["layers[1].slope"]);
    assert_eq!(beside(|_, grass| grass.mask = Some("vertex_red".into())).len(), 1);
}

#[test]
fn a_misspelled_surface_and_a_mask_with_no_colors_get_warnings() {
    let plain = Triangles::new(&[[0.0; 3]; 3], &[0, 1, 2]).unwrap();
    let rules =
        on([MeshSurface::new("rock", plain)], |layer| layer.mask = Some("vertex_green".into()));
    let paths = Vec::from_iter(rules.problems(Some(&Ground::none())).into_iter().map(|it| it.path));
    assert_eq!(paths, ["layers[0].on[1]", "layers[0].mask"]);
}
