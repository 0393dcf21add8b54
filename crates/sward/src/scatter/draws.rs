//! Random numbers as a pure function of the seed, the layer's key, the cell and the purpose.
//!
//! Three Feistel rounds (Luby and Rackoff, 1988) turn a cell's two coordinates into 64 bits that
//! no other cell of the layer has. Each purpose folds those in its own way, so a new purpose
//! disturbs no old one. All of this is part of generator 1, and must never change.

use crate::hash::Hash;
use crate::simd::{Ints, Lanes};

/// A bijection in which each input bit flips about half of the output. The constants are from
/// Chris Wellons's hash prospector.
#[inline(always)]
pub(crate) fn mix<L: Lanes>(x: Ints<L>) -> Ints<L> {
    let x = (x ^ x.shift_unsigned(16)) * 0x21f0_aaad;
    let x = (x ^ x.shift_unsigned(15)) * 0x735a_2d97;
    x ^ x.shift_unsigned(15)
}

/// Each value is an odd multiplier.
#[derive(Clone, Copy)]
#[repr(i32)]
pub(crate) enum Purpose {
    Density = 0x2c1b_3c6d,
    Mesh = 0x297a_2d39,
    /// Direction in the low 16 bits, distance in the high 16.
    Jitter = 0x5bd1_e995,
    /// Yaw in the low 12 bits, scale in the high 12.
    Pose = 0x1b87_3593,
}

/// Draws that are compared with a share of cells run from 0 up to this.
pub(crate) const SHARES: i32 = 1 << 30;

#[derive(Clone, Copy)]
pub(crate) struct LayerSeed([i32; 3]);

impl LayerSeed {
    pub(crate) fn new(seed: u64, key: &str) -> Self {
        let hash = Hash::new().word(seed).text(key);
        Self([0, 1, 2].map(|round| hash.word(round).finish() as i32))
    }

    /// Rounds 0 and 2 change a cell's second coordinate by its first, and round 1 the other way.
    #[inline(always)]
    pub(crate) fn round<L: Lanes>(self, round: usize, read: Ints<L>, changed: Ints<L>) -> Ints<L> {
        changed ^ mix(read + self.0[round])
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CellSeed<L: Lanes>(pub(crate) [Ints<L>; 2]);

impl<L: Lanes> CellSeed<L> {
    #[inline(always)]
    pub(crate) fn draw(self, purpose: Purpose) -> Ints<L> {
        mix(self.0[0] + self.0[1] * purpose as i32)
    }

    /// A draw below [`SHARES`].
    #[inline(always)]
    pub(crate) fn share(self, purpose: Purpose) -> Ints<L> {
        self.draw(purpose).shift_unsigned(2)
    }
}
