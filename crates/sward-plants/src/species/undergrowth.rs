//! What lies on a forest's floor: a log, mushrooms, moss and ivy.

use std::f32::consts::FRAC_PI_2;

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use super::lathe::Lathe;
use crate::random::{Random, level, ramp, rough};
use crate::sketch::{Hold, Point, Sketch};
use crate::texture::hex;

fn noise(seed: u32, at: Vec3) -> f32 {
    rough(seed, at + 20.0, IVec3::splat(64), 3)
}

/// Its bark is material 0, and the wood at its broken ends is 1.
pub(super) fn log(random: &mut Random) -> Vec<Sketch> {
    const HALF: f32 = 2.1;
    let (seed, bow) = (random.bits() as u32, random.within(0.1));
    let radius = |z: f32| 0.27 - 0.02 * z;
    let worn = |point: Point| {
        let Vec3 { x, y, z } = point.at;
        let swell = 0.8 + 0.4 * noise(seed, point.at * Vec3::new(3.0, 3.0, 0.9));
        let splinter = 0.9 * (noise(seed + 9, point.at * 9.0) - 0.5) * ramp(1.9, HALF, z.abs());
        let at = Vec3::new(x * swell + bow * (1.0 - z * z / 2.0), y * swell + 0.28, z + splinter);
        let moss = ramp(0.4, 0.58, noise(seed + 5, at * 2.2)) * ramp(0.0, 0.7, point.normal.y);
        let color = Vec3::new(0.7, 0.56, 0.46).lerp(Vec3::new(0.36, 0.62, 0.1), moss);
        Point { at, color, openness: 0.3 + 0.7 * ramp(0.05, 0.45, at.y), ..point }
    };
    let stub = |_| {
        let axis = Vec3::new(random.within(0.9), 0.7, random.between(0.2, 0.7)).normalize();
        (Vec3::Z * random.within(1.5), axis, random.between(0.42, 0.6))
    };
    let stubs = Vec::from_iter((0..3).map(stub));
    let sketch = |least_pixels: f32, sides: usize, pieces: usize| {
        let mut sketch = Sketch::new(least_pixels);
        let along = (0..=pieces).map(|piece| HALF * (2.0 * piece as f32 / pieces as f32 - 1.0));
        let outline = &Vec::from_iter(along.map(|z| Vec2::new(radius(z), z)));
        let trunk = Lathe { foot: Vec3::ZERO, axis: Vec3::Z, outline, sides };
        trunk
            .draw(&mut sketch, 0, |own, _| worn(Point { uv: own.uv * Vec2::new(2.0, 0.8), ..own }));
        let [near, far] = [-HALF, HALF].map(|z| [0.0, radius(z)].map(|out| Vec2::new(out, z)));
        for outline in &[near, [far[1], far[0]]] {
            Lathe { outline, ..trunk }.draw(&mut sketch, 1, |own, ring| Point {
                uv: own.at.xy(),
                color: Vec3::new(0.9, 0.7, 0.5) * (0.35 + 2.0 * outline[ring].x),
                ..worn(own)
            });
        }
        for &(foot, axis, length) in stubs.iter().filter(|_| pieces > 1) {
            let outline = &[[0.08, 0.1], [0.04, length], [0.0, length + 0.05]].map(Vec2::from);
            Lathe { foot, axis, outline, sides: sides / 2 }
                .draw(&mut sketch, 0, |own, _| worn(own));
        }
        sketch
    };
    vec![sketch(90.0, 14, 18), sketch(20.0, 8, 5), sketch(0.0, 5, 1)]
}

