//! The opaque types that C owns through a pointer, and frees with a `_destroy` call.

mod draw_set;
mod world;
mod world_file;

pub(crate) use self::{draw_set::*, world::*, world_file::*};
