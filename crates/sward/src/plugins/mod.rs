//! What the plugins for engines share. They are released with this crate, so it is no part of the
//! public API, and may change in any release.

mod news;
mod planting;
mod queries;

pub use news::InstanceNews;
pub use planting::plant_one;
pub use queries::{baked_digest, ground_hit, nearest_pushes};
