//! The world: the object that a host keeps, and ticks once a frame.
//!
//! `state` defines it. It owns the rules, the ground and everything that play has changed (`play`),
//! and hands the streamer and `Follow` what they read. `api` has its public methods, which do their
//! work through `tick`, `search`, `groups` and `saving`.

mod api;
mod colliders;
mod found;
mod groups;
mod ids;
mod placed;
mod play;
mod saving;
mod search;
mod state;
mod tick;
mod validate;

pub use api::removals::Removal;
pub use colliders::{Collider, ColliderEvent, ColliderId};
pub use found::Found;
pub use ids::{KeepOutId, RegionId, ViewerId, ZoneId};
pub use placed::{Placed, PlacedGroup};
pub use saving::summary::{SaveSummary, SavedRemoval};
pub use state::{World, WorldDef};
