//! Seas, lakes and rivers, and the height of their surface at any point.

mod index;
mod river;
mod surface;

pub(crate) use index::{WaterIndex, has_its_ground};
pub(crate) use surface::{NO_WATER, WaterPiece, WaterSurface};
