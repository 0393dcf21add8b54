//! Anchors record which ground an instance was put on: the authored one, or an edited one.

pub(crate) mod anchor;
pub(crate) mod base_ground;
pub(crate) mod inference;
