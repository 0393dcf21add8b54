//! Turns a scene into the text of a world file, and loads that as the command line would. So the two
//! cannot disagree, and exporting is writing that text.

mod describer;
mod describing;
mod draft;
mod edits;
mod exporting;
mod importing;
mod loading;
mod masks;
mod node_tables;
mod outlines;
mod painting;
mod paths;
mod resource_tables;
mod sources;

pub(crate) use draft::{Look, Note, Paint};
pub(crate) use edits::{Edits, FINEST_PAINT, PAINT_TILE, Tiles};
pub(crate) use exporting::export;
pub(crate) use importing::{import, preset};
pub(crate) use loading::{Level, Loader};
