//! What each of a layer's keys does on a surface.

use super::*;

fn ball(change: impl FnOnce(&mut Layer)) -> Rules {
    on([Shape::ball(15.0, 30).surface("rock")], change)
}

fn degrees(one: DVec3, other: DVec3) -> f64 {
    one.angle_between(other).to_degrees()
}

/// Checks that a change keeps exactly those plants of the ball for which `keeps` says so, and any for
/// which it says nothing. It must not move the ones that it keeps.
fn assert_keeps(change: impl FnOnce(&mut Layer), keeps: impl Fn(&Placement) -> Option<bool>) {
    let (all, kept) = (grown(&ball(|_| {})), grown(&ball(change)));
    assert!(!kept.is_empty() && kept.len() < all.len());
    assert!(kept.iter().all(|(name, one)| all.get(name) == Some(one)));
    for (name, (_, one)) in &all {
        assert!(keeps(one).is_none_or(|keeps| keeps == kept.contains_key(name)), "{one:?}");
    }
}

fn within(value: f64, [low, high]: [f64; 2], margin: f64) -> Option<bool> {
    ((value - low).abs() > margin && (value - high).abs() > margin)
        .then_some((low..=high).contains(&value))
}

#[test]
fn slope_runs_from_a_floor_to_a_ceiling() {
    for range in [[0.0, 35.0], [70.0, 110.0], [140.0, 180.0]] {
        assert_keeps(
            |layer| layer.slope = Some(range),
            |one| within(degrees(axis(one), DVec3::Y), range, 0.15),
        );
    }
    let faces = |range| {
        plants(&on([Shape::cube(10.0, 1).surface("rock")], |layer| layer.slope = Some(range))).len()
    };
    assert_eq!(
        [[0.0; 2], [90.0; 2], [180.0; 2]].map(|range| (faces(range) as f64 / 1848.0).round()),
        [1.0, 4.0, 1.0]
    );
}

#[test]
fn altitude_the_biome_and_keep_outs_cut_where_they_say() {
    assert_keeps(
        |layer| layer.altitude = Some([-3.0, 8.0]),
        |one| within(one.position[1], [-3.0, 8.0], 1e-4),
    );

    let mut rules = ball(|layer| layer.biome = Some([0.3, 0.6]));
    rules.biome.size = 5.0;
    let mut keep_out = KeepOut::new(Area::Circle([5.0, 0.0], 6.0));
    keep_out.whole = true;
    rules.keep_outs.push(keep_out);
    let kept = grown(&rules);
    for (name, (_, one)) in grown(&ball(|_| {})) {
        let [x, _, z] = one.position;
        let is_clear = (x - 5.0).hypot(z) > 6.0 + 0.5 * f64::from(one.scale);
        assert_eq!(
            kept.contains_key(&name),
            is_clear && (0.3..=0.6).contains(&rules.biome_at([x, z]).unwrap())
        );
    }
}

#[test]
fn density_clumps_and_soft_edges_keep_their_shares() {
    let share = |change: &dyn Fn(&mut Layer)| {
        let cube = || [Shape::cube(30.0, 1).surface("rock")];
        plants(&on(cube(), change)).len() as f64 / plants(&on(cube(), |_| {})).len() as f64
    };
    assert!((share(&|layer| layer.density = 0.3) - 0.3).abs() < 0.01);
    for cover in [0.1, 0.5, 0.8] {
        assert!(
            (share(&|layer| layer.clumps = Some(Clumps::new(2.0, cover))) - cover).abs() < 0.02,
            "{cover}"
        );
    }
    // The four walls have half of their upper half, and the top is at the end of the range.
    let soft = share(&|layer| (layer.altitude, layer.soft.altitude) = (Some([0.0, 1000.0]), 30.0));
    assert!((soft - (1.0 + 4.0 * 0.25) / 6.0).abs() < 0.01, "{soft}");
    assert_keeps(|layer| layer.clumps = Some(Clumps::new(4.0, 0.5)), |_| None);
}

