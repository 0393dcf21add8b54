//! One tile's values, upright and with NaN for no-data.

use std::ops::Range;

use super::raster::{Request, Sink};
use super::run::SampleRun;
use super::tiles::Tile;
use super::{Encoding, HeightmapDef, formats};
use crate::Error;
use crate::files::fault::Fault;
use crate::image::Window;

/// What surveys put where they have no data, without always saying so.
const USUAL_VOIDS: [f64; 5] = [-9999.0, -32_767.0, -32_768.0, -99_999.0, -999_999.0];
/// So are the extremes of floats, however they were rounded on the way.
const HUGE: f64 = 1e30;

struct Voids {
    named: f64,
    /// Whether nothing names a value, and the usual ones cannot be meant.
    takes_usual: bool,
    /// Black, where that is far below any sea.
    black: f64,
    /// One of the usual values that was met, and how many.
    met: (f64, u64),
}

impl Voids {
    fn new(tile: &Tile, def: &HeightmapDef) -> Self {
        let (header, named) = (&tile.header, def.no_data.or(tile.header.no_data));
        let is_spanned = header.integers.is_some() && def.height.is_some();
        Self {
            named: named.unwrap_or(f64::NAN),
            takes_usual: named.is_none() && !is_spanned,
            black: if def.encoding == Some(Encoding::TerrainRgb) { -10_000.0 } else { f64::NAN },
            met: (0.0, 0),
        }
    }

    /// Whether a run may have a value that means no-data. If this is false, it certainly has none.
    fn may_be_in(&self, run: &SampleRun<'_>) -> bool {
        let SampleRun::Integers { lowest, steps } = run else { return true };
        let may_be_between = |ends: [u16; 2]| {
            let [low, high] = ends.map(|step| lowest + f64::from(step));
            (low as f32..=high as f32).contains(&(self.named as f32))
                || (self.takes_usual && low <= USUAL_VOIDS[0])
        };
        let widened = |[low, high]: [u16; 2], &step: &u16| [low.min(step), high.max(step)];
        may_be_between([0, u16::MAX]) && may_be_between(steps.iter().fold([u16::MAX, 0], widened))
    }

    fn blank(&mut self, values: &mut [f64]) {
        for value in values {
            // Writers round the name and the samples apart, at best to the same 32-bit float.
            if *value as f32 == self.named as f32 || value.is_infinite() {
                *value = f64::NAN;
            } else if *value <= USUAL_VOIDS[0] || *value >= HUGE {
                let is_huge = value.abs() >= HUGE;
                if self.takes_usual
                    && (is_huge || *value == self.black || USUAL_VOIDS.contains(value))
                {
                    self.met = (std::mem::replace(value, f64::NAN), self.met.1 + 1);
                } else if is_huge && self.named.abs() >= HUGE {
                    *value = f64::NAN;
                }
            }
        }
    }
}

/// Gives `sink` a tile's values in some windows on the whole. Returns a warning of undeclared voids.
pub(super) fn read(
    request: Request<'_>,
    tile: &Tile,
    windows: &[Window],
    sink: &mut Sink<'_>,
) -> Result<Option<String>, Error> {
    let raster = formats::open(Request { path: &tile.path, ..request })?;
    let ([left, top], size @ [width, height]) = (tile.first, tile.header.size);
    if raster.header.size != size {
        return Err(Error::in_file(&tile.path, "was changed while it was being read"));
    }
    let around = |axis: usize| {
        let union = |a: Range<u32>, b: Range<u32>| a.start.min(b.start)..a.end.max(b.end);
        let all =
            windows.iter().map(|window| window[axis].clone()).reduce(union).unwrap_or_default();
        all.start - tile.first[axis]..all.end - tile.first[axis]
    };
    let (columns, rows) = (around(0), around(1));
    let is_mirrored = tile.header.is_right_to_left;
    let columns = if is_mirrored { width - columns.end..width - columns.start } else { columns };
    let rows = if tile.header.is_bottom_up { height - rows.end..height - rows.start } else { rows };

    let (mut voids, mut given, mut buffer) = (Voids::new(tile, request.def), 0, Vec::new());
    let mut place = |[column, row]: [u32; 2], mut values: SampleRun<'_>| {
        let row = top + if tile.header.is_bottom_up { height - 1 - row } else { row };
        let column = if is_mirrored { width - column - values.len() as u32 } else { column };
        if is_mirrored {
            values.reverse();
        }
        let (start, end) = (left + column, left + column + values.len() as u32);
        for [columns, _] in windows.iter().filter(|[_, rows]| rows.contains(&row)) {
            let (from, to) = (start.max(columns.start), end.min(columns.end));
            if from < to {
                let mut run = values.part((from - start) as usize..(to - start) as usize);
                if voids.may_be_in(&run) {
                    let values = run.into_values(&mut buffer);
                    voids.blank(values);
                    run = SampleRun::Values(values);
                }
                given += run.len() as u64;
                sink([from, row], run)?;
            }
        }
        Ok(())
    };
    (raster.decode)(&[columns, rows], &mut place)
        .map_err(|fault: Fault| fault.in_file(&tile.path))?;
    let area = |[columns, rows]: &Window| columns.len() as u64 * rows.len() as u64;
    if given != windows.iter().map(area).sum::<u64>() {
        let cause = "is damaged: a part of it is missing, or is there twice";
        return Err(Error::in_file(&tile.path, cause));
    }
    let (value, count) = voids.met;
    let value = if value.abs() < HUGE { format!("{value}") } else { format!("{value:e}") };
    Ok((count > 0).then(|| {
        format!(
            "names no value for no-data, but {count} of its samples are {value}, and are taken as holes; \
             set `no_data` to {value} to say so, or to nan to keep them"
        )
    }))
}
