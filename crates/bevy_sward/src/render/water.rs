//! The mesh and the plain material of the water over one tile of the terrain.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use sward_plants::drawing::WaterMesh;

const SHALLOW: Vec3 = Vec3::new(0.05, 0.13, 0.14);
const DEEP: Vec3 = Vec3::new(0.012, 0.045, 0.09);

/// The water over one [`TerrainTile`](crate::TerrainTile), as a child of the same
/// [`SwardTerrain`](crate::SwardTerrain). Observe that it is added to give it another kind of material.
///
/// Its first UVs are the world's X and Z in meters, and the U of its second is the depth in meters.
/// Its vertex colors go from clear in the shallows to dark blue.
#[derive(Component, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WaterTile {}

pub(super) fn plain_material() -> StandardMaterial {
    StandardMaterial {
        alpha_mode: AlphaMode::Blend,
        perceptual_roughness: 0.25,
        reflectance: 0.35,
        cull_mode: None,
        ..default()
    }
}

/// `corner` is the world X and Z of the tile, and `stretch` turns its samples into meters.
pub(super) fn mesh_of(water: WaterMesh, corner: Vec2, stretch: Vec3) -> Mesh {
    let positions =
        Vec::from_iter(water.vertices.iter().map(|vertex| Vec3::from(vertex.position) * stretch));
    let uvs = Vec::from_iter(positions.iter().map(|position| corner + position.xz()));
    let depths = water.vertices.iter().map(|vertex| vertex.depth);
    let color = |depth: f32| {
        DEEP.lerp(SHALLOW, (-0.5 * depth).exp()).extend(1.0 - 0.6 * (-1.2 * depth).exp())
    };
    let second_uvs = Vec::from_iter(depths.clone().map(|depth| [depth, 0.0]));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; positions.len()])
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, second_uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(depths.map(color)))
        .with_inserted_indices(Indices::U32(water.indices))
}
