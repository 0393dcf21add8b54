//! Keeps the set of solids near each viewer, and reports its changes to a physics engine.
//!
//! `ranges` decides which solids each viewer has, and `table` shares the colliders between viewers.

pub(super) mod events;
pub(super) mod ranges;
pub(super) mod table;
