//! The state depends only on the profile, the seed, the timed commands and the time.

use sward_scenes::{Weather, uploads};

use super::*;

/// Each second's frame, when a host at some rate gives each command in the frame before it is due.
fn played_live(weather: &Weather, fps: u32) -> Vec<Vec<u8>> {
    let (mut wind, mut orders) = (weather.start(), weather.orders.iter().peekable());
    let frames = (0..=45 * fps).filter_map(|frame| {
        let now = f64::from(frame) / f64::from(fps);
        while let Some((at, order)) = orders.next_if(|(at, _)| *at <= now) {
            order(&mut wind, *at).unwrap();
        }
        wind.advance(now);
        (frame % fps == 0).then(|| uploads(wind.frame()))
    });
    frames.collect()
}

#[test]
fn every_frame_rate_and_one_jump_give_the_same_bytes() {
    for weather in (0..12).map(|seed| Weather::random(seed, 60.0)) {
        let at_30 = played_live(&weather, 30);
        assert!(at_30.windows(2).all(|pair| pair[0] != pair[1]));
        assert!(at_30 == played_live(&weather, 240) && at_30 == played_live(&weather, 1));
        for (second, expected) in at_30.iter().enumerate() {
            let mut wind = weather.planned();
            wind.advance(second as f64);
            assert!(uploads(wind.frame()) == *expected, "second {second}");
        }
    }
}

#[test]
fn a_command_that_comes_late_ends_as_if_it_had_come_on_time() {
    for mut weather in (20..32).map(|seed| Weather::random(seed, 60.0)) {
        weather.def.changes.clear();
        let (mut late, mut on_time) = (weather.start(), weather.start());
        for (at, order) in &weather.orders {
            late.advance(at + 2.0);
            order(&mut late, *at).unwrap();
            late.advance(at + 2.0);
            order(&mut on_time, *at).unwrap();
            let mut ahead = on_time.clone();
            ahead.advance(at + 2.0);
            assert!(uploads(late.frame()) == uploads(ahead.frame()));
        }
    }
}

#[test]
fn while_the_time_is_below_zero_a_command_for_now_applies_from_zero() {
    let snapshots = [-2.0, -0.5, 0.0].map(|at| {
        let mut wind = wind_of(WindProfile::bush(), 2.0, 0.3);
        wind.advance(-2.0);
        wind.set_strength(at, 0.9).unwrap();
        wind.blast(at, [0.0; 3], 100.0, 20.0).unwrap();
        wind.set_bender(at, 1, Bender::new([0.0; 3], 1.0)).unwrap();
        for too_early in [-2.5, -1e300] {
            assert!(complaint(wind.set_strength(too_early, 0.1)).contains("`at` is -"));
        }
        wind.advance(0.5);
        wind.snapshot()
    });
    assert!(snapshots.iter().all(|snapshot| *snapshot == snapshots[2]));
}

#[test]
fn a_command_dated_before_one_that_has_taken_effect_is_refused() {
    let mut wind = wind_of(WindProfile::bush(), 2.0, 0.3);
    wind.set_strength(5.0, 0.9).unwrap();
    wind.set_strength(4.0, 0.1).unwrap();
    wind.advance(6.0);
    let before = wind.snapshot();
    assert_eq!(
        complaint(wind.set_direction(4.5, [0.0, 1.0])),
        "at: `at` is 4.5, but the wind is decided up to 5 s"
    );
    assert_eq!(wind.snapshot(), before);
    wind.blast(4.5, [0.0; 3], 10.0, 20.0).unwrap();

    // If its removal were applied first, a source or bender would stay forever.
    let (fan, bender) = (WindSource::vortex([0.0; 3], 5.0, 5.0, 9.0), Bender::new([0.0; 3], 1.0));
    for key in [1, 2] {
        wind.set_source(3.0, key, fan).and(wind.set_bender(3.0, key, bender)).unwrap();
    }
    wind.remove_source(4.0, 1).and(wind.remove_bender(4.0, 1)).unwrap();
    for (at, key, is_taken) in [(3.9, 1, false), (2.9, 2, false), (3.5, 2, true), (4.0, 1, true)] {
        assert_eq!(
            [wind.set_source(at, key, fan).is_ok(), wind.set_bender(at, key, bender).is_ok()],
            [is_taken; 2]
        );
    }
}

