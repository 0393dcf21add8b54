//! The direct sunlight on each sample, given its slope and the shadows of the terrain.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::grid::{Grid, transposed};
use super::horizon;
use super::sky::{Sector, Sky};

/// Light is summed as integers, for which the order does not matter. This many make an hour.
const UNITS: f32 = (1 << 26) as f32;
/// Each thread has its own hulls, which on a smooth dome are as large as the ground.
const MOST_THREADS: usize = 16;

/// The settings of [`DerivedMask::sun`](crate::DerivedMask::sun).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SunDef {
    /// Degrees north of the equator, from −90 to 90. North is −Z. Default: 45.
    pub latitude: f64,
    /// The day of the year, from 1 to 365. The default, `None`, is the mean of the whole year.
    pub day: Option<u32>,
    /// How many threads to use. It does not change the result. Default: one for each core.
    pub threads: usize,
}

impl Default for SunDef {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self { latitude: 45.0, day: None, threads }
    }
}

/// The hours of full sun that each sample gets in a day. A hole has NaN.
pub(super) fn hours(grid: &Grid, sky: &Sky, threads: usize) -> Vec<f32> {
    let crosses_rows = |sector: &Sector| {
        sector.toward[0].abs() / grid.spacing[0] <= sector.toward[1].abs() / grid.spacing[1]
    };
    let (over_rows, over_columns): (Vec<_>, _) = sky.sectors().into_iter().partition(crosses_rows);
    // A sweep goes from row to row, so the sun of the east and the west needs the ground turned.
    let mut sums = vec![0; grid.heights.len()];
    add_light(&grid.transposed(), [1, 0], &over_columns, threads, &mut sums);
    sums = transposed(&sums, grid.rows);
    add_light(grid, [0, 1], &over_rows, threads, &mut sums);

    let hours = |(sum, height): (u32, &f32)| match height.is_nan() {
        true => f32::NAN,
        false => sum as f32 / UNITS,
    };
    sums.into_iter().zip(&grid.heights).map(hours).collect()
}

/// `axes` says which of the world's X and Z the grid's columns and rows run along.
fn add_light(grid: &Grid, axes: [usize; 2], sectors: &[Sector], threads: usize, sums: &mut [u32]) {
    let rows = Vec::from_iter(sums.chunks_mut(grid.columns).map(Mutex::new));
    let next = AtomicUsize::new(0);
    let work = || {
        let mut light = vec![0; grid.columns];
        while let Some(sector) = sectors.get(next.fetch_add(1, Ordering::Relaxed)) {
            horizon::sweep(grid, axes.map(|axis| sector.toward[axis]), |row, rises| {
                light_row(grid, axes, sector, row, rises, &mut light);
                let mut sums = rows[row].lock().unwrap_or_else(PoisonError::into_inner);
                sums.iter_mut().zip(&light).for_each(|(sum, light)| *sum += light);
            });
        }
    };
    std::thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        for _ in 1..threads.min(sectors.len()).min(MOST_THREADS) {
            _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

/// How much the ground rises from one sample to the next. A missing neighbor is NaN.
#[inline]
fn difference(before: f32, own: f32, after: f32) -> f32 {
    match (before.is_nan(), after.is_nan()) {
        (false, false) => 0.5 * (after - before),
        (true, false) => after - own,
        (false, true) => own - before,
        (true, true) => 0.0,
    }
}

/// The light from one sector on a row whose horizons are known.
fn light_row(
    grid: &Grid,
    axes: [usize; 2],
    sector: &Sector,
    row: usize,
    rises: &[f32],
    light: &mut [u32],
) {
    let [above, own, below] = [row.wrapping_sub(1), row, row + 1]
        .map(|row| if row < grid.rows { grid.row(row) } else { &[] });
    let at = |heights: &[f32], column: usize| heights.get(column).copied().unwrap_or(f32::NAN);
    let per_meter = grid.spacing.map(|meters| (1.0 / meters) as f32);
    let toward = axes.map(|axis| sector.toward[axis] as f32);
    for (column, ((light, rise), &height)) in light.iter_mut().zip(rises).zip(own).enumerate() {
        let (left, right) = (at(own, column.wrapping_sub(1)), at(own, column + 1));
        let across = per_meter[0] * difference(left, height, right);
        let down = per_meter[1] * difference(at(above, column), height, at(below, column));
        // The slope itself hides the sun that stands behind it.
        let sun = sector.light_above(rise.max(across * toward[0] + down * toward[1]));
        let facing = sun[1] - across * sun[2 * axes[0]] - down * sun[2 * axes[1]];
        *light = (UNITS * facing / (1.0 + across * across + down * down).sqrt()) as u32;
    }
}
