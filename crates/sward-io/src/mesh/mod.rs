//! glTF files: as meshes, as ground, as surfaces, and as placed instances.

mod accessor;
mod affine;
mod buffers;
mod colors;
mod compression;
mod document;
mod extensions;
mod extras;
mod file;
mod foot;
mod imprint;
mod instancing;
mod materials;
mod model;
mod names;
mod placed;
mod pose;
mod primitive;
mod scene;
mod selection;
mod surface;
mod syntax;
mod textures;
mod triangles;
mod writing;

pub use colors::WindColors;
pub use extras::{MeshWind, parse_wind_profile};
pub use file::{MeshDef, MeshFile, MeshFit, MeshSummary, Pivot};
pub(crate) use imprint::Imprint;
pub(crate) use placed::read_placed_gltf;
pub(crate) use surface::{SurfaceDef, read_surface};
pub(crate) use triangles::LevelFile;
pub use writing::model_to_glb;
pub(crate) use writing::{Glb, png};

/// Whether a path is named as a glTF file.
pub(crate) fn is_gltf(path: &std::path::Path) -> bool {
    ["gltf", "glb"].contains(&&*crate::files::storage::extension(path))
}
