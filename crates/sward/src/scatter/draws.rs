//! Random numbers as a pure function of the seed, the layer's key, the cell and the purpose.
//!
//! Three Feistel rounds (Luby and Rackoff, 1988) turn a cell's two coordinates into 64 bits that
//! no other cell of the layer has. Each purpose folds those in its own way, so a new purpose
//! disturbs no old one. All of this is part of generator 1, and must never change.

use crate::base::hash::Hash;
use crate::math::mixing::mix;
use crate::math::simd::{Ints, Lanes};

const ACROSS: i32 = 0x6e62_4eb7;
const ALONG: i32 = 0x7383_ed49;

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
    Priority = 0x27d4_eb2f,
    Slope = 0x1656_67b1,
    Altitude = 0x3d4d_51cb,
    Biome = 0x4cf5_ad43,
    Clumps = 0x6c8e_9cf5,
    Mask = 0x7fb5_d329,
    KeepOut = 0x52dc_e729,
    /// Direction in the low 16 bits, size in the high 16.
    Lean = 0x38b3_4ae5,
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

    #[inline(always)]
    pub(crate) fn cell<L: Lanes>(self, [q, r]: [Ints<L>; 2]) -> CellSeed<L> {
        let r = self.round(0, q, r);
        let q = self.round(1, r, q);
        CellSeed([q, self.round(2, q, r)])
    }

    /// What a shader adds a cell's column and row in its chunk to, for its variation.
    #[inline]
    pub(crate) fn variation_base(self, [column, row]: [i32; 2]) -> u32 {
        (self.0[0] ^ self.0[1])
            .wrapping_add(column.wrapping_mul(ACROSS))
            .wrapping_add(row.wrapping_mul(ALONG)) as u32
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
