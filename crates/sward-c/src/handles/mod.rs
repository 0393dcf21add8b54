//! The opaque types that C owns through a pointer, and frees with a `_destroy` call.

mod world;
mod world_file;

pub(crate) use self::{world::*, world_file::*};
