//! The built-in profiles against figures from nature, and bad input.

use std::f64::consts::TAU;

use super::*;

const FPS: f64 = 25.0;

/// The strongest frequency, by a plain Fourier transform.
fn hertz(path: &[f64]) -> f64 {
    let middle = mean(path);
    let power = |hertz: f64| {
        let turn = |(frame, x): (usize, &f64)| {
            glam::DVec2::from_angle(TAU * hertz * frame as f64 / FPS) * (x - middle)
        };
        path.iter().enumerate().map(turn).sum::<glam::DVec2>().length()
    };
    (2..700)
        .map(|step| f64::from(step) / 100.0)
        .map(|hertz| (hertz, power(hertz)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap()
        .0
}

#[test]
fn built_in_plants_sway_at_their_natural_frequencies_in_calm_breeze_and_storm() {
    for (name, height, expected) in [
        ("conifer", 10.0, 0.49..=0.51),
        ("conifer", 30.0, 0.24..=0.26),
        ("broadleaf", 20.0, 0.25..=0.27),
        ("bush", 1.5, 0.9..=1.1),
        ("grass", 0.4, 1.5..=2.1),
    ] {
        for strength in [0.05, 0.3, 0.9] {
            let mut wind = wind_of(WindProfile::built_in(name).unwrap(), height, strength);
            let path = trace(&mut wind, [0.0, 100.0], FPS, |wind| tip_at(wind, [0.0; 3])[0]);
            // A tuft also follows each front, which is slower, so its speed is what is measured.
            let found = hertz(&path.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>());
            assert!(expected.contains(&found), "{name} at {strength}: {found} Hz");
        }
    }
}

#[test]
fn built_in_leaves_flutter_at_three_to_five_hertz() {
    let leaf = WindWeights { ripple: 1.0, ..WindWeights::default() };
    for (name, strength) in
        WindProfile::BUILT_IN.iter().flat_map(|name| [(name, 0.07), (name, 0.9)])
    {
        let mut wind = wind_of(WindProfile::built_in(name).unwrap(), 5.0, strength);
        let found = hertz(&trace(&mut wind, [0.0, 40.0], FPS, |wind| {
            let sway = wind.frame().sway(PLANT, &Transform::new(0, [0.0; 3])).unwrap();
            sway.vertex([1.0, 0.0, 1.0], [0.0; 3], &leaf, 2.0).position[0]
        }));
        assert!((3.0..=5.0).contains(&found), "{name} at {strength}: {found} Hz");
    }
}

#[test]
fn built_in_plants_are_still_in_calm_streamline_and_answer_within_ten_seconds() {
    for name in WindProfile::BUILT_IN {
        let profile = WindProfile::built_in(name).unwrap();
        let load = profile.branch1.bend.at(0.8) / profile.branch1.bend.at(0.4);
        assert!((2.4..2.6).contains(&load), "{load}");
        let mut wind = wind_of(profile, 5.0, 1.0);
        wind.set_strength(0.0, 0.0).and(wind.set_direction(0.0, [-1.0, 0.0])).unwrap();
        wind.advance(10.0);
        assert_eq!((state(&wind).direction, wind.frame().bound(PLANT)), ([-1.0, 0.0, 0.0], 0.0));
    }
    assert_eq!(WindProfile::built_in("Grass"), None);
}

#[test]
fn the_state_holds_each_curve_at_the_strength_and_nothing_of_a_level_that_is_off() {
    for seed in 0..40 {
        let random = &mut sward_scenes::Random(seed);
        let (profile, strength) = (random.profile(100.0), random.between(0.0, 1.0));
        let mut wind = wind_of(profile.clone(), 4.0, strength);
        wind.advance(random.between(0.0, 100.0));
        let (state, ripple) = (state(&wind), &profile.ripple);
        let at = |curve: &Curve, is_on: bool| curve.at(state.strength.into()) * f64::from(is_on);
        let mut pairs = vec![
            (state.ripple.planar, at(&ripple.planar, ripple.enabled)),
            (state.ripple.directional, at(&ripple.directional, ripple.enabled)),
            (state.ripple.flexibility, at(&ripple.flexibility, true)),
            (state.ripple.independence, ripple.independence),
            (state.ripple.shimmer, ripple.shimmer.to_radians() * 100.0),
            (state.height_start, profile.height_start.max(0.1)),
            (state.branch1_stretch_limit, 4.0 * profile.stretch_limits[0]),
            (state.branch2_stretch_limit, 4.0 * profile.stretch_limits[1]),
        ];
        for (block, level) in [
            (state.shared, &profile.shared),
            (state.branch1, &profile.branch1),
            (state.branch2, &profile.branch2),
        ] {
            pairs.extend([
                (block.bend, at(&level.bend, level.enabled).to_radians()),
                (block.oscillation, at(&level.oscillation, level.enabled).to_radians()),
                (block.turbulence, at(&level.turbulence, true)),
                (block.flexibility, at(&level.flexibility, true)),
                (block.independence, level.independence),
            ]);
        }
        assert!(
            most(pairs.iter().map(|&(found, expected)| (f64::from(found) - expected).abs())) < 1e-5,
            "{pairs:?}"
        );
        assert_eq!([state.bounds_min, state.bounds_max], [[-1.2, 0.0, -1.2], [1.2, 4.0, 1.2]]);
    }
}

#[test]
fn a_bad_profile_is_refused_by_the_name_of_its_field() {
    type Spoil = fn(&mut WindProfile);
    let cases: [(Spoil, &str); 9] = [
        (|p| p.shared.bend = Curve::evenly(&[]), "`shared.bend` is an empty curve"),
        (|p| p.branch2.speed = (-1.0).into(), "`branch2.speed` is -1, but must be from 0 to 20"),
        (|p| p.ripple.planar = Curve::evenly(&[0.0, f64::NAN]), "`ripple.planar` holds NaN"),
        (
            |p| p.branch1.bend = Curve::through(&[[0.5, 1.0], [0.5, 2.0]]),
            "`branch1.bend` has points",
        ),
        (|p| p.shared.turbulence = Curve::evenly(&[0.0; 33]), "`shared.turbulence` has 33 entries"),
        (|p| p.response.direction = -2.0, "`response.direction` is -2"),
        (|p| p.gusts.hold = [-1.0, 2.0], "`gusts.hold` holds -1"),
        (|p| p.gusts.interval = 9.0, "`gusts.interval` is 9, but a gust takes up to 10 seconds"),
        (|p| p.stretch_limits[1] = f64::INFINITY, "`branch2.stretch_limit` is inf"),
    ];
    let mut wind = wind_of(WindProfile::bush(), 2.0, 0.3);
    for (spoil, expected) in cases {
        let mut profile = WindProfile::bush();
        spoil(&mut profile);
        let expected_line = format!("{}: {expected}", expected.split('`').nth(1).unwrap());
        for said in [
            complaint(profile.validate()),
            complaint(wind.set_profile(0.0, PLANT, profile.clone())),
        ] {
            assert!(said.starts_with(&expected_line) && said.lines().count() == 1, "{said}");
        }
        let said = complaint(Wind::new(&rules_of(profile, 2.0), &WindDef::default()));
        assert!(said.starts_with("meshes[0].wind.") && said.contains(&expected[1..]), "{said}");
    }
}

#[test]
fn a_bad_command_is_refused_by_the_name_of_its_field_and_changes_nothing() {
    let mut wind = wind_of(WindProfile::bush(), 2.0, 0.3);
    let (before, mut def, mut change) = (wind.snapshot(), blowing(0.3), WindChange::at(-1.0));
    change.direction = Some([0.0, -0.0]);
    def.changes = vec![WindChange::at(1.0), change];
    let fan = |direction, radius| WindSource::fan([0.0; 3], direction, 5.0, radius, 10.0);
    for (said, expected) in [
        (complaint(def.validate()), "wind.changes[1].at: wind change 2: `at` is -1"),
        (
            complaint(def.validate()),
            "\nwind.changes[1].direction: wind change 2: `direction` is zero",
        ),
        (complaint(wind.set_strength(0.0, 1.5)), "`strength` is 1.5, but must be from 0 to 1"),
        (complaint(wind.set_strength(f64::NAN, 0.5)), "`at` is NaN"),
        (complaint(wind.set_speed(0.0, f64::NAN)), "`speed` is NaN"),
        (complaint(wind.set_direction(0.0, [0.0; 2])), "`direction` is zero"),
        (
            complaint(wind.set_mesh_direction(0.0, PLANT, [f64::INFINITY, 0.0])),
            "`direction` holds inf",
        ),
        (complaint(wind.preroll(-0.5)), "`at` is -0.5"),
        (complaint(wind.set_source(0.0, 1, fan([0.0; 3], 1.0))), "`direction` is zero"),
        (complaint(wind.set_source(0.0, 1, fan([1.0; 3], 0.0))), "`radius` is 0"),
        (complaint(wind.blast(0.0, [f64::NAN; 3], 1.0, 1.0)), "`position` holds NaN"),
        (complaint(wind.set_bender(0.0, 1, Bender::new([0.0; 3], -1.0))), "`radius` is -1"),
        (complaint(wind.wind_at([1e8, 0.0, 0.0])), "`position` holds 100000000"),
        (
            complaint(wind.frame().sway(PLANT, &Transform::new(0, [f64::NAN; 3]))),
            "`position` must be finite",
        ),
    ] {
        assert!(said.contains(expected), "{said}");
    }
    assert_eq!(wind.snapshot(), before);
}
