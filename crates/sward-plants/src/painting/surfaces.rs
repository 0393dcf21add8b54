//! Bark, stone and building materials, which repeat along both axes.

use glam::{IVec3, Vec2, Vec3};

use super::canvas::SIDE;
use crate::Texture;
use crate::random::{Random, ramp, rough};
use crate::texture::hex;

/// A noise at one texel, by its seed, its features along each axis, and its octaves.
type Noise<'a> = &'a dyn Fn(u32, [i32; 2], u32) -> f32;

fn surface(seed: u32, paint: impl Fn(Noise<'_>) -> Vec3) -> Texture {
    patterned(seed, |_, noise| paint(noise))
}

/// `paint` also gets the texel's place, from 0 to 1 and with Y down.
fn patterned(seed: u32, paint: impl Fn(Vec2, Noise<'_>) -> Vec3) -> Texture {
    let pixel = |index: u32| {
        let uv = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
        let noise = |own: u32, [across, along]: [i32; 2], octaves| {
            let period = IVec3::new(across, along, 1);
            rough(seed.wrapping_add(16 * own), uv.extend(0.0) * period.as_vec3(), period, octaves)
        };
        paint(uv, &noise).extend(1.0)
    };
    Texture::from_values([SIDE; 2], false, (0..SIDE * SIDE).map(pixel))
}

/// Ridges or plates between dark cracks, with some lichen.
pub(crate) fn furrowed(seed: u32, plates: [i32; 2], [dark, light]: [u32; 2]) -> Texture {
    surface(seed, |noise| {
        let (ridge, grain) =
            (ramp(0.0, 0.15, (noise(0, plates, 3) - 0.5).abs()), noise(1, [48, 28], 3));
        let color =
            hex(dark).lerp(hex(light), ridge * (0.45 + 0.9 * grain) - 0.1) * (0.7 + 0.6 * grain);
        color.lerp(hex(0x7d8468), 0.55 * ridge * ramp(0.56, 0.72, noise(2, [4, 3], 4)))
    })
}

pub(crate) fn papery(seed: u32) -> Texture {
    surface(seed, |noise| {
        let paper = hex(0xa29a88).lerp(hex(0xd2cdc0), noise(0, [3, 14], 3) * 1.4);
        let marks =
            ramp(0.68, 0.76, noise(1, [9, 90], 2)) * 0.7 + ramp(0.6, 0.66, noise(2, [3, 7], 5));
        paper.lerp(hex(0x2c2824), marks.min(1.0))
    })
}

pub(crate) fn stone(seed: u32) -> Texture {
    surface(seed, |noise| {
        let gray = hex(0x58554f).lerp(hex(0x8c867a), ramp(0.25, 0.75, noise(0, [5, 7], 6)));
        let cracks = 0.6 + 0.4 * ramp(0.0, 0.012, (noise(1, [2, 4], 5) - 0.5).abs());
        let color = gray * cracks * (0.72 + 0.56 * noise(2, [96, 96], 2));
        color.lerp(hex(0x9a9c7c), 0.6 * ramp(0.64, 0.68, noise(3, [12, 12], 4)))
    })
}

/// Weathered wood, with its grain running down.
pub(crate) fn timber(seed: u32) -> Texture {
    surface(seed, |noise| {
        let wood = hex(0x74624c).lerp(hex(0xa8987e), ramp(0.25, 0.75, noise(0, [22, 2], 3)));
        let cracks = 0.55 + 0.45 * ramp(0.0, 0.02, (noise(1, [14, 1], 2) - 0.5).abs());
        wood * cracks * (0.75 + 0.5 * noise(2, [128, 6], 1))
    })
}

/// Pale, to be tinted.
pub(crate) fn plaster(seed: u32) -> Texture {
    surface(seed, |noise| {
        let stains = ramp(0.45, 0.8, noise(0, [6, 3], 4));
        hex(0xbab6ae).lerp(hex(0x9e9788), stains) * (0.94 + 0.12 * noise(1, [80, 80], 1))
    })
}

/// Lays rows of bricks of uneven widths. Returns where a texel is in its brick, from 0 to 1, and a
/// random share that belongs to that brick.
fn brick(seed: u32, uv: Vec2, [columns, rows]: [f32; 2]) -> (Vec2, f32) {
    let draw = |row: f32, column: f32| {
        Random(u64::from(seed) << 16 | (row as u64) << 8 | column.rem_euclid(columns) as u64)
            .share()
    };
    let y = uv.y.rem_euclid(1.0) * rows;
    let x = uv.x * columns + 0.5 * y.floor() + 0.3 * draw(y.floor() + rows, 0.0);
    let joint = |column: f32| column + 0.3 * draw(y.floor(), column);
    let column = x.floor() - f32::from(x < joint(x.floor()));
    let across = (x - joint(column)) / (joint(column + 1.0) - joint(column));
    (Vec2::new(across, y.fract()), draw(y.floor() + 2.0 * rows, column))
}

/// Courses of rough stones in mortar.
pub(crate) fn masonry(seed: u32) -> Texture {
    patterned(seed, |uv, noise| {
        let wobble = Vec2::new(noise(0, [12, 12], 2), noise(1, [10, 10], 2)) - 0.5;
        let (at, own) = brick(seed, uv + 0.035 * wobble, [5.0, 9.0]);
        let inside = (at.min(1.0 - at) * Vec2::new(1.8, 1.0)).min_element();
        let stone = hex(0x57534c).lerp(hex(0x867c6c), own) * (0.65 + 0.7 * noise(2, [32, 32], 3));
        hex(0x3c3830).lerp(stone, ramp(0.03, 0.14, inside))
    })
}

/// Overlapping rows, pale, to be tinted.
pub(crate) fn shingles(seed: u32) -> Texture {
    patterned(seed, |uv, noise| {
        let (at, own) = brick(seed, uv, [13.0, 11.0]);
        let shadow = 0.3 + 0.7 * ramp(0.0, 0.3, at.y - 0.1 * own);
        let gap = 0.45 + 0.55 * ramp(0.0, 0.07, at.x.min(1.0 - at.x));
        let tile = Vec3::splat((0.4 + 0.25 * own) * (0.75 + 0.5 * noise(0, [90, 12], 2)));
        tile.lerp(hex(0x8c9c68), 0.6 * ramp(0.55, 0.75, noise(1, [4, 4], 4))) * shadow * gap
    })
}

/// The gray bark of a tree that is long dead.
pub(crate) fn weathered(seed: u32) -> Texture {
    furrowed(seed, [18, 2], [0x3a3228, 0x8c8270])
}

pub(crate) fn moss(seed: u32) -> Texture {
    surface(seed, |noise| {
        let green = hex(0x3e5628).lerp(hex(0x647836), ramp(0.3, 0.7, noise(0, [7, 7], 4)));
        green * (0.3 + 1.3 * noise(1, [64, 64], 2))
    })
}
