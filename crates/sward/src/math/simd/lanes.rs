//! Portable SIMD types, with only those operations that give the same bits on every back end.
//!
//! Fused multiply-add, hardware minimum and maximum, float-to-int casts and approximate reciprocals
//! differ between CPUs. Each is either left out, or has one definition that every back end must
//! match.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use crate::math::grid_axis::StepsToGrid;

/// The most lanes that any back end has. Arrays that vectors are stored to have this much padding.
pub(crate) const MAX_WIDTH: usize = 16;

/// The bytes of four consecutive words, at any alignment.
pub(crate) type FourWords = [u8; 16];

/// The index at which each vector starts, for a loop over the first `len` of `MOST` entries. `MOST`
/// must be a multiple of the width. It lets the compiler drop the loop's bounds checks.
#[inline(always)]
pub(crate) fn vectors<L: Lanes, const MOST: usize>(
    len: usize,
) -> impl Iterator<Item = usize> + Clone {
    debug_assert!(len <= MOST && MOST.is_multiple_of(L::WIDTH));
    (0..len.div_ceil(L::WIDTH).min(MOST / L::WIDTH)).map(|index| index * L::WIDTH)
}

/// A SIMD back end, which is one instruction set. Kernels do not call its `raw_` methods, but use
/// them through [`Floats`], [`Ints`] and [`Bools`].
pub(crate) trait Lanes: Copy {
    const WIDTH: usize;
    type F: Copy
        + Add<Output = Self::F>
        + Sub<Output = Self::F>
        + Mul<Output = Self::F>
        + Div<Output = Self::F>;
    /// A vector of `i32`, whose arithmetic wraps on overflow.
    type I: Copy
        + Add<Output = Self::I>
        + Sub<Output = Self::I>
        + Mul<Output = Self::I>
        + BitAnd<Output = Self::I>
        + BitOr<Output = Self::I>
        + BitXor<Output = Self::I>;
    type M: Copy + BitAnd<Output = Self::M> + BitOr<Output = Self::M> + Not<Output = Self::M>;

    /// Runs `body`, compiled with this back end's instructions. Only code that is inlined into
    /// `body` gets those instructions, which is why everything generic over `Lanes` is
    /// `#[inline(always)]`.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;

