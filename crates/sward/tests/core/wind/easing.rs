//! Strength and direction ease, and gusts rise, hold and fall.

use sward_scenes::Random;

use super::*;

fn answering_in(strength: f64, direction: f64) -> WindProfile {
    let mut profile = WindProfile::bush();
    (profile.response.strength, profile.response.direction) = (strength, direction);
    profile
}

fn strength(wind: &mut Wind) -> f64 {
    state(wind).strength.into()
}

fn direction(wind: &mut Wind) -> [f64; 3] {
    state(wind).direction.map(f64::from)
}

#[test]
fn calm_to_full_takes_the_response_time_and_never_overshoots() {
    for (seconds, target) in [(0.0, 1.0), (0.7, 1.0), (4.0, 1.0), (30.0, 1.0), (8.0, 0.25)] {
        let mut wind = steady(answering_in(seconds, 1.0), 2.0, 0.0);
        wind.set_strength(1.0, target).unwrap();
        let path = trace(&mut wind, [1.0, 40.0], 100.0, strength);
        let arrived = path.iter().position(|&strength| strength == target).unwrap() as f64 / 100.0;
        assert!((arrived - seconds * target.sqrt()).abs() < 0.08, "{arrived} s, for {seconds}");
        assert!(path.is_sorted() && path[0] == 0.0);
    }
}

#[test]
fn a_half_turn_takes_its_response_time_and_keeps_its_length() {
    for from in [[1.0, 0.0], [-1.0, 0.0], [0.0, -2.0], [0.6, 0.8], [-3.0, 4.0]] {
        let mut wind = steady(answering_in(1.0, 6.0), 2.0, 0.5);
        wind.set_direction(0.0, from)
            .and(wind.preroll(0.0))
            .and(wind.set_direction(1.0, from.map(|part| -part)))
            .unwrap();
        let path = trace(&mut wind, [1.0, 9.0], 100.0, direction);
        let to = glam::DVec3::new(-from[0], 0.0, -from[1]).normalize().to_array();
        assert!(most(path.iter().map(|&d| (apart(d, [0.0; 3]) - 1.0).abs())) < 1e-6);
        // At its fastest, it turns at twice the mean rate.
        assert!(longest_step(&path) < 1.01 * std::f64::consts::TAU / 600.0);
        assert!(
            apart(path[0], to) > 1.999
                && apart(path[580], to) > 1e-3
                && apart(path[606], to) < 1e-6
        );
    }
    let mut wind = steady(answering_in(1.0, 6.0), 2.0, 0.5);
    wind.set_direction(0.0, [-1.0, 0.0]).unwrap();
    wind.advance(3.0);
    assert!(direction(&mut wind)[2] > 0.99);
}

#[test]
fn it_turns_the_shorter_way_across_the_seam_of_the_angles() {
    let mut wind = steady(answering_in(1.0, 6.0), 2.0, 0.5);
    wind.set_direction(0.0, [-1.0, 0.3])
        .and(wind.preroll(0.0))
        .and(wind.set_direction(0.0, [-1.0, -0.3]))
        .unwrap();
    let path = trace(&mut wind, [0.0, 4.0], 100.0, direction);
    assert!(path.iter().all(|direction| direction[0] < -0.95) && path[400][2] < -0.28);
}

#[test]
fn interruptions_pop_neither_the_value_nor_its_rate() {
    let (mut wind, random) = (steady(answering_in(4.0, 4.0), 2.0, 0.5), &mut Random(1));
    let path = trace(&mut wind, [0.0, 300.0], 32.0, |wind| {
        let [x, _, z] = direction(wind);
        if random.chance(0.03) {
            let any = random.near([0.0; 2], 1.0);
            wind.set_strength(wind.seconds(), random.pick(&[0.0, 1.0, 0.4])).unwrap();
            wind.set_direction(wind.seconds(), random.pick(&[[-x, -z], any])).unwrap();
        }
        [strength(wind), x, z]
    });
    let jerk = |axis: usize| {
        most(path.windows(3).map(|p| (p[0][axis] - 2.0 * p[1][axis] + p[2][axis]).abs()))
    };
    // The acceleration that covers the whole range in 128 steps, and twice that on landing.
    let step = 4.0 / (128.0 * 128.0);
    assert!((step..2.01 * step).contains(&jerk(0)), "{}", jerk(0) / step);
    assert!(jerk(1).max(jerk(2)) < 16.0 * step, "{}", jerk(1) / step);
}

#[test]
fn it_starts_up_from_calm_unless_it_is_prerolled() {
    let mut def = blowing(0.6);
    def.preroll = false;
    let mut wind = Wind::new(&rules_of(answering_in(20.0, 1.0), 2.0), &def).unwrap();
    wind.preroll(2.0).unwrap();
    let path = trace(&mut wind, [0.0, 2.0], 100.0, strength);
    assert!(path[0] == 0.0 && (0.01..0.04).contains(&path[199]) && path[200] >= 0.6);
    assert!(strength(&mut wind_of(answering_in(20.0, 1.0), 2.0, 0.6)) >= 0.6);
}

