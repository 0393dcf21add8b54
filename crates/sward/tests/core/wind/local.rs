//! Gust fronts, `wind_at`, local sources and benders.

use glam::DVec3;

use super::*;

fn air(wind: &Wind, position: [f64; 3]) -> DVec3 {
    wind.wind_at(position).unwrap().map(f64::from).into()
}

fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let product = |a: &[f64], b: &[f64]| {
        let [mean_a, mean_b] = [a, b].map(mean);
        a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum::<f64>()
    };
    product(a, b) / (product(a, a) * product(b, b)).sqrt()
}

#[test]
fn fronts_lie_across_the_wind_roll_down_it_at_its_speed_and_show_in_the_grass() {
    for (direction, far) in [([1.0, 0.0], 0.0), ([-0.6, -0.8], 1e6), ([0.28, -0.96], -4096.0)] {
        let mut def = blowing(0.32);
        (def.direction, def.air_gusts.strength) = (direction, [0.0; 2]);
        let mut wind = Wind::new(&rules_of(WindProfile::grass(), 0.4), &def).unwrap();
        let point = |at: i32, [down, across]: [f64; 2]| {
            let [down, across] =
                [f64::from(at % 40) * 2.3 + down, f64::from(at / 40) * 2.3 + across];
            [
                far + down * direction[0] - across * direction[1],
                0.0,
                down * direction[1] + across * direction[0],
            ]
        };
        let speeds = |wind: &Wind, shift| {
            (0..1600).map(|at| air(wind, point(at, shift)).length()).collect::<Vec<_>>()
        };
        wind.advance(100.0);
        let before = speeds(&wind, [0.0; 2]);
        let leans: Vec<_> =
            (0..1600).map(|at| apart(tip_at(&wind, point(at, [0.0; 2])), [0.0; 3])).collect();
        assert!((mean(&before) - 8.0).abs() < 0.1 && most(before.clone()) > 11.0);
        assert!(correlation(&before, &leans) > 0.6);
        assert!(
            correlation(&before, &speeds(&wind, [0.0, 4.0]))
                > correlation(&before, &speeds(&wind, [4.0, 0.0])) + 0.4
        );
        wind.advance(101.0);
        let best = (-12..=16)
            .map(|meters| (meters, correlation(&before, &speeds(&wind, [meters.into(), 0.0]))))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        assert!(matches!(best, Some((8, 0.8..))), "{best:?}");
    }
}

#[test]
fn a_turning_wind_does_not_sweep_the_fronts_over_distant_land() {
    let [near, far] = [0.0, 1e6].map(|meters| {
        let mut wind = wind_of(WindProfile::grass(), 0.4, 0.4);
        wind.set_direction(1.0, [-1.0, 0.0]).and(wind.set_direction(7.0, [1.0, 0.1])).unwrap();
        longest_step(&trace(&mut wind, [0.0, 14.0], 240.0, |wind| {
            air(wind, [meters + 777.0, 0.0, meters]).into()
        }))
    });
    assert!(near < 0.3 && far < 1.3 * near, "{near}, {far}");
}

#[test]
fn the_air_has_the_speed_that_was_set_and_an_hours_worst_gust_is_half_as_much_again() {
    let mut calm = steady(WindProfile::bush(), 2.0, 0.0);
    calm.set_speed(0.0, 10.0)
        .and(calm.set_direction(0.0, [0.0, -3.0]))
        .and(calm.set_speed(20.0, 60.0))
        .unwrap();
    assert_eq!(
        trace(&mut calm, [15.0, 30.0], 1.0 / 15.0, |wind| wind.wind_at([5.0; 3]).unwrap()),
        [[0.0, 0.0, -10.0], [0.0, 0.0, -25.0]]
    );

    let speeds = trace(&mut wind_of(WindProfile::bush(), 2.0, 0.4), [0.0, 3600.0], 4.0, |wind| {
        air(wind, [0.0; 3]).length()
    });
    let factor = most(speeds.windows(12).map(mean)) / mean(&speeds);
    assert!((1.4..1.6).contains(&factor), "{factor}");
}

