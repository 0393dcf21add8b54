//! Vegetation middleware for games: grows grass, trees and rocks around moving viewers, from
//! layered rules, keeps plants and actors on the ground while it is dug and raised, and moves them
//! in the wind.
//!
//! What stands in the world is a pure function of the [`Rules`], their seed, the [`Ground`] and
//! the removals.
//! Threads, instruction set, CPU, budget, the path walked and the order of loading never change
//! one bit.
//!
//! - A [`World`] streams [`Batch`]es of 16-byte [`Instance`]s around its [`Viewer`]s, and tells of
//!   them in [`Event`]s.
//! - A [`GroundEditor`] changes the ground. The world follows it within a budget, and tells of that
//!   in [`FollowEvent`]s. A [`Follow`] does so alone, for [`Transform`]s that the host owns.
//! - A game asks a world what it has [`Found`] near a point, fells it, hears of [`Collider`]s, and
//!   [saves](World::save) it.
//! - A [`Wind`] turns each mesh's [`WindProfile`] into constants for the [`shader`] library.
//! - A [`Preview`] computes a [`Region`] from nothing, with no world.
//!
//! Units are meters and degrees. Axes are right-handed with Y up, as in glTF. This crate reads no
//! files; `sward-io` does.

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
mod rules;
mod scatter;
pub mod shader;
mod stream;
mod tick;
mod wind;
mod world;

pub use base::error::{Error, NameKind, Problem, ProblemKind, Severity};
pub use base::ids::{BatchId, PlacedId};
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
    Area, Biome, Clumps, Curve, Fade, FollowMode, FollowOverrides, FollowRule, Foot, Gusts,
    KeepOut, Layer, Mask, Mesh, MeshChoice, Neighbor, Pattern, Release, Response, Rules, Shadow,
    Soft, WindLevel, WindProfile, WindRipple, Zone, ZoneFilter, ZoneKind, ZoneShape,
};
pub use scatter::{
    Batch, Cause, Digest, Explanation, Grower, GrownChunk, Instance, LayerPreview, Placement,
    Preview, Region, Rejection,
};
pub use stream::{Event, Executor, Layers, Stats, Task, Viewer, Workers};
pub use tick::budget::Clock;
pub use wind::{
    Bender, FULL_WIND_SPEED, Fronts, Sway, Swayed, Wind, WindChange, WindDef, WindFrame,
    WindSource, WindSourceKind, WindWeights,
};
pub use world::{
    Collider, ColliderEvent, ColliderId, Found, KeepOutId, Placed, PlacedGroup, RegionId, Removal,
    SaveSummary, SavedRemoval, ViewerId, World, WorldDef, ZoneId,
};
