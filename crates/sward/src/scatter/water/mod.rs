//! Seas, lakes and rivers, and the height of their surface at any point.

mod index;
mod river;
mod shoreline;
mod surface;

pub(crate) use index::{WaterIndex, has_its_ground};
pub(super) use river::{Station, stations};
pub(crate) use shoreline::{Shoreline, shore_zone};
pub(crate) use surface::{NO_WATER, WaterPiece, WaterSurface};
