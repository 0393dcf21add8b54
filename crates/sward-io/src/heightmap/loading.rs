//! Values to meters, and meters into the ground's tiles.

use sward::{Ground, limits};

use super::raster::Header;
use super::{HeightRange, HeightmapDef};

/// Rows are loaded this many at a time, so that loading needs little more memory than the ground.
pub(crate) const BAND_ROWS: u32 = 128;

/// How a file's values become meters.
pub(super) struct Scale {
    values: [f64; 2],
    meters: [f64; 2],
    factor: f64,
    /// What to do about a height that is too great.
    advice: &'static str,
}

impl Scale {
    pub(super) fn new(header: &Header, def: &HeightmapDef) -> Result<Self, String> {
        if let Some(cause) = header.ambiguity {
            return Err(cause.to_owned());
        }
        let is_unreals = header.integers == Some([0.0, 65_535.0]);
        let (values, meters) = match (def.height, header.meters) {
            (Some(HeightRange::Unreal(_)), _) if !is_unreals => {
                let samples = &header.samples;
                return Err(format!(
                    "has {samples}, but Unreal's `height` is for 16-bit unsigned ones"
                ));
            }
            (Some(range), _) => (header.integers.unwrap_or([0.0, 1.0]), range.ends()),
            (None, stated) => ([0.0, 1.0], stated.unwrap_or([0.0, 1.0])),
        };
        let advice = match def.height {
            None => {
                "too far out to be meters; set `height` to the file's range, or `no_data` if it marks a hole"
            }
            Some(_) => "which is too far out by `height`; set `no_data` if it marks a hole",
        };
        Ok(Self { values, meters, factor: def.height_scale.unwrap_or(1.0), advice })
    }

    #[inline]
    pub(super) fn meters(&self, value: f64) -> f64 {
        let Self { values: [first, last], meters: [low, high], factor, .. } = self;
        (low + (high - low) * ((value - first) / (last - first))) * factor
    }

    /// Says which of a run of values, if any, is no height.
    pub(super) fn check(
        &self,
        [column, row]: [u32; 2],
        values: &[f64],
        meters: &[f32],
    ) -> Result<(), String> {
        let is_out = |meters: &f32| meters.abs() > limits::HEIGHT as f32;
        if !meters.iter().fold(false, |any, meters| any | is_out(meters)) {
            return Ok(());
        }
        let at = meters.iter().position(is_out).unwrap_or(0);
        let (column, value) = (column + at as u32, values[at]);
        Err(format!("the sample at column {column}, row {row} is {value}, {}", self.advice))
    }
}

/// Gathers runs that lie one under the other, or one over the other, and loads them as one.
pub(super) struct Bands {
    ground: Ground,
    heights: Vec<f32>,
    columns: usize,
    /// Where the first and the last run start.
    ends: [[u32; 2]; 2],
}

impl Bands {
    pub(super) fn new(ground: Ground) -> Self {
        Self { ground, heights: Vec::new(), columns: 0, ends: [[0; 2]; 2] }
    }

    /// Returns the run as it was stored.
    pub(super) fn add(
        &mut self,
        at @ [column, row]: [u32; 2],
        heights: impl ExactSizeIterator<Item = f32>,
    ) -> Result<&[f32], sward::Error> {
        let [[left, first], [_, last]] = self.ends;
        let goes_on = (column, heights.len()) == (left, self.columns)
            && row.abs_diff(last) == 1
            && (last.abs_diff(first) + 1..BAND_ROWS).contains(&row.abs_diff(first));
        if !goes_on || self.heights.is_empty() {
            self.flush()?;
            (self.columns, self.ends[0]) = (heights.len(), at);
        }
        self.ends[1] = at;
        self.heights.extend(heights);
        Ok(&self.heights[self.heights.len() - self.columns..])
    }

    fn flush(&mut self) -> Result<(), sward::Error> {
        let [[column, first], [_, last]] = self.ends;
        if self.heights.is_empty() {
            return Ok(());
        } else if last < first {
            self.heights.reverse();
            self.heights.chunks_mut(self.columns).for_each(<[f32]>::reverse);
        }
        let corner = [column as i32, first.min(last) as i32];
        self.ground.edit().load_heights_and_holes(corner, self.columns as u32, &self.heights)?;
        self.heights.clear();
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Ground, sward::Error> {
        self.flush().map(|()| self.ground)
    }
}
