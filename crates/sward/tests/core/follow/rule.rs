//! Compares the follow rule with a plain version in `f64` that uses `glam`.

use glam::{DQuat, DVec3};
use sward_scenes::Random;

use super::*;
use crate::fixtures::*;

fn normal(sample: GroundSample) -> DVec3 {
    DVec3::from_array(sample.normal.map(f64::from)).normalize()
}

/// The rotation with which the ground's normal has turned, within a limit.
pub(super) fn turn(before: GroundSample, now: GroundSample, max_tilt: f64) -> DQuat {
    let [before, now] = [before, now].map(|sample| {
        let (axis, angle) = DQuat::from_rotation_arc(DVec3::Y, normal(sample)).to_axis_angle();
        DQuat::from_axis_angle(axis, angle.min(max_tilt.to_radians()))
    });
    now * before.inverse()
}

/// Why the rule hides something whose ground has moved by up to `shift`. `Err` if it is too near a
/// limit to say.
pub(super) fn hiding(
    rule: &FollowRule,
    now: GroundSample,
    shift: f64,
) -> Result<Option<Reason>, ()> {
    let slope = normal(now).angle_between(DVec3::Y).to_degrees();
    if (slope - rule.slope_limit).abs() < 0.01 || (shift - rule.clear_margin).abs() < 1e-3 {
        return Err(());
    }
    let is_cleared = rule.mode == FollowMode::Clear && shift > rule.clear_margin;
    Ok((slope > rule.slope_limit)
        .then_some(Reason::Slope)
        .or(is_cleared.then_some(Reason::Cleared)))
}

pub(super) fn sculpted(random: &mut Random, ground: &mut Ground, center: [f64; 2]) {
    for _ in 0..12 {
        let (at, radius) = (random.near(center, 60.0), random.between(3.0, 30.0));
        ground.edit().raise(at, radius, random.between(-6.0, 6.0)).unwrap();
        ground.edit().hole(random.near(center, 60.0), 2.0).unwrap();
    }
}

#[test]
fn the_rule_agrees_with_a_plain_version() {
    let mut seen = std::collections::HashSet::new();
    for seed in 0..60 {
        let random = &mut Random(seed);
        let (mut ground, rule) =
            (random.ground([0.0; 2]), FollowRule::default().with(&random.overrides(false)));
        let authored_ground = ground.clone();
        sculpted(random, &mut ground, [0.0; 2]);
        for id in 0..500 {
            let point = random.near([0.0; 2], 80.0);
            let (authored, samples) =
                (random.transform(id, point), [&authored_ground, &ground].map(|g| g.sample(point)));
            let Followed { transform, hidden, .. } = rule.apply(&authored, samples[0], samples[1]);
            seen.insert(hidden);
            let [Some(before), Some(now)] = samples else {
                let falls = samples[0].is_some() && rule.mode != FollowMode::Stay;
                assert_eq!((transform, hidden), (authored, falls.then_some(Reason::Hole)));
                continue;
            };
            if before == now || rule.mode == FollowMode::Stay {
                assert_eq!((transform, hidden), (authored, None));
                continue;
            }

            let rise = f64::from(now.height) - f64::from(before.height);
            assert!(
                hiding(&rule, now, rise.abs()).is_err()
                    || hiding(&rule, now, rise.abs()) == Ok(hidden)
            );
            assert!((transform.position[1] - authored.position[1] - rise).abs() < 1e-6);
            let turn = if rule.align { turn(before, now, rule.max_tilt) } else { DQuat::IDENTITY };
            let expected = turn * DQuat::from_array(authored.rotation.map(f64::from));
            assert!(
                expected.abs_diff_eq(DQuat::from_array(transform.rotation.map(f64::from)), 1e-5)
            );
            let mut rest = Transform { rotation: authored.rotation, ..transform };
            rest.position[1] = authored.position[1];
            assert_eq!(rest, authored);
        }
    }
    assert_eq!(seen.len(), 4, "{seen:?}");
}

