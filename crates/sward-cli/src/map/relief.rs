//! The bare ground, lit from the top left.

use sward::Ground;

use super::view::View;
use crate::canvas::{Color, blend};

const NO_GROUND: Color = [58, 62, 70];
const LOWLAND: Color = [214, 203, 172];
const HIGHLAND: Color = [232, 229, 224];

/// The height under each pixel, or NaN.
pub(super) fn heights(ground: &Ground, view: &View) -> impl Iterator<Item = f32> {
    let samples = ground.sample_all(view.pixels().map(|pixel| view.center_of(pixel)));
    samples.map(|sample| sample.map_or(f32::NAN, |sample| sample.height))
}

/// Each pixel's color, and how much light falls on it: 1 on level ground.
pub(super) fn relief(ground: &Ground, view: &View, heights: &[f32]) -> (Vec<Color>, Vec<f32>) {
    let [width, height] = view.size;
    let [lowest, highest] = ground.height_range().unwrap_or_default();
    let color = |&meters: &f32| match meters.is_nan() {
        true => NO_GROUND,
        false => blend(
            LOWLAND,
            HIGHLAND,
            ((meters - lowest) / (highest - lowest).max(1.0)).clamp(0.0, 1.0),
        ),
    };

    // Slopes are taken across a whole quad, or a close map would show every triangle.
    let reach =
        ground.def().spacing.map(|meters| ((0.5 * meters / view.meters_per_pixel) as usize).max(1));
    let row = |y: usize| &heights[y * width..][..width];
    let mut light = Vec::with_capacity(heights.len());
    for y in 0..height {
        let (up, down) = (reach[1].min(y), reach[1].min(height - 1 - y));
        let (above, own, below) = (row(y - up), row(y), row(y + down));
        light.extend((0..width).map(|x| {
            let (left, right) = (reach[0].min(x), reach[0].min(width - 1 - x));
            let across = slope(view, own[x], [own[x - left], own[x + right]], [left, right]);
            light_on(across, slope(view, own[x], [above[x], below[x]], [up, down]))
        }));
    }
    (heights.iter().map(color).collect(), light)
}

/// The slope between the two `ends`, which are `pixels` before and after a pixel. That pixel's own
/// height takes the place of an end with no ground.
#[inline(always)]
fn slope(view: &View, own: f32, ends: [f32; 2], pixels: [usize; 2]) -> f32 {
    let end = |at: usize| if ends[at].is_nan() { (own, 0) } else { (ends[at], pixels[at] as i32) };
    let ((before, back), (after, forward)) = (end(0), end(1));
    (after - before) / (f64::from((back + forward).max(1)) * view.meters_per_pixel) as f32
}

/// The light on ground with the given slopes along X and Z.
#[inline(always)]
fn light_on(x: f32, z: f32) -> f32 {
    // The sun is 45° up, and the sky gives the rest.
    let sun = (1.0 + (x + z) * std::f32::consts::FRAC_1_SQRT_2) / (1.0 + x * x + z * z).sqrt();
    if sun.is_nan() { 1.0 } else { 0.48 + 0.52 * sun.max(0.0) }
}
