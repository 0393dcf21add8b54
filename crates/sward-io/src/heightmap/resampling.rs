//! The same land at another spacing, one axis after the other.
//!
//! Finer samples lie on a monotone cubic (Fritsch and Butland, 1984): smooth, and never past the
//! samples on either side, so that a lake stays level and a cliff grows no lip. Coarser ones are
//! means, weighted by a tent.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use sward::Ground;

use super::loading::Bands;

/// One axis of `count` old samples, on which a new one lies every `step`.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) count: u32,
    pub(super) step: f64,
}

/// The slope at a sample, from the rises on either side. Beside a hole or the edge, one is NaN.
fn slope(outer: f64, inner: f64) -> f64 {
    match outer * inner {
        product if product > 0.0 => 2.0 * product / (outer + inner),
        product if product.is_nan() => inner,
        _ => 0.0,
    }
}

impl Axis {
    pub(super) fn new_count(self) -> f64 {
        (f64::from(self.count - 1) / self.step + 1e-9).floor() + 1.0
    }

    /// Among the old samples. Within rounding of one, it is on it.
    fn place(self, index: u32) -> f64 {
        let place = (f64::from(index) * self.step).min(f64::from(self.count - 1));
        if (place - place.round()).abs() < 1e-6 { place.round() } else { place }
    }

    /// The old samples that a new one may read.
    fn reach(self, index: u32) -> RangeInclusive<usize> {
        let (place, radius) = (self.place(index), self.step.max(2.0));
        (place - radius).ceil() as usize..=((place + radius) as usize).min(self.count as usize - 1)
    }

    #[inline]
    fn height(self, index: u32, old: impl Fn(usize) -> f32) -> f32 {
        let (place, last) = (self.place(index), self.count as usize - 1);
        let old = |at: usize| if at <= last { f64::from(old(at)) } else { f64::NAN };
        // At the edge the tent narrows, or it would bend a ramp.
        let radius = self.step.min(place + 1.0).min(last as f64 - place + 1.0);
        if self.step > 1.0 && radius > 1.0 && !old(place.round() as usize).is_nan() {
            let weighted =
                self.reach(index).map(|at| (radius - (at as f64 - place).abs(), old(at)));
            let known = weighted.filter(|(weight, height)| *weight > 0.0 && !height.is_nan());
            let (weights, sum) = known.fold((0.0, 0.0), |sums, (weight, height)| {
                (sums.0 + weight, sums.1 + weight * height)
            });
            return (sum / weights) as f32;
        }
        let (at, t) = (place as usize, place.fract());
        if t == 0.0 {
            return old(at) as f32;
        }
        let [before, from, to, after] = [at.wrapping_sub(1), at, at + 1, at + 2].map(old);
        let rise = to - from;
        let (start, end) = (slope(from - before, rise), slope(after - to, rise));
        (from + t * (start + t * (3.0 * rise - 2.0 * start - end + t * (start + end - 2.0 * rise))))
            as f32
    }
}

/// Fills `new`, which has each axis's new count of samples, from `old`.
pub(super) fn resample(
    old: &Ground,
    [across, down]: [Axis; 2],
    new: Ground,
) -> Result<Ground, sward::Error> {
    let ([columns, rows], mut bands) = (new.size().unwrap_or_default(), Bands::new(new));
    // The old rows from `first` on, already at the new spacing along X.
    let (mut lines, mut first) = (VecDeque::<Vec<f32>>::new(), 0);
    for row in 0..rows {
        let reach = down.reach(row);
        while first + lines.len() <= *reach.end() {
            let line = old.heights([0, (first + lines.len()) as i32], [across.count, 1])?;
            let resampled = (0..columns).map(|column| across.height(column, |at| line[at]));
            lines.push_back(resampled.collect());
        }
        lines.drain(..reach.start() - first);
        first = *reach.start();
        for (column, height) in bands.add([0, row], columns as usize)?.iter_mut().enumerate() {
            *height = down.height(row, |at| lines[at - first][column]);
        }
    }
    bands.finish()
}