    fn raw_splat(self, value: i32) -> Self::I;
    fn raw_load(self, from: &[i32]) -> Self::I;
    fn raw_store(value: Self::I, to: &mut [i32]);
    fn raw_bits(value: Self::F) -> Self::I;
    fn raw_from_bits(value: Self::I) -> Self::F;
    fn raw_to_float(value: Self::I) -> Self::F;
    fn raw_sqrt(value: Self::F) -> Self::F;
    fn raw_floor(value: Self::F) -> Self::F;
    fn raw_shift_left(value: Self::I, by: u32) -> Self::I;
    fn raw_shift_signed(value: Self::I, by: u32) -> Self::I;
    fn raw_shift_unsigned(value: Self::I, by: u32) -> Self::I;
    fn raw_less(a: Self::F, b: Self::F) -> Self::M;
    fn raw_at_most(a: Self::F, b: Self::F) -> Self::M;
    fn raw_int_less(a: Self::I, b: Self::I) -> Self::M;
    fn raw_int_equal(a: Self::I, b: Self::I) -> Self::M;
    fn raw_select(mask: Self::M, yes: Self::F, no: Self::F) -> Self::F;
    fn raw_int_select(mask: Self::M, yes: Self::I, no: Self::I) -> Self::I;
    fn raw_bitmask(mask: Self::M) -> u64;
    fn raw_extremes(value: Self::F) -> [f32; 2];
    fn raw_store_kept(value: Self::I, keep: Self::M, to: &mut [i32]);
    fn raw_interleave(a: Self::I, b: Self::I) -> (Self::I, Self::I);
    fn raw_deinterleave(a: Self::I, b: Self::I) -> (Self::I, Self::I);
    /// Transposes the records from number `first` on into one vector for each word.
    fn raw_gather<'a>(self, first: usize, record: &impl Fn(usize) -> &'a FourWords)
    -> [Self::I; 4];
    fn raw_store_records(self, words: [Self::I; 4], to: &mut [i32]);
    fn raw_locate(steps: Self::I, map: &StepsToGrid) -> (Self::I, Self::I);

    #[inline(always)]
    fn raw_min(a: Self::F, b: Self::F) -> Self::F {
        Self::raw_select(Self::raw_less(a, b), a, b)
    }

    #[inline(always)]
    fn raw_max(a: Self::F, b: Self::F) -> Self::F {
        Self::raw_select(Self::raw_less(b, a), a, b)
    }

    #[inline(always)]
    fn int(self, value: i32) -> Ints<Self> {
        Ints(self.raw_splat(value), self)
    }

    #[inline(always)]
    fn float(self, value: f32) -> Floats<Self> {
        self.int(value.to_bits() as i32).as_float_bits()
    }

    #[inline(always)]
    fn ints(self, column: &[i32], at: usize) -> Ints<Self> {
        Ints(self.raw_load(&column[at..at + Self::WIDTH]), self)
    }

    #[inline(always)]
    fn floats(self, column: &[f32], at: usize) -> Floats<Self> {
        self.ints(bytemuck::cast_slice(column), at).as_float_bits()
    }

    /// Loads consecutive pairs, and returns a vector of their first values and one of their second
    /// values.
    #[inline(always)]
    fn pairs(self, column: &[[f32; 2]], at: usize) -> (Floats<Self>, Floats<Self>) {
        let flat: &[i32] = bytemuck::cast_slice(&column[at..at + Self::WIDTH]);
        let (a, b) = Self::raw_deinterleave(self.ints(flat, 0).0, self.ints(flat, Self::WIDTH).0);
        (Ints(a, self).as_float_bits(), Ints(b, self).as_float_bits())
    }

    /// Loads consecutive records of four words, and transposes them into one vector for each word.
    #[inline(always)]
    fn records(self, words: &[i32], record: usize) -> [Floats<Self>; 4] {
        let words = &words[4 * record..4 * (record + Self::WIDTH)];
        let records = bytemuck::cast_slice::<_, u8>(words).as_chunks().0;
        self.gather(|lane| &records[lane])
    }

    /// Loads the record that `record` returns for each lane, and transposes them into one vector
    /// for each word.
    #[inline(always)]
    fn gather<'a>(self, record: impl Fn(usize) -> &'a FourWords) -> [Floats<Self>; 4] {
        let [a, b, c, d] = self.raw_gather(0, &record);
        [
            Ints(a, self).as_float_bits(),
            Ints(b, self).as_float_bits(),
            Ints(c, self).as_float_bits(),
            Ints(d, self).as_float_bits(),
        ]
    }

    /// The same `bool` in every lane.
    #[inline(always)]
    fn all(self, value: bool) -> Bools<Self> {
        self.int(value.into()).equals(1)
    }

    /// A vector of `first`, `first + 1`, `first + 2` and so on.
    #[inline(always)]
    fn counting(self, first: usize) -> Ints<Self> {
        const COUNT: [i32; 4 * MAX_WIDTH] = {
            let (mut count, mut lane) = ([0; _], 0);
            while lane < 4 * MAX_WIDTH {
                count[lane] = lane as i32;
                lane += 1;
            }
            count
        };
        self.ints(&COUNT, 0) + first as i32
    }
}

/// One `f32` in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Floats<L: Lanes>(pub(super) L::F, L);

/// One wrapping `i32` in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Ints<L: Lanes>(pub(super) L::I, L);

/// One `bool` in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Bools<L: Lanes>(L::M, L);

