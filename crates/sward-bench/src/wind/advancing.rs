//! A hundred meshes with a profile each, frame by frame and in one long jump.

use std::hint::black_box;

use sward::{Mesh, Rules, Transform, Wind, WindDef};
use sward_scenes::Random;

use super::plain::PlainWind;
use crate::heap::allocations;
use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::{Contender, Work, race};

const FRAMES: u32 = 3000;

/// The strength and the angle that a weather system asks for, which never stop changing.
fn restless(seconds: f64) -> [f64; 2] {
    [0.5 + 0.45 * (0.4 * seconds).sin(), 0.3 * seconds]
}

fn frame(wind: &mut Wind, seconds: f64, is_restless: bool) {
    if is_restless {
        let [strength, angle] = restless(seconds);
        wind.set_strength(seconds, strength).unwrap();
        wind.set_direction(seconds, [angle.cos(), angle.sin()]).unwrap();
    }
    wind.advance(seconds);
    black_box(wind.frame());
}

/// Runs `step` for each frame, with a clock that goes on from one run to the next.
fn frames<'a>(fps: f64, mut step: impl FnMut(f64) + 'a) -> Contender<'a> {
    let mut count = 0;
    Box::new(move || {
        for _ in 0..FRAMES {
            count += 1;
            step(f64::from(count) / fps);
        }
        Work::default()
    })
}

pub(crate) fn run(_: &Job, rounds: usize) {
    let (random, mut rules) = (&mut Random(1), Rules::new(1));
    for index in 0..100 {
        let mut mesh =
            Mesh::from_size(format!("mesh {index}"), [2.0, random.between(0.3, 30.0), 2.0]);
        mesh.wind = Some(random.profile(40.0).into());
        rules.meshes.push(mesh);
    }
    let mut def = WindDef::default();
    def.strength = 0.5;
    let fresh = &Wind::new(&rules, &def).unwrap();
    let ours = |fps, is_restless| {
        let mut wind = fresh.clone();
        frames(fps, move |seconds| frame(&mut wind, seconds, is_restless))
    };
    let mut peers: Vec<_> = fresh
        .frame()
        .meshes()
        .map(|(name, ..)| PlainWind::new(fresh.profile(name).unwrap().clone()))
        .collect();
    let plain = frames(60.0, move |seconds| {
        let [strength, angle] = restless(seconds);
        peers.iter_mut().for_each(|peer| peer.advance(1.0 / 60.0, strength, angle));
        black_box(&peers[0].state);
    });
    let timings = race(rounds, vec![ours(60.0, false), ours(60.0, true), ours(30.0, true), plain]);
    let micros: Vec<_> =
        timings.iter().map(|timing| timing.seconds * 1e6 / f64::from(FRAMES)).collect();

    heading("Advancing 100 wind profiles by a frame");
    figure("In a steady wind with gusts, at 60 Hz", micros[0], "µs", Target::AtMost(20.0));
    figure("With strength and direction set every frame", micros[1], "µs", Target::AtMost(20.0));
    figure("The same at 30 Hz", micros[2], "µs", Target::AtMost(20.0));
    figure("The plain version, set every frame at 60 Hz", micros[3], "µs", Target::None);
    figure("Against the plain version", micros[3] / micros[1], "times", Target::None);
    let mut warm = ours(60.0, true);
    warm();
    let before = allocations();
    warm();
    figure("Allocations in 3,000 frames", (allocations() - before) as f64, "", Target::AtMost(0.0));
    other_calls(fresh, rounds);
}

fn other_calls(fresh: &Wind, rounds: usize) {
    let (mut wind, mut hours) = (fresh.clone(), 0.0);
    let jump = Box::new(|| {
        let (at, sign) = (3600.0 * hours, if hours % 2000.0 == 0.0 { -1.0 } else { 1.0 });
        wind.set_strength(at, 0.5 + 0.5 * sign).and(wind.set_direction(at, [sign, 0.0])).unwrap();
        hours += 1000.0;
        wind.advance(3600.0 * hours);
        Work::default()
    });
    let wind_at = frames(1.0, |x| _ = black_box(fresh.wind_at([x, 0.0, 5.0])));
    let point = frames(1.0, |x| {
        let sway = fresh.frame().sway("mesh 7", &Transform::new(0, [x, 0.0, 5.0]));
        black_box(sway.unwrap().point([0.0, 0.3, 0.0]));
    });
    let timings = race(rounds, vec![jump, wind_at, point]);
    let nanos = |index: usize| timings[index].seconds * 1e9 / f64::from(FRAMES);
    figure(
        "A jump of 1,000 hours, with a full change in it",
        timings[0].seconds * 1e3,
        "ms",
        Target::AtMost(50.0),
    );
    figure("wind_at", nanos(1), "ns", Target::None);
    figure("The sway of an instance, and one point of it", nanos(2), "ns", Target::None);
    figure("The snapshot", fresh.snapshot().len() as f64, "bytes", Target::None);
}
