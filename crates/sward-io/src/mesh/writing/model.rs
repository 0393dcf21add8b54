//! Writes a model's materials and triangles.

use std::sync::Arc;

use serde_json::{Value, json};
use sward::{WindProfile, WindWeights};
use sward_plants::{Filter, Level, Map, Material, Texture, Vertex, Wrap};

use super::Glb;
use crate::mesh::extras::KEY;
use crate::mesh::geometry::{OPENNESS, WIND};
use crate::mesh::materials::TRANSLUCENCY;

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

/// The `extras` that carry a wind profile.
pub(super) fn wind_extras(profile: Option<&WindProfile>) -> Value {
    profile.map_or(json!({}), |own| json!({ KEY: crate::document::wind_profile::to_json(own) }))
}

impl Glb {
    /// Adds a texture unless it is there already, and returns its index.
    pub(super) fn texture(&mut self, texture: &Arc<Texture>) -> usize {
        if let Some(&(_, index)) = self.textures.iter().find(|(own, _)| Arc::ptr_eq(own, texture)) {
            return index;
        }
        let mut keys = json!({ "source": self.image(png(texture), "image/png") });
        if (texture.wrap(), texture.filter()) != Default::default() {
            let [across, down] = texture.wrap().map(wrap_code);
            let mut sampler = json!({ "wrapS": across, "wrapT": down });
            if texture.filter() == Filter::Nearest {
                sampler["magFilter"] = gltf::json::texture::NEAREST.into();
            }
            keys["sampler"] = self.push("samplers", sampler).into();
        }
        let index = self.push("textures", keys);
        self.textures.push((texture.clone(), index));
        index
    }

    fn map(&mut self, map: &Map) -> Value {
        json!({ "index": self.texture(&map.texture), "texCoord": u8::from(map.uses_second_uv) })
    }

    fn material(&mut self, name: String, material: &Material) -> usize {
        let &Material { color: [red, green, blue], cutoff, roughness, metallic, .. } = material;
        let mut base = json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": metallic, "roughnessFactor": roughness });
        if let Some(texture) = &material.texture {
            base["baseColorTexture"] = json!({ "index": self.texture(texture) });
        }
        if let Some(map) = &material.roughness_map {
            base["metallicRoughnessTexture"] = self.map(map);
        }
        let mut keys = json!({
            "name": name,
            "pbrMetallicRoughness": base,
            "doubleSided": material.is_double_sided,
            "extras": { TRANSLUCENCY: material.translucency },
        });
        if let Some(map) = &material.normal_map {
            keys["normalTexture"] = self.map(map);
            keys["normalTexture"]["scale"] = map.strength.into();
        }
        if let Some(map) = &material.occlusion_map {
            keys["occlusionTexture"] = self.map(map);
            keys["occlusionTexture"]["strength"] = map.strength.clamp(0.0, 1.0).into();
        }
        if cutoff > 0.0 {
            (keys["alphaMode"], keys["alphaCutoff"]) = ("MASK".into(), cutoff.into());
        }
        self.push("materials", keys)
    }

    /// Adds materials, and returns each with its index in the file.
    pub(crate) fn materials<'a>(
        &mut self,
        name: &str,
        all: &'a [Material],
    ) -> Vec<(&'a Material, usize)> {
        let add = |(index, material): (usize, &'a Material)| {
            let own = Some(material.name.clone()).filter(|own| !own.is_empty());
            (material, self.material(own.unwrap_or(format!("{name} {}", index + 1)), material))
        };
        all.iter().enumerate().map(add).collect()
    }

    /// Adds the attributes with each vertex's wind data and openness.
    pub(super) fn wind_data(&mut self, attributes: &mut Value, all: &[(WindWeights, f32)]) {
        // Blender 5 imports a primitive only if all its custom attributes have the same width.
        let (winds, open) = (|| all.iter().map(|own| own.0), all.iter().map(|own| own.1));
        let rest = |wind: WindWeights| [wind.branch1_phase, wind.branch2_phase, wind.ripple, 1.0];
        attributes[OPENNESS] = self.attribute(open.map(|own| [own, own, own, 1.0])).into();
        attributes[WIND[0]] = self.attribute(winds().map(|wind| wind.branch1)).into();
        attributes[WIND[1]] = self.attribute(winds().map(|wind| wind.branch2)).into();
        attributes[WIND[2]] = self.attribute(winds().map(rest)).into();
    }

    /// Puts a wind profile into a mesh's `extras`.
    pub(crate) fn set_profile(&mut self, mesh: usize, profile: &WindProfile) {
        self.lists["meshes"][mesh]["extras"] = wind_extras(Some(profile));
    }

    /// Adds one level of detail as a mesh, given its model's materials with their indices.
    pub(crate) fn level(
        &mut self,
        name: &str,
        level: &Level,
        materials: &[(&Material, usize)],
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
        if materials.iter().flat_map(|(own, _)| own.maps()).flatten().any(|map| map.uses_second_uv)
        {
            attributes["TEXCOORD_1"] = self.attribute(vertices().map(|own| own.second_uv)).into();
        }
        if let Some(tangents) = super::tangents::of(level, materials) {
            attributes["TANGENT"] = self.attribute(tangents).into();
        }
        if has_wind {
            let data = |&Vertex { wind, openness, .. }: &Vertex| (wind, openness);
            self.wind_data(&mut attributes, &Vec::from_iter(vertices().map(data)));
        }
        let parts = level.parts.iter().filter(|part| !part.indices.is_empty());
        let primitives = Value::from_iter(parts.map(|part| {
            json!({ "attributes": attributes, "indices": self.indices(&part.indices), "material": materials[part.material].1 })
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
    let mut glb = Glb::default();
    let materials = glb.materials(name, materials);
    let mut node = json!({ "name": name, "mesh": glb.level(name, level, &materials, true) });
    if profile.is_some() {
        node["extras"] = wind_extras(profile);
    }
    glb.into_bytes(&node)
}
