//! The map: shaded relief and water, with instances colored by layer, and edits marked. Its memory
//! depends on its pixels alone.

mod coverage;
mod edits;
mod frame;
mod palette;
mod patch;
mod relief;
mod view;
mod water;

use std::io::{self, Write};
use std::sync::atomic::AtomicU32;

pub(crate) use coverage::Coverage;
pub(crate) use palette::Palette;
use sward::{Region, Transform, WaterMap};
use sward_io::WorldFile;

use crate::canvas::{Color, blend};
use edits::Edit;
use frame::{LegendEntry, MAP_CORNER};
use view::View;

const HIDDEN: Color = [222, 28, 44];

pub(crate) struct Map {
    view: View,
    colors: Vec<Color>,
    light: Vec<f32>,
    coverage: Vec<AtomicU32>,
    /// These two are empty if the ground has no edits.
    hidden: Vec<AtomicU32>,
    edits: Vec<Option<Edit>>,
    /// The water's greatest depth, if the map has any.
    deepest: Option<f32>,
    legend: Vec<LegendEntry>,
}

/// Blends a color into each pixel by its coverage, and resets that to zero. Pixels that are marked
/// `ON_TOP` are left for later.
fn paint(colors: &mut [Color], coverage: &mut [AtomicU32], color: Color) {
    for (pixel, covered) in colors.iter_mut().zip(coverage.iter_mut().map(AtomicU32::get_mut)) {
        if (1..coverage::ON_TOP).contains(covered) {
            let covered = std::mem::take(covered);
            *pixel = blend(*pixel, color, (covered as f32 / coverage::FULL).min(1.0));
        }
    }
}

impl Map {
    pub(crate) fn new<'a>(
        world: &WorldFile,
        water: &WaterMap,
        region: Region,
        placed: impl Iterator<Item = &'a Transform>,
        longer_side: u32,
    ) -> Self {
        let view = View::new(world, region, placed, longer_side);
        let heights = Vec::from_iter(relief::heights(&world.ground, &view));
        let (mut colors, mut light) = relief::relief(&world.ground, &view, &heights);
        let deepest = water::paint(water, &view, &heights, &mut colors, &mut light);
        drop(heights);
        let edits = edits::edits(&world.ground, &view);
        edits::tint(&mut colors, &edits);
        let [coverage, hidden] =
            [colors.len(), edits.len()].map(|len| (0..len).map(|_| AtomicU32::new(0)).collect());
        Self { view, colors, light, coverage, hidden, edits, deepest, legend: Vec::new() }
    }

    /// Two counters that any thread may add to: for a layer's shown instances, and for its hidden ones.
    pub(crate) fn coverages(&self) -> [Coverage<'_>; 2] {
        let coverage = |pixels, is_hidden| Coverage { view: self.view, pixels, is_hidden };
        [coverage(&self.coverage, false), coverage(&self.hidden, true)]
    }

    /// Paints what has been covered since the last layer.
    pub(crate) fn paint_layer(&mut self, name: &str, color: Color, instances: u64) {
        paint(&mut self.colors, &mut self.coverage, color);
        paint(&mut self.colors, &mut self.hidden, HIDDEN);
        // A row comes once for each of its meshes.
        let earlier = self.legend.iter().position(|entry| entry.name == name);
        let earlier = earlier.and_then(|at| self.legend.remove(at).instances).unwrap_or(0);
        let (name, instances) = (name.to_owned(), Some(earlier + instances));
        self.legend.insert(0, LegendEntry { name, color, instances });
    }

    pub(crate) fn write_png(mut self, hidden: u64, file: &mut impl Write) -> io::Result<()> {
        let width = self.view.size[0];
        edits::outline(&mut self.colors, &self.edits, width);
        self.hidden.iter_mut().for_each(|covered| *covered.get_mut() &= !coverage::ON_TOP);
        paint(&mut self.colors, &mut self.hidden, HIDDEN);

        if hidden > 0 {
            let (name, instances) = ("(hidden)".to_owned(), Some(hidden));
            self.legend.push(LegendEntry { name, color: HIDDEN, instances });
        }
        self.legend.extend(self.deepest.into_iter().flat_map(water::legend));
        for (edit, word) in
            Edit::ALL.into_iter().filter(|(edit, _)| self.edits.contains(&Some(*edit)))
        {
            let name = format!("({word} ground)");
            self.legend.push(LegendEntry { name, color: edit.color(), instances: None });
        }

        let mut canvas = frame::frame(&self.view, &self.legend);
        let rows = self.colors.chunks(width).zip(self.light.chunks(width));
        for (y, (colors, lights)) in (MAP_CORNER[1]..).zip(rows) {
            let pixels = canvas.row_mut([MAP_CORNER[0], y], width);
            for ((pixel, color), light) in pixels.iter_mut().zip(colors).zip(lights) {
                *pixel = color.map(|channel| (f32::from(channel) * light) as u8);
            }
        }
        canvas.write_png(file)
    }
}