#[test]
fn alignment_stops_at_the_tilt_limit_and_keeps_the_yaw() {
    let mut ground = plain();
    let before = ground.sample([0.0; 2]);
    ground.edit().write_heights([-32; 2], 65, &slope(30.0)).unwrap();
    for (max_tilt, expected) in [(90.0, 30.0), (10.0, 10.0), (0.0, 0.0)] {
        let rule = group_def(|rule| (rule.align, rule.max_tilt) = (true, max_tilt)).rule;
        let tree = Transform::new(0, [0.0; 3]).with_yaw(90.0);
        let rotation = rule.apply(&tree, before, ground.sample([0.0; 2])).transform.rotation;
        assert!((tilt(rotation) - expected).abs() < 1e-4);
        // A quarter turn takes +Z to +X, which now points up the slope.
        let (sin, cos) = f64::to_radians(expected).sin_cos();
        assert!(
            DVec3::from(turned(rotation, [0.0, 0.0, 1.0]))
                .abs_diff_eq(DVec3::new(cos, sin, 0.0), 1e-6)
        );
    }
}

#[test]
fn a_yaw_is_what_the_standard_library_gives() {
    for degrees in (-1500..1500).map(|halves| f64::from(halves) / 2.0) {
        let forward =
            turned(Transform::new(0, [0.0; 3]).with_yaw(degrees).rotation, [0.0, 0.0, 1.0]);
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert!(DVec3::from(forward).abs_diff_eq(DVec3::new(sin, 0.0, cos), 1e-6), "{degrees}");
    }
    let transform = Random(1).transform(0, [1e6, 5.0]);
    let expected = glam::Mat4::from_scale_rotation_translation(
        transform.scale.into(),
        glam::Quat::from_array(transform.rotation),
        glam::vec3(1.0, transform.position[1] as f32, 5.0),
    );
    assert!(expected.abs_diff_eq(
        glam::Mat4::from_cols_array_2d(&transform.matrix([999_999.0, 0.0, 0.0])),
        1e-6
    ));
}

#[test]
fn only_written_keys_override_from_the_defaults_to_the_layer_to_its_table_to_the_mesh() {
    let defaults =
        group_def(|rule| (rule.slope_limit, rule.max_tilt, rule.clear_margin) = (70.0, 60.0, 2.0))
            .rule;
    let (mut layer, mut mesh) = (Layer::new("forest", "pine"), Mesh::from_size("pine", [1.0; 3]));
    assert_eq!(defaults.for_layer(&layer, &mesh), defaults);
    let keys = |r: FollowRule| (r.mode, r.slope_limit, r.align, r.max_tilt, r.clear_margin);

    (layer.slope, layer.align, layer.max_tilt) = (Some([5.0, 35.0]), true, 20.0);
    assert_eq!(
        keys(defaults.for_layer(&layer, &mesh)),
        (FollowMode::Follow, 35.0, true, 20.0, 2.0)
    );
    (layer.follow.mode, layer.follow.slope_limit) = (Some(FollowMode::Clear), Some(40.0));
    (mesh.follow.slope_limit, mesh.follow.align) = (Some(45.0), Some(false));
    assert_eq!(
        keys(defaults.for_layer(&layer, &mesh)),
        (FollowMode::Clear, 45.0, false, 20.0, 2.0)
    );
    assert_eq!(
        keys(defaults.for_mesh(&layer.follow, &mesh)),
        (FollowMode::Clear, 45.0, false, 60.0, 2.0)
    );
    assert_eq!(
        keys(defaults.for_actor(&layer.follow, None)),
        (FollowMode::Clear, 40.0, false, 60.0, 2.0)
    );
}

#[test]
fn a_changed_follow_rule_changes_the_inputs_digest() {
    let digest = |change: fn(&mut Rules)| {
        let mut rules = lawn(|_| {});
        change(&mut rules);
        rules.inputs_digest(&plain()).unwrap()
    };
    assert_eq!(digest(|_| {}), digest(|rules| rules.layers[0].follow.clear_margin = Some(0.25)));
    assert_ne!(digest(|_| {}), digest(|rules| rules.follow.slope_limit = 50.0));
    assert_ne!(digest(|_| {}), digest(|rules| rules.meshes[0].follow.align = Some(true)));
}