macro_rules! operators {
    ($wrapper:ident $(, $scalar:ty, $splat:ident)?: ) => {};
    ($wrapper:ident $(, $scalar:ty, $splat:ident)?: $name:ident $method:ident $($rest:ident)*) => {
        impl<L: Lanes> $name for $wrapper<L> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1)
            }
        }
        $(impl<L: Lanes> $name<$scalar> for $wrapper<L> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: $scalar) -> Self {
                self.$method(self.1.$splat(other))
            }
        })?
        operators!($wrapper $(, $scalar, $splat)?: $($rest)*);
    };
}

operators!(Floats, f32, float: Add add Sub sub Mul mul Div div);
operators!(Ints, i32, int: Add add Sub sub Mul mul BitAnd bitand BitOr bitor BitXor bitxor);
operators!(Bools: BitAnd bitand BitOr bitor);

impl<L: Lanes> Floats<L> {
    #[inline(always)]
    pub(crate) fn lanes(self) -> L {
        self.1
    }

    #[inline(always)]
    pub(crate) fn store(self, column: &mut [f32], at: usize) {
        self.bits().store(bytemuck::cast_slice_mut(column), at);
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> Ints<L> {
        Ints(L::raw_bits(self.0), self.1)
    }

    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        Self(L::raw_sqrt(self.0), self.1)
    }

    #[inline(always)]
    pub(crate) fn floor(self) -> Self {
        Self(L::raw_floor(self.0), self.1)
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        (self.bits() & i32::MAX).as_float_bits()
    }

    /// Rounds to the nearest integer, with ties to even. The value must be within ±2²².
    #[inline(always)]
    pub(crate) fn round(self) -> Ints<L> {
        // Floats near 1.5 · 2²³ are one apart, so the sum's low bits are the integer.
        const SHIFTER: f32 = 12_582_912.0;
        (self + SHIFTER).bits() - SHIFTER.to_bits() as i32
    }

    #[inline(always)]
    pub(crate) fn less(self, other: Self) -> Bools<L> {
        Bools(L::raw_less(self.0, other.0), self.1)
    }

    #[inline(always)]
    pub(crate) fn at_most(self, other: Self) -> Bools<L> {
        Bools(L::raw_at_most(self.0, other.0), self.1)
    }

    /// Compares as IEEE 754 does: the two zeros are equal, and NaN equals nothing.
    #[inline(always)]
    pub(crate) fn equals(self, other: Self) -> Bools<L> {
        self.at_most(other) & other.at_most(self)
    }

    /// Whether the value lies in an inclusive range. This is false for NaN.
    #[inline(always)]
    pub(crate) fn within(self, [low, high]: [f32; 2]) -> Bools<L> {
        self.1.float(low).at_most(self) & self.at_most(self.1.float(high))
    }

    #[inline(always)]
    pub(crate) fn is_number(self) -> Bools<L> {
        self.at_most(self)
    }

    /// The lesser value, or `other` if they are equal or either is NaN.
    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        Self(L::raw_min(self.0, other.0), self.1)
    }

    /// The greater value, or `other` if they are equal or either is NaN.
    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self(L::raw_max(self.0, other.0), self.1)
    }

    /// The least and the greatest value among the lanes. None of them may be NaN. A zero is
    /// always returned as positive, so that the result does not depend on the order of the
    /// lanes.
    #[inline(always)]
    pub(crate) fn extremes(self) -> [f32; 2] {
        let [low, high] = L::raw_extremes(self.0);
        [low + 0.0, high + 0.0]
    }
}

impl<L: Lanes> Neg for Floats<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        (self.bits() ^ i32::MIN).as_float_bits()
    }
}

impl<L: Lanes> Ints<L> {
    #[inline(always)]
    pub(crate) fn lanes(self) -> L {
        self.1
    }

    #[inline(always)]
    pub(crate) fn store(self, column: &mut [i32], at: usize) {
        L::raw_store(self.0, &mut column[at..at + L::WIDTH]);
    }

    /// Stores four vectors as consecutive records of four words.
    #[inline(always)]
    pub(crate) fn store_records([a, b, c, d]: [Self; 4], words: &mut [i32], record: usize) {
        let words = &mut words[4 * record..4 * (record + L::WIDTH)];
        a.1.raw_store_records([a.0, b.0, c.0, d.0], words);
    }