#[test]
fn a_jump_of_a_thousand_hours_lands_where_steps_do_and_the_sway_is_as_smooth() {
    let [mut jumped, mut stepped] = [(); 2].map(|()| wind_of(WindProfile::grass(), 0.5, 0.4));
    let roughness = |wind: &mut Wind, from: f64| {
        let path =
            trace(wind, [from, from + 120.0], 240.0, |wind| tip_at(wind, [3.0, 0.0, 4.0])[0]);
        mean(&path.windows(3).map(|x| (x[0] - 2.0 * x[1] + x[2]).abs()).collect::<Vec<_>>())
    };
    let after_one = roughness(&mut stepped, 3600.0);
    (10_000..=7_200_000).for_each(|half| stepped.advance(f64::from(half) / 2.0));
    jumped.advance(3.6e6);
    assert!(uploads(jumped.frame()) == uploads(stepped.frame()));
    for from in [3.6e6, 1.8e9] {
        assert!((roughness(&mut jumped, from) / after_one - 1.0).abs() < 0.1);
    }
}

#[test]
fn the_phase_is_the_integral_of_the_speed_through_changes_and_gusts() {
    let mut profile = WindProfile::bush();
    profile.branch1.speed = Curve::evenly(&[0.3, 2.9]);
    let mut wind = wind_of(profile.clone(), 2.0, 0.2);
    wind.set_strength(20.0, 0.9).unwrap();
    wind.set_strength(21.0, 0.5).unwrap();
    let states = trace(&mut wind, [0.0, 300.0], 100.0, |wind| state(wind));
    let mut turns = f64::from(states[0].branch1.noise_position[0]);
    for pair in states.windows(2) {
        turns +=
            profile.branch1.speed.at(f64::from(pair[0].strength + pair[1].strength) / 2.0) / 100.0;
        let off = turns - f64::from(pair[1].branch1.noise_position[0]);
        assert!((off - off.round()).abs() < 0.03, "{off}");
    }
}

#[test]
fn setting_the_strength_every_frame_takes_no_memory_and_does_not_stall_it() {
    let [mut nagged, mut told_once] = [(); 2].map(|()| wind_of(WindProfile::conifer(), 10.0, 0.1));
    told_once.set_strength(0.0, 0.8).unwrap();
    nagged.set_strength(0.0, 0.8).unwrap();
    let mut frame = |frame: u32| {
        let now = f64::from(frame) / 240.0;
        // While paused, the game repeats the command.
        (0..3).for_each(|_| {
            nagged.set_strength(now, 0.8).and(nagged.set_direction(now, [1.0, 0.0])).unwrap()
        });
        [&mut nagged, &mut told_once].into_iter().for_each(|wind| wind.advance(now));
        assert_eq!(state(&nagged), state(&told_once));
    };
    frame(1);
    assert_eq!(allocation_counter::measure(|| (2..50_000).for_each(frame)).count_total, 0);
    let size = nagged.snapshot().len();
    assert!(size == told_once.snapshot().len() && size < 420, "{size}");
    for _ in 0..100 {
        nagged.set_strength(1e4, 0.8).and(nagged.set_direction(1e4, [1.0, 0.0])).unwrap();
        nagged
            .set_mesh_strength(1e4, PLANT, 0.1)
            .and(nagged.set_bender(1e4, 1, Bender::new([0.0; 3], 1.0)))
            .unwrap();
        nagged.advance(9999.9);
    }
    assert!(nagged.snapshot().len() < size + 150);
}

#[test]
fn a_time_that_is_not_finite_counts_as_the_last_one_again() {
    let mut wind = Weather::random(1, 60.0).planned();
    wind.advance(11.0);
    let earlier = uploads(wind.frame());
    wind.advance(12.0);
    let frame = uploads(wind.frame());
    assert!(uploads(wind.previous_frame()) == earlier && frame != earlier);
    for seconds in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e11] {
        wind.advance(seconds);
        assert!(uploads(wind.frame()) == frame && uploads(wind.previous_frame()) == frame);
        assert_eq!(wind.seconds(), 12.0);
    }
}

