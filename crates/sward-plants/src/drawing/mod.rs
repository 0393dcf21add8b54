//! What Sward's own renderers share. It is no part of the public API, and may change in any release.

mod node;
#[cfg(feature = "simplify")]
mod packed;
mod quadtree;
#[cfg(test)]
mod tests;
mod water;

pub use node::{GroundVertex, Key};
#[cfg(feature = "simplify")]
pub use packed::{Packed, PackedVertex};
pub use quadtree::nodes_around;
pub use water::{WaterMesh, WaterVertex};
