//! The opaque types that C owns through a pointer, and frees with a `_destroy` call.

mod draw_set;
mod prepared_group;
mod save_snapshot;
mod triangles;
mod world;
mod world_file;

pub(crate) use self::{
    draw_set::*, prepared_group::*, save_snapshot::*, triangles::*, world::*, world_file::*,
};
