//! Writes meshes and instances as a GLB.

mod glb;
mod instances;
mod model;
mod plant;
mod tangents;
mod transplant;
mod triangles;

pub(crate) use glb::Glb;
pub(crate) use instances::Instance;
pub use model::model_to_glb;
pub(crate) use model::png;
pub use plant::plant_to_glb;
pub use triangles::triangles_to_glb;
