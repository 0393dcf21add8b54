//! How vertices move.

use glam::{DVec3, Vec3};
use sward_scenes::{Random, Weather};

use super::*;

/// Calls `check` for instances of each mesh in random winds, sources and benders included.
fn in_any_wind(degrees: f64, mut check: impl FnMut(WindFrame<'_>, &Mesh, Transform, &mut Random)) {
    for seed in 0..60 {
        let (weather, random) = (Weather::random(seed, degrees), &mut Random(seed));
        trace(&mut weather.planned(), [0.0, 30.0], 1.7, |wind| {
            weather.rules.meshes.iter().for_each(|mesh| {
                check(wind.frame(), mesh, random.instance(weather.center), random)
            });
        });
    }
}

fn moved(sway: &Sway, position: Vec3, weights: &WindWeights) -> DVec3 {
    sway.vertex(position.into(), [0.0; 3], weights, 2.0).position.into()
}

#[test]
fn roots_stay_put_and_no_stem_is_pushed_under_them() {
    in_any_wind(120.0, |frame, mesh, mut instance, random| {
        let ([low, high], state) = (mesh.bounds, frame.state(&mesh.name).unwrap());
        let start = low[1] + (high[1] - low[1]) * f64::from(state.height_start) * 0.999;
        let (root, _) = random.vertex([low, [high[0], start, high[2]]]);
        let sway = frame.sway(&mesh.name, &instance).unwrap();
        assert_eq!(
            sway.vertex(root, [0.0; 3], &WindWeights::default(), 2.0).displacement,
            [0.0; 3]
        );

        instance = Transform::new(0, instance.position);
        let tip = frame.sway(&mesh.name, &instance).unwrap().point([0.0, high[1] as f32, 0.0]);
        assert!(tip[1] - instance.position[1] > start);
    });
}

#[test]
fn a_steady_lean_is_an_arc_of_a_circle() {
    let mut profile = WindProfile::bush();
    (profile.shared.bend, profile.shared.oscillation, profile.height_start) =
        (20.0.into(), 0.0.into(), 0.2);
    let sway =
        steady(profile, 10.0, 0.5).frame().sway(PLANT, &Transform::new(0, [0.0; 3])).unwrap();
    let radius = 8.0 / 20f64.to_radians();
    for along in [0.0, 2.0, 5.0, 8.0] {
        let (sin, cos) = (along / radius).sin_cos();
        let swayed = sway.vertex(
            [0.0, 2.0 + along as f32, 0.0],
            [1.0, 0.0, 0.0],
            &WindWeights::default(),
            0.0,
        );
        assert!(apart(swayed.position, [radius * (1.0 - cos), 2.0 + radius * sin, 0.0]) < 0.01);
        assert!(apart(swayed.normal.map(f64::from), [cos, -sin, 0.0]) < 0.005);
    }
}

#[test]
fn a_stem_keeps_its_length_however_far_it_bends() {
    in_any_wind(90.0, |frame, mesh, instance, _| {
        let (sway, top) = (frame.sway(&mesh.name, &instance).unwrap(), mesh.bounds[1][1]);
        let stem: Vec<_> =
            (0..=40).map(|at| sway.point([0.1, top as f32 * at as f32 / 40.0, 0.0])).collect();
        let length: f64 = stem.windows(2).map(|pair| apart(pair[0], pair[1])).sum();
        assert!(
            (length / (top * f64::from(instance.scale[1].abs())) - 1.0).abs() < 0.02,
            "{length} of {top}"
        );
    });
}

/// The weights of a vertex at the end of an arm.
fn along(arm: Vec3, limit: f32) -> [f32; 4] {
    arm.normalize().extend(arm.length() / limit).into()
}

#[test]
fn branches_and_twigs_keep_their_length_and_their_seams() {
    let mut farthest = 0.0f64;
    in_any_wind(120.0, |frame, mesh, instance, random| {
        let (sway, state) =
            (frame.sway(&mesh.name, &instance).unwrap(), frame.state(&mesh.name).unwrap());
        let (foot, phases) = random.vertex(mesh.bounds);
        let limits = [state.branch1_stretch_limit, state.branch2_stretch_limit];
        let [branch, twig] =
            limits.map(|limit| Vec3::from(random.unit()) * limit * random.between(0.1, 1.0) as f32);
        let (foot, none) = (Vec3::from(foot), WindWeights::default());
        let at_foot = WindWeights {
            branch1: branch.normalize().extend(0.0).into(),
            branch2: [0.0; 4],
            ripple: 0.0,
            ..phases
        };
        let at_fork =
            WindWeights { branch1: along(branch, limits[0]), branch2_phase: 0.0, ..at_foot };
        let at_tip = WindWeights {
            branch2: along(twig, limits[1]),
            branch2_phase: phases.branch2_phase,
            ..at_fork
        };
        let [a, b, c] = [(foot, at_foot), (foot + branch, at_fork), (foot + branch + twig, at_tip)]
            .map(|(at, weights)| moved(&sway, at, &weights));

        let (scale, hair) = (Vec3::from(instance.scale), 1e-5 * mesh.bounds[1][1]);
        assert!(a.distance(moved(&sway, foot, &none)) < hair);
        assert!((a.distance(b) - f64::from((branch * scale).length())).abs() < hair);
        assert!((b.distance(c) - f64::from((twig * scale).length())).abs() < hair);
        farthest = farthest.max(b.distance(moved(&sway, foot + branch, &none)) / a.distance(b));
    });
    assert!(farthest > 0.5);
}

#[test]
fn a_leaf_stays_on_its_twig_and_no_normal_opens_a_seam() {
    let mut wind = wind_of(WindProfile::broadleaf(), 15.0, 1.0);
    let (random, instance) = (&mut Random(2), Transform::new(0, [0.0; 3]).with_yaw(70.0));
    let stretches = trace(&mut wind, [0.0, 60.0], 30.0, |wind| {
        let sway = wind.frame().sway(PLANT, &instance).unwrap();
        let (stalk, leaf) = random.vertex([[-4.0, 5.0, -4.0], [4.0, 15.0, 4.0]]);
        let [front, back] = [(); 2].map(|()| sway.vertex(stalk, random.unit(), &leaf, 2.0));
        assert!(
            front.position == back.position
                && (Vec3::from(front.normal).length() - 1.0).abs() < 1e-5
        );

        let (stalk, on_twig) = (Vec3::from(stalk), WindWeights { ripple: 0.0, ..leaf });
        let blade = moved(&sway, stalk + 0.3 * Vec3::from(random.unit()), &on_twig);
        assert!(moved(&sway, stalk, &leaf).distance(moved(&sway, stalk, &on_twig)) < 0.11);
        (blade.distance(moved(&sway, stalk, &on_twig)) - 0.3).abs()
    });
    assert!(most(stretches) < 0.1);
}

#[test]
fn the_wind_blows_the_same_way_whatever_the_yaw_scale_or_height_of_the_ground() {
    let mut def = blowing(0.7);
    (def.direction, def.fronts.strength) = ([-0.6, 0.8], 0.0);
    let mut wind = Wind::new(&rules_of(WindProfile::bush(), 2.0), &def).unwrap();
    let random = &mut Random(3);
    let path = trace(&mut wind, [0.0, 100.0], 10.0, |wind| {
        let (plain, scale) = (tip_at(wind, [7.0, 0.0, -2.0]), random.between(0.2, 5.0));
        let mut other = Transform::new(0, [7.0, random.between(-900.0, 900.0), -2.0])
            .with_yaw(random.between(0.0, 360.0));
        other.scale = [random.pick(&[1.0, -1.0, 3.0]), scale as f32, random.pick(&[1.0, -0.5])];
        let sway = wind.frame().sway(PLANT, &other).unwrap();
        let tip = sway.vertex([0.0, 2.0, 0.0], [0.0; 3], &WindWeights::default(), 2.0).displacement;
        assert!(apart(tip.map(|part| f64::from(part) / scale), plain) < 1e-5);
        DVec3::from(plain)
    });
    assert!(
        path.iter().sum::<DVec3>().with_y(0.0).normalize().distance(DVec3::new(-0.6, 0.0, 0.8))
            < 0.02
    );
}

#[test]
fn a_meadow_does_not_sway_in_unison_unless_it_is_told_to() {
    let swing_of_the_mean = |independence: f64, spacing: f64| {
        let mut profile = WindProfile::grass();
        profile.shared.independence = independence;
        let means = trace(&mut steady(profile, 0.5, 0.3), [0.0, 3.0], 10.0, |wind| {
            let tips = (0..900).map(|at| {
                tip_at(wind, [f64::from(at % 30) * spacing, 0.0, f64::from(at / 30) * spacing])[0]
            });
            mean(&tips.collect::<Vec<_>>())
        });
        most(means.iter().map(|x| (x - mean(&means)).abs()))
    };
    for spacing in [0.3, 0.5, 1.0, 10.0] {
        assert!(swing_of_the_mean(1.0, spacing) < 0.1 * swing_of_the_mean(0.0, spacing));
    }
}

#[test]
fn detail_fades_the_ripple_out_and_then_the_branches_and_never_the_sway() {
    let mut wind = wind_of(WindProfile::broadleaf(), 15.0, 0.8);
    wind.advance(4.0);
    let sway = wind.frame().sway(PLANT, &Transform::new(0, [0.0; 3])).unwrap();
    let all = WindWeights {
        branch1: [0.0, 0.6, 0.8, 0.7],
        branch2: [0.8, 0.0, 0.6, 0.9],
        branch1_phase: 0.3,
        branch2_phase: 0.6,
        ripple: 1.0,
    };
    let at = |weights: &WindWeights, detail| {
        sway.vertex([1.6, 13.0, 5.4], [0.0, 1.0, 0.0], weights, detail)
    };
    let no_ripple = WindWeights { ripple: 0.0, ..all };
    assert_eq!(
        (at(&all, 1.0), at(&all, 0.0)),
        (at(&no_ripple, 2.0), at(&WindWeights::default(), 2.0))
    );
    assert_eq!(
        (at(&all, -5.0), at(&all, f32::NAN), at(&all, 9.0)),
        (at(&all, 0.0), at(&all, 0.0), at(&all, 2.0))
    );
    assert!(apart(at(&all, 2.0).position, at(&all, 1.0).position) > 0.005);
    assert!(Vec3::from(at(&all, 2.0).normal).angle_between(at(&all, 1.0).normal.into()) > 0.05);
    assert!(
        apart(at(&all, 1.0).position, at(&all, 0.0).position) > 0.2
            && at(&all, 0.0).displacement[0] > 0.2
    );
    let path: Vec<_> = (0..=2000).map(|step| at(&all, step as f32 / 1000.0).position).collect();
    assert!(longest_step(&path) < 0.002);
}

#[test]
fn no_vertex_passes_its_bound_and_the_bound_is_not_idle() {
    for degrees in [3.0, 30.0, 120.0] {
        let mut closest = [0.0f32; 3];
        in_any_wind(degrees, |frame, mesh, instance, random| {
            let sway = frame.sway(&mesh.name, &instance).unwrap();
            let scale = Vec3::from(instance.scale).abs().max_element();
            let bounds = [
                sway.bound(),
                frame.bound(&mesh.name) * scale,
                frame.greatest_bound(&mesh.name) * scale,
            ];
            assert!(bounds[0] <= bounds[1] * 1.0001 && bounds[1] <= bounds[2]);
            // Climbs toward the worst vertex, one part at a time.
            let (mut worst, mut farthest) = (random.vertex(mesh.bounds), 0.0);
            for _ in 0..40 {
                let (mut tried, (position, weights)) = (worst, random.vertex(mesh.bounds));
                match random.below(4) {
                    0 => tried.0 = position,
                    1 => {
                        (tried.1.branch1, tried.1.branch1_phase) =
                            (weights.branch1, weights.branch1_phase)
                    }
                    2 => {
                        (tried.1.branch2, tried.1.branch2_phase) =
                            (weights.branch2, weights.branch2_phase)
                    }
                    _ => tried.1.ripple = weights.ripple,
                }
                let meters = Vec3::from(
                    sway.vertex(tried.0, [0.0; 3], &tried.1, random.pick(&[2.0, 2.0, 0.6]))
                        .displacement,
                )
                .length();
                assert!(meters <= bounds[0], "{meters} m, past {bounds:?}");
                if meters > farthest {
                    (worst, farthest) = (tried, meters);
                }
            }
            closest = [0, 1, 2].map(|which| closest[which].max(farthest / bounds[which]));
        });
        assert!(closest[0] > 0.75 && closest[1] > 0.6 && closest[2] > 0.4, "{closest:?}");
    }
}

#[test]
fn a_mesh_or_an_instance_with_no_size_gives_no_nan() {
    let weights = Random(1).vertex([[0.0; 3]; 2]).1;
    for (height, scale) in [(0.0, 1.0), (2.0, 0.0), (1e-30, 1e-30), (20_000.0, 10_000.0)] {
        let mut wind = wind_of(WindProfile::conifer(), height, 1.0);
        wind.set_bender(0.0, 0, Bender::new([0.0; 3], 1.0))
            .and(wind.blast(0.0, [0.0; 3], 1.0, 1000.0))
            .unwrap();
        wind.advance(0.2);
        let sway = wind
            .frame()
            .sway(PLANT, &Transform { scale: [scale; 3], ..Transform::new(0, [0.0; 3]) })
            .unwrap();
        let swayed = sway.vertex([0.0, height as f32, 0.0], [0.0, 1.0, 0.0], &weights, 2.0);
        assert!(
            DVec3::from(swayed.position).is_finite()
                && Vec3::from(swayed.normal).is_finite()
                && sway.bound().is_finite()
        );
    }
}
