//! What plants look like, for [`sward`]: generated ones, and wind data and levels of detail for any
//! mesh. It reads no files, and needs no GPU.
//!
//! ```
//! use sward_plants::Species;
//!
//! let mesh = Species::Oak.mesh("oak"); // For the rules.
//! let model = Species::Oak.model(7); // For a renderer.
//! let top = model.variants[0][0].vertices.iter().map(|vertex| vertex.position[1]).fold(0.0, f32::max);
//! assert!((f64::from(top) - mesh.bounds[1][1]).abs() < 1e-3);
//! ```
//!
//! Looks are no part of what stands in a world. They may improve between releases, and their last
//! bits may differ between machines.

mod derived_wind;
#[doc(hidden)]
pub mod drawing;
mod ground_look;
mod impostor;
mod invalid;
mod material;
mod model;
mod painting;
mod pieces;
mod random;
mod shade;
#[cfg(feature = "simplify")]
mod simplifying;
mod sketch;
mod species;
mod texture;

pub use derived_wind::PaintedWind;
pub use ground_look::GroundLook;
pub use impostor::Impostor;
pub use invalid::Invalid;
pub use material::{Map, Material};
pub use model::{Level, Model, Part, Vertex};
pub use species::Species;
pub use texture::{Filter, Texture, Wrap};
