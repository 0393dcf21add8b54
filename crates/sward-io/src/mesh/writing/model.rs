//! Writes a model's materials and triangles.

use serde_json::{Value, json};
use sward::WindProfile;
use sward_plants::{Level, Material, Texture, Vertex, Wrap};

use super::Glb;
use crate::mesh::extras::KEY;
use crate::mesh::materials::TRANSLUCENCY;
use crate::mesh::model::{OPENNESS, WIND};

pub(crate) fn png(texture: &Texture) -> Vec<u8> {
    let (mut bytes, [width, height]) = (Vec::new(), texture.size());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let pixels = texture.pixels().as_flattened();
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("the pixels fit the header, and memory takes any write");
    bytes
}

fn wrap_code(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Clamp => gltf::json::texture::CLAMP_TO_EDGE,
        Wrap::Mirror => gltf::json::texture::MIRRORED_REPEAT,
        _ => gltf::json::texture::REPEAT,
    }
}

impl Glb {
    /// Adds materials, and returns the index of each in the file.
    pub(crate) fn materials(&mut self, name: &str, materials: &[Material]) -> Vec<usize> {
        let add = |(index, material): (usize, &Material)| {
            let &Material { color: [red, green, blue], ref texture, cutoff, translucency, .. } =
                material;
            let mut base = json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.9 });
            if let Some(texture) = texture {
                let source = self.image(png(texture), "image/png");
                let mut keys = json!({ "source": source });
                if texture.wrap() != [Wrap::Repeat; 2] {
                    let [across, down] = texture.wrap().map(wrap_code);
                    keys["sampler"] =
                        self.push("samplers", json!({ "wrapS": across, "wrapT": down })).into();
                }
                base["baseColorTexture"] = json!({ "index": self.push("textures", keys) });
            }
            let mut material = json!({
                "name": format!("{name} {}", index + 1),
                "pbrMetallicRoughness": base,
                "doubleSided": translucency > 0.0,
                "extras": { TRANSLUCENCY: translucency },
            });
            if cutoff > 0.0 {
                (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into());
            }
            self.push("materials", material)
        };
        materials.iter().enumerate().map(add).collect()
    }

    /// Adds one level of detail as a mesh, given the indices of its model's materials.
    pub(crate) fn level(
        &mut self,
        name: &str,
        level: &Level,
        materials: &[usize],
        has_wind: bool,
    ) -> usize {
        let vertices = || level.vertices.iter();
        let mut attributes = json!({
            "POSITION": self.attribute(vertices().map(|vertex| vertex.position)),
            "NORMAL": self.attribute(vertices().map(|vertex| vertex.normal)),
        });
        if has_wind
            || vertices().any(|vertex| vertex.uv != [0.0; 2])
            || self.lists.contains_key("textures")
        {
            attributes["TEXCOORD_0"] = self.attribute(vertices().map(|vertex| vertex.uv)).into();
        }
        if vertices().any(|vertex| vertex.color != [1.0; 3]) {
            attributes["COLOR_0"] = self.attribute(vertices().map(|vertex| vertex.color)).into();
        }
        if has_wind {
            // Blender 5 imports a primitive only if all its custom attributes have the same width.
            let rest = |Vertex { wind, .. }: &Vertex| {
                [wind.branch1_phase, wind.branch2_phase, wind.ripple, 1.0]
            };
            let openness = |&Vertex { openness, .. }: &Vertex| [openness, openness, openness, 1.0];
            attributes[OPENNESS] = self.attribute(vertices().map(openness)).into();
            attributes[WIND[0]] =
                self.attribute(vertices().map(|vertex| vertex.wind.branch1)).into();
            attributes[WIND[1]] =
                self.attribute(vertices().map(|vertex| vertex.wind.branch2)).into();
            attributes[WIND[2]] = self.attribute(vertices().map(rest)).into();
        }
        let parts = level.parts.iter().filter(|part| !part.indices.is_empty());
        let primitives = Value::from_iter(parts.map(|part| {
            json!({ "attributes": attributes, "indices": self.indices(&part.indices), "material": materials[part.material] })
        }));
        self.push("meshes", json!({ "name": name, "primitives": primitives }))
    }
}

/// Encodes one level of detail of a valid model as a `.glb` file. The file has the materials, the
/// wind data as vertex attributes, and the wind profile in its `extras`.
/// [`MeshFile`](crate::MeshFile) reads all of that back.
pub fn model_to_glb(
    name: &str,
    level: &Level,
    materials: &[Material],
    profile: Option<&WindProfile>,
) -> Vec<u8> {
    let (mut glb, mut bytes) = (Glb::default(), Vec::new());
    let materials = glb.materials(name, materials);
    let mut node = json!({ "name": name, "mesh": glb.level(name, level, &materials, true) });
    if let Some(profile) = profile {
        node["extras"] = json!({ KEY: crate::document::wind_profile::to_json(profile) });
    }
    let node = glb.node(&node);
    glb.write(&[node], &mut bytes).expect("a model is under 4 GiB, and memory takes any write");
    bytes
}
