//! What queries and the list of removals return.

use sward::Found;

use super::values::{SwardSolid, SwardTransform, SwardVec2};
use crate::abi::{Text, intern};

/// An instance that a query has found.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardFound {
    /// False if there is none, and then the rest is empty.
    pub exists: bool,
    /// Its layer's key, or its group's name. With the transform's id, this names it for good.
    pub layer: Text,
    pub mesh: Text,
    pub transform: SwardTransform,
    /// Its mesh's collider, or else its box, in the world.
    pub solid: SwardSolid,
    /// To its solid, from a sphere's center or a point, or along a ray.
    pub distance: f64,
}

pub(crate) fn found_of(found: Option<Found<'_>>) -> SwardFound {
    let empty = Text::borrowed(c"");
    match found {
        Some(Found { layer, mesh, transform, solid, distance, .. }) => SwardFound {
            exists: true,
            layer: intern(layer),
            mesh: intern(&mesh.name),
            transform: transform.into(),
            solid: SwardSolid::of(Some(solid)),
            distance,
        },
        None => SwardFound {
            exists: false,
            layer: empty,
            mesh: empty,
            transform: SwardTransform::default(),
            solid: SwardSolid::of(None),
            distance: 0.0,
        },
    }
}

/// An instance that has been removed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardRemoval {
    /// Its layer's key, or its placed group's name.
    pub layer: Text,
    pub id: u64,
    /// Where it stood, or would have.
    pub position: SwardVec2,
}