#[test]
fn each_source_blows_its_own_way_at_about_its_speed_and_only_within_its_reach() {
    let center = DVec3::new(1e6, 50.0, -3e5);
    let above = (center + 3.0 * DVec3::Y).into();
    for (source, way) in [
        (WindSource::fan(center.into(), [0.0, 0.0, -7.0], 12.0, 8.0, 20.0), DVec3::NEG_Z),
        (WindSource::downdraft(above, 40.0, 8.0, 20.0), DVec3::new(0.9, -0.43, 0.0)),
        (WindSource::vortex(center.into(), 10.0, 8.0, 20.0), DVec3::new(-0.2, 0.23, -0.95)),
        (WindSource::vortex(center.into(), 10.0, 8.0, -20.0), DVec3::new(0.2, -0.23, 0.95)),
    ] {
        let mut wind = steady(WindProfile::grass(), 0.5, 0.0);
        wind.set_source(1.0, 7, source).and(wind.remove_source(5.0, 7)).unwrap();
        let near = (center + 1.8 * DVec3::X).into();
        let path = trace(&mut wind, [0.0, 3.0], 100.0, |wind| air(wind, near).to_array());
        assert!(path[100] == [0.0; 3] && longest_step(&path) < 0.7);
        assert!(
            (17.0..21.0).contains(&air(&wind, near).length())
                && air(&wind, near).normalize().dot(way) > 0.99
        );
        assert_eq!(air(&wind, (center + 8.0 * DVec3::X).into()), DVec3::ZERO);
        assert_eq!(air(&wind, (center - 50.0 * DVec3::Y).into()), DVec3::ZERO);

        let lean: DVec3 =
            trace(&mut wind, [3.0, 5.0], 30.0, |wind| DVec3::from(tip_at(wind, near))).iter().sum();
        assert!(
            lean.with_y(0.0).normalize().dot(way.with_y(0.0).normalize()) > 0.98
                && lean.length() > 6.0
        );
        let path = trace(&mut wind, [5.0, 5.5], 100.0, |wind| air(wind, near).to_array());
        assert!(
            path[50] == [0.0; 3]
                && longest_step(&path) < 0.7
                && wind.frame().pushes([0.0; 3]).len() == 0
        );
    }
}

#[test]
fn a_blast_spreads_as_a_ring_throws_even_a_tree_outward_and_ends() {
    let mut wind = steady(WindProfile::conifer(), 10.0, 0.0);
    wind.blast(1.0, [0.0, 6.0, 0.0], 60.0, 30.0).unwrap();
    let paths = trace(&mut wind, [0.0, 4.0], 200.0, |wind| {
        [12.0, 30.0, 61.0].map(|meters| tip_at(wind, [0.0, 0.0, meters]))
    });
    let [near, far, outside] =
        [0, 1, 2].map(|which| paths.iter().map(|tips| tips[which]).collect::<Vec<_>>());
    let arrival = |path: &[[f64; 3]]| {
        path.iter().position(|tip| tip[2].abs() > 1e-4).map(|frame| frame as f64 / 200.0)
    };
    assert_eq!([&near, &far, &outside].map(|path| arrival(path)), [Some(1.205), Some(1.505), None]);
    let [out, back] = [1.0, -1.0].map(|way| most(near.iter().map(|tip| way * tip[2])));
    assert!(near[260][2] > 0.5 && back > 0.1 && back < out && longest_step(&near) < 0.12);
    assert!(near[800] == [0.0; 3] && wind.frame().pushes([0.0; 3]).len() == 0);
}

/// The tip of a tuft in calm, as a bender goes where `place` says at each of 60 frames a second.
fn trodden(
    tuft: [f64; 3],
    profile: WindProfile,
    place: impl Fn(f64) -> Option<[f64; 3]>,
) -> Vec<[f64; 3]> {
    let mut wind = steady(profile, 0.5, 0.0);
    trace(&mut wind, [0.0, 8.0], 60.0, |wind| {
        let now = wind.seconds();
        match place(now) {
            Some(position) => wind.set_bender(now, 1, Bender::new(position, 0.8)).unwrap(),
            None => wind.remove_bender(now, 1).unwrap(),
        }
        wind.advance(now);
        tip_at(wind, tuft)
    })
}

#[test]
fn a_runner_pushes_grass_aside_and_it_springs_back_behind() {
    let runner = |seconds: f64| Some([4.0 * (seconds - 2.0), 0.0, 0.0]);
    for side in [-0.3, 0.3] {
        let path = trodden([0.0, 0.0, side], WindProfile::grass(), runner);
        assert_eq!([path[105], path[225]], [[0.0; 3]; 2]);
        // Flat as it passes, and still well down when it is a meter and a half away.
        assert!(path[120][2] / side > 0.7 && path[120][1] < -0.15 && path[142][2] / side > 0.5);
        assert!((0.01..0.15).contains(&most(path.iter().map(|tip| -tip[2] * side.signum()))));
        assert!(
            longest_step(&path[..121]) < 0.12 && longest_step(&path[125..]) < 0.025,
            "{}",
            longest_step(&path[125..])
        );
    }
    let still = |path: Vec<[f64; 3]>| path.iter().all(|tip| *tip == [0.0; 3]);
    assert!(still(trodden([0.0, 0.0, 0.81], WindProfile::grass(), runner)));
    assert!(still(trodden([0.0, -1.4, 0.3], WindProfile::grass(), runner)));
    assert!(still(trodden([0.0, 0.0, 0.3], WindProfile::conifer(), runner)));
}