/// The caps are material 0, and the stalks 1.
pub(super) fn mushrooms(variant: usize, random: &mut Random) -> Vec<Sketch> {
    let color = hex([0xc8321c, 0x8a5a30, 0xd8a040][variant % 3]);
    let one = |index: usize| {
        let way = level(2.4 * index as f32 + random.within(0.5));
        let size = 1.0 - 0.11 * index as f32 * random.between(0.7, 1.1);
        let axis = (Vec3::Y + 0.25 * way + 0.12 * random.direction()).normalize();
        (way * 0.075 * (index as f32).sqrt(), axis, size)
    };
    let all = Vec::from_iter((0..6).map(one));
    let sketch = |least_pixels: f32, count: usize, sides: usize, rings: usize| {
        let mut sketch = Sketch::new(least_pixels);
        for &(foot, axis, size) in &all[..count] {
            // A young cap is a ball, and an old one is flat.
            let (rim, dome) = (Vec2::new(0.075 * size.powf(1.4), 0.17 * size), 0.06 - 0.02 * size);
            let stalk = [Vec2::new(0.02, 0.0) * size, Vec2::new(0.012, 0.175) * size, rim];
            let outline = &stalk[..if rings > 1 { 3 } else { 2 }];
            Lathe { foot, axis, outline, sides }.draw(&mut sketch, 1, |own, ring| Point {
                color: hex([0xa89878, 0xe0d8c0, 0xc8b898][ring]),
                openness: [0.5, 0.6, 0.7][ring],
                ..own
            });
            let ring = |ring: usize| {
                let way = Vec2::from_angle(FRAC_PI_2 * ring as f32 / rings as f32);
                Vec2::new(rim.x * way.x, rim.y + dome * way.y)
            };
            let outline = &Vec::from_iter((0..=rings).map(ring));
            Lathe { foot, axis, outline, sides }.draw(&mut sketch, 0, |own, ring| Point {
                uv: 3.0 * own.at.xz(),
                color: color.lerp(hex(0xe0c090), if ring == 0 { 0.3 } else { 0.0 }),
                ..own
            });
        }
        sketch
    };
    vec![sketch(40.0, 6, 10, 4), sketch(10.0, 5, 6, 2), sketch(0.0, 3, 4, 1)]
}

/// Cushions that run into each other.
pub(super) fn moss(variant: usize, random: &mut Random) -> Vec<Sketch> {
    let (seed, color) = (random.bits() as u32, [[0.9, 1.0, 0.8], [1.0, 0.9, 0.6], [0.7, 0.9, 0.9]]);
    let cushion = |index: usize| {
        let foot = level(2.4 * index as f32 + random.within(0.6)) * 0.14 * (index as f32).sqrt();
        (foot, (0.27 - 0.018 * index as f32) * random.between(0.8, 1.1))
    };
    let all = Vec::from_iter((0..9).map(cushion));
    let sketch = |least_pixels: f32, count: usize, sides: usize, rings: usize| {
        let mut sketch = Sketch::new(least_pixels);
        for &(foot, radius) in &all[..count] {
            let ring = |ring: usize| {
                let share = ring as f32 / rings as f32;
                Vec2::new(1.0 - share, 0.42 * share * (2.0 - share)) * radius
            };
            let outline = &Vec::from_iter((0..=rings).map(ring));
            Lathe { foot, axis: Vec3::Y, outline, sides }.draw(&mut sketch, 0, |own, _| {
                let at = foot + (own.at - foot) * (0.45 + 1.1 * noise(seed, 7.0 * own.at));
                let height = ramp(0.0, 0.07, at.y);
                let color = Vec3::from(color[variant % 3]) * (0.55 + 0.45 * height);
                Point { at, uv: 1.4 * at.xz(), color, openness: 0.6 + 0.4 * height, ..own }
            });
        }
        sketch
    };
    vec![sketch(50.0, 9, 12, 4), sketch(14.0, 7, 7, 2), sketch(0.0, 4, 5, 1)]
}

/// Sprigs that creep outward, close to the surface.
pub(super) fn ivy(random: &mut Random) -> Vec<Sketch> {
    let sprig = |index: usize| {
        let (way, shade) =
            (level(2.4 * index as f32 + random.within(0.5)), random.between(0.7, 1.0));
        let foot = (way * random.between(-0.15, 0.2)).with_y(0.005 * index as f32);
        let along = (way * random.between(0.45, 0.6)).with_y(random.between(0.01, 0.09));
        (foot, along, (Vec3::Y.cross(way) * -0.27).with_y(random.within(0.04)), shade)
    };
    let all = Vec::from_iter((0..14).map(sprig));
    let sketch = |least_pixels: f32, count: usize| {
        let mut sketch = Sketch::new(least_pixels);
        for &(foot, along, across, shade) in &all[..count] {
            let corner = |[side, up]: [f32; 2]| {
                let at = foot + along * up + across * side;
                Point {
                    uv: Vec2::new(0.5 + 0.5 * side, 1.0 - up),
                    color: Vec3::splat(shade),
                    openness: 0.6 + 0.4 * ramp(0.0, 0.1, at.y),
                    ..Point::new(at.with_y(at.y.max(0.0)), across.cross(along), Hold::default())
                }
            };
            sketch.sheet(0, 2, [[-1.0, 0.0], [1.0, 0.0], [-1.0, 1.0], [1.0, 1.0]].map(corner));
        }
        sketch
    };
    vec![sketch(40.0, 14), sketch(12.0, 8), sketch(0.0, 5)]
}
