//! Keeps Sward's ground and one of Godot's terrains equal, whichever of the two is changed.

mod height_map;
mod merging;
mod meshes;
mod mirror;
mod sheet;
mod terrain_3d;

pub(crate) use merging::{MergedMesh, MeshChoice};
pub(crate) use mirror::{Puller, Source, Terrain, Write};
