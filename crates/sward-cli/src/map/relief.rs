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
pub(super) fn relief(ground: &Ground, view: &View) -> (Vec<Color>, Vec<f32>) {
    let width = view.size[0];
    let heights: Vec<_> = heights(ground, view).collect();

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
    let at = |[x, y]: [usize; 2]| heights[y * width + x];
    let slope = |pixel: [usize; 2], axis: usize| {
        let (mut before, mut after) = (pixel, pixel);
        before[axis] = pixel[axis].saturating_sub(reach[axis]);
        after[axis] = (pixel[axis] + reach[axis]).min(view.size[axis] - 1);
        let [before, after] = [before, after].map(|end| if at(end).is_nan() { pixel } else { end });
        let run = (after[axis] - before[axis]).max(1) as f64 * view.meters_per_pixel;
        (at(after) - at(before)) / run as f32
    };
    let light = view.pixels().map(|pixel| {
        let (x, z) = (slope(pixel, 0), slope(pixel, 1));
        // The sun is 45° up, and the sky gives the rest.
        let sun = (1.0 + (x + z) * std::f32::consts::FRAC_1_SQRT_2) / (1.0 + x * x + z * z).sqrt();
        if sun.is_nan() { 1.0 } else { 0.48 + 0.52 * sun.max(0.0) }
    });
    (heights.iter().map(color).collect(), light.collect())
}
