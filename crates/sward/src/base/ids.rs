//! The public ids that more than one folder of the crate uses.

use super::slab::Handle;

/// Identifies a resident batch. A batch keeps its id when the ground is edited or instances are
/// removed. It gets a new id when its rules or its authored ground change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchId {
    pub(crate) slot: u32,
    /// The chunk's serial number, with the index of the batch's mesh in the low 8 bits.
    pub(crate) serial: u32,
}

impl BatchId {
    /// The id as a number, which is never 0. The number is only valid in the world that gave out
    /// the id.
    pub fn to_bits(self) -> u64 {
        u64::from(self.serial) << 32 | u64::from(self.slot.wrapping_add(1))
    }

    /// The reverse of [`to_bits`](Self::to_bits). It is safe to pass any other number.
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: (bits as u32).wrapping_sub(1), serial: (bits >> 32) as u32 }
    }
}

/// Identifies one of a world's placed groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlacedId(pub(crate) Handle);

/// Identifies one of a world's surfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SurfaceId(pub(crate) Handle);
