//! The vector back ends, which are built on the `fearless_simd` crate.

use fearless_simd::prelude::*;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use fearless_simd::{Level, i32x8};

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use super::avx;
use super::lanes::{FourWords, Lanes};
use crate::math::grid_axis::{FRACTION_BITS, SHIFTER, StepsToGrid};

#[derive(Clone, Copy)]
pub(crate) struct Wide<S>(pub(crate) S);

impl<S: Simd> Lanes for Wide<S> {
    const WIDTH: usize = S::i32s::LEN;
    type F = S::f32s;
    type I = S::i32s;
    type M = S::mask32s;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.0.vectorize(body)
    }

    #[inline(always)]
    fn raw_splat(self, value: i32) -> Self::I {
        S::i32s::splat(self.0, value)
    }

    #[inline(always)]
    fn raw_load(self, from: &[i32]) -> Self::I {
        S::i32s::from_slice(self.0, from)
    }

    #[inline(always)]
    fn raw_store(value: Self::I, to: &mut [i32]) {
        value.store_slice(to);
    }

    #[inline(always)]
    fn raw_bits(value: Self::F) -> Self::I {
        value.bitcast()
    }

    #[inline(always)]
    fn raw_from_bits(value: Self::I) -> Self::F {
        value.bitcast()
    }

    #[inline(always)]
    fn raw_to_float(value: Self::I) -> Self::F {
        value.to_float()
    }

    #[inline(always)]
    fn raw_sqrt(value: Self::F) -> Self::F {
        value.sqrt()
    }

    #[inline(always)]
    fn raw_floor(value: Self::F) -> Self::F {
        value.floor()
    }

    // Only x86 has minimum and maximum instructions that treat NaN and zeros as `Lanes` defines.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[inline(always)]
    fn raw_min(a: Self::F, b: Self::F) -> Self::F {
        a.min(b)
    }

    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[inline(always)]
    fn raw_max(a: Self::F, b: Self::F) -> Self::F {
        a.max(b)
    }

    #[inline(always)]
    fn raw_shift_left(value: Self::I, by: u32) -> Self::I {
        value << by
    }

    #[inline(always)]
    fn raw_shift_signed(value: Self::I, by: u32) -> Self::I {
        value >> by
    }

    #[inline(always)]
    fn raw_shift_unsigned(value: Self::I, by: u32) -> Self::I {
        (value.cast_unsigned() >> by).cast_signed()
    }

    #[inline(always)]
    fn raw_less(a: Self::F, b: Self::F) -> Self::M {
        a.simd_lt(b)
    }

    #[inline(always)]
    fn raw_at_most(a: Self::F, b: Self::F) -> Self::M {
        a.simd_le(b)
    }

    #[inline(always)]
    fn raw_int_less(a: Self::I, b: Self::I) -> Self::M {
        a.simd_lt(b)
    }

    #[inline(always)]
    fn raw_int_equal(a: Self::I, b: Self::I) -> Self::M {
        a.simd_eq(b)
    }

    #[inline(always)]
    fn raw_select(mask: Self::M, yes: Self::F, no: Self::F) -> Self::F {
        mask.select(yes, no)
    }

    #[inline(always)]
    fn raw_int_select(mask: Self::M, yes: Self::I, no: Self::I) -> Self::I {
        mask.select(yes, no)
    }

    #[inline(always)]
    fn raw_bitmask(mask: Self::M) -> u64 {
        mask.to_bitmask()
    }

    #[inline(always)]
    fn raw_extremes(value: Self::F) -> [f32; 2] {
        [value.reduce_min(), value.reduce_max()]
    }

    #[inline(always)]
    fn raw_store_kept(value: Self::I, keep: Self::M, to: &mut [i32]) {
        // SSE2 has no variable shuffle, and the emulation of one is much slower than this loop.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if matches!(value.token().level(), Level::Sse2(_)) {
            let (kept, mut count) = (Self::raw_bitmask(keep), 0);
            for (lane, &value) in value.as_slice().iter().enumerate() {
                to[count] = value;
                count += (kept >> lane) as usize & 1;
            }
            return;
        }
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Level::Avx2(avx2) = value.token().level() {
            let (value, kept) = (i32x8::from_slice(avx2, value.as_slice()), keep.to_bitmask());
            return avx::compress_8(avx2, value, kept as u8).store_slice(to);
        }
        value.compress(keep).store_slice(to);
    }

    #[inline(always)]
    fn raw_interleave(a: Self::I, b: Self::I) -> (Self::I, Self::I) {
        a.interleave(b)
    }

    #[inline(always)]
    fn raw_deinterleave(a: Self::I, b: Self::I) -> (Self::I, Self::I) {
        a.deinterleave(b)
    }

    #[inline(always)]
    fn raw_gather<'a>(
        self,
        first: usize,
        record: &impl Fn(usize) -> &'a FourWords,
    ) -> [Self::I; 4] {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        match self.0.level() {
            Level::Avx2(avx2) => return retyped(self.0, avx::gather_8(avx2, first, record)),
            Level::Avx512(avx512) => return retyped(self.0, avx::gather_16(avx512, first, record)),
            _ => {}
        }
        // Every other back end has four lanes, so a vector is one record.
        let mut rows = [self.raw_splat(0); 4];
        for (at, row) in (first..).zip(&mut rows) {
            *row = S::u8s::from_slice(self.0, record(at)).bitcast();
        }
        let (low, high) = (rows[0].deinterleave(rows[1]), rows[2].deinterleave(rows[3]));
        let ((a, c), (b, d)) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
        [a, b, c, d]
    }

    #[inline(always)]
    fn raw_store_records(self, words: [Self::I; 4], to: &mut [i32]) {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Level::Avx2(avx2) = self.0.level() {
            return avx::store_records_8(avx2, retyped(avx2, words), to);
        }
        let ([a, b, c, d], width) = (words, Self::WIDTH);
        let (ac, bd) = (a.interleave(c), b.interleave(d));
        let (low, high) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
        low.0.store_slice(&mut to[..width]);
        low.1.store_slice(&mut to[width..2 * width]);
        high.0.store_slice(&mut to[2 * width..3 * width]);
        high.1.store_slice(&mut to[3 * width..]);
    }

    #[inline(always)]
    fn raw_locate(steps: Self::I, map: &StepsToGrid) -> (Self::I, Self::I) {
        // The even and the odd lanes are widened separately, so that nothing crosses a 64-bit lane.
        let pairs: S::u64s = steps.bitcast();
        let (even, odd) = (fixed_point::<S>(pairs, map), fixed_point::<S>(pairs >> 32, map));
        let quad = ((even >> FRACTION_BITS) & LOW) | ((odd << (32 - FRACTION_BITS)) & !LOW);
        let fraction = (even & LOW) | (odd << 32);
        let (quad, fraction): (Self::I, Self::I) = (quad.bitcast(), fraction.bitcast());
        (quad ^ i32::MIN, fraction & ((1 << FRACTION_BITS) - 1))
    }
}

