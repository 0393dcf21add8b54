//! Grass, flowers, ferns and reeds: curved ribbons that rise from the ground.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::random::{Random, level};
use crate::sketch::{Hold, Point, Sketch};
use crate::texture::hex;

/// A blade, a stalk or a frond.
#[derive(Clone, Copy)]
struct Ribbon {
    root: Vec3,
    /// The level direction that it arches to.
    way: Vec3,
    length: f32,
    /// From upright at its root and at its tip, in radians.
    lean: [f32; 2],
    half_width: f32,
    colors: [Vec3; 2],
    phase: f32,
}

impl Ribbon {
    fn blade(spread: f32, shared_lean: Vec3, colors: [Vec3; 2], random: &mut Random) -> Self {
        let root = level(random.angle()) * spread * random.share().powf(0.6);
        let way = (root / spread + level(random.angle()) + shared_lean).normalize_or(Vec3::X);
        let (start, shade) = (random.between(0.03, 0.4), random.between(0.75, 1.15));
        let (length, half_width) = (random.between(0.25, 0.56), random.between(0.004, 0.0075));
        let lean = [start, start + random.between(0.3, 1.7)];
        let colors = colors.map(|color| color * shade);
        Self { root, way, length, lean, half_width, colors, phase: random.share() }
    }

    /// The point at a share of its length, and its direction there.
    fn at(&self, share: f32) -> (Vec3, Vec3) {
        let way = |share: f32| {
            let angle = self.lean[0] + (self.lean[1] - self.lean[0]) * share * share;
            self.way * angle.sin() + Vec3::Y * angle.cos()
        };
        let run: Vec3 = (0..8).map(|step| way(share * (step as f32 + 0.5) / 8.0)).sum();
        (self.root + run * share * self.length / 8.0, way(share))
    }

    fn point(&self, share: f32, across: f32) -> Point {
        let ((middle, tangent), side) = (self.at(share), self.way.cross(Vec3::Y));
        let arms = [middle - self.root, Vec3::ZERO];
        let hold = Hold { arms, phases: [self.phase, 0.0], ripple: share * share };
        // Mostly upward, so that a meadow is lit as its ground is.
        let normal =
            (Vec3::Y + 0.4 * tangent.cross(side) + 0.25 * side * across.signum()).normalize();
        Point {
            color: self.colors[0].lerp(self.colors[1], share),
            openness: 0.25 + 0.75 * (middle.y / 0.35).clamp(0.0, 1.0),
            ..Point::new(middle + side * across, normal, hold)
        }
    }

    /// With a pointed tip.
    fn draw(&self, sketch: &mut Sketch, pieces: usize, widening: f32) {
        let row = |piece: usize| {
            let share = (piece as f32 / pieces as f32).powf(0.8);
            [-1.0, 1.0].map(|side| {
                self.point(share, side * self.half_width * widening * (1.0 - 0.6 * share * share))
            })
        };
        sketch.sheet(0, 2, (0..pieces).flat_map(row).chain([self.point(1.0, 0.0)]));
    }
}

/// How blades are drawn at one level of detail.
#[derive(Clone, Copy)]
struct BladeDetail {
    least_pixels: f32,
    /// The share of the blades that this level keeps.
    share: f32,
    /// The number of segments in each blade.
    pieces: usize,
}

const BLADES: [BladeDetail; 3] = [
    BladeDetail { least_pixels: 42.0, share: 1.0, pieces: 4 },
    BladeDetail { least_pixels: 15.0, share: 0.36, pieces: 2 },
    BladeDetail { least_pixels: 0.0, share: 0.13, pieces: 1 },
];

fn draw_blades(blades: &[Ribbon], detail: BladeDetail) -> Sketch {
    let BladeDetail { least_pixels, share, pieces } = detail;
    let mut sketch = Sketch::new(least_pixels);
    let widening = share.powf(-0.8) * if pieces == 1 { 1.4 } else { 1.0 };
    let count = (blades.len() as f32 * share).ceil() as usize;
    blades[..count].iter().for_each(|blade| blade.draw(&mut sketch, pieces, widening));
    sketch
}

pub(super) fn grass(variant: usize, random: &mut Random) -> Vec<Sketch> {
    let (lean, tip) =
        (level(random.angle()) * 0.6, hex([0x7a9442, 0x688c3e, 0x8a964c][variant % 3]));
    let blade = |index: usize| {
        let blade = Ribbon::blade(0.34, lean, [hex(0x3d5c1e), tip], random);
        match index % 17 {
            5 => Ribbon {
                length: 0.62,
                lean: [0.06, 0.6],
                half_width: 0.0028,
                colors: [hex(0x587028), hex(0xb0a066)],
                ..blade
            },
            11 => Ribbon { colors: [hex(0x6b6630), hex(0xa69856)], ..blade },
            _ => blade,
        }
    };
    let blades: Vec<_> = (0..84).map(blade).collect();
    BLADES.map(|detail| draw_blades(&blades, detail)).into()
}

