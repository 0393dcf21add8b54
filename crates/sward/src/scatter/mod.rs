//! Scatter: decides what exists, from the rules, the seed and the ground.

mod batch;
mod biome;
mod digest;
mod draws;
mod instance;
mod kernel;
mod lattice;
mod plan;
mod preview;
mod recipe;
mod region;
mod rules;
pub(crate) mod stream;
mod zones;

pub use batch::{Batch, Placement};
pub use digest::Digest;
pub use instance::Instance;
pub(crate) use plan::narrowed;
pub use preview::{Grower, GrownChunk, LayerPreview, Preview};
pub use region::Region;
pub use rules::{
    Biome, Fade, Layer, Mesh, MeshChoice, Pattern, Release, Rules, Shadow, Zone, ZoneFilter,
    ZoneKind, ZoneShape,
};
