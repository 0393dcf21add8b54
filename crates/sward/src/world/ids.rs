//! Ids as numbers, for bindings to other languages.

use crate::PlacedId;
use crate::base::slab::Handle;

/// Names a viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewerId(pub(crate) Handle);

/// Names a requested region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionId(pub(crate) Handle);

/// Names a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ZoneId(pub(crate) Handle);

/// Names a keep-out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeepOutId(pub(crate) Handle);

/// Each kind has a mark of its own, so that an id of one kind names nothing as another.
macro_rules! as_bits {
    ($($id:ident $kind:literal),*) => {$(
        impl $id {
            /// As a number that is never 0. It means nothing to another world.
            pub fn to_bits(self) -> u64 {
                self.0.to_bits($kind)
            }

            /// The id that [`to_bits`](Self::to_bits) gave. Any other number is safe to use.
            pub fn from_bits(bits: u64) -> Self {
                Self(Handle::from_bits(bits, $kind))
            }
        }
    )*};
}

as_bits!(ViewerId 0x10, RegionId 0x20, PlacedId 0x30, ZoneId 0x40, KeepOutId 0x50);
