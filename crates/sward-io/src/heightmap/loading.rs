//! Values to meters, and meters into the ground's tiles.

use sward::{Ground, limits};

use super::raster::Header;
use super::run::SampleRun;
use super::{HeightRange, HeightmapDef};
use crate::image::Window;

/// Rows are loaded this many at a time, so that loading needs little more memory than the ground.
/// It is the side of the ground's tiles, so one band fills a row of tiles.
pub(crate) const BAND_ROWS: u32 = 64;

fn is_out(meters: &f32) -> bool {
    meters.abs() > limits::HEIGHT as f32
}

/// How a file's values become meters.
#[derive(Clone, Copy, PartialEq)]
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
    fn check(
        &self,
        [column, row]: [u32; 2],
        run: &SampleRun<'_>,
        meters: &[f32],
    ) -> Result<(), String> {
        if !meters.iter().fold(false, |any, meters| any | is_out(meters)) {
            return Ok(());
        }
        let at = meters.iter().position(is_out).unwrap_or(0);
        let (column, value) = (column + at as u32, run.value(at));
        Err(format!("the sample at column {column}, row {row} is {value}, {}", self.advice))
    }
}

/// The meters of every integer that a file can have.
struct MetersTable {
    scale: Scale,
    lowest: f64,
    meters: Box<[f32; 1 << 16]>,
    /// Whether all of them are valid heights.
    is_in_range: bool,
}

impl MetersTable {
    fn new(scale: Scale, lowest: f64) -> Self {
        let meters = (0..1 << 16).map(|step| scale.meters(lowest + f64::from(step)) as f32);
        let meters = Vec::from_iter(meters);
        let is_in_range = !meters.iter().any(is_out);
        let meters = meters.try_into().expect("it has an entry for each step");
        Self { scale, lowest, meters, is_in_range }
    }

    fn look_up(&self, steps: &[u16], meters: &mut [f32]) {
        let table = &*self.meters;
        meters.iter_mut().zip(steps).for_each(|(meters, &step)| *meters = table[usize::from(step)]);
    }
}

/// Converts runs to meters. It looks integers up in a table, which saves a division for each.
#[derive(Default)]
pub(super) struct Converter(Option<MetersTable>);

impl Converter {
    /// It fails if a value is no height. `first` is the run's first column and row in its file, for
    /// that message.
    pub(super) fn convert(
        &mut self,
        scale: &Scale,
        first: [u32; 2],
        run: &SampleRun<'_>,
        meters: &mut [f32],
    ) -> Result<(), String> {
        match run {
            SampleRun::Values(values) => {
                let pairs = meters.iter_mut().zip(&**values);
                pairs.for_each(|(meters, &value)| *meters = scale.meters(value) as f32);
            }
            SampleRun::Integers { lowest, steps } => {
                self.0.take_if(|table| (&table.scale, table.lowest) != (scale, *lowest));
                let table = self.0.get_or_insert_with(|| MetersTable::new(*scale, *lowest));
                table.look_up(steps, meters);
                if table.is_in_range {
                    return Ok(());
                }
            }
        }
        scale.check(first, run, meters)
    }
}

/// Gathers runs that lie one under the other, or one over the other, and loads them as one.
pub(super) struct Bands {
    ground: Ground,
    /// Room for `BAND_ROWS` runs. A run's place in it is its row modulo that number.
    heights: Vec<f32>,
    /// The columns and rows of the runs that are not loaded yet.
    waiting: Window,
}

impl Bands {
    pub(super) fn new(ground: Ground) -> Self {
        Self { ground, heights: Vec::new(), waiting: Window::default() }
    }

    /// Adds a run of `count` samples, and returns the memory into which its heights must be written.
    pub(super) fn add(
        &mut self,
        [column, row]: [u32; 2],
        count: usize,
    ) -> Result<&mut [f32], sward::Error> {
        let (columns, [known, rows]) = (column..column + count as u32, &mut self.waiting);
        let is_next = row == rows.end || row + 1 == rows.start;
        if columns == *known && is_next && row / BAND_ROWS == rows.start / BAND_ROWS {
            *rows = rows.start.min(row)..rows.end.max(row + 1);
        } else {
            self.flush()?;
            self.waiting = [columns, row..row + 1];
        }
        let start = (row % BAND_ROWS) as usize * count;
        if self.heights.len() < start + count {
            self.heights.resize(start + count, 0.0);
        }
        Ok(&mut self.heights[start..start + count])
    }

    fn flush(&mut self) -> Result<(), sward::Error> {
        let [columns, rows] = &self.waiting;
        if columns.is_empty() {
            return Ok(());
        }
        let start = (rows.start % BAND_ROWS) as usize * columns.len();
        let heights = &self.heights[start..][..rows.len() * columns.len()];
        let corner = [columns.start as i32, rows.start as i32];
        self.ground.edit().load_heights_and_holes(corner, columns.len() as u32, heights)
    }

    pub(super) fn finish(mut self) -> Result<Ground, sward::Error> {
        self.flush().map(|()| self.ground)
    }
}
