//! The 32-bit integer hash behind every random draw. The shader library has a copy of it.

use super::simd::{Ints, Lanes, Scalar};

/// A reversible hash in which each input bit flips about half of the output bits. The constants are
/// from Chris Wellons's hash prospector.
#[inline(always)]
pub(crate) fn mix<L: Lanes>(x: Ints<L>) -> Ints<L> {
    let x = (x ^ x.shift_unsigned(16)) * 0x21f0_aaad;
    let x = (x ^ x.shift_unsigned(15)) * 0x735a_2d97;
    x ^ x.shift_unsigned(15)
}

/// Hashes a word to a number from 0 up to 1. Shaders must compute the same number, so this is
/// cheaper than a full random draw.
#[inline]
pub(crate) fn variation(word: u32) -> f32 {
    mix(Scalar.int(word as i32)).shift_unsigned(8).get() as f32 / 16_777_216.0
}
