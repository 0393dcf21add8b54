//! Builds small GLB files, and asks other programs about them.

use std::path::Path;

use glam::{DVec3, Vec3};
use serde_json::{Value, json};
use sward::WindProfile;
use sward_io::{MeshDef, MeshFile};
use sward_plants::Model;

pub(crate) struct Gltf {
    pub(crate) json: Value,
    bytes: Vec<u8>,
}

impl Gltf {
    pub(crate) fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), bytes: Vec::new() }
    }

    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        let lists = self.json.as_object_mut().unwrap();
        let items = lists.entry(list).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub(crate) fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes =
            Vec::from_iter(values.as_flattened().iter().flat_map(|part| part.to_le_bytes()));
        let ends = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter(
                (0..N).map(|at| values.iter().map(|value| value[at]).fold(f32::NAN, pick)),
            )
        };
        let kind =
            if N == 16 { "MAT4".to_owned() } else { format!("VEC{N}").replace("VEC1", "SCALAR") };
        let view = self.view(&bytes);
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "count": values.len(), "type": kind, "min": ends(f32::min), "max": ends(f32::max) }))
    }

    pub(crate) fn joints(&mut self, values: &[[u8; 4]]) -> usize {
        let view = self.view(values.as_flattened());
        self.push("accessors", json!({ "bufferView": view, "componentType": 5121, "count": values.len(), "type": "VEC4" }))
    }

    /// A mesh of the four sides of a lopsided pyramid, which is 2 m wide, with no indices.
    pub(crate) fn pyramid(&mut self, height: f32) -> usize {
        let positions = self.floats(&pyramid(height));
        self.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }))
    }

    /// Gives it these nodes, and a scene of the ones that are no children.
    pub(crate) fn with_nodes(mut self, nodes: Value) -> Self {
        let all = nodes.as_array().unwrap();
        let is_child = |at: &usize| {
            all.iter()
                .any(|node| node["children"].as_array().is_some_and(|own| own.contains(&json!(at))))
        };
        self.json["scenes"] =
            json!([{ "nodes": Vec::from_iter((0..all.len()).filter(|at| !is_child(at))) }]);
        (self.json["scene"], self.json["nodes"]) = (0.into(), nodes);
        self
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        pack(&json, &self.bytes)
    }
}

pub(crate) fn pyramid(height: f32) -> Vec<[f32; 3]> {
    let base = [[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0]];
    (0..4).flat_map(|side| [base[side], base[(side + 1) % 4], [0.25, height, 0.0]]).collect()
}

pub(crate) fn pack(json: &Value, bytes: &[u8]) -> Vec<u8> {
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [two, total, first, second] = [2, 28 + text.len() + bytes.len(), text.len(), bytes.len()]
        .map(|word| (word as u32).to_le_bytes());
    [b"glTF", &two, &total, &first, b"JSON", &text[..], &second, b"BIN\0", bytes].concat()
}

pub(crate) fn unpack(glb: &[u8]) -> (Value, &[u8]) {
    let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&glb[20..end]).unwrap(), &glb[end + 8..])
}

pub(crate) fn open(glb: &[u8], node: Option<&str>) -> Result<MeshFile, String> {
    let (folder, mut def) = (tempfile::tempdir().unwrap(), MeshDef::default());
    def.node = node.map(str::to_owned);
    MeshFile::open(crate::write(&folder, "a.glb", glb), &def).map_err(|error| error.to_string())
}

pub(crate) fn model(file: &MeshFile) -> Model {
    file.model(&WindProfile::bush(), Default::default()).unwrap()
}

/// What a script in `tools/readers` prints of a GLB, unless those are not installed.
pub(crate) fn ask(script: &str, glb: &[u8]) -> Option<Value> {
    let folder = tempfile::tempdir().unwrap();
    crate::write(&folder, "a.glb", glb);
    let printed = sward_scenes::other_program(script, &["a.glb"], folder.path())?;
    Some(serde_json::from_slice(&printed).unwrap())
}

/// A file as an encoder writes it, given the last arguments of `compress_gltf.js`.
pub(crate) fn compressed(path: &Path, encoder: &str) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let args =
        Vec::from_iter([path.to_str().unwrap(), "out.glb"].into_iter().chain(encoder.split(' ')));
    sward_scenes::other_program("compress_gltf.js", &args, folder.path())?;
    Some(std::fs::read(folder.path().join("out.glb")).unwrap())
}

/// The bytes of a scene that has one instance of a mesh, at the origin.
pub(crate) fn exported(glb: &[u8], keys: &str) -> Vec<u8> {
    let text = format!("flat = 0\n[meshes.m]\nfile = 'a.glb'\n{keys}");
    let world = crate::surveys::world(&text, &[("a.glb", glb)]).unwrap();
    let (mut export, mut bytes) = (sward_io::Export::new(&world), Vec::new());
    export.add_placed("one", "m", &[sward::Transform::new(0, [0.0; 3])]).unwrap();
    export.write_plain_glb(&mut bytes).unwrap();
    bytes
}

/// Checks that Sward's box and model of a file, and its export of it, are what three.js draws of it.
pub(crate) fn assert_drawn_as_by_three_js(glb: &[u8], what: &str) {
    let (file, export) = (open(glb, None).unwrap(), exported(glb, ""));
    let Some(wanted) = ask("measure_gltf.js", glb) else { return };
    let model = model(&file);
    let level = &model.variants[0][0];
    let corners =
        level.parts.iter().flat_map(|part| &part.indices).map(|&at| level.vertices[at as usize]);
    let mean = |part: fn(sward_plants::Vertex) -> [f32; 3]| {
        let sum: DVec3 = corners.clone().map(|vertex| Vec3::from(part(vertex)).as_dvec3()).sum();
        (sum / (3 * level.triangle_count()) as f64).to_array()
    };
    let ours = json!({ "triangles": level.triangle_count(), "box": file.bounds(), "mean": mean(|one| one.position), "color": mean(|one| one.color) });
    fn is_near(a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Object(a), _) => a.iter().all(|(key, own)| is_near(own, &b[key])),
            (Value::Array(a), _) => a.iter().enumerate().all(|(at, own)| is_near(own, &b[at])),
            _ => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-4,
        }
    }
    for found in [ours, ask("measure_gltf.js", &export).unwrap()] {
        assert!(is_near(&wanted, &found), "{what}: {found}, for {wanted}");
    }
    assert_eq!(ask("read_gltf.js", &export).unwrap()["complaints"], json!([]), "{what}");
}
