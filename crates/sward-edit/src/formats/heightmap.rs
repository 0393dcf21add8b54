//! Heightmaps that are nothing but a grid of samples: a 16-bit PNG, or a RAW file.

use sward::Ground;
use sward_io::HeightRange;
use toml_edit::{Item, TableLike};

use super::gray_png::GrayImage;
use crate::document::{number, numbers};

/// Steps that are coarser than these meters are no good for sculpting.
const COARSEST_STEP: f64 = 0.25;
const TOP: f64 = u16::MAX as f64;
/// With any other key in `[ground]`, the ground is not simply the file's samples.
const PLAIN_KEYS: [&str; 12] = [
    "heightmap",
    "spacing",
    "origin",
    "surface",
    "height",
    "z_scale",
    "height_scale",
    "no_data",
    "size",
    "sample_type",
    "byte_order",
    "row_order",
];

/// The heights that a 16-bit file can hold. They continue past both of its ends.
#[derive(Clone, Copy)]
pub(crate) struct Steps {
    ends: [f64; 2],
    factor: f64,
    hole: Option<f64>,
}

impl Steps {
    /// Rounds as the heightmap's reader and the ground do.
    fn height(&self, step: f64) -> f32 {
        let [low, high] = self.ends;
        let height = ((low + (high - low) * (step / TOP)) * self.factor) as f32;
        if height.abs() < 1e-6 { 0.0 } else { height }
    }

    fn step(&self, height: f64) -> f64 {
        let [low, high] = self.ends;
        ((height / self.factor - low) / (high - low) * TOP).round()
    }

    pub(crate) fn nearest(&self, height: f64) -> f32 {
        self.height(self.step(height))
    }

    /// The file's value for a height, if it has one that reads back as exactly that.
    fn value(&self, height: f32) -> Option<u16> {
        let step = if height.is_nan() { self.hole? } else { self.step(height.into()) };
        let is_exact = height.is_nan() || (self.height(step) == height && Some(step) != self.hole);
        (is_exact && (0.0..=TOP).contains(&step)).then_some(step as u16)
    }
}

#[derive(Clone, Copy)]
enum Samples {
    Png(Steps),
    Integers(Steps),
    Floats,
}

/// How a file holds a ground.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    samples: Samples,
    is_big_endian: bool,
    is_bottom_up: bool,
}

fn steps(keys: &dyn TableLike) -> Option<Steps> {
    let value = |key| keys.get(key).and_then(Item::as_value);
    let ends = match value("height") {
        None => [0.0, TOP],
        Some(word) if word.is_str() => {
            HeightRange::Unreal(value("z_scale").and_then(number).unwrap_or(100.0)).ends()
        }
        Some(range) => numbers(range)?.try_into().ok()?,
    };
    let factor = value("height_scale").and_then(number).unwrap_or(1.0);
    let steps = Steps { ends, factor, hole: value("no_data").and_then(number) };
    let step = ((ends[1] - ends[0]) / TOP * factor).abs();
    (step > 0.0 && step <= COARSEST_STEP).then_some(steps)
}

impl Layout {
    /// Finds the layout in which writing `ground` would give the samples that `file` has now. If
    /// there is none, the file holds more than that ground, or something else.
    pub(crate) fn of(file: &[u8], keys: &dyn TableLike, ground: &Ground) -> Option<Self> {
        if !keys.iter().all(|(key, _)| PLAIN_KEYS.contains(&key)) {
            return None;
        }
        let says = |key, word: &str| {
            keys.get(key).and_then(Item::as_str).is_some_and(|said| said.eq_ignore_ascii_case(word))
        };
        let (is_big_endian, is_bottom_up) =
            (says("byte_order", "big"), says("row_order", "bottom-up"));
        let [columns, rows] = ground.size()?.map(|side| side as usize);
        let samples = match file.len() as f64 / (columns * rows) as f64 {
            _ if file.starts_with(b"\x89PNG") => Samples::Png(steps(keys)?),
            2.0 => Samples::Integers(steps(keys)?),
            4.0 => Samples::Floats,
            _ => return None,
        };
        let layout = Self { samples, is_big_endian, is_bottom_up };
        let is_same = match samples {
            Samples::Png(steps) => layout.image(ground, steps)?.is_in(file),
            _ => layout.encode(ground, file)? == file,
        };
        is_same.then_some(layout)
    }

    pub(crate) fn steps(&self) -> Option<Steps> {
        match self.samples {
            Samples::Png(steps) | Samples::Integers(steps) => Some(steps),
            Samples::Floats => None,
        }
    }

    /// The heights in the file's order.
    fn heights(&self, ground: &Ground) -> Option<Vec<f32>> {
        let size = ground.size()?;
        let mut heights = ground.heights([0, 0], size).ok()?;
        if self.is_bottom_up {
            heights.reverse();
            heights.chunks_mut(size[0] as usize).for_each(<[f32]>::reverse);
        }
        Some(heights)
    }

    fn image(&self, ground: &Ground, steps: Steps) -> Option<GrayImage> {
        let levels = self.heights(ground)?.into_iter().map(|height| steps.value(height));
        Some(GrayImage {
            size: ground.size()?,
            white: u16::MAX,
            levels: levels.collect::<Option<_>>()?,
        })
    }

    fn ordered<const N: usize>(&self, mut little_endian: [u8; N]) -> [u8; N] {
        if self.is_big_endian {
            little_endian.reverse();
        }
        little_endian
    }

    /// Returns the file that replaces an `earlier` one, or `None` if it cannot hold every height.
    pub(crate) fn encode(&self, ground: &Ground, earlier: &[u8]) -> Option<Vec<u8>> {
        Some(match self.samples {
            Samples::Png(steps) => self.image(ground, steps)?.encode(Some(earlier)),
            Samples::Integers(steps) => {
                let levels = self.image(ground, steps)?.levels;
                levels.into_iter().flat_map(|level| self.ordered(level.to_le_bytes())).collect()
            }
            Samples::Floats => {
                let heights = self.heights(ground)?.into_iter();
                heights.flat_map(|height| self.ordered(height.to_le_bytes())).collect()
            }
        })
    }
}
