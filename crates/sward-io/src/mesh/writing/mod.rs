//! Writes meshes and instances as a GLB.

mod glb;
mod instances;
mod model;
mod transplant;

pub(crate) use glb::Glb;
pub use model::model_to_glb;
pub(crate) use model::png;
