//! Meshes to grow on, and random play on them.

mod play;
mod shapes;
mod voxels;

pub use play::SurfacePlay;
pub use shapes::Shape;
pub use voxels::Voxels;
