//! The vector back ends, which are built on the `fearless_simd` crate.

use fearless_simd::prelude::*;

use super::lanes::Lanes;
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
    fn raw_bitmask(mask: Self::M) -> u32 {
        mask.to_bitmask() as u32
    }

    #[inline(always)]
    fn raw_store_kept(value: Self::I, keep: Self::M, to: &mut [i32]) {
        // SSE2 has no variable shuffle, and the emulation of one is much slower than this loop.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if matches!(value.token().level(), fearless_simd::Level::Sse2(_)) {
            let (kept, mut count) = (Self::raw_bitmask(keep), 0);
            for (lane, &value) in value.as_slice().iter().enumerate() {
                to[count] = value;
                count += (kept >> lane) as usize & 1;
            }
            return;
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
    fn raw_locate(steps: Self::I, map: &StepsToGrid) -> (Self::I, Self::I) {
        // Steps within a chunk fit in 20 bits, so converting them through `f32` is exact.
        let (low, high) = Self::raw_to_float(steps).widen();
        let (low, high) = (fixed_point::<S>(low, map), fixed_point::<S>(high, map));
        let quad = (low >> FRACTION_BITS).narrow(high >> FRACTION_BITS).cast_signed();
        let fraction = low.narrow(high).cast_signed();
        (quad ^ i32::MIN, fraction & ((1 << FRACTION_BITS) - 1))
    }
}

#[inline(always)]
fn fixed_point<S: Simd>(steps: S::f64s, map: &StepsToGrid) -> S::u64s {
    let meters = (steps + map.first_step) * map.step;
    ((meters - map.axis.origin) * map.axis.per_meter + SHIFTER).bitcast()
}
