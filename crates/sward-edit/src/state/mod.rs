//! The parts of a level that live in other files than the world file, and the undo history.

mod canvas;
mod group;
mod history;
mod pointer;
mod terrain;
mod tiles;

pub(crate) use canvas::{Canvas, PaintedTiles};
pub(crate) use group::{Group, Splice, fingerprint};
pub(crate) use history::{History, Step};
pub(crate) use pointer::Pointer;
pub(crate) use terrain::{Heights, Terrain};
pub(crate) use tiles::{Block, TILE, TileKey, differing};
