//! The scalar back end, with one lane. It defines the results that every other back end must match.

use std::num::Wrapping;

use super::lanes::{Floats, FourWords, Ints, Lanes};
use crate::math::grid_axis::StepsToGrid;

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

impl Lanes for Scalar {
    const WIDTH: usize = 1;
    type F = f32;
    type I = Wrapping<i32>;
    type M = bool;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn raw_splat(self, value: i32) -> Self::I {
        Wrapping(value)
    }

    #[inline(always)]
    fn raw_load(self, from: &[i32]) -> Self::I {
        Wrapping(from[0])
    }

    #[inline(always)]
    fn raw_store(value: Self::I, to: &mut [i32]) {
        to[0] = value.0;
    }

    #[inline(always)]
    fn raw_bits(value: Self::F) -> Self::I {
        Wrapping(value.to_bits() as i32)
    }

    #[inline(always)]
    fn raw_from_bits(value: Self::I) -> Self::F {
        f32::from_bits(value.0 as u32)
    }

    #[inline(always)]
    fn raw_to_float(value: Self::I) -> Self::F {
        value.0 as f32
    }

    #[inline(always)]
    fn raw_sqrt(value: Self::F) -> Self::F {
        value.sqrt()
    }

    #[inline(always)]
    fn raw_floor(value: Self::F) -> Self::F {
        value.floor()
    }

    #[inline(always)]
    fn raw_shift_left(value: Self::I, by: u32) -> Self::I {
        Wrapping(value.0 << by)
    }

    #[inline(always)]
    fn raw_shift_signed(value: Self::I, by: u32) -> Self::I {
        Wrapping(value.0 >> by)
    }

    #[inline(always)]
    fn raw_shift_unsigned(value: Self::I, by: u32) -> Self::I {
        Wrapping((value.0 as u32 >> by) as i32)
    }

    #[inline(always)]
    fn raw_less(a: Self::F, b: Self::F) -> Self::M {
        a < b
    }

    #[inline(always)]
    fn raw_at_most(a: Self::F, b: Self::F) -> Self::M {
        a <= b
    }

    #[inline(always)]
    fn raw_int_less(a: Self::I, b: Self::I) -> Self::M {
        a < b
    }

    #[inline(always)]
    fn raw_int_equal(a: Self::I, b: Self::I) -> Self::M {
        a == b
    }

    #[inline(always)]
    fn raw_select(mask: Self::M, yes: Self::F, no: Self::F) -> Self::F {
        std::hint::select_unpredictable(mask, yes, no)
    }

    #[inline(always)]
    fn raw_int_select(mask: Self::M, yes: Self::I, no: Self::I) -> Self::I {
        std::hint::select_unpredictable(mask, yes, no)
    }

    #[inline(always)]
    fn raw_bitmask(mask: Self::M) -> u64 {
        u64::from(mask)
    }

    #[inline(always)]
    fn raw_extremes(value: Self::F) -> [f32; 2] {
        [value; 2]
    }

    #[inline(always)]
    fn raw_store_kept(value: Self::I, _keep: Self::M, to: &mut [i32]) {
        to[0] = value.0;
    }

    #[inline(always)]
    fn raw_interleave(a: Self::I, b: Self::I) -> (Self::I, Self::I) {
        (a, b)
    }

    #[inline(always)]
    fn raw_deinterleave(a: Self::I, b: Self::I) -> (Self::I, Self::I) {
        (a, b)
    }

    #[inline(always)]
    fn raw_gather<'a>(
        self,
        first: usize,
        record: &impl Fn(usize) -> &'a FourWords,
    ) -> [Self::I; 4] {
        bytemuck::cast(*record(first))
    }

    #[inline(always)]
    fn raw_store_records(self, words: [Self::I; 4], to: &mut [i32]) {
        to.copy_from_slice(bytemuck::cast_slice(&words));
    }

    #[inline(always)]
    fn raw_locate(steps: Self::I, map: &StepsToGrid) -> (Self::I, Self::I) {
        let (quad, fraction) = map.locate(steps.0 << 12 >> 12);
        (Wrapping(quad), Wrapping(fraction))
    }
}

impl Floats<Scalar> {
    pub(crate) fn get(self) -> f32 {
        self.0
    }
}

impl Ints<Scalar> {
    pub(crate) fn get(self) -> i32 {
        self.0.0
    }
}