#[test]
fn grass_stays_down_under_one_who_stands_and_rises_smoothly_however_they_leave() {
    type Leave = fn(f64) -> Option<[f64; 3]>;
    let leavers: [Leave; 3] =
        [|_| None, |_| Some([500.0, 0.0, 0.0]), |late| Some([2.0 * late, 0.0, 0.0])];
    for leave in leavers {
        let place =
            |seconds: f64| if seconds < 5.03 { Some([0.0; 3]) } else { leave(seconds - 5.03) };
        let path = trodden([-0.3, 0.0, 0.0], WindProfile::grass(), place);
        assert!(path[20][0] < -0.25 && longest_step(&path[20..300]) < 1e-6);
        assert!(
            longest_step(&path[..20]) < 0.1
                && longest_step(&path[300..]) < 0.03
                && path[440] == [0.0; 3]
        );
    }
    let teleport = |seconds: f64| Some([if seconds < 2.0 { 0.0 } else { 10.0 }, 0.0, 0.0]);
    assert!(longest_step(&trodden([10.0, 0.0, 0.3], WindProfile::grass(), teleport)) < 0.1);
    assert!(
        trodden([5.0, 0.0, 0.3], WindProfile::grass(), teleport).iter().all(|tip| *tip == [0.0; 3])
    );
}

#[test]
fn moving_benders_and_sources_allocate_nothing_and_act_only_within_their_bounds() {
    let mut wind = steady(WindProfile::grass(), 0.5, 0.0);
    let mut frame = |frame: u32| {
        let now = f64::from(frame) / 60.0;
        wind.set_bender(now, 1, Bender::new([3.0 * now.cos(), 0.0, 3.0 * now.sin()], 1.0)).unwrap();
        wind.set_source(
            now,
            1,
            WindSource::fan([now.sin(), 0.0, 0.0], [-1.0, 0.0, 1.0], 3.0, 1.0, 9.0),
        )
        .unwrap();
        wind.advance(now);
    };
    (0..200).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (200..2000).for_each(frame)).count_total, 0);

    let (origin, mut moved) = ([100.0, 5.0, -20.0], 0);
    let boxes: Vec<_> = wind.frame().pushes(origin).map(|push| push.bounds()).collect();
    for point in
        (0..3600).map(|at| [f64::from(at % 60) / 5.0 - 6.0, 0.0, f64::from(at / 60) / 5.0 - 6.0])
    {
        let is_in = |[low, high]: &[[f32; 3]; 2]| {
            (0..3).all(|axis| {
                (low[axis]..=high[axis]).contains(&((point[axis] - origin[axis]) as f32))
            })
        };
        let is_moved = tip_at(&wind, point) != [0.0; 3];
        assert!(!is_moved || boxes.iter().any(is_in));
        moved += usize::from(is_moved);
    }
    assert!(moved > 300 && boxes.len() <= 10);
}

#[test]
fn a_new_speed_eases_in_and_stays_within_the_bound() {
    let mut profile = WindProfile::conifer();
    (profile.shared.oscillation, profile.stretch_limits, profile.ripple.enabled) =
        (0.0.into(), [0.0; 2], false);
    let (mut wind, mut rotor) =
        (steady(profile, 10.0, 0.0), WindSource::downdraft([0.0; 3], 0.0, 10.0, 0.0));
    rotor.direction = [1.0, 0.0, 0.0];
    wind.set_source(0.0, 1, rotor).unwrap();
    rotor.speed = 15.0;
    wind.set_source(1.0, 1, rotor).unwrap();
    let path = trace(&mut wind, [0.0, 2.0], 100.0, |wind| tip_at(wind, [2.2, 0.0, 0.0]));
    let farthest = apart(path[200], [0.0; 3]);
    assert!(longest_step(&path) < 0.05 * farthest && path[150] == path[200]);
    assert!((0.75..1.0).contains(&(farthest / f64::from(wind.frame().bound(PLANT)))));
}
