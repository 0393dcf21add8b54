//! glTF files: as meshes, as ground, as surfaces, and as placed instances.

mod accessor;
mod affine;
mod buffers;
mod changes;
mod collision;
mod colors;
mod compression;
mod document;
mod extensions;
mod extras;
mod file;
mod foot;
mod geometry;
mod imprint;
mod instancing;
mod levels;
mod materials;
mod model;
mod names;
mod placed;
mod pose;
mod primitive;
mod scene;
mod selection;
mod source;
mod surface;
mod syntax;
mod textures;
mod triangles;
mod writing;

pub use changes::MaterialChange;
pub use colors::WindColors;
pub use extras::{MeshWind, parse_wind_profile};
pub use file::{MeshDef, MeshFile, MeshFit, MeshSummary, Pivot};
pub(crate) use foot::common_stance;
pub(crate) use imprint::Imprint;
pub(crate) use placed::read_placed_gltf;
pub(crate) use source::Library;
pub use source::Variant;
pub(crate) use surface::{SurfaceDef, read_surface};
pub(crate) use textures::Textures;
pub(crate) use triangles::LevelFile;
pub(crate) use writing::{Glb, Instance, png};
pub use writing::{model_to_glb, plant_to_glb, triangles_to_glb};

/// Whether a path is named as a glTF file.
pub(crate) fn is_gltf(path: &std::path::Path) -> bool {
    ["gltf", "glb"].contains(&&*crate::files::storage::extension(path))
}
