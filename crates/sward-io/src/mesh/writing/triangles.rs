//! Writes bare triangles, for a ground or a surface.

use serde_json::json;

use super::Glb;

/// Encodes some triangles as a `.glb` file. There must be at least one, and a color for each vertex.
pub fn triangles_to_glb(positions: &[[f32; 3]], colors: &[[f32; 4]], indices: &[u32]) -> Vec<u8> {
    let mut glb = Glb::default();
    let mut attributes = json!({ "POSITION": glb.attribute(positions.iter().copied()) });
    if colors.iter().any(|&color| color != [1.0; 4]) {
        attributes["COLOR_0"] = glb.attribute(colors.iter().copied()).into();
    }
    let primitive = json!({ "attributes": attributes, "indices": glb.indices(indices) });
    let mesh = glb.push("meshes", json!({ "primitives": [primitive] }));
    glb.into_bytes(&json!({ "name": "mesh", "mesh": mesh }))
}
