//! A TIFF's decompressed bytes to numbers: byte order, predictors and packed bits.

use exr::prelude::f16;

use crate::image::Numbers;

/// What a writer did to each row, to make it compress better.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Predictor {
    None,
    /// Each sample is the difference from the pixel before.
    Horizontal,
    /// Bytes are sorted by significance, and each is the difference from the pixel before.
    Float,
}

/// How the samples in a row of a strip or tile are stored.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    pub(super) numbers: Numbers,
    /// The samples in a pixel: all of the page's, or one if each has a plane.
    pub(super) interleaved: usize,
    pub(super) is_big_endian: bool,
    pub(super) predictor: Predictor,
}

/// By Adobe's third technical note on TIFF: a sign, 7 bits of exponent and 16 of fraction.
fn float_24([low, middle, high]: [u8; 3]) -> f64 {
    let fraction = f64::from(u16::from_le_bytes([low, middle])) / 65_536.0;
    let size = match i32::from(high & 0x7f) {
        0 => libm::scalbn(fraction, -62),
        0x7f => f64::NAN,
        exponent => libm::scalbn(1.0 + fraction, exponent - 63),
    };
    if high & 0x80 == 0 { size } else { -size }
}

impl Packing {
    pub(super) fn row_bytes(self, pixels: u32) -> u64 {
        (u64::from(pixels) * self.interleaved as u64 * u64::from(self.numbers.bits())).div_ceil(8)
    }

    /// The bytes in a sample, unless samples are packed across bytes.
    pub(super) fn sample_bytes(self) -> Option<usize> {
        Some(self.numbers.bits() as usize / 8).filter(|_| self.numbers.bits().is_multiple_of(8))
    }

    /// The row holds the highest byte of each sample, then the next of each, and so on.
    fn restore_floats(self, row: &mut [u8], bytes: usize) {
        let (sorted, step) = (row.to_vec(), self.interleaved);
        for sample in 0..step {
            let mut sum = 0u8;
            for (place, plane) in sorted.chunks_exact(row.len() / bytes).enumerate() {
                let mut at = sample;
                while at < plane.len() {
                    sum = sum.wrapping_add(plane[at]);
                    row[at * bytes + bytes - 1 - place] = sum;
                    at += step;
                }
            }
        }
    }

    /// Undoes the predictor, and leaves samples of whole bytes little-endian.
    pub(super) fn restore(self, row: &mut [u8]) {
        let Some(bytes) = self.sample_bytes() else { return };
        if self.predictor == Predictor::Float {
            return self.restore_floats(row, bytes);
        }
        if self.is_big_endian {
            row.chunks_exact_mut(bytes).for_each(<[u8]>::reverse);
        }
        macro_rules! add_up {
            ($kind:ty) => {{
                let samples = row.as_chunks_mut().0;
                for at in self.interleaved..samples.len() {
                    let before = <$kind>::from_le_bytes(samples[at - self.interleaved]);
                    let sum = before.wrapping_add(<$kind>::from_le_bytes(samples[at]));
                    samples[at] = sum.to_le_bytes();
                }
            }};
        }
        match (self.predictor, bytes) {
            (Predictor::Horizontal, 1) => add_up!(u8),
            (Predictor::Horizontal, 2) => add_up!(u16),
            (Predictor::Horizontal, 4) => add_up!(u32),
            (Predictor::Horizontal, 8) => add_up!(u64),
            _ => {}
        }
    }

    /// Fills `line` with one sample of each pixel, from the start of a [restored](Self::restore) row.
    pub(super) fn unpack(self, row: &[u8], sample: usize, line: &mut [f64]) {
        macro_rules! each {
            ($read:expr) => {{
                let samples = row.as_chunks().0[sample..].iter().step_by(self.interleaved);
                line.iter_mut().zip(samples).for_each(|(value, &bytes)| *value = $read(bytes))
            }};
        }
        match self.numbers {
            Numbers::Unsigned(8) => each!(|x| f64::from(u8::from_le_bytes(x))),
            Numbers::Unsigned(16) => each!(|x| f64::from(u16::from_le_bytes(x))),
            Numbers::Unsigned(32) => each!(|x| f64::from(u32::from_le_bytes(x))),
            Numbers::Unsigned(64) => each!(|x| u64::from_le_bytes(x) as f64),
            Numbers::Signed(8) => each!(|x| f64::from(i8::from_le_bytes(x))),
            Numbers::Signed(16) => each!(|x| f64::from(i16::from_le_bytes(x))),
            Numbers::Signed(32) => each!(|x| f64::from(i32::from_le_bytes(x))),
            Numbers::Signed(64) => each!(|x| i64::from_le_bytes(x) as f64),
            Numbers::Float(16) => each!(|x| f16::from_le_bytes(x).to_f64()),
            Numbers::Float(24) => each!(float_24),
            Numbers::Float(32) => each!(|x| f64::from(f32::from_le_bytes(x))),
            Numbers::Float(_) => each!(f64::from_le_bytes),
            Numbers::Unsigned(_) | Numbers::Signed(_) => {
                for (pixel, value) in line.iter_mut().enumerate() {
                    *value = self.packed(row, pixel * self.interleaved + sample);
                }
            }
        }
    }

    /// An integer of fewer than 32 bits, whose highest bit comes first.
    fn packed(self, row: &[u8], index: usize) -> f64 {
        let bits = u64::from(self.numbers.bits());
        let start = index as u64 * bits;
        let bytes = &row[(start / 8) as usize..(start + bits).div_ceil(8) as usize];
        let word = bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let at_the_top = word << (64 - 8 * bytes.len() as u64 + start % 8);
        match self.numbers {
            Numbers::Signed(_) => (at_the_top as i64 >> (64 - bits)) as f64,
            _ => (at_the_top >> (64 - bits)) as f64,
        }
    }
}
