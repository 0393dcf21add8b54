//! What Sward's own renderers share. It is no part of the public API, and may change in any release.

mod backdrop;
mod for_engines;
mod heights;
#[cfg(feature = "simplify")]
mod materials;
mod node;
#[cfg(feature = "simplify")]
mod packed;
mod quadtree;
#[cfg(test)]
mod tests;
mod water;

pub use backdrop::Backdrop;
pub use for_engines::{Impostors, Mips, lods_of, mips_of};
pub use heights::Land;
#[cfg(feature = "simplify")]
pub use materials::{Image, MaterialBlock, PackedMaterial};
pub use node::{GroundVertex, Key};
#[cfg(feature = "simplify")]
pub use packed::{Packed, PackedPart, PackedVertex};
pub use quadtree::Quadtree;
pub use water::{WaterMesh, WaterVertex};

/// Reads a model's materials and impostors. It needs the shader library before it.
pub const MATERIAL_WGSL: &str = include_str!("material.wgsl");
