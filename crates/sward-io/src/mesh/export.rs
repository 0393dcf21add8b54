//! Writes a model as a GLB.

use serde_json::{Value, json};
use sward::WindProfile;
use sward_plants::{Level, Material, Texture, Vertex};

use super::extras::KEY;
use super::materials::TRANSLUCENCY;
use super::model::{OPENNESS, WIND};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Default)]
struct Binary {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Binary {
    fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.views.push(
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }),
        );
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor(
        &mut self,
        words: Vec<[u8; 4]>,
        width: usize,
        [component, target]: [u32; 2],
    ) -> usize {
        let (count, view) = (words.len() / width, self.view(words.into_flattened()));
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        self.views[view]["target"] = target.into();
        self.accessors.push(
            json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }),
        );
        self.accessors.len() - 1
    }

    fn attribute<const N: usize>(&mut self, level: &Level, of: fn(&Vertex) -> [f32; N]) -> usize {
        let index = self.accessor(
            level.vertices.iter().flat_map(of).map(f32::to_le_bytes).collect(),
            N,
            [FLOAT, VERTICES],
        );
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let extreme =
                |part: usize| level.vertices.iter().map(|vertex| of(vertex)[part]).reduce(pick);
            self.accessors[index][key] = (0..N).map(extreme).collect();
        }
        index
    }
}

fn png(texture: &Texture) -> Vec<u8> {
    let (mut bytes, [width, height]) = (Vec::new(), texture.size());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(texture.pixels().as_flattened()));
    written.expect("the pixels fit the header, and memory takes any write");
    bytes
}

/// The bytes of a `.glb` file: one level of a valid model with its materials, its wind data in
/// attributes, and its profile in `extras`. [`read_model`](crate::read_model) reads all of it back.
pub fn model_to_glb(
    name: &str,
    level: &Level,
    materials: &[Material],
    profile: Option<&WindProfile>,
) -> Vec<u8> {
    let (mut binary, mut images) = (Binary::default(), Vec::new());
    let attributes = json!({
        "POSITION": binary.attribute(level, |vertex| vertex.position),
        "NORMAL": binary.attribute(level, |vertex| vertex.normal),
        "TEXCOORD_0": binary.attribute(level, |vertex| vertex.uv),
        "COLOR_0": binary.attribute(level, |vertex| vertex.color),
        OPENNESS: binary.attribute(level, |vertex| [vertex.openness]),
        WIND[0]: binary.attribute(level, |vertex| vertex.wind.branch1),
        WIND[1]: binary.attribute(level, |vertex| vertex.wind.branch2),
        WIND[2]: binary.attribute(level, |Vertex { wind, .. }| [wind.branch1_phase, wind.branch2_phase, wind.ripple]),
    });
    let primitives =
        Vec::from_iter(level.parts.iter().filter(|part| !part.indices.is_empty()).map(|part| {
            let indices = binary.accessor(
                part.indices.iter().map(|index| index.to_le_bytes()).collect(),
                1,
                [UNSIGNED_INT, INDICES],
            );
            json!({ "attributes": attributes, "indices": indices, "material": part.material })
        }));
    let materials = Vec::from_iter(materials.iter().map(|&Material { color: [red, green, blue], ref texture, cutoff, translucency, .. }| {
        let base = json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.9 });
        let mut material = json!({ "pbrMetallicRoughness": base, "doubleSided": translucency > 0.0, "extras": { TRANSLUCENCY: translucency } });
        if let Some(texture) = texture {
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": images.len() });
            images.push(json!({ "bufferView": binary.view(png(texture)), "mimeType": "image/png" }));
        }
        if cutoff > 0.0 {
            (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into());
        }
        material
    }));
    let mut root = json!({
        "asset": { "version": "2.0", "generator": "Sward" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": name, "mesh": 0 }],
        "meshes": [{ "name": name, "primitives": primitives }],
        "materials": materials,
        "accessors": binary.accessors,
        "bufferViews": binary.views,
        "buffers": [{ "byteLength": binary.bytes.len() }],
    });
    if !images.is_empty() {
        root["textures"] = (0..images.len()).map(|source| json!({ "source": source })).collect();
        root["images"] = images.into();
    }
    if let Some(profile) = profile {
        root["nodes"][0]["extras"] = json!({ KEY: crate::wind_profile::to_json(profile) });
    }
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, first, second] =
        [28 + text.len() + binary.bytes.len(), text.len(), binary.bytes.len()]
            .map(|length| (length as u32).to_le_bytes());
    [&b"glTF\x02\0\0\0"[..], &whole, &first, b"JSON", &text, &second, b"BIN\0", &binary.bytes]
        .concat()
}
