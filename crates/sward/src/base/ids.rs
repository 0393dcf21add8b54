//! The ids that several floors share.

use super::slab::Handle;

/// Names a resident batch. It keeps its id through edits of the ground and removals, and gets a
/// new one when its rules or its authored ground change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchId {
    pub(crate) slot: u32,
    /// The chunk's serial number, with the index of the batch's mesh in the low 8 bits.
    pub(crate) serial: u32,
}

impl BatchId {
    /// As a number that is never 0. It means nothing to another world.
    pub fn to_bits(self) -> u64 {
        u64::from(self.serial) << 32 | u64::from(self.slot.wrapping_add(1))
    }

    /// The id that [`to_bits`](Self::to_bits) gave. Any other number is safe to use.
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: (bits as u32).wrapping_sub(1), serial: (bits >> 32) as u32 }
    }
}

/// Names a world's placed group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlacedId(pub(crate) Handle);
