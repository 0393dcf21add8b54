//! glTF files: as meshes, as ground, and as placed instances.

mod accessor;
mod document;
mod extras;
mod file;
mod materials;
mod model;
mod placed;
mod primitive;
mod scene;
mod surface;
mod writing;

pub use extras::{MeshWind, parse_wind_profile};
pub use file::{MeshDef, MeshFile, MeshSummary, Pivot};
pub use model::WindColors;
pub(crate) use placed::{Imprint, read_placed_gltf};
pub(crate) use surface::{SurfaceDef, read_surface};
pub use writing::model_to_glb;
pub(crate) use writing::{Glb, png};

/// Whether a path is named as a glTF file.
pub(crate) fn is_gltf(path: &std::path::Path) -> bool {
    ["gltf", "glb"].contains(&&*crate::storage::extension(path))
}
