//! The 32-bit integer mixer behind every random draw, which shaders repeat.

use super::simd::{Ints, Lanes, Scalar};

/// A bijection in which each input bit flips about half of the output. The constants are from
/// Chris Wellons's hash prospector.
#[inline(always)]
pub(crate) fn mix<L: Lanes>(x: Ints<L>) -> Ints<L> {
    let x = (x ^ x.shift_unsigned(16)) * 0x21f0_aaad;
    let x = (x ^ x.shift_unsigned(15)) * 0x735a_2d97;
    x ^ x.shift_unsigned(15)
}

/// A number from 0 up to 1 for a word. Shaders do the same, so it is cheaper than a draw.
#[inline]
pub(crate) fn variation(word: u32) -> f32 {
    mix(Scalar.int(word as i32)).shift_unsigned(8).get() as f32 / 16_777_216.0
}
