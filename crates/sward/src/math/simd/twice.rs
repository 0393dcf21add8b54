//! A back end that works on two vectors of another back end at a time.
//!
//! A hash or a polynomial is one chain of dependent instructions, which leaves most of a CPU's
//! vector units idle. Writing each instruction twice gives the CPU two independent chains, and
//! halves the share of the loop's own counting and branching.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Not, Sub};

use super::lanes::{FourWords, Lanes};
use crate::math::grid_axis::StepsToGrid;

/// The most lanes that a loop works on at a time, which is four of the widest vectors.
pub(crate) const MAX_UNROLLED: usize = 4 * super::lanes::MAX_WIDTH;

/// Twice as many lanes as `L` has.
#[derive(Clone, Copy)]
pub(crate) struct Twice<L>(L);

/// Unrolls a loop twice. This suits long loop bodies, which need many registers.
#[inline(always)]
pub(crate) fn twice<L: Lanes>(lanes: L) -> Twice<L> {
    Twice(lanes)
}

/// Unrolls a loop four times. This suits short bodies that are one chain of instructions.
#[inline(always)]
pub(crate) fn four_times<L: Lanes>(lanes: L) -> Twice<Twice<L>> {
    Twice(Twice(lanes))
}

/// The vectors with the lower and the higher lanes.
#[derive(Clone, Copy)]
pub(crate) struct Halves<T>(T, T);

macro_rules! operators {
    ($($name:ident $method:ident)*) => {$(
        impl<T: $name<Output = T>> $name for Halves<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}

operators!(Add add Sub sub Mul mul Div div BitAnd bitand BitOr bitor BitXor bitxor);

impl<T: Not<Output = T>> Not for Halves<T> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, !self.1)
    }
}

/// Implements operations that treat each lane alike, by applying them to each half.
macro_rules! for_each_half {
    ($($name:ident($($vector:ident: $kind:ident),* $(; $bits:ident)?) -> $result:ident;)*) => {$(
        #[inline(always)]
        fn $name($($vector: Self::$kind),* $(, $bits: u32)?) -> Self::$result {
            Halves(L::$name($($vector.0),* $(, $bits)?), L::$name($($vector.1),* $(, $bits)?))
        }
    )*};
}

impl<L: Lanes> Lanes for Twice<L> {
    const WIDTH: usize = 2 * L::WIDTH;
    type F = Halves<L::F>;
    type I = Halves<L::I>;
    type M = Halves<L::M>;

    for_each_half! {
        raw_bits(value: F) -> I;
        raw_from_bits(value: I) -> F;
        raw_to_float(value: I) -> F;
        raw_sqrt(value: F) -> F;
        raw_floor(value: F) -> F;
        raw_min(a: F, b: F) -> F;
        raw_max(a: F, b: F) -> F;
        raw_shift_left(value: I; by) -> I;
        raw_shift_signed(value: I; by) -> I;
        raw_shift_unsigned(value: I; by) -> I;
        raw_less(a: F, b: F) -> M;
        raw_at_most(a: F, b: F) -> M;
        raw_int_less(a: I, b: I) -> M;
        raw_int_equal(a: I, b: I) -> M;
        raw_select(mask: M, yes: F, no: F) -> F;
        raw_int_select(mask: M, yes: I, no: I) -> I;
    }

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.0.run(body)
    }

    #[inline(always)]
    fn raw_splat(self, value: i32) -> Self::I {
        Halves(self.0.raw_splat(value), self.0.raw_splat(value))
    }

    #[inline(always)]
    fn raw_load(self, from: &[i32]) -> Self::I {
        let (low, high) = from.split_at(L::WIDTH);
        Halves(self.0.raw_load(low), self.0.raw_load(high))
    }

    #[inline(always)]
    fn raw_store(value: Self::I, to: &mut [i32]) {
        let (low, high) = to.split_at_mut(L::WIDTH);
        L::raw_store(value.0, low);
        L::raw_store(value.1, high);
    }

    #[inline(always)]
    fn raw_bitmask(mask: Self::M) -> u64 {
        L::raw_bitmask(mask.0) | L::raw_bitmask(mask.1) << L::WIDTH
    }

    #[inline(always)]
    fn raw_extremes(value: Self::F) -> [f32; 2] {
        let (lesser, greater) = (L::raw_min(value.0, value.1), L::raw_max(value.0, value.1));
        [L::raw_extremes(lesser)[0], L::raw_extremes(greater)[1]]
    }

    #[inline(always)]
    fn raw_store_kept(value: Self::I, keep: Self::M, to: &mut [i32]) {
        let first_count = L::raw_bitmask(keep.0).count_ones() as usize;
        L::raw_store_kept(value.0, keep.0, &mut to[..L::WIDTH]);
        L::raw_store_kept(value.1, keep.1, &mut to[first_count..first_count + L::WIDTH]);
    }

    #[inline(always)]
    fn raw_interleave(a: Self::I, b: Self::I) -> (Self::I, Self::I) {
        let (low, high) = (L::raw_interleave(a.0, b.0), L::raw_interleave(a.1, b.1));
        (Halves(low.0, low.1), Halves(high.0, high.1))
    }

    #[inline(always)]
    fn raw_deinterleave(a: Self::I, b: Self::I) -> (Self::I, Self::I) {
        let (low, high) = (L::raw_deinterleave(a.0, a.1), L::raw_deinterleave(b.0, b.1));
        (Halves(low.0, high.0), Halves(low.1, high.1))
    }

    #[inline(always)]
    fn raw_gather<'a>(
        self,
        first: usize,
        record: &impl Fn(usize) -> &'a FourWords,
    ) -> [Self::I; 4] {
        let [a, b, c, d] = self.0.raw_gather(first, record);
        let high = self.0.raw_gather(first + L::WIDTH, record);
        [Halves(a, high[0]), Halves(b, high[1]), Halves(c, high[2]), Halves(d, high[3])]
    }

    #[inline(always)]
    fn raw_store_records(self, [a, b, c, d]: [Self::I; 4], to: &mut [i32]) {
        let (low, high) = to.split_at_mut(4 * L::WIDTH);
        self.0.raw_store_records([a.0, b.0, c.0, d.0], low);
        self.0.raw_store_records([a.1, b.1, c.1, d.1], high);
    }

    #[inline(always)]
    fn raw_locate(steps: Self::I, map: &StepsToGrid) -> (Self::I, Self::I) {
        let (low, high) = (L::raw_locate(steps.0, map), L::raw_locate(steps.1, map));
        (Halves(low.0, high.0), Halves(low.1, high.1))
    }
}
