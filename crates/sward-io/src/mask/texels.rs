//! An image's pixels to a mask's values from 0 to 1.

use image::metadata::Orientation;
use sward::{Mask, limits};

use super::Channel;
use crate::files::fault::Fault;

/// Filters overshoot black and white a little. A float further out is no share of anything.
const OVERSHOOT: f64 = 0.5;

/// What an image's header says of its pixels.
pub(super) struct Layout {
    pub(super) size: [u32; 2],
    /// The channels of red, green and blue. In a gray image they are one and the same.
    pub(super) colors: [usize; 3],
    pub(super) alpha: Option<usize>,
    /// Whether the alpha is transparency, and not just one more channel.
    pub(super) is_see_through: bool,
    pub(super) white: f64,
    /// How far the channels of a gray may differ, since converters round each on its own.
    pub(super) slack: f64,
    /// A value that stands for no data, where nothing grows.
    pub(super) no_data: Option<f64>,
    /// What turns the stored pixels upright.
    pub(super) orientation: Orientation,
}

impl Layout {
    /// Gray or red, green and blue, and then alpha if the number of channels is even.
    pub(super) fn plain(size: [u32; 2], channels: usize, white: f64) -> Self {
        Self {
            size,
            colors: if channels < 3 { [0; 3] } else { [0, 1, 2] },
            alpha: channels.is_multiple_of(2).then(|| channels - 1),
            is_see_through: true,
            white,
            slack: if white > 1.0 { 1.0 } else { 0.002 },
            no_data: None,
            orientation: Orientation::NoTransforms,
        }
    }
}

/// A mask that is being read.
pub(super) struct Texels {
    layout: Layout,
    /// The one channel to read. Without one, the image must be gray and opaque.
    chosen: Option<usize>,
    /// Upright, and NaN until they are given.
    values: Vec<f32>,
}

impl Texels {
    /// Checks the size. Memory is only reserved, so that a damaged file fails before it is used.
    pub(super) fn new(layout: Layout, channel: Option<Channel>) -> Result<Self, Fault> {
        let ([columns, rows], most) = (layout.size, limits::GROUND_SAMPLES);
        if columns.min(rows) < 2 || columns.max(rows) > most {
            let size = format!("is {columns} by {rows} pixels");
            return Err(format!("{size}, but each side must be from 2 to {most}").into());
        }
        let chosen = match channel {
            Some(Channel::Alpha) => Some(layout.alpha.ok_or("has no alpha channel")?),
            color => color.map(|color| layout.colors[color as usize]),
        };
        let mut values = Vec::new();
        let reserved = values.try_reserve_exact(columns as usize * rows as usize);
        reserved.map_err(|_| format!("is {columns} by {rows} pixels, too many for the memory"))?;
        Ok(Self { layout, chosen, values })
    }

    /// The channels that [`add`](Self::add) asks for.
    pub(super) fn channels(&self) -> Vec<usize> {
        let mut all = Vec::from_iter(self.layout.colors.into_iter().chain(self.layout.alpha));
        all.dedup();
        self.chosen.map_or(all, |channel| vec![channel])
    }

    fn upright_columns(&self) -> u32 {
        use Orientation::*;
        match self.layout.orientation {
            Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => self.layout.size[1],
            _ => self.layout.size[0],
        }
    }

    /// Where a stored pixel is in `values`.
    fn index(&self, [x, y]: [u32; 2]) -> usize {
        let [from_right, from_bottom] = [self.layout.size[0] - 1 - x, self.layout.size[1] - 1 - y];
        let [column, row] = match self.layout.orientation {
            Orientation::NoTransforms => [x, y],
            Orientation::FlipHorizontal => [from_right, y],
            Orientation::FlipVertical => [x, from_bottom],
            Orientation::Rotate180 => [from_right, from_bottom],
            Orientation::Rotate90 => [from_bottom, x],
            Orientation::Rotate270 => [y, from_right],
            Orientation::Rotate90FlipH => [y, x],
            Orientation::Rotate270FlipH => [from_bottom, from_right],
        };
        row as usize * self.upright_columns() as usize + column as usize
    }

    fn share(&self, channel: impl Fn(usize) -> f64) -> Result<f32, String> {
        let Layout { colors, alpha, is_see_through, white, slack, no_data, .. } = self.layout;
        let value = channel(self.chosen.unwrap_or(colors[0]));
        if self.chosen.is_none() {
            // Ignoring alpha would read a shape painted on a clear layer as something else.
            if is_see_through && alpha.is_some_and(|alpha| channel(alpha) < white) {
                return Err("is not opaque; set `channel`".to_owned());
            } else if colors[1..].iter().any(|&color| (channel(color) - value).abs() > slack) {
                return Err("is a color, not a gray; set `channel`".to_owned());
            }
        }
        if value.is_nan() || no_data.is_some_and(|named| named as f32 == value as f32) {
            Ok(0.0)
        } else if (-OVERSHOOT..=white + OVERSHOOT).contains(&value) {
            Ok((value as f32 / white as f32).clamp(0.0, 1.0))
        } else {
            Err(format!("is {value}, but a mask's values must be from 0 to {white}"))
        }
    }

    /// Takes a run of `count` pixels of one row. `channel` gives a channel of a pixel of the run.
    pub(super) fn add(
        &mut self,
        [first, row]: [u32; 2],
        count: usize,
        channel: impl Fn(usize, usize) -> f64,
    ) -> Result<(), Fault> {
        if first as usize + count > self.layout.size[0] as usize || row >= self.layout.size[1] {
            return Err("is damaged: a part of it lies outside it".into());
        }
        for (at, column) in (0..count).zip(first..) {
            let share = self.share(|index| channel(at, index));
            let share = share
                .map_err(|cause| format!("the pixel at column {column}, row {row} {cause}"))?;
            let index = self.index([column, row]);
            if index >= self.values.len() {
                let columns = self.upright_columns() as usize;
                self.values.resize((index + 1).next_multiple_of(columns), f32::NAN);
            }
            self.values[index] = share;
        }
        Ok(())
    }

    pub(super) fn into_mask(self, name: &str) -> Result<Mask, Fault> {
        let [columns, rows] = self.layout.size.map(|side| side as usize);
        if self.values.len() < columns * rows || self.values.iter().any(|value| value.is_nan()) {
            return Err("is damaged: a part of it is missing".into());
        }
        Ok(Mask::from_values(name, self.upright_columns(), &self.values)?)
    }
}
