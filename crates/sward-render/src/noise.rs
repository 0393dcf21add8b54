//! The repeating noise that the ground and the clouds are made of.

use sward_plants::Texture;
use sward_plants::drawing::Image;

const SIDE: usize = 256;

/// Around a half. Each octave has some features along a side, and they weaken by a power of that.
fn noise(seed: u32, octaves: &[usize], power: f32, contrast: f32) -> Vec<f32> {
    let octave = |index: usize, cells: usize| {
        let corner = |x: usize, y: usize| {
            let bits = ((x % cells + y % cells * SIDE + cells * SIDE * SIDE) as u32 ^ seed)
                .wrapping_mul(0x9e37_79b1);
            let bits = (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b);
            ((bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35) >> 16) as f32 / 65_535.0 - 0.5
        };
        // Each octave's grid is shifted, or their lines would add up.
        let [(x, u), (y, v)] = [index % SIDE, index / SIDE].map(|pixel| {
            let place = (pixel + 37 * cells) * cells;
            let part = (place % SIDE) as f32 / SIDE as f32;
            (place / SIDE, part * part * (3.0 - 2.0 * part))
        });
        let along = |y| corner(x, y) + (corner(x + 1, y) - corner(x, y)) * u;
        (along(y) + (along(y + 1) - along(y)) * v) * (cells as f32).powf(power)
    };
    let value =
        |index| 0.5 + contrast * octaves.iter().map(|&cells| octave(index, cells)).sum::<f32>();
    (0..SIDE * SIDE).map(value).collect()
}

/// A broad noise, a grainy one, and the first one's slopes along X and Y.
pub(crate) fn image() -> Image {
    let first = noise(0x1234_5678, &[5, 11, 23, 47, 97], -0.62, 1.15);
    let second = noise(0x7654_3210, &[19, 43, 79, 131], 0.15, 0.15);
    let pixel = |index: usize| {
        let (x, y) = (index % SIDE, index / SIDE);
        let at = |right: usize, down: usize| first[(x + right) % SIDE + (y + down) % SIDE * SIDE];
        let slopes =
            [at(1, 0) - at(SIDE - 1, 0), at(0, 1) - at(0, SIDE - 1)].map(|rise| 0.5 + 3.5 * rise);
        [first[index], second[index], slopes[0], slopes[1]].map(|value| (value * 255.0 + 0.5) as u8)
    };
    let texture = Texture::new([SIDE as u32; 2], (0..SIDE * SIDE).map(pixel).collect());
    Image::of_numbers(texture.expect("the pixels make a square"))
}