#[test]
fn going_back_is_exact_to_the_last_command_and_moves_smoothly_before_it() {
    let mut wind = wind_of(WindProfile::bush(), 2.0, 0.3);
    wind.set_strength(50.0, 0.9).unwrap();
    let forward = trace(&mut wind, [50.0, 70.0], 10.0, |wind| state(wind));
    for (frame, expected) in forward.iter().enumerate().rev() {
        wind.advance(50.0 + frame as f64 / 10.0);
        assert_eq!(state(&wind), *expected);
    }
    let path = trace(&mut wind, [-10.0, 52.0], 120.0, |wind| tip_at(wind, [0.0; 3]));
    assert!((0.003..0.04).contains(&longest_step(&path)), "{}", longest_step(&path));
    wind.advance(70.0);
    assert_eq!(state(&wind), forward[200]);

    // A host whose clock starts over can go on giving commands.
    wind.advance(1.0);
    wind.set_strength(1.0, 0.0).unwrap();
    wind.advance(6.0);
    assert_eq!(state(&wind).strength, 0.0);
}

#[test]
fn a_mesh_moves_the_same_whenever_it_is_loaded_and_whatever_else_is() {
    let weather = Weather::random(4, 60.0);
    let mut few = weather.rules.clone();
    few.meshes.truncate(1);
    let [mut early, mut late] =
        [&weather.rules, &few].map(|rules| Wind::new(rules, &blowing(0.4)).unwrap());
    let mut reversed = weather.rules.clone();
    reversed.meshes.reverse();
    late.advance(33.3);
    late.set_rules(&reversed).unwrap();
    assert_eq!(late.previous_frame().meshes().len(), 3);
    [&mut early, &mut late].into_iter().for_each(|wind| wind.advance(40.0));
    assert!(uploads(early.frame()) == uploads(late.frame()));

    late.set_mesh_strength(50.0, "tree", 1.0).unwrap();
    late.set_rules(&few).unwrap();
    [&mut early, &mut late].into_iter().for_each(|wind| wind.advance(60.0));
    assert_eq!(late.frame().state("tuft"), early.frame().state("tuft"));
    assert_eq!(late.frame().state("tree"), None);

    few.seed += 1;
    late.set_rules(&few).unwrap();
    late.advance(61.0);
    early.advance(61.0);
    assert_ne!(late.frame().fronts(), early.frame().fronts());
}

#[test]
fn a_world_has_wind_only_if_asked_and_then_ticks_it_and_keeps_its_meshes() {
    let (rules, ground) =
        (rules_of(WindProfile::bush(), 2.0), Ground::flat(GroundDef::default(), 0.0).unwrap());
    assert!(
        World::new(rules.clone(), ground.clone(), WorldDef::default()).unwrap().wind().is_none()
    );
    let mut def = WorldDef::default();
    def.wind = Some(blowing(0.5));
    let (mut world, mut alone) =
        (World::new(rules.clone(), ground, def).unwrap(), wind_of(WindProfile::bush(), 2.0, 0.5));
    for wind in [world.wind_mut().unwrap(), &mut alone] {
        wind.set_direction(1.0, [0.0, -1.0]).unwrap();
    }
    world.tick(2.5);
    alone.advance(2.5);
    assert_eq!(state(world.wind().unwrap()), state(&alone));
    assert!(!world.has_work());

    world.wind_mut().unwrap().set_profile(2.5, PLANT, WindProfile::grass()).unwrap();
    world.set_rules(rules).unwrap();
    assert_eq!(world.wind().unwrap().profile(PLANT), Some(&WindProfile::grass()));
    world.set_mesh(rules_of(WindProfile::conifer(), 7.0).meshes.remove(0)).unwrap();
    world.tick(3.0);
    assert_eq!(world.wind().unwrap().profile(PLANT), Some(&WindProfile::conifer()));
    assert_eq!(state(world.wind().unwrap()).bounds_max[1], 7.0);
}
