//! One piece of a post-and-rail fence. It ends in half a post at each end, and its rails end at
//! the same heights in every variant, so that any two pieces join.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::carpentry::{Finish, panel};
use crate::random::{Random, level, ramp};
use crate::sketch::{Hold, Point, Sketch};

/// The half width, the top and the half length.
pub(super) const CORNER: [f64; 3] = [0.08, 1.2, 1.25];
/// How far the posts reach below the pivot.
pub(super) const DEPTH: f64 = 0.4;
const RAIL_HEIGHTS: [f32; 3] = [0.32, 0.64, 0.96];
const WOOD: Finish = Finish { material: 0, color: Vec3::new(0.54, 0.49, 0.44), repeat: 1.0 };

/// A split log between the posts, or a stake that is nailed to those.
struct Rail {
    ends: [Vec3; 2],
    /// How far its middle is off the straight line.
    bow: Vec3,
    /// Its half thickness and half height.
    half: Vec2,
    shade: f32,
    grain: f32,
}

fn wood(at: Vec3, normal: Vec3, uv: Vec2, shade: f32) -> Point {
    // It is damp and a little green near the ground.
    let color = Vec3::new(0.5, 0.56, 0.42).lerp(Vec3::ONE, ramp(-0.1, 0.5, at.y));
    let color = color * WOOD.color * shade;
    let openness = 0.55 + 0.45 * ramp(0.0, 0.7, at.y);
    Point { uv, color, openness, ..Point::new(at, normal, Hold::default()) }
}

impl Rail {
    fn new(ends: [Vec3; 2], half: Vec2, random: &mut Random) -> Self {
        let bow = Vec3::new(random.within(0.012), random.between(-0.035, 0.015), 0.0);
        Self { ends, bow, half, shade: random.between(0.7, 1.0), grain: random.share() }
    }

    fn draw(&self, sketch: &mut Sketch, sides: usize, pieces: usize) {
        let [from, to] = self.ends;
        let up = (to - from).cross(Vec3::X).normalize();
        let point = |index: usize| {
            let around = (index % (sides + 1)) as f32 / sides as f32;
            let along = (index / (sides + 1)) as f32 / pieces as f32;
            let (way, belly) = (Vec2::from_angle(around * TAU), (along * PI).sin());
            let offset = way * self.half * (0.85 + 0.2 * belly);
            let at = from.lerp(to, along) + self.bow * belly + Vec3::X * offset.x + up * offset.y;
            let uv = Vec2::new(0.4 * around, along * from.distance(to) / 1.5) + self.grain;
            wood(at, Vec3::X * way.x + up * way.y, uv, self.shade)
        };
        sketch.sheet(0, sides + 1, (0..(sides + 1) * (pieces + 1)).map(point));
    }
}

/// Half a round post with a blunt tip, whose flat side is the piece's end. `end` is 1 or -1.
fn half_post(sketch: &mut Sketch, end: f32, sides: usize) {
    let [radius, top, half_length] = CORNER.map(|meters| meters as f32);
    let (axis, bottom) = (Vec3::Z * end * half_length, -DEPTH as f32);
    let rings = [(bottom, 1.0), (0.45, 0.95), (top - 0.035, 0.9), (top, 0.0)];
    let point = |(y, width): (f32, f32), side: usize| {
        let around = side as f32 / sides as f32;
        let way = level(-around * PI) * end;
        let normal = if width > 0.0 { way } else { Vec3::Y };
        let uv = Vec2::new(0.35 * around + 0.2 * end, y / 1.5);
        wood(axis + way * radius * width + Vec3::Y * y, normal, uv, 0.72)
    };
    let ring = |ring| (0..=sides).map(move |side| point(ring, side));
    sketch.sheet(0, sides + 1, rings.into_iter().flat_map(ring));
    let cut = |ring| [sides, 0].map(|side| Point { normal: Vec3::Z * end, ..point(ring, side) });
    sketch.sheet(0, 2, rings.into_iter().flat_map(cut).take(7));
}

pub(super) fn sketches(variant: usize, random: &mut Random) -> Vec<Sketch> {
    let [radius, top, half_length] = CORNER.map(|meters| meters as f32);
    let rail = |y| {
        let ends = [-1.0, 1.0].map(|end| Vec3::new(0.0, y, end * (half_length - 0.01)));
        Rail::new(ends, Vec2::new(0.034, 0.058), random)
    };
    let mut rails = Vec::from(RAIL_HEIGHTS.map(rail));
    if variant > 0 {
        let (z, lean) = (random.within(0.2), random.within(0.08));
        let ends = [Vec3::new(0.04, -0.3, z - lean), Vec3::new(0.04, 1.08, z + lean)];
        rails.push(Rail::new(ends, Vec2::new(0.02, 0.04), random));
    }
    let round = |least_pixels: f32, sides: usize, pieces: usize| {
        let mut sketch = Sketch::new(least_pixels);
        [-1.0, 1.0].into_iter().for_each(|end| half_post(&mut sketch, end, sides / 2));
        rails.iter().for_each(|rail| rail.draw(&mut sketch, sides, pieces));
        sketch
    };
    // From afar a post is two crossed boards, and so is a rail, which then shows from above too.
    let mut far = Sketch::new(0.0);
    for end in [-1.0, 1.0] {
        let (z, up) = (end * (half_length - radius / 2.0), Vec3::Y * (top + DEPTH as f32) / 2.0);
        for right in [Vec3::X * radius, Vec3::Z * radius / 2.0] {
            panel(&mut far, WOOD.shaded(0.65), Vec3::new(0.0, top, z) - up, [right, up]);
        }
    }
    for Rail { ends: [from, to], half, shade, .. } in &rails[..RAIL_HEIGHTS.len()] {
        for right in [Vec3::X * half.x, Vec3::Y * half.y] {
            panel(&mut far, WOOD.shaded(*shade), from.midpoint(*to), [right, (to - from) / 2.0]);
        }
    }
    vec![round(60.0, 8, 5), round(12.0, 4, 1), far]
}
