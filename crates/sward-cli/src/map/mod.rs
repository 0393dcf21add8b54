//! The map: shaded relief, with instances colored by layer. Its memory depends on its pixels alone.

mod canvas;
mod coverage;
mod frame;
mod relief;
mod view;

use std::io::{self, Write};
use std::sync::atomic::AtomicU32;

pub(crate) use coverage::Coverage;
use sward::{Layer, LayerPreview, Preview, Region, Rules};
use sward_io::WorldFile;

use canvas::{Color, blend};
use frame::{LegendEntry, MAP_CORNER};
use view::View;

/// The lowest layer is usually a ground cover, and the tallest a forest.
const LOWEST: Color = [126, 178, 66];
const TALLEST: Color = [16, 78, 52];
const BETWEEN: [Color; 10] = [
    [158, 84, 172],
    [44, 132, 196],
    [112, 80, 62],
    [206, 44, 60],
    [214, 138, 28],
    [30, 170, 160],
    [236, 120, 170],
    [52, 56, 140],
    [240, 208, 48],
    [40, 40, 44],
];

pub(crate) struct Map<'a> {
    rules: &'a Rules,
    view: View,
    colors: Vec<Color>,
    light: Vec<f32>,
    coverage: Vec<AtomicU32>,
    legend: Vec<LegendEntry>,
}

impl<'a> Map<'a> {
    pub(crate) fn new(world: &'a WorldFile, region: Region, longer_side: u32) -> Self {
        let view = View::new(world, region, longer_side);
        let (colors, light) = relief::relief(&world.ground, &view);
        let coverage = colors.iter().map(|_| AtomicU32::new(0)).collect();
        Self { rules: &world.rules, view, colors, light, coverage, legend: Vec::new() }
    }

    /// The layers from the lowest to the tallest, as they are seen from above, each with its color.
    pub(crate) fn drawing_order<'p>(&self, preview: &'p Preview) -> Vec<(&'p LayerPreview, Color)> {
        let stature = |layer: &Layer| {
            let placed =
                self.rules.meshes.iter().filter(|m| layer.meshes.iter().any(|c| c.mesh == m.name));
            let tallest =
                placed.map(|mesh| mesh.bounds[1][1] - mesh.bounds[0][1]).fold(0.0, f64::max);
            tallest * (layer.scale[0] + layer.scale[1])
        };
        let mut layers: Vec<_> = preview.layers().iter().map(|l| (stature(l.layer()), l)).collect();
        layers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let color = |rank: usize| match rank {
            _ if rank + 1 == layers.len() => TALLEST,
            0 => LOWEST,
            // Each time round the palette is paler.
            _ => {
                let round = ((rank - 1) / BETWEEN.len()) as f32;
                blend(BETWEEN[(rank - 1) % BETWEEN.len()], [255; 3], round / (round + 2.0))
            }
        };
        layers.iter().enumerate().map(|(rank, &(_, layer))| (layer, color(rank))).collect()
    }

    /// Takes the instances of one layer, from any thread.
    pub(crate) fn coverage(&self) -> Coverage<'_> {
        Coverage { view: self.view, pixels: &self.coverage }
    }

    /// Paints what has been covered since the last layer.
    pub(crate) fn paint_layer(&mut self, name: &str, color: Color, instances: u64) {
        for (pixel, covered) in self.colors.iter_mut().zip(&mut self.coverage) {
            let covered = std::mem::take(covered.get_mut());
            if covered > 0 {
                *pixel = blend(*pixel, color, (covered as f32 / coverage::FULL).min(1.0));
            }
        }
        self.legend.insert(0, LegendEntry { name: name.to_owned(), color, instances });
    }

    pub(crate) fn write_png(self, file: &mut impl Write) -> io::Result<()> {
        let mut canvas = frame::frame(&self.view, &self.legend);
        let width = self.view.size[0];
        for (index, (color, light)) in self.colors.iter().zip(&self.light).enumerate() {
            let lit = color.map(|channel| (f32::from(channel) * light) as u8);
            canvas.blend([MAP_CORNER[0] + index % width, MAP_CORNER[1] + index / width], lit, 1.0);
        }
        canvas.write_png(file)
    }
}
