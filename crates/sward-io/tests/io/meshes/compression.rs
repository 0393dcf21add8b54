//! Files from Google's Draco encoder and from gltfpack.

use serde_json::{Value, json};

use super::building::{assert_drawn_as_by_three_js, compressed, model, open, pack, unpack};
use crate::write;

#[test]
fn a_compressed_real_mesh_is_what_the_encoders_own_decoder_finds() {
    let Some(meshes) = sward_scenes::shared("data/meshes") else { return };
    let [pine, bush, grass] =
        ["quaternius_pine.glb", "megakit/Bush_Common.gltf", "megakit/Grass_Common_Short.gltf"]
            .map(|name| meshes.join(name));
    for (path, encoder, mark) in [
        (&pine, "draco", "KHR_draco_mesh_compression"),
        (&bush, "draco sequential", "KHR_draco_mesh_compression"),
        (&bush, "gltfpack", "KHR_mesh_quantization"),
        (&pine, "gltfpack -c -vi -vpn", "EXT_meshopt_compression"),
        (&pine, "gltfpack -cc -vpf -vn 12", "EXPONENTIAL"),
        (&grass, "gltfpack -cz -ce khr", "\"COLOR\""),
        (&grass, "gltfpack -cz -ce khr -vc 12", "KHR_meshopt_compression"),
    ] {
        let Some(glb) = compressed(path, encoder) else { return };
        assert!(unpack(&glb).0.to_string().contains(mark), "{encoder}");
        assert_drawn_as_by_three_js(&glb, encoder);

        // The sums of the normals' and the texture coordinates' squares do not depend on their order.
        let [ours, plain] =
            [open(&glb, None).unwrap(), crate::open_mesh(path).unwrap()].map(|file| {
                let level = model(&file).variants.remove(0).remove(0);
                let corners = level.parts.iter().flat_map(|part| &part.indices);
                let squares = corners.map(|&at| level.vertices[at as usize]).map(|vertex| {
                    glam::Vec4::new(vertex.normal[0], vertex.normal[1], vertex.uv[0], vertex.uv[1])
                        .powf(2.0)
                });
                squares.sum::<glam::Vec4>() / (3 * level.triangle_count()) as f32
            });
        assert!(ours.abs_diff_eq(plain, 5e-3), "{encoder}: {ours} {plain}");
    }
}

#[test]
fn a_compressed_skin_and_compressed_instancing_are_what_three_js_draws() {
    let folder = tempfile::tempdir().unwrap();
    let skinned = write(&folder, "skinned.glb", super::poses::posed().glb());
    let (leafy, _) = super::poses::with_leaves();
    let leaf = |at: u8| {
        let turn = glam::Quat::from_euler(glam::EulerRot::XYZ, at.into(), 2.0 * f32::from(at), 0.3);
        json!({ "mesh": u8::from(at > 0), "translation": [at, 1, 0], "rotation": turn.to_array() })
    };
    let leafy = write(&folder, "leafy.glb", leafy.with_nodes((0..12).map(leaf).collect()).glb());
    for (path, encoder, mark) in
        [(&skinned, "gltfpack -cc", "JOINTS_0"), (&leafy, "gltfpack -cc -mi", "QUATERNION")]
    {
        let Some(glb) = compressed(path, encoder) else { return };
        assert!(unpack(&glb).0.to_string().contains(mark), "{encoder}");
        assert_drawn_as_by_three_js(&glb, mark);
    }
}

#[test]
fn damage_to_compressed_data_never_panics_and_a_false_claim_is_refused_at_once() {
    let Some(path) = sward_scenes::shared("data/meshes/kaykit/tree_single_A.gltf") else { return };
    for encoder in ["draco", "gltfpack -cc"] {
        let Some(glb) = compressed(&path, encoder) else { return };
        let (json, bytes) = unpack(&glb);
        let image =
            &json["bufferViews"][json["images"][0]["bufferView"].as_u64().unwrap() as usize];
        let [start, length] =
            ["byteOffset", "byteLength"].map(|key| image[key].as_u64().unwrap_or(0) as usize);
        let mut refused = 0;
        for at in (0..bytes.len()).filter(|at| !(start..start + length).contains(at)) {
            let mut damaged = bytes.to_vec();
            damaged[at] ^= [0xff, 0x80, 0x01][at % 3];
            refused += usize::from(open(&pack(&json, &damaged), None).is_err());
        }
        assert!(refused > 50, "{encoder}: {refused}");
    }

    let glb = compressed(&path, "gltfpack -cc").unwrap();
    let (json, bytes) = unpack(&glb);
    let is_packed =
        |view: &Value| view["extensions"]["EXT_meshopt_compression"]["mode"] == "ATTRIBUTES";
    let view = json["bufferViews"].as_array().unwrap().iter().position(is_packed).unwrap();
    for (key, value, cause) in [
        ("count", json!(200_000_000), "cannot hold 200000000"),
        ("byteStride", json!(6), "does not take"),
        ("byteStride", json!(260), "does not take"),
        ("filter", json!("SMOOTH"), "\"SMOOTH\""),
        ("byteOffset", json!(1 << 30), "reaches past"),
    ] {
        let mut json = json.clone();
        json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"][key] = value;
        let error = open(&pack(&json, bytes), None).unwrap_err();
        assert!(error.contains("EXT_meshopt_compression") && error.contains(cause), "{error}");
    }
}
