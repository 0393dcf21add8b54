//! The follow rule exactly at its limits, where the plain version in `rule.rs` cannot decide.

use super::*;
use crate::fixtures::*;

/// Returns the rule's result for an instance at zero, when flat ground is tilted around it and
/// lifted.
fn followed(rule: &FollowRule, authored: &Transform, rise: f32, [x, z]: [f32; 2]) -> Followed {
    let mut ground = plain();
    let before = ground.sample([0.0; 2]);
    ground.edit().write_heights([0; 2], 2, &[rise, rise + x, rise + z, rise + x + z]).unwrap();
    rule.apply(authored, before, ground.sample([0.0; 2]))
}

fn tree() -> Transform {
    Transform::new(0, [0.0; 3])
}

#[test]
fn the_clear_margin_itself_is_borne_upward_and_downward() {
    let rule = group_def(|rule| (rule.mode, rule.clear_margin) = (FollowMode::Clear, 0.5)).rule;
    for sign in [1.0, -1.0] {
        let hidden = |rise: f32| followed(&rule, &tree(), sign * rise, [0.0; 2]).hidden;
        assert_eq!([0.5, 0.5f32.next_up()].map(hidden), [None, Some(Reason::Cleared)]);
    }
}

#[test]
fn the_slope_limit_itself_is_borne_along_either_axis() {
    let hidden = |limit, gradient| {
        followed(&group_def(|rule| rule.slope_limit = limit).rule, &tree(), 0.0, gradient).hidden
    };
    for gradient in [[1.0, 0.0], [0.0, 1.0]] {
        assert_eq!(hidden(45.0, gradient), None);
        assert_eq!(hidden(45.0, gradient.map(|part| part * 1.0001)), Some(Reason::Slope));
    }
}

#[test]
fn what_need_not_move_or_turn_keeps_every_bit() {
    let mut authored = Transform::new(0, [0.0, -0.0, 0.0]);
    authored.rotation = [1e-9, 0.6, -0.0, 0.8];
    let aligning = |max_tilt| group_def(|rule| (rule.align, rule.max_tilt) = (true, max_tilt)).rule;
    let still = followed(&aligning(30.0), &authored, 0.0, [0.0; 2]).transform;
    assert!(still.position[1].is_sign_negative());

    for (max_tilt, gradient) in [(30.0, [0.0; 2]), (1e-30, [0.5, 0.25])] {
        let lifted = followed(&aligning(max_tilt), &authored, 2.0, gradient).transform;
        assert_eq!(lifted.position[1], 2.0);
        assert_eq!(lifted.rotation.map(f32::to_bits), authored.rotation.map(f32::to_bits));
    }
}

#[test]
fn a_tiny_part_of_a_rotation_counts_as_zero_when_it_turns() {
    let rule = group_def(|rule| rule.align = true).rule;
    let [tiny, zero] = [1e-30, 0.0].map(|z| {
        let authored = Transform { rotation: [z, 0.0, 0.0, 1.0], ..tree() };
        followed(&rule, &authored, 0.0, [0.25, 0.0]).transform.rotation
    });
    assert_eq!(tiny, zero);
    assert!(tilt(zero) > 10.0);
}
