//! Writes a world's instances and its ground as files for other programs.

mod csv;
mod gathering;
mod glb;
mod heightmap;
mod origins;
mod terrain;
mod usda;

pub use gathering::Export;
pub use heightmap::{HeightmapFormat, write_heightmap};
pub use sward::draw::Axes;

pub use self::csv::InstancesCsv;
