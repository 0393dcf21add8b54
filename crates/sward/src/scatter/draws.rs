//! Random numbers, called draws, as a pure function of the seed, the layer's key, the cell and a
//! purpose.
//!
//! Three Feistel rounds (Luby and Rackoff, 1988) turn a cell's two coordinates into 64 bits that no
//! other cell of the layer has. Each purpose folds those bits in its own way, so adding a purpose
//! changes no existing draw. All of this is part of generator 1, and must never change.

use crate::base::Hash;
use crate::math::{Ints, Lanes, mix};

const ACROSS: i32 = 0x6e62_4eb7;
const ALONG: i32 = 0x7383_ed49;

/// What a draw is used for. Each value is an odd multiplier.
#[derive(Clone, Copy)]
#[repr(i32)]
pub(crate) enum Purpose {
    Density = 0x2c1b_3c6d,
    Mesh = 0x297a_2d39,
    /// The low 16 bits are the direction, and the high 16 bits are the distance.
    Jitter = 0x5bd1_e995,
    /// The low 12 bits are the yaw, and the high 12 bits are the scale.
    Pose = 0x1b87_3593,
    Priority = 0x27d4_eb2f,
    Slope = 0x1656_67b1,
    Altitude = 0x3d4d_51cb,
    Biome = 0x4cf5_ad43,
    Clumps = 0x6c8e_9cf5,
    Mask = 0x7fb5_d329,
    KeepOut = 0x52dc_e729,
    /// The low 16 bits are the direction, and the high 16 bits are the size.
    Lean = 0x38b3_4ae5,
    Aspect = 0x45d9_f3b5,
    Depth = 0x119d_e1f3,
    FromWater = 0x72e2_a0cd,
    Relief = 0x2545_f491,
    CliffFoot = 0x693a_6b57,
    /// Where the pieces of a ray start.
    Piece = 0x3b9a_ca07,
    Tint = 0x5f35_6495,
}

/// A draw that is compared with a probability runs from 0 up to this number, which stands for 1.
pub(super) const SHARES: i32 = 1 << 30;

/// The keys of a layer's three Feistel rounds.
#[derive(Clone, Copy)]
pub(crate) struct LayerSeed([i32; 3]);

impl LayerSeed {
    pub(super) fn new(seed: u64, key: &str) -> Self {
        let hash = Hash::new().word(seed).text(key);
        Self([0, 1, 2].map(|round| hash.word(round).finish() as i32))
    }

    /// The first round for the cells at axial coordinates. Its hash depends only on their columns.
    #[inline(always)]
    pub(super) fn begin<L: Lanes>(self, [q, r]: [Ints<L>; 2]) -> CellSeed<L> {
        CellSeed([q, self.round(0, q, r)])
    }

    /// The other two rounds, for the result of [`begin`](Self::begin).
    #[inline(always)]
    pub(super) fn finish<L: Lanes>(self, CellSeed([q, r]): CellSeed<L>) -> CellSeed<L> {
        let q = self.round(1, r, q);
        CellSeed([q, self.round(2, q, r)])
    }

    /// The word that a cell's variation is hashed from. It is linear in the column and the row, so
    /// a shader can compute it from the word of the chunk's first cell.
    #[inline]
    pub(crate) fn variation_base(self, [column, row]: [i32; 2]) -> u32 {
        (self.0[0] ^ self.0[1])
            .wrapping_add(column.wrapping_mul(ACROSS))
            .wrapping_add(row.wrapping_mul(ALONG)) as u32
    }

    /// One Feistel round. Rounds 0 and 2 mix a cell's first coordinate into its second, and round 1
    /// does the reverse.
    #[inline(always)]
    fn round<L: Lanes>(self, round: usize, read: Ints<L>, changed: Ints<L>) -> Ints<L> {
        changed ^ mix(read + self.0[round])
    }
}

/// The 64 bits that all of a cell's draws are made from, in each lane.
#[derive(Clone, Copy)]
pub(crate) struct CellSeed<L: Lanes>(pub(crate) [Ints<L>; 2]);

impl<L: Lanes> CellSeed<L> {
    #[inline(always)]
    pub(super) fn draw(self, purpose: Purpose) -> Ints<L> {
        mix(self.0[0] + self.0[1] * purpose as i32)
    }

    /// A draw from 0 up to [`SHARES`].
    #[inline(always)]
    pub(super) fn share(self, purpose: Purpose) -> Ints<L> {
        self.draw(purpose).shift_unsigned(2)
    }
}
