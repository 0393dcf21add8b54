//! Vegetation middleware for games. Sward grows grass, trees and rocks around moving viewers, from
//! layered rules. It keeps plants and actors on the ground while that is dug and raised, and moves
//! them in the wind.
//!
//! What stands in the world is a pure function of the [`Rules`], their seed, the [`Ground`] and the
//! player's removals. Threads, instruction set, CPU, budget, the path walked and the order of loading
//! never change one bit.
//!
//! | To do this | Start with |
//! |---|---|
//! | Keep plants grown around the player | A [`World`] with a [`Viewer`]. Call [`World::tick`] once a frame |
//! | Get the plants into your renderer | The [`draw`] module. Or read the world's [`Batch`]es and [`Event`]s yourself |
//! | Dig and raise the ground | A [`GroundEditor`]. [`FollowEvent`]s report what moved, hid or came back |
//! | Grow on rocks, caves, planets and voxels | A [`MeshSurface`], and a layer's [`on`](Layer::on) |
//! | Keep only your own objects on the ground | A [`Follow`], which needs no world |
//! | Find, fell and collide with plants | [`World::nearest`], [`World::remove`] and [`Collider`] |
//! | Save a game, or keep clients in step | [`World::save`] and [`World::take_delta`] |
//! | Move plants in the wind | A [`Wind`], a [`WindProfile`] for each mesh, and the [`shader`] library |
//! | Compute what grows in a [`Region`], with no running world | A [`Preview`] |
//! | List and set the rules' keys by name, as an editor does | The [`keys`] module |
//!
//! Units are meters and degrees. Axes are right-handed with Y up, as in glTF. This crate reads no
//! files: `sward-io` does that. The repository's `docs/` folder has a tutorial and guides.

/// Names the rest of a block for a profiler, with the `profiling` feature.
macro_rules! scope {
    ($name:literal) => {
        #[cfg(feature = "profiling")]
        profiling::scope!($name);
    };
}

mod base;
pub mod draw;
mod follow;
mod ground;
pub mod limits;
mod math;
#[doc(hidden)]
pub mod plugins;
mod rules;
mod scatter;
pub mod shader;
mod stream;
mod tick;
mod wind;
mod world;

pub use base::error::{Error, NameKind, Problem, ProblemKind, Severity};
pub use base::ids::{BatchId, PlacedId, SurfaceId};
pub use follow::{
    Anchor, FOLLOW_TAG, Follow, FollowDef, FollowEvent, FollowStats, Followed, GroupDef,
    GroupState, Groups, LevelItem, LevelItemKind, Owner, Reason,
};
pub use ground::{
    Ground, GroundChanges, GroundCursor, GroundDef, GroundEditor, GroundSample, SampleEdit,
    Surface, TileChange,
};
pub use math::simd::Simd;
pub use math::solid::Solid;
pub use math::transform::Transform;
pub use rules::keys;
pub use rules::{
    Area, Biome, CliffFoot, Clumps, Curve, Face, Fade, FollowMode, FollowOverrides, FollowRule,
    Foot, Gusts, KeepOut, Layer, Mask, MaskFactor, Mesh, MeshChoice, MeshSurface, Neighbor,
    NeighborGroup, Path, Pattern, Release, Relief, Response, Route, Row, Rules, Shadow, Soft, Tint,
    TintBy, Triangles, Water, WaterShape, WindLevel, WindProfile, WindRipple, Zone, ZoneFilter,
    ZoneKind, ZoneShape,
};
pub use scatter::{
    Batch, Cause, Digest, Explanation, Grower, GrownChunk, Instance, LayerPreview, Placement,
    Preview, Region, Rejection, Tinter, WaterMap,
};
pub use stream::{Event, Executor, Layers, Stats, Task, Viewer, Workers};
pub use tick::budget::Clock;
pub use wind::{
    Bender, FULL_WIND_SPEED, Fronts, Sway, Swayed, Wind, WindChange, WindDef, WindFrame,
    WindSource, WindSourceKind, WindWeights,
};
pub use world::{
    Collider, ColliderEvent, ColliderId, Found, KeepOutId, Placed, PlacedGroup, PreparedGroup,
    RegionId, Removal, SaveSnapshot, SaveSummary, SavedRemoval, ViewerId, WaterId, World, WorldDef,
    ZoneId,
};
