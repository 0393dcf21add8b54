//! A Bevy mesh as the shape of a surface.

use bevy::mesh::{PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use sward::Triangles;

/// It reads the positions, the indices and the vertex colors.
pub(crate) fn triangles_of(mesh: &Mesh) -> Result<Triangles> {
    if mesh.primitive_topology() != PrimitiveTopology::TriangleList {
        return Err("its mesh is not a list of triangles".into());
    }
    let positions = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION)?;
    let vertices = positions.and_then(VertexAttributeValues::as_float3).unwrap_or_default();
    let indices = match mesh.try_indices_option()? {
        Some(indices) => Vec::from_iter(indices.iter().map(|index| index as u32)),
        None => Vec::from_iter(0..vertices.len() as u32),
    };
    let colors = match mesh.try_attribute_option(Mesh::ATTRIBUTE_COLOR)? {
        Some(VertexAttributeValues::Float32x4(colors)) => &colors[..],
        _ => &[],
    };
    Ok(Triangles::with_colors(vertices, &indices, colors)?)
}
