//! The ids that a world hands out, and their conversion to numbers for other languages.

use crate::base::Handle;
use crate::{PlacedId, SurfaceId};

/// Identifies a viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewerId(pub(crate) Handle);

/// Identifies a requested region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionId(pub(crate) Handle);

/// Identifies a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ZoneId(pub(crate) Handle);

/// Identifies a keep-out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeepOutId(pub(crate) Handle);

/// Identifies a water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WaterId(pub(crate) Handle);

/// Each kind of id mixes its own tag into the number, so that it is stale if used as another kind.
macro_rules! as_bits {
    ($($id:ident $kind:literal),*) => {$(
        impl $id {
            /// Returns the id as a number that is never 0. It is valid only in the world that made
            /// it.
            pub fn to_bits(self) -> u64 {
                self.0.to_bits($kind)
            }

            /// Restores an id from [`to_bits`](Self::to_bits). Any other number is safe to use.
            pub fn from_bits(bits: u64) -> Self {
                Self(Handle::from_bits(bits, $kind))
            }
        }
    )*};
}

as_bits!(ViewerId 0x10, RegionId 0x20, PlacedId 0x30, ZoneId 0x40, KeepOutId 0x50, WaterId 0x60, SurfaceId 0x70);