#[test]
fn clumps_make_patches_on_a_wall_and_not_stripes() {
    let wall = Shape::sheet(1, |a, b| [30.0 * a, 30.0 * b, 0.0]).surface("rock");
    let all = plants(&on([wall], |layer| layer.clumps = Some(Clumps::new(3.0, 0.5))));
    for (axis, start) in
        (0..2).flat_map(|axis| (-30..30).map(move |start| (axis, f64::from(start))))
    {
        let count =
            all.iter().filter(|one| (start..start + 1.0).contains(&one.position[axis])).count();
        assert!((30..260).contains(&count), "{count}");
    }
}

#[test]
fn vertex_colors_are_masks() {
    let red = |range, invert| {
        let mut factor = MaskFactor::new("vertex_red");
        (factor.range, factor.invert) = (range, invert);
        move |layer: &mut Layer| layer.masks.push(factor)
    };
    let beyond = |one: &Placement| within(one.position[0], [7.5, 99.0], 0.2);
    assert_keeps(red([0.75, 0.75], false), beyond);
    assert_keeps(red([0.75, 0.75], true), |one| beyond(one).map(|it| !it));
    // A ball has the same area at each X, so a linear mask keeps a quarter of its dark half.
    let dark = |rules| plants(&rules).iter().filter(|one| one.position[0] < 0.0).count() as f64;
    assert!((dark(ball(red([0.0, 1.0], false))) / dark(ball(|_| {})) - 0.25).abs() < 0.02);
}

#[test]
fn align_points_along_the_normal_as_far_as_max_tilt_lets_it() {
    let normals = grown(&ball(|_| {}));
    assert!(normals.values().all(|(_, one)| degrees(axis(one), one.position.into()) < 3.0));
    assert!(
        plants(&ball(|layer| layer.align = false))
            .iter()
            .all(|one| one.rotation[0] == 0.0 && one.rotation[2] == 0.0)
    );
    for most in [0.0, 25.0, 90.0, 150.0] {
        for (name, (_, one)) in grown(&ball(|layer| layer.max_tilt = most)) {
            let (normal, tilt) = (axis(&normals[&name].1), degrees(axis(&one), DVec3::Y));
            let slope = degrees(normal, DVec3::Y);
            assert!(
                tilt <= most + 1e-5 && (tilt - slope.min(most)).abs() < 0.3,
                "{tilt} for {slope}"
            );
            assert!(degrees(axis(&one), normal) < (slope - most).max(0.0) + 0.5);
        }
    }
    let leans = grown(&ball(|layer| layer.lean = 20.0))
        .into_iter()
        .map(|(name, it)| degrees(axis(&it.1), axis(&normals[&name].1)));
    let leans = Vec::from_iter(leans);
    assert!(
        leans.iter().all(|&lean| lean < 20.15)
            && (leans.iter().sum::<f64>() / leans.len() as f64 - 10.0).abs() < 0.3
    );
}

#[test]
fn meshes_scales_and_yaws_are_spread_as_on_the_ground() {
    let mut rules = on([Shape::floor(30.0, 1).surface("rock")], |layer| {
        layer.meshes = vec![MeshChoice::by_weight("tuft", 3.0), MeshChoice::by_weight("fern", 1.0)];
    });
    rules.meshes.push(Mesh::from_size("fern", [1.0; 3]));
    let all = grown(&rules);
    let mean = |value: &dyn Fn(&(String, Placement)) -> f64| {
        all.values().map(value).sum::<f64>() / all.len() as f64
    };
    assert!((mean(&|it| f64::from(it.0 == "fern")) - 0.25).abs() < 0.02);
    assert!((mean(&|it| it.1.scale.into()) - 1.25).abs() < 0.02);
    assert!(
        [0, 2]
            .iter()
            .all(|&axis| mean(&|it| turned(it.1.rotation, [0.0, 0.0, 1.0])[axis]).abs() < 0.02)
    );
    rules.layers[0].rotate = false;
    assert!(plants(&rules).iter().all(|one| one.rotation == [0.0, 0.0, 0.0, 1.0]));
}

