//! The ground: a tiled heightfield with holes, or an endless plain.
//!
//! - `tile`, `edited_tile`, `pages` and `tiles` store the heights, copy-on-write.
//! - `heightfield` has `Ground`, which owns those tiles, an undo `history` and a `journal`.
//! - `editor` and `brushes` change it, and a `cursor` reads what has changed.
//! - `sample` reads it at one point, and `reader` at many points with SIMD.
//! - `patches`, `hashes` and `resampling` carry its edits into saves and back.

mod brushes;
mod cursor;
mod def;
mod edited_tile;
mod editor;
mod free_queue;
mod hashes;
mod heightfield;
mod history;
mod journal;
mod overlap;
mod pages;
mod patches;
mod reader;
mod resampling;
mod sample;
mod sample_edit;
mod surface;
mod tile;
mod tiles;
mod unsent;

pub use cursor::{GroundChanges, GroundCursor};
pub use def::GroundDef;
pub use editor::GroundEditor;
pub(crate) use free_queue::FreeQueue;
pub use heightfield::Ground;
pub(crate) use heightfield::HEIGHT_ROUNDING;
pub use journal::TileChange;
pub(crate) use patches::{EditPatch, PatchSample};
pub(crate) use reader::GroundReader;
pub(crate) use sample::Footing;
pub use sample::GroundSample;
pub use sample_edit::SampleEdit;
pub use surface::Surface;
pub(crate) use tile::TILE;
pub(crate) use tiles::Side;

// These names are shared by the files of this folder.
use edited_tile::{EditedTile, TileView};
use overlap::Overlap;
use surface::SurfacePoint;
use tile::{HOLE, MISSING, NO_HEIGHTS, SIDE, Tile, is_missing, new_stamp, quad_in};
use tiles::{Quads, Tiles, Touched};
