//! One instance that an editor has hold of.

use sward::{Found, Transform};

/// One instance that the user has picked. Make it from what a query of the world has
/// [found](sward::Found). The calls that change the instance keep this up to date.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picked {
    /// Its layer's key, or the name of its placed group or its row.
    pub layer: String,
    /// The name of its mesh.
    pub mesh: String,
    /// Its id, and where it stands. After a call has moved it, only the world knows its exact height.
    pub transform: Transform,
}

impl Picked {
    /// Names an instance without a world, as when an editor replays its journal.
    pub fn new(layer: impl Into<String>, mesh: impl Into<String>, transform: Transform) -> Self {
        Self { layer: layer.into(), mesh: mesh.into(), transform }
    }
}

impl From<Found<'_>> for Picked {
    fn from(found: Found<'_>) -> Self {
        Self {
            layer: found.layer.into(),
            mesh: found.mesh.name.clone(),
            transform: found.transform,
        }
    }
}
