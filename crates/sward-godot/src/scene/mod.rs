//! The resources and nodes that describe a level. They hold values, and a `SwardWorld` reads them.

mod helpers;
mod meshes;
mod nodes;
mod resources;
mod shapes;
mod world_keys;

pub(crate) use helpers::{SwardBender, SwardFollower, SwardViewer, SwardWindSource};
pub(crate) use meshes::{SwardMesh, wrapped};
pub(crate) use nodes::{HELPERS, show_warnings};
pub(crate) use resources::{SwardLayer, SwardMask, SwardPlacedGroup, SwardWindProfile};
pub(crate) use shapes::{SwardKeepOut, SwardPath, SwardRow, SwardSurface, SwardWater, SwardZone};
pub(crate) use world_keys::world_keys;
