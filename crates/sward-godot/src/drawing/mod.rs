//! Draws a world through Godot's rendering server, with no nodes, so that nothing generated is saved.

mod buffers;
mod ground;
mod materials;
mod models;
mod parts;
mod stage;
mod styles;
mod surfaces;

pub(crate) use ground::{GroundDrawing, GroundSettings};
pub(crate) use parts::{Plants, View};
pub(crate) use stage::Stage;
