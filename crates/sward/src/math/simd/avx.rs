//! The operations that move data between lanes, written with AVX2 and AVX-512 instructions. These
//! shuffle cheaply only within blocks of 16 bytes, so the portable forms take up to three times as
//! many instructions.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, i32x8, i32x16, kernel, u8x16};

use super::lanes::FourWords;

/// For each set of eight lanes, the indices of its members, one in each byte.
static KEPT_LANES: [u64; 256] = {
    let (mut table, mut set) = ([0; 256], 1usize);
    while set < 256 {
        table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
        set += 1;
    }
    table
};

kernel!(
    /// Moves the lanes whose bits are set in `kept` to the front.
    #[inline(always)]
    pub(super) fn compress_8(avx2: Avx2, value: i32x8<Avx2>, kept: u8) -> i32x8<Avx2> {
        let indices = _mm_set_epi64x(0, KEPT_LANES[usize::from(kept)] as i64);
        _mm256_permutevar8x32_epi32(value.into(), _mm256_cvtepu8_epi32(indices)).simd_into(avx2)
    }
);

kernel!(
    /// Transposes four vectors as two separate 4 by 4 matrices, one in each block.
    #[inline(always)]
    fn transpose_8(avx2: Avx2, rows: [i32x8<Avx2>; 4]) -> [i32x8<Avx2>; 4] {
        let [a, b, c, d] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
        let low = [_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d)];
        let high = [_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)];
        [
            _mm256_unpacklo_epi64(low[0], low[1]).simd_into(avx2),
            _mm256_unpackhi_epi64(low[0], low[1]).simd_into(avx2),
            _mm256_unpacklo_epi64(high[0], high[1]).simd_into(avx2),
            _mm256_unpackhi_epi64(high[0], high[1]).simd_into(avx2),
        ]
    }
);

kernel!(
    /// Transposes four vectors as four separate 4 by 4 matrices, one in each block.
    #[inline(always)]
    fn transpose_16(avx512: Avx512, rows: [i32x16<Avx512>; 4]) -> [i32x16<Avx512>; 4] {
        let [a, b, c, d] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
        let low = [_mm512_unpacklo_epi32(a, b), _mm512_unpacklo_epi32(c, d)];
        let high = [_mm512_unpackhi_epi32(a, b), _mm512_unpackhi_epi32(c, d)];
        [
            _mm512_unpacklo_epi64(low[0], low[1]).simd_into(avx512),
            _mm512_unpackhi_epi64(low[0], low[1]).simd_into(avx512),
            _mm512_unpacklo_epi64(high[0], high[1]).simd_into(avx512),
            _mm512_unpackhi_epi64(high[0], high[1]).simd_into(avx512),
        ]
    }
);

/// Loads the records `first` and `first + 4` into the two blocks of a vector.
#[inline(always)]
fn two_records<'a, S: Simd>(
    simd: S,
    first: usize,
    record: &impl Fn(usize) -> &'a FourWords,
) -> i32x8<S> {
    let low = u8x16::from_slice(simd, record(first));
    low.combine(u8x16::from_slice(simd, record(first + 4))).bitcast()
}

/// Loads eight records, and returns one vector for each of their words.
#[inline(always)]
pub(super) fn gather_8<'a>(
    avx2: Avx2,
    first: usize,
    record: &impl Fn(usize) -> &'a FourWords,
) -> [i32x8<Avx2>; 4] {
    let mut rows = [i32x8::splat(avx2, 0); 4];
    for (at, row) in (first..).zip(&mut rows) {
        *row = two_records(avx2, at, record);
    }
    transpose_8(avx2, rows)
}

/// Loads sixteen records, and returns one vector for each of their words.
#[inline(always)]
pub(super) fn gather_16<'a>(
    avx512: Avx512,
    first: usize,
    record: &impl Fn(usize) -> &'a FourWords,
) -> [i32x16<Avx512>; 4] {
    let mut rows = [i32x16::splat(avx512, 0); 4];
    for (at, row) in (first..).zip(&mut rows) {
        *row = two_records(avx512, at, record).combine(two_records(avx512, at + 8, record));
    }
    transpose_16(avx512, rows)
}

/// Stores four vectors as eight consecutive records.
#[inline(always)]
pub(super) fn store_records_8(avx2: Avx2, words: [i32x8<Avx2>; 4], to: &mut [i32]) {
    let [a, b, c, d] = transpose_8(avx2, words);
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    a.0.combine(b.0).store_slice(&mut to[..8]);
    c.0.combine(d.0).store_slice(&mut to[8..16]);
    a.1.combine(b.1).store_slice(&mut to[16..24]);
    c.1.combine(d.1).store_slice(&mut to[24..32]);
}