#[test]
fn a_mesh_sinks_along_its_axis_and_an_upright_trunk_has_its_whole_foot_in_a_slope() {
    let mut rules = on([Shape::cube(10.0, 1).surface("rock")], |_| {});
    rules.meshes[0].sink = 0.25;
    for one in plants(&rules) {
        let touches = DVec3::from(one.position) + axis(&one) * 0.5 * f64::from(one.scale);
        assert!((touches.abs().max_element() - 10.0).abs() < 0.001);
    }
    let mut rules =
        on([Shape::sheet(1, |a, b| [9.0 * b, 4.5 * b, 9.0 * a]).surface("rock")], |layer| {
            layer.align = false
        });
    rules.meshes[0].set_foot(Some(Foot::new([0.0; 3], 0.4)));
    for Placement { position: [x, y, _], scale, .. } in plants(&rules) {
        assert!((y + 0.1 * f64::from(scale) - 0.5 * (x - 0.4 * f64::from(scale))).abs() < 0.001);
    }
}

#[test]
fn a_layer_keeps_its_distance_in_space_across_chunks_and_surfaces() {
    let surfaces = [Shape::ball(11.0, 8).surface("rock"), Shape::cube(9.0, 2).surface("voxels")];
    let all = plants(&on(surfaces.clone(), |_| {}));
    let spaced = plants(&on(surfaces, |layer| layer.avoid.push(Neighbor::new("lawn", 1.0))));
    let gap = |one: &Placement| {
        let others = spaced.iter().filter(|other| other.id != one.id);
        others
            .map(|other| DVec3::from(one.position).distance(other.position.into()))
            .fold(9.0, f64::min)
    };
    assert!(spaced.len() > 1200 && spaced.iter().all(|one| gap(one) >= 1.0 && all.binary_search_by_key(&one.id, |it| it.id).is_ok()));
    assert!(all.iter().step_by(9).all(|one| gap(one) < 3.0), "there is a hole");
}

#[test]
fn on_a_planet_up_is_outward() {
    let center = DVec3::new(40.0, -70.0, 10.0);
    let planet = |change: &dyn Fn(&mut Layer)| {
        let mut surface = Shape::cube(20.0, 2).surface("rock");
        (surface.position, surface.center) = (center.into(), Some(center.into()));
        grown(&on([surface], change))
    };
    let (aligned, outward) =
        (planet(&|_| {}), |one: &Placement| DVec3::from(one.position) - center);
    assert!(
        planet(&|layer| layer.align = false)
            .values()
            .all(|(_, one)| degrees(axis(one), outward(one)) < 0.13)
    );
    let kept =
        planet(&|layer| (layer.slope, layer.altitude) = (Some([0.0, 40.0]), Some([22.0, 99.0])));
    for (name, (_, one)) in &aligned {
        let tests = [
            within(degrees(axis(one), outward(one)), [0.0, 40.0], 0.01),
            within(outward(one).length(), [22.0, 99.0], 0.001),
        ];
        assert!(tests[0].zip(tests[1]).is_none_or(|(a, b)| (a && b) == kept.contains_key(name)));
    }
    let mut rules = ball(|layer| layer.biome = Some([0.0, 0.3]));
    (rules.biome.size, rules.surfaces[0].center) = (2.0, Some([0.0; 3]));
    assert!((plants(&rules).len() as f64 / plants(&ball(|_| {})).len() as f64 - 0.3).abs() < 0.03);
}

#[test]
fn the_wind_blows_around_a_planet_at_full_strength() {
    let mut rules = ball(|_| {});
    rules.meshes[0].wind = Some(WindProfile::grass().into());
    let mut def = WindDef::default();
    (def.strength, def.direction, def.fronts.strength) = (0.7, [1.0, 0.0], 0.0);
    let mut wind = Wind::new(&rules, &def).unwrap();
    // The mean of a plant's lean over a minute.
    let mut lean = |rotation: glam::Quat, start: f64| {
        let plant = Transform { rotation: rotation.into(), ..Transform::new(0, [0.0; 3]) };
        let moved = (0..600).map(|step| {
            wind.advance(start + 0.1 * f64::from(step));
            let sway = wind.frame().sway_on_surface("tuft", &plant).unwrap();
            glam::Vec3::from(
                sway.vertex([0.0, 2.0, 0.0], [0.0, 1.0, 0.0], &WindWeights::default(), 2.0)
                    .displacement,
            )
        });
        rotation.inverse() * moved.sum::<glam::Vec3>() / 600.0
    };
    let (level, on_the_side) =
        (lean(glam::Quat::IDENTITY, 0.0), lean(glam::Quat::from_rotation_z(1.1), 60.0));
    assert!(
        level.x > 0.1 && on_the_side.distance(level) < 0.1 * level.x,
        "{level} and {on_the_side}"
    );
}

