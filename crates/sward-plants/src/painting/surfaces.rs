//! Bark and stone, which repeat along both axes.

use glam::{IVec3, Vec2, Vec3};

use super::canvas::SIDE;
use crate::Texture;
use crate::random::{ramp, rough};
use crate::texture::hex;

/// `paint` gets a noise, by its seed, its features along each axis, and its octaves.
fn surface(seed: u32, paint: impl Fn(&dyn Fn(u32, [i32; 2], u32) -> f32) -> Vec3) -> Texture {
    let pixel = |index: u32| {
        let uv = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
        let noise = |own: u32, [across, along]: [i32; 2], octaves| {
            let period = IVec3::new(across, along, 1);
            rough(seed.wrapping_add(16 * own), uv.extend(0.0) * period.as_vec3(), period, octaves)
        };
        paint(&noise).extend(1.0)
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
