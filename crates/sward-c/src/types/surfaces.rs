//! The meshes that layers grow on.

use bytemuck::{Pod, Zeroable};
use sward::{MeshSurface, Triangles};

use super::values::{SwardQuat, SwardTransform, SwardVec3, SwardVec3f};
use crate::abi::{Definition, Growing, Outcome, Text, text};

/// The id of a surface in a world. It is never 0.
pub type SwardSurfaceId = u64;

/// The color of a vertex, with each channel from 0 to 1. A layer can use the channels as the masks
/// "vertex_red", "vertex_green", "vertex_blue" and "vertex_alpha".
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardVertexColor {
    pub red: f32,
    pub green: f32,
    pub blue: f32,
    pub alpha: f32,
}

/// The name and the pose of a surface. What grows on it depends on its shape in this pose.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardSurfaceDef {
    /// The size of this struct in bytes, which `sward_surface_def_init` sets.
    pub size: u32,
    /// Whether it is a planet, on which up points away from `center`. Default: false, so up is +Y.
    pub is_planet: bool,
    /// The name by which layers choose it, in `SwardLayerDef.on`. It is required. Any number of
    /// surfaces may share one.
    pub name: Text,
    /// Where the mesh's origin is in the world, in meters. Default: (0, 0, 0).
    pub position: SwardVec3,
    /// The mesh's rotation. Default: none.
    pub rotation: SwardQuat,
    /// The scale factors along the mesh's own axes. Default: 1.
    pub scale: SwardVec3f,
    /// For a planet, the world position of its center. Altitude is the distance from it.
    pub center: SwardVec3,
}

impl Growing for SwardSurfaceDef {}

impl Definition for SwardSurfaceDef {
    fn defaults() -> Self {
        let MeshSurface { position, rotation, scale, .. } =
            MeshSurface::new("", Triangles::default());
        Self {
            size: 0,
            is_planet: false,
            name: Text::NULL,
            position: position.into(),
            rotation: rotation.into(),
            scale: scale.into(),
            center: position.into(),
        }
    }
}

pub(crate) fn surface_of(def: &SwardSurfaceDef, triangles: &Triangles) -> Outcome<MeshSurface> {
    let mut surface = MeshSurface::new(named!(text, def.name), triangles.clone());
    (surface.position, surface.rotation) = (def.position.into(), def.rotation.into());
    (surface.scale, surface.center) = (def.scale.into(), def.is_planet.then(|| def.center.into()));
    Ok(surface)
}

/// What you need to draw a surface. Its arrays are valid until it is replaced or removed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardSurfaceMesh {
    /// The name by which layers choose it.
    pub name: Text,
    /// The positions of its vertices, before `transform` is applied.
    pub vertices: *const SwardVec3f,
    /// The number of elements in `vertices`.
    pub vertices_count: usize,
    /// Three indices into `vertices` for each triangle.
    pub indices: *const u32,
    /// The number of elements in `indices`.
    pub indices_count: usize,
    /// Where it is now.
    pub transform: SwardTransform,
    /// Whether it is the mesh of a placed instance, which you already draw with its group.
    pub is_placed: bool,
}

impl Growing for SwardSurfaceMesh {}
