//! A water lily: pads that lie on the water, and one flower among them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::random::{Random, level};
use crate::sketch::{Hold, Point, Sketch};
use crate::texture::hex;

const PADS: usize = 11;

struct Pad {
    center: Vec3,
    /// From the center to the middle of one side of its card.
    way: Vec3,
    color: Vec3,
    /// How far each corner of its card curls up.
    curls: [f32; 4],
}

impl Pad {
    /// They lie on a sunflower's spiral, each a little above the last so that none flickers.
    fn new(index: usize, random: &mut Random) -> Self {
        let share = (index + 1) as f32 / PADS as f32;
        let center = level(2.4 * index as f32 + random.within(0.2)) * (0.06 + 0.46 * share.sqrt());
        let age = random.share().powi(3);
        Self {
            center: center.with_y(0.014 + 0.016 * share),
            way: level(random.angle()) * random.between(0.12, 0.19),
            color: Vec3::new(0.62, 0.8, 0.8).lerp(Vec3::new(1.0, 0.9, 0.55), age)
                * random.between(0.7, 1.0),
            curls: [(); 4].map(|()| random.share().powi(2) * 0.035),
        }
    }

    fn draw(&self, sketch: &mut Sketch, quads: usize, widening: f32) {
        let point = |index: usize| {
            let uv = Vec2::new((index % (quads + 1)) as f32, (index / (quads + 1)) as f32);
            let (uv, side) = (uv / quads as f32, Vec3::Y.cross(self.way));
            let from_middle = 2.0 * uv - 1.0;
            let offset = (self.way * from_middle.x + side * from_middle.y) * widening;
            let curl = self.curls[usize::from(uv.x > 0.5) + 2 * usize::from(uv.y > 0.5)]
                * if quads > 1 { (from_middle.length_squared() / 2.0).powi(2) } else { 0.0 };
            let (at, normal) =
                (self.center + offset + Vec3::Y * curl, Vec3::Y - offset * curl * 60.0);
            Point { uv, color: self.color, ..Point::new(at, normal.normalize(), Hold::default()) }
        };
        sketch.sheet(0, quads + 1, (0..(quads + 1).pow(2)).map(point));
    }
}

/// One ring of pointed petals.
#[derive(Clone, Copy)]
struct Whorl {
    count: usize,
    /// From the level, at a petal's base, in radians.
    rise: f32,
    length: f32,
    /// At the base and at the tip.
    colors: [Vec3; 2],
}

impl Whorl {
    fn draw(&self, sketch: &mut Sketch, pieces: usize) {
        for petal in 0..self.count {
            let way = level((petal as f32 + 3.0 * self.rise) * TAU / self.count as f32);
            let point = |share: f32, across: f32| {
                let rise = Vec2::from_angle(self.rise + 0.3 * share);
                let width = 2.2 / self.count as f32 * (0.25 + 2.8 * share * (1.0 - share));
                let offset = (way * rise.x + Vec3::Y * rise.y) * share;
                let at = (offset + way.cross(Vec3::Y) * across * width) * self.length;
                let normal = (Vec3::Y * 1.5 - way * rise.y).normalize();
                Point {
                    color: self.colors[0].lerp(self.colors[1], share),
                    openness: 0.6 + 0.4 * share,
                    ..Point::new(at + Vec3::Y * 0.03 * share.sqrt(), normal, Hold::default())
                }
            };
            let row = |piece| [1.0, -1.0].map(|side| point(piece as f32 / pieces as f32, side));
            sketch.sheet(1, 2, (0..pieces).flat_map(row).chain([point(1.0, 0.0)]));
        }
    }
}

pub(super) fn sketches(variant: usize, random: &mut Random) -> Vec<Sketch> {
    let pads = Vec::from_iter((0..PADS).map(|index| Pad::new(index, random)));
    let colors = [hex(0xd0c8b4), hex([0xe0e0d8, 0xd05890, 0xe0a0b8][variant % 3])];
    let whorl = |count, rise, length| Whorl { count, rise, length, colors };
    let heart =
        |count| Whorl { colors: [hex(0xe0a010), hex(0xffd030)], ..whorl(count, 1.05, 0.085) };
    let sketch = |least_pixels, count: usize, quads, whorls: &[Whorl], pieces| {
        let mut sketch = Sketch::new(least_pixels);
        let widening = (PADS as f32 / count as f32).sqrt();
        pads[..count].iter().for_each(|pad| pad.draw(&mut sketch, quads, widening));
        whorls.iter().for_each(|whorl| whorl.draw(&mut sketch, pieces));
        sketch
    };
    let full = [whorl(10, 0.1, 0.16), whorl(9, 0.42, 0.145), whorl(8, 0.66, 0.115), heart(7)];
    vec![
        sketch(50.0, PADS, 4, &full, 4),
        sketch(12.0, PADS, 1, &[whorl(7, 0.2, 0.16), whorl(5, 0.6, 0.12), heart(3)], 2),
        sketch(0.0, 8, 1, &[whorl(3, 0.35, 0.15)], 2),
    ]
}
