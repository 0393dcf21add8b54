//! A glTF file as a mesh.

pub(crate) mod building;
mod compression;
pub(crate) mod parts;
pub(crate) mod poses;

use crate::open_mesh;
use base64::Engine;
use serde_json::{Value, json};

use crate::{expected, write};

/// A triangle, a vertex that no index names, the indices, and one sparse index with its value.
fn buffer() -> Vec<u8> {
    let positions = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 3.0, 99.0, 99.0, 99.0];
    let floats =
        |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    [floats(&positions), vec![0, 1, 2, 1], floats(&[-5.0, 0.0, 0.0])].concat()
}

pub(crate) fn triangle() -> Value {
    let data = base64::engine::general_purpose::STANDARD.encode(buffer());
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 64 }],
        "buffers": [{ "byteLength": 64, "uri": format!("data:application/octet-stream;base64,{data}") }],
    })
}

fn read(bytes: impl AsRef<[u8]>) -> Result<[[f64; 3]; 2], String> {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "my data/é.bin", buffer());
    let read = open_mesh(write(&folder, "plant.gltf", bytes));
    read.map(|read| read.bounds()).map_err(|error| error.to_string())
}

fn changed(change: impl FnOnce(&mut Value)) -> Result<[[f64; 3]; 2], String> {
    let mut gltf = triangle();
    change(&mut gltf);
    read(gltf.to_string())
}

const PLAIN: [[f64; 3]; 2] = [[0.0; 3], [1.0, 2.0, 3.0]];

#[test]
fn real_meshes_have_the_bounds_that_an_independent_reader_found() {
    let Some(files) = expected("data/meshes") else { return };
    assert_eq!(files.len(), 8);
    for (path, facts) in files {
        let read = open_mesh(&path).unwrap();
        for (corner, key) in read.bounds().iter().zip(["bbox_min", "bbox_max"]) {
            for (axis, found) in corner.iter().enumerate() {
                let expected = facts[key][axis].as_f64().unwrap();
                assert!(
                    (found - expected).abs() < 6e-5 + 2e-7 * expected.abs(),
                    "{path:?}: {found} {expected}"
                );
            }
        }
        assert_eq!(
            read.warnings().len(),
            usize::from(facts.get("instances").is_some() || read.bounds()[1][1] > 200.0)
        );
    }
}

#[test]
fn node_transforms_apply_from_child_to_parent_to_each_drawn_vertex() {
    assert_eq!(changed(|_| {}), Ok(PLAIN));
    let half = 0.5f64.sqrt();
    let nested = changed(|gltf| {
        gltf["nodes"] = json!([
            { "children": [1], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 100, 0, 0, 1] },
            { "mesh": 0, "translation": [0, 10, 0], "rotation": [0, half, 0, half], "scale": [5, 1, 1] },
            { "mesh": 0, "translation": [9000, 0, 0] },
        ]);
    });
    // +Z turns to +X and +X to -Z. The last node is in no scene.
    assert_eq!(nested, Ok([[100.0, 20.0, -10.0], [106.0, 24.0, 0.0]]));
}

#[test]
fn every_way_of_storing_vertices_is_read() {
    assert_eq!(
        changed(|gltf| gltf["buffers"][0]["uri"] = json!("my%20data/%C3%A9.bin")),
        Ok(PLAIN)
    );
    assert_eq!(changed(|gltf| _ = gltf.as_object_mut().unwrap().remove("scenes")), Ok(PLAIN));
    assert_eq!(read(format!("\u{feff}{}", triangle())), Ok(PLAIN));
    assert_eq!(read(glb()), Ok(PLAIN));
    let sparse = changed(|gltf| {
        gltf["accessors"][0]["sparse"] = json!({
            "count": 1,
            "indices": { "bufferView": 0, "byteOffset": 51, "componentType": 5121 },
            "values": { "bufferView": 0, "byteOffset": 52 },
        });
    });
    assert_eq!(sparse, Ok([[-5.0, 0.0, 0.0], [0.0, 2.0, 3.0]]));
    let quantized_and_strided = changed(|gltf| {
        gltf["extensionsRequired"] = json!(["KHR_mesh_quantization", "KHR_texture_transform"]);
        gltf["bufferViews"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "buffer": 0, "byteOffset": 12, "byteLength": 48, "byteStride": 16 }));
        gltf["accessors"][0] = json!({ "bufferView": 1, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC3" });
    });
    // The low bytes of 1.0, 2.0 and 99.0 are 0, 0 and 128, 0 or 198.
    assert_eq!(quantized_and_strided, Ok([[0.0; 3], [0.0, 0.0, 0.7765]]));
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    type Change = fn(&mut Value);
    let cases: &[(&str, Change)] = &[
        ("EXT_mesh_primitive_restart", |g| {
            g["extensionsRequired"] = json!(["EXT_mesh_primitive_restart"])
        }),
        ("reads version 2", |g| g["asset"]["version"] = json!("1.0")),
        ("gone.bin: cannot be read", |g| g["buffers"][0]["uri"] = json!("gone.bin")),
        ("its own ancestor", |g| g["nodes"][0]["children"] = json!([0])),
        ("names mesh 7", |g| g["nodes"][0]["mesh"] = json!(7)),
        ("names scene 1", |g| g["scene"] = json!(1)),
        ("no vertices", |g| g["nodes"][0] = json!({})),
        ("not finite", |g| g["nodes"][0]["rotation"] = json!([0, 0, 0, 0])),
        ("accessor 0 reaches past", |g| g["accessors"][0]["count"] = json!(u64::MAX)),
        ("accessor 0 reaches past", |g| g["accessors"][0]["byteOffset"] = json!(u64::MAX)),
        ("accessor 0 reaches past", |g| g["bufferViews"][0]["byteStride"] = json!(0)),
        ("accessor 0 has the wrong type", |g| g["accessors"][0]["type"] = json!("VEC2")),
        ("names vertex 2, of 2", |g| g["accessors"][0]["count"] = json!(2)),
    ];
    for &(cause, change) in cases {
        let error = changed(change).unwrap_err();
        assert!(error.contains("plant.gltf: error: ") && error.contains(cause), "{cause}: {error}");
    }
}

fn glb() -> Vec<u8> {
    let mut gltf = triangle();
    gltf["buffers"][0] = json!({ "byteLength": 64 });
    let mut json = gltf.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let total = 12 + 8 + json.len() + 8 + 64;
    [
        b"glTF",
        &word(2),
        &word(total),
        &word(json.len()),
        b"JSON",
        &json[..],
        &word(64),
        b"BIN\0",
        &buffer(),
    ]
    .concat()
}

#[test]
fn every_truncation_of_a_glb_is_refused_and_no_changed_byte_panics() {
    let whole = glb();
    let mut refused = 0;
    for at in 0..whole.len() {
        assert!(read(&whole[..at]).is_err(), "cut at {at}");
        for byte in [0, b'9', 0xff] {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            refused += usize::from(read(damaged).is_err());
        }
    }
    assert!(refused > whole.len());
}