pub(super) fn flowers(variant: usize, random: &mut Random) -> Vec<Sketch> {
    let (color, green) =
        (hex([0xffffff, 0xffd83a, 0xa98cf0][variant % 3]), [hex(0x3d5c1e), hex(0x6f9438)]);
    let stalk = |_| {
        let blade = Ribbon::blade(0.22, Vec3::ZERO, green, random);
        let (length, lean) = (random.between(0.45, 0.66), [0.05, random.between(0.2, 0.6)]);
        let stalk = Ribbon { length, lean, half_width: 0.003, ..blade };
        (stalk, random.between(0.026, 0.04), (Vec3::Y + 0.8 * random.direction()).normalize())
    };
    let stalks: Vec<_> = (0..12).map(stalk).collect();
    let blades = (0..14).map(|_| Ribbon::blade(0.15, Vec3::ZERO, green, random));
    let leaves = blades.map(|blade| Ribbon { half_width: 0.012, length: 0.28, ..blade });
    let ribbons: Vec<_> = stalks.iter().map(|stalk| stalk.0).chain(leaves).collect();
    let sketch = |detail @ BladeDetail { share, .. }| {
        let mut sketch = draw_blades(&ribbons, detail);
        for (stalk, radius, facing) in &stalks[..(12.0 * share.sqrt()).ceil() as usize] {
            let (tip, (right, up)) = (stalk.point(1.0, 0.0), facing.any_orthonormal_pair());
            let corner = |uv: Vec2| {
                let offset =
                    (right * (uv.x - 0.5) + up * (uv.y - 0.5)) * 2.0 * radius * share.powf(-0.25);
                Point { at: tip.at + offset, normal: *facing, uv, color, ..tip }
            };
            sketch.sheet(1, 2, [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner));
        }
        sketch
    };
    BLADES.map(sketch).into()
}

pub(super) fn fern(random: &mut Random) -> Vec<Sketch> {
    let frond = |index: usize| {
        let way = level(2.4 * index as f32 + random.within(0.4));
        let start = 0.1 + 0.8 * (index * 7 % 18) as f32 / 18.0;
        let (length, shade) = (random.between(0.8, 1.1), Vec3::splat(random.between(0.6, 1.0)));
        let lean = [start, start + random.between(1.3, 1.9)];
        let (half_width, colors) = (0.17 * length, [shade * 0.5, shade]);
        Ribbon { root: way * 0.04, way, length, lean, half_width, colors, phase: random.share() }
    };
    let fronds: Vec<_> = (0..18).map(frond).collect();
    let sketch = |least_pixels: f32, count: usize, pieces: usize| {
        let mut sketch = Sketch::new(least_pixels);
        for frond in &fronds[..count] {
            let point = |(piece, side): (usize, f32)| {
                let share = piece as f32 / pieces as f32;
                let point =
                    frond.point(share, side * frond.half_width * (18.0 / count as f32).sqrt());
                let sag = Vec3::Y * 0.05 * side.abs() * share;
                Point { at: point.at - sag, uv: Vec2::new(0.5 + 0.5 * side, 1.0 - share), ..point }
            };
            let sides: &[f32] = if pieces > 4 { &[-1.0, 0.0, 1.0] } else { &[-1.0, 1.0] };
            let row = |piece| sides.iter().map(move |&side| (piece, side));
            sketch.sheet(0, sides.len(), (0..=pieces).flat_map(row).map(point));
        }
        sketch
    };
    vec![sketch(70.0, 18, 7), sketch(22.0, 13, 3), sketch(0.0, 8, 2)]
}

/// The brown spike near the tip of a cattail's stalk.
fn draw_spike(sketch: &mut Sketch, stalk: &Ribbon, sides: usize, radius: f32) {
    let ring = |(share, width): (f32, f32)| {
        let middle = stalk.point(share, 0.0);
        (0..=sides).map(move |side| {
            let way = level(-((side % sides) as f32) * TAU / sides as f32);
            let normal = (way + 0.5 * Vec3::Y).normalize();
            Point { at: middle.at + way * radius * width, normal, color: hex(0x3a2618), ..middle }
        })
    };
    let rings = [(0.82, 0.1), (0.828, 1.0), (0.925, 0.95), (0.933, 0.1)];
    let rings = if sides > 3 { &rings[..] } else { &rings[1..3] };
    sketch.sheet(0, sides + 1, rings.iter().copied().flat_map(ring));
}

pub(super) fn reeds(variant: usize, random: &mut Random) -> Vec<Sketch> {
    let (lean, tip) =
        (level(random.angle()) * 0.5, hex([0x6c7e3a, 0x5c763a, 0x7c8044][variant % 3]));
    let leaf = |index: usize| {
        let colors = match index % 9 {
            4 => [hex(0x5c522e), hex(0x968654)],
            _ => [hex(0x384e24), tip],
        };
        let (blade, start) = (Ribbon::blade(0.36, lean, colors, random), random.between(0.0, 0.12));
        let (length, half_width) = (random.between(1.0, 1.95), random.between(0.011, 0.018));
        let droop = 0.1 + 0.9 * random.share().powi(3);
        Ribbon { length, half_width, lean: [start, start + droop], ..blade }
    };
    let leaves = Vec::from_iter((0..64).map(leaf));
    let stalk = |_| {
        let blade = Ribbon::blade(0.3, lean, [hex(0x465826), hex(0x7c7844)], random);
        let (length, lean) = (random.between(1.7, 2.2), [0.02, random.between(0.08, 0.25)]);
        Ribbon { length, lean, half_width: 0.008, ..blade }
    };
    let stalks = Vec::from_iter((0..[7, 4, 9][variant % 3]).map(stalk));
    let sketch = |least_pixels: f32, share: f32, pieces: usize| {
        let mut sketch = draw_blades(&leaves, BladeDetail { least_pixels, share, pieces });
        let widening = share.powf(-0.3);
        for stalk in &stalks[..(stalks.len() as f32 * share.sqrt()).ceil() as usize] {
            stalk.draw(&mut sketch, pieces, widening);
            draw_spike(&mut sketch, stalk, if pieces > 3 { 6 } else { 3 }, 0.02 * widening);
        }
        for point in &mut sketch.points {
            point.openness = 0.3 + 0.7 * (point.at.y / 1.3).clamp(0.0, 1.0);
        }
        sketch
    };
    vec![sketch(70.0, 1.0, 5), sketch(22.0, 0.42, 3), sketch(0.0, 0.16, 1)]
}
