//! The system sets that a game orders its own systems by.

use bevy::prelude::*;

/// The plugin's systems, in their order. In [`PostUpdate`] they come before transforms and
/// visibility propagate.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SwardSystems {
    /// Starts the world of the [`SwardSource`](crate::SwardSource), or starts it anew.
    Start,
    /// Reads viewers, actors and benders from their entities.
    Track,
    /// Ticks the world. Edits before this are followed in the same frame, as far as the budget goes.
    Tick,
    /// Moves and hides actors, writes the messages, and updates what is drawn.
    Apply,
}
