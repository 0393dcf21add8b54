//! How much a trace's tip moves at each frequency.

use std::f64::consts::TAU;

use rustfft::FftPlanner;
use rustfft::num_complex::Complex;

use super::Row;

/// A longer trace is cut into pieces of this many seconds, whose spectra are averaged.
const PIECE_SECONDS: f64 = 100.0;

pub(super) struct Spectrum {
    /// Each frequency in hertz that fits at least twice into a piece, and the amplitude in meters.
    pub(super) points: Vec<[f64; 2]>,
}

impl Spectrum {
    pub(super) fn of(rows: &[Row], fps: f64) -> Self {
        let length = rows.len().min((PIECE_SECONDS * fps) as usize).max(1);
        let fft = FftPlanner::new().plan_fft_forward(length);
        // They overlap by half or more, and the last one ends with the trace.
        let (spare, mut power) = (rows.len() - length, vec![0.0; length / 2]);
        let gaps = (2 * spare).div_ceil(length);
        let pieces = (0..=gaps).map(|index| &rows[index * spare / gaps.max(1)..][..length]);
        for (piece, axis) in pieces.flat_map(|piece| [(piece, 0), (piece, 1)]) {
            let tips = || piece.iter().map(|row| f64::from(row.tip[axis]));
            let mean = tips().sum::<f64>() / length as f64;
            let hann = |index: usize| 1.0 - (TAU * index as f64 / length as f64).cos();
            let windowed = tips().enumerate().map(|(at, tip)| (tip - mean) * hann(at));
            let mut bins: Vec<_> = windowed.map(Complex::from).collect();
            fft.process(&mut bins);
            power.iter_mut().zip(bins).for_each(|(sum, bin)| *sum += bin.norm_sqr());
        }
        let point = |(bin, power): (usize, &f64)| {
            [bin as f64 * fps, 2.0 * (power / (gaps + 1) as f64).sqrt()].map(|x| x / length as f64)
        };
        Self { points: power.iter().enumerate().skip(2).map(point).collect() }
    }

    /// The frequency at which the tip moves fastest, unless it is still or sways fewer than five
    /// times in a piece. By amplitude alone, a
    /// change of weather would win.
    pub(super) fn peak(&self) -> Option<f64> {
        let moving = self.points.iter().filter(|[_, meters]| *meters > 1e-6);
        let fastest = moving.max_by(|a, b| (a[0] * a[1]).total_cmp(&(b[0] * b[1])));
        fastest.map(|point| point[0]).filter(|&hertz| hertz > 2.4 * self.points[0][0])
    }
}
