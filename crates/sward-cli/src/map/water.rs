//! The water, in a blue that darkens with its depth.

use sward::WaterMap;

use super::frame::LegendEntry;
use super::view::View;
use crate::canvas::{Color, blend};

const SHALLOW: Color = [150, 200, 222];
const DEEP: Color = [24, 64, 136];
/// The depth in meters whose color is halfway between the two. It is the same on every map, so that
/// tiles fit together.
const HALFWAY: f32 = 4.0;

fn color_of(depth: f32) -> Color {
    blend(SHALLOW, DEEP, depth / (depth + HALFWAY))
}

/// Paints the wet pixels, and evens out their light. `heights` has the ground's height under each
/// pixel. Returns the greatest depth, or `None` if all are dry.
pub(super) fn paint(
    water: &WaterMap,
    view: &View,
    heights: &[f32],
    colors: &mut [Color],
    light: &mut [f32],
) -> Option<f32> {
    if water.is_empty() {
        return None;
    }
    let (width, mut deepest) = (view.size[0], 0.0f32);
    for (y, heights) in heights.chunks(width).enumerate() {
        let points = Vec::from_iter((0..width).map(|x| view.center_of([x, y])));
        for (x, (level, height)) in water.levels_at(&points).into_iter().zip(heights).enumerate() {
            let depth = level.map_or(0.0, |level| level as f32 - height);
            if depth > 0.0 {
                (colors[y * width + x], light[y * width + x]) = (color_of(depth), 1.0);
                deepest = deepest.max(depth);
            }
        }
    }
    (deepest > 0.0).then_some(deepest)
}

/// The colors of the shore, and of the deepest water.
pub(super) fn legend(deepest: f32) -> [LegendEntry; 2] {
    let deep = format!("(water, {deepest:.0$} m deep)", usize::from(deepest < 10.0));
    [("(shallow water)".to_owned(), SHALLOW), (deep, color_of(deepest))]
        .map(|(name, color)| LegendEntry { name, color, instances: None })
}