/// The low half of a 64-bit lane.
const LOW: u64 = u32::MAX as u64;

/// Converts the signed steps in the low 20 bits to positions on a grid, as fixed-point numbers.
#[inline(always)]
fn fixed_point<S: Simd>(steps: S::u64s, map: &StepsToGrid) -> S::u64s {
    // Doubles from 2⁵² on are one apart, so setting the low bits of 2⁵² adds an integer to it. All
    // the terms of the sum below are integers under 2⁵³, which makes it exact.
    const WHOLE: f64 = (1u64 << 52) as f64;
    // Flipping a number's sign bit adds the value of that bit to it, and makes it positive.
    const SIGN: u64 = 1 << 19;
    let biased: S::f64s = ((steps & (2 * SIGN - 1)) ^ (WHOLE.to_bits() | SIGN)).bitcast();
    let meters = (biased + (map.first_step - WHOLE - SIGN as f64)) * map.step;
    ((meters - map.axis.origin) * map.axis.per_meter + SHIFTER).bitcast()
}

/// Converts between the generic and the specific type of the same vectors. It costs nothing.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(always)]
fn retyped<A: Simd, B: Simd, To: SimdBase<B, Element = i32>>(
    simd: B,
    [a, b, c, d]: [impl SimdBase<A, Element = i32>; 4],
) -> [To; 4] {
    [
        To::from_slice(simd, a.as_slice()),
        To::from_slice(simd, b.as_slice()),
        To::from_slice(simd, c.as_slice()),
        To::from_slice(simd, d.as_slice()),
    ]
}
