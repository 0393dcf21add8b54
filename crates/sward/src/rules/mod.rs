//! The rules that say what grows where. They are plain data, built in code or read from a world file.

mod area;
mod follow;
mod follow_precedence;
mod habitat;
pub mod keys;
mod layer;
mod mask;
mod mesh;
mod neighbors;
mod outlines;
mod rule_set;
pub(crate) mod validate;
mod wind;
mod zone;

pub use area::{Area, KeepOut};
pub use follow::{FollowMode, FollowOverrides, FollowRule};
pub use habitat::{Clumps, Neighbor, Soft};
pub(crate) use layer::{CHUNK, about_layer};
pub use layer::{Fade, Layer, MeshChoice, Pattern, Release, Shadow};
pub use mask::Mask;
pub(crate) use mask::{FULL, check_texels, texel_of};
pub(crate) use mesh::MeshesByName;
pub(crate) use mesh::about_mesh;
pub use mesh::{Foot, Mesh};
pub use rule_set::{Biome, Rules};
pub use wind::{Curve, Gusts, Response, WindLevel, WindProfile, WindRipple};
pub(crate) use zone::check_zone;
pub use zone::{Zone, ZoneFilter, ZoneKind, ZoneShape};
