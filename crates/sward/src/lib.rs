//! Vegetation middleware for games: grows grass, trees and rocks around moving viewers, from
//! layered rules.
//!
//! What stands in the world is a pure function of the [`Rules`], their seed and the [`Ground`].
//! Threads, instruction set, CPU, budget, the path walked and the order of loading never change
//! one bit.
//!
//! - A [`World`] streams [`Batch`]es of 16-byte [`Instance`]s around its [`Viewer`]s, and tells of
//!   them in [`Event`]s.
//! - A [`Preview`] computes a [`Region`] from nothing, with no world.
//!
//! Units are meters and degrees. Axes are right-handed with Y up, as in glTF. This crate reads no
//! files; `sward-io` does.

mod budget;
mod check;
mod error;
mod grid;
mod ground;
mod hash;
pub mod limits;
mod rect;
mod scatter;
mod simd;
mod slab;
mod trig;
mod world;

pub use budget::Clock;
pub use error::{Error, Problem, Severity};
pub use ground::{Ground, GroundDef, GroundSample, Surface};
pub use scatter::stream::{BatchId, Event, Executor, Layers, Stats, Task, Viewer, Workers};
pub use scatter::{
    Batch, Biome, Digest, Fade, Grower, GrownChunk, Instance, Layer, LayerPreview, Mesh,
    MeshChoice, Pattern, Placement, Preview, Region, Release, Rules, Shadow, Zone, ZoneFilter,
    ZoneKind, ZoneShape,
};
pub use simd::Simd;
pub use world::{RegionId, ViewerId, World, WorldDef, ZoneId};
