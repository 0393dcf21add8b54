//! The colliders as a host sees them.

use std::sync::Arc;

use crate::Solid;

/// Identifies a collider from when it enters until it leaves. A world never uses an id twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderId(pub(super) u64);

impl ColliderId {
    /// Returns the id as a number that is never 0, for example to store in a physics engine's user
    /// data.
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

/// The solid of an instance that has `collision` and is near a viewer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// The id by which later events refer to it.
    pub id: ColliderId,
    /// Its layer's key, or its placed group's name.
    pub layer: Arc<str>,
    /// The instance's id in that layer or group. Pass it to
    /// [`World::remove`](crate::World::remove).
    pub instance: u64,
    /// Its shape, in world coordinates.
    pub solid: Solid,
}

/// A change to the colliders. Apply the events in order to keep your physics engine in sync.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ColliderEvent {
    /// The collider has come within a viewer's range. Add it to your physics engine.
    Entered(Collider),
    /// The collider has a new position or shape, because the ground or the rules have changed.
    /// Update it in your physics engine.
    Moved(Collider),
    /// The collider is out of every viewer's range, or its instance is hidden or removed. Remove it
    /// from your physics engine.
    Left(ColliderId),
}
