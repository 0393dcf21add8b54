//! What queries and the list of removals return.

use sward::Found;

use super::values::{SwardSolid, SwardTransform, SwardVec2};
use crate::abi::{Text, intern};

/// An instance that a query found.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardFound {
    /// Whether an instance was found. If it is false, the other fields are empty.
    pub exists: bool,
    /// The key of its layer, or the name of its placed group. Together with the id in `transform`,
    /// this identifies the instance permanently.
    pub layer: Text,
    /// The name of its mesh.
    pub mesh: Text,
    /// Its transform and its id.
    pub transform: SwardTransform,
    /// Its collision shape in world space: the mesh's collider, or else its bounding box.
    pub solid: SwardSolid,
    /// The distance to `solid` in meters: from the sphere's center, from the point, or along the
    /// ray. It is 0 for the other queries.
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
    /// The key of its layer, or the name of its placed group.
    pub layer: Text,
    /// Its id. To restore the instance, pass this and `layer` to `sward_world_bring_back`.
    pub id: u64,
    /// Where it stood, or would have stood, in meters.
    pub position: SwardVec2,
}