    /// Stores two vectors as consecutive pairs, starting at the word `at`.
    #[inline(always)]
    pub(crate) fn store_pairs([a, b]: [Self; 2], words: &mut [i32], at: usize) {
        let (words, (low, high)) = (&mut words[at..at + 2 * L::WIDTH], L::raw_interleave(a.0, b.0));
        Self(low, a.1).store(words, 0);
        Self(high, a.1).store(words, L::WIDTH);
    }

    #[inline(always)]
    pub(crate) fn as_float_bits(self) -> Floats<L> {
        Floats(L::raw_from_bits(self.0), self.1)
    }

    #[inline(always)]
    pub(crate) fn to_float(self) -> Floats<L> {
        Floats(L::raw_to_float(self.0), self.1)
    }

    /// A logical shift right, which fills with zeros. The `>>` operator keeps the sign.
    #[inline(always)]
    pub(crate) fn shift_unsigned(self, by: u32) -> Self {
        Self(L::raw_shift_unsigned(self.0, by), self.1)
    }

    /// Extracts the signed bit field that is `width` bits wide and starts at bit `first`.
    #[inline(always)]
    pub(crate) fn signed_field(self, first: u32, width: u32) -> Self {
        (self << (32 - first - width)) >> (32 - width)
    }

    #[inline(always)]
    pub(crate) fn less(self, other: Self) -> Bools<L> {
        Bools(L::raw_int_less(self.0, other.0), self.1)
    }

    #[inline(always)]
    pub(crate) fn equals(self, value: i32) -> Bools<L> {
        Bools(L::raw_int_equal(self.0, self.1.raw_splat(value)), self.1)
    }

    /// Whether `start <= value < end`.
    #[inline(always)]
    pub(crate) fn in_span(self, [start, end]: [i32; 2]) -> Bools<L> {
        !self.less(self.1.int(start)) & self.less(self.1.int(end))
    }

    /// Stores the lanes for which `keep` is true contiguously, starting at `at`. It may overwrite a
    /// whole vector's width, and the values after the kept ones are arbitrary.
    #[inline(always)]
    pub(crate) fn store_kept(self, keep: Bools<L>, column: &mut [i32], at: usize) {
        L::raw_store_kept(self.0, keep.0, &mut column[at..at + L::WIDTH]);
    }

    /// [`StepsToGrid::locate`] for the signed number in the low 20 bits of each lane.
    #[inline(always)]
    pub(crate) fn locate(self, map: &StepsToGrid) -> (Self, Self) {
        let (quad, fraction) = L::raw_locate(self.0, map);
        (Self(quad, self.1), Self(fraction, self.1))
    }
}

impl<L: Lanes> Shl<u32> for Ints<L> {
    type Output = Self;
    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        Self(L::raw_shift_left(self.0, by), self.1)
    }
}

impl<L: Lanes> Shr<u32> for Ints<L> {
    type Output = Self;
    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self(L::raw_shift_signed(self.0, by), self.1)
    }
}

impl<L: Lanes> Bools<L> {
    #[inline(always)]
    pub(crate) fn pick(self, yes: Floats<L>, no: Floats<L>) -> Floats<L> {
        Floats(L::raw_select(self.0, yes.0, no.0), self.1)
    }

    #[inline(always)]
    pub(crate) fn pick_ints(self, yes: Ints<L>, no: Ints<L>) -> Ints<L> {
        Ints(L::raw_int_select(self.0, yes.0, no.0), self.1)
    }

    #[inline(always)]
    pub(crate) fn any(self) -> bool {
        L::raw_bitmask(self.0) != 0
    }

    #[inline(always)]
    pub(crate) fn count(self) -> usize {
        L::raw_bitmask(self.0).count_ones() as usize
    }
}

impl<L: Lanes> Not for Bools<L> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, self.1)
    }
}
