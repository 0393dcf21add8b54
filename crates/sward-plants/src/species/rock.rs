//! A boulder: a ball that is cut by planes, and then worn.

use glam::{IVec3, Vec2, Vec3};

use crate::random::{Random, ramp, rough};
use crate::sketch::{Hold, Point, Sketch};

pub(super) fn sketches(random: &mut Random) -> Vec<Sketch> {
    let cuts: Vec<_> = (0..26).map(|_| random.direction() / random.between(0.62, 0.95)).collect();
    let seed = random.bits() as u32;
    let noise = |at: Vec3, octaves| rough(seed, at + 20.0, IVec3::splat(64), octaves);
    let surface = |way: Vec3| {
        // A soft greatest rounds the edges between the cuts.
        let cut = cuts.iter().map(|cut| cut.dot(way).max(0.0).powi(28)).sum::<f32>() + 0.5;
        way * (cut.powf(-1.0 / 28.0) + 0.13 * (noise(way * Vec3::new(2.0, 4.5, 2.0), 4) - 0.5))
    };
    let sketch = |least_pixels: f32, quads: usize| {
        let mut sketch = Sketch::new(least_pixels);
        for face in [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z] {
            let right = Vec3::new(face.y, face.z, face.x);
            let point = |index: usize| {
                let corner = Vec2::new((index % (quads + 1)) as f32, (index / (quads + 1)) as f32);
                let steps = corner * 2.0 - quads as f32;
                let way = (face * quads as f32 + right * steps.x + face.cross(right) * steps.y)
                    .normalize();
                let (at, (a, b)) = (surface(way), way.any_orthonormal_pair());
                let slope = |side: Vec3| {
                    surface((way + side / quads as f32).normalize())
                        - surface((way - side / quads as f32).normalize())
                };
                let normal = slope(a).cross(slope(b)).normalize();
                let moss = ramp(0.45, 0.62, noise(at * 2.5, 4)) * ramp(0.1, 0.8, normal.y);
                Point {
                    uv: steps / quads as f32 * 0.6 + face.dot(Vec3::new(0.13, 0.29, 0.41)),
                    color: Vec3::ONE.lerp(Vec3::new(0.42, 0.56, 0.17), moss)
                        * (0.6 + 0.4 * ramp(-0.1, 0.35, at.y)),
                    openness: 0.35 + 0.65 * ramp(-0.2, 0.5, at.y),
                    ..Point::new(at + Vec3::Y * 0.3, normal, Hold::default())
                }
            };
            sketch.sheet(0, quads + 1, (0..(quads + 1).pow(2)).map(point));
        }
        sketch
    };
    vec![sketch(70.0, 18), sketch(16.0, 6), sketch(0.0, 2)]
}