#[test]
fn one_mesh_keeps_its_own_wind_until_it_is_handed_back() {
    let mut wind = steady(WindProfile::bush(), 2.0, 0.5);
    wind.set_mesh_strength(1.0, PLANT, 0.125).and(wind.set_strength(2.0, 0.75)).unwrap();
    wind.set_direction(2.0, [0.0, 1.0])
        .and(wind.set_mesh_direction(10.0, PLANT, [-1.0, 0.0]))
        .unwrap();
    wind.hand_back(20.0, PLANT).unwrap();
    let path = trace(&mut wind, [0.0, 30.0], 100.0, |wind| {
        [strength(wind), direction(wind)[0], direction(wind)[2]]
    });
    assert_eq!(
        [900, 1900, 3000].map(|frame| path[frame]),
        [[0.125, 0.0, 1.0], [0.125, -1.0, 0.0], [0.75, 0.0, 1.0]]
    );
    assert!(longest_step(&path) < 0.02);
    assert_eq!(
        complaint(wind.hand_back(31.0, "rock")),
        "no mesh with a wind profile is named \"rock\""
    );
}

#[test]
fn a_new_profile_is_blended_in_and_the_sway_goes_on() {
    let mut wind = wind_of(WindProfile::conifer(), 10.0, 0.6);
    let mut wild = WindProfile::conifer();
    (wild.shared.bend, wild.shared.speed, wild.gusts.interval) = (50.0.into(), 0.8.into(), 11.0);
    wind.set_profile(5.0, PLANT, wild).unwrap();
    let path = trace(&mut wind, [0.0, 5.5], 1000.0, |wind| tip_at(wind, [0.0; 3]));
    assert!(
        longest_step(&path) < 0.02 && path[5500][0] - path[5000][0] > 1.5,
        "{}",
        longest_step(&path)
    );
    assert_eq!(state(&wind).shared.bend, 50f64.to_radians() as f32);
    wind.set_profile(6.0, PLANT, WindProfile::bush()).and(wind.preroll(6.0)).unwrap();
    wind.advance(6.0);
    assert!(state(&wind).shared.bend < 0.5 && state(&wind).ripple.independence == 3.0);
}

#[test]
fn a_new_independence_does_not_make_leaves_strobe() {
    let [plain, changed] = [1.5, 3.0].map(|independence| {
        let (mut wind, mut profile) =
            (wind_of(WindProfile::broadleaf(), 20.0, 0.5), WindProfile::broadleaf());
        profile.ripple.independence = independence;
        wind.set_profile(1.0, PLANT, profile).unwrap();
        longest_step(&trace(&mut wind, [0.0, 12.0], 240.0, |wind| {
            let sway = wind.frame().sway(PLANT, &Transform::new(0, [0.0; 3])).unwrap();
            let leaf = WindWeights { ripple: 1.0, ..WindWeights::default() };
            sway.vertex([3.0, 18.0, 3.0], [0.0, 1.0, 0.0], &leaf, 2.0).normal.map(f64::from)
        }))
    });
    assert!(changed < 2.0 * plain, "{changed}, against {plain}");
}

#[test]
fn gusts_rise_hold_and_fall_as_the_profile_says() {
    let mut profile = WindProfile::bush();
    let gusts = &mut profile.gusts;
    (gusts.interval, gusts.strength, gusts.hold, gusts.rise, gusts.fall) =
        (20.0, [0.25, 0.5], [2.0, 5.0], 1.0, 3.0);
    let path = trace(&mut wind_of(profile, 2.0, 0.5), [0.0, 1999.99], 100.0, strength);
    let (mut peaks, mut starts) = (Vec::new(), Vec::new());
    for interval in path.chunks(2000) {
        let peak = most(interval.iter().copied());
        let span = |is_in: &dyn Fn(&f64) -> bool| {
            [interval.iter().position(is_in), interval.iter().rposition(is_in)]
                .map(|at| at.unwrap() as f64 / 100.0)
        };
        let ([start, end], [risen, falls]) =
            (span(&|&strength| strength > 0.5), span(&|&strength| strength == peak));
        assert!((risen - start - 1.0).abs() < 0.03 && (end - falls - 3.0).abs() < 0.03);
        assert!((1.97..5.03).contains(&(falls - risen)) && (0.625..=0.75).contains(&peak));
        peaks.push(peak);
        starts.push(start);
    }
    assert!((mean(&peaks) - 0.6875).abs() < 1e-3 && most(peaks) > 0.74);
    assert!(starts.iter().any(|&start| start < 1.0) && most(starts) > 10.0);
    let storm = trace(&mut wind_of(WindProfile::bush(), 2.0, 0.95), [0.0, 200.0], 10.0, strength);
    assert!((0.98..=1.0).contains(&most(storm)));
}