#[test]
fn tints_follow_their_source_and_move_no_plant() {
    let reds =
        |by: TintBy| {
            let rules = ball(|layer| layer.tint = Some(Tint::new([[0; 3], [255; 3]], by)));
            let (preview, mut all) =
                (Preview::new(&rules, &Ground::none(), EVERYWHERE).unwrap(), Vec::new());
            assert_eq!(
                preview.digest(),
                Preview::new(&ball(|_| {}), &Ground::none(), EVERYWHERE).unwrap().digest()
            );
            let tinter = preview.layers()[0].tinter().unwrap();
            preview.for_each_batch(|it| {
                all.extend(it.instances().iter().map(|&one| {
                    (it.position(one), f64::from(tinter.color_of(&it, one)[0]) / 255.0)
                }))
            });
            all
        };
    assert!(
        reds(TintBy::Altitude([-15.0, 15.0]))
            .iter()
            .all(|(at, red)| (red - (15.0 + at[1]) / 30.0).abs() < 0.003)
    );
    assert!(
        reds(TintBy::Mask("vertex_red".into()))
            .iter()
            .all(|(at, red)| (red - (15.0 + at[0]) / 30.0).abs() < 0.005)
    );
    for all in [reds(TintBy::Random), reds(TintBy::Noise(2.0))] {
        assert!(
            (all.iter().filter(|it| it.1 < 0.25).count() as f64 / all.len() as f64 - 0.25).abs()
                < 0.03
        );
    }
}

#[test]
fn explain_names_the_rule_and_agrees_with_what_grows() {
    let rules = ball(|layer| (layer.slope, layer.density) = (Some([0.0, 100.0]), 0.7));
    let (all, (world, _)) = (grown(&rules), started(rules, [0.0; 3]));
    for one in plants(&ball(|_| {})).iter().step_by(150) {
        let found = world.explain_at(one.position).unwrap().remove(0);
        assert_eq!((found.id, found.height), (one.id, Some(one.position[1])));
        assert_eq!(found.mesh.is_some(), all.contains_key(&("lawn".into(), one.id)));
        assert_eq!(found.mesh.is_some(), found.rejections.is_empty());
    }
    assert!(
        world.explain_at([0.0, -15.0, 0.0]).unwrap()[0]
            .to_string()
            .contains("° is outside 0 to 100")
    );
    assert!(
        world.explain([0.0; 2]).unwrap()[0].height.unwrap() > 14.9,
        "from above, the top counts"
    );
    assert_eq!(
        world.explain([99.0; 2]).unwrap()[0].to_string(),
        "lawn: no surface named rock or voxels is here"
    );
}

#[test]
fn a_felled_plant_keeps_the_color_and_the_variation_that_it_was_drawn_with() {
    let by = TintBy::Mask("vertex_red".into());
    let rules = ball(|layer| layer.tint = Some(Tint::new([[0; 3], [255; 3]], by)));
    let ((mut world, _), mut set) =
        (started(rules, [0.0; 3]), draw::DrawSet::new(Default::default()));
    world.settle();
    set.settle(&world, &draw::Camera::perspective([0.0; 3], 60.0, 1000.0)).for_each(drop);
    let drawn = Vec::from_iter(set.parts().map(|part| {
        let mut color = [0; 4];
        part.write_colors(0..1, draw::ColorFormat::Srgba8, &mut color).unwrap();
        (part.transform(0).unwrap(), part.variation(0).unwrap(), color)
    }));
    assert!(drawn.iter().any(|(.., color)| (9..250).contains(&color[0])));
    for (own, variation, color) in drawn {
        assert_eq!(own.custom, world.find("lawn", own.id).unwrap().unwrap().transform.custom);
        world.remove("lawn", own.id).unwrap();
        world.settle();
        assert_eq!(world.color_of("lawn", &own), color[..3]);
        assert!((world.variation_of("lawn", &own) - variation).abs() <= 1.0 / 65_536.0);
    }
}
