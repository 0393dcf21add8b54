//! A glTF material's base color, texture and alpha.

use std::collections::BTreeMap;

use gltf::json::Index;
use gltf::json::material::{AlphaMode, PbrMetallicRoughness};
use gltf::json::texture::Info;
use gltf::json::validation::Checked;
use serde_json::{Value, json};
use sward_plants::Material;

use super::document::Document;
use super::extensions::SPECULAR_GLOSSINESS;
use super::names::Words;
use super::textures::Textures;

/// The key in a material's `extras`.
pub(super) const TRANSLUCENCY: &str = "sward_translucency";

/// Which texture coordinates a material reads, and the rows of what it does to them.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub(super) set: u32,
    pub(super) rows: [[f32; 3]; 2],
}

impl Mapping {
    const PLAIN: Self = Self { set: 0, rows: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]] };

    fn of(info: &Info) -> Self {
        let Some(moved) = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref())
        else {
            return Self { set: info.tex_coord, ..Self::PLAIN };
        };
        let ((sin, cos), [x, y], [u, v]) =
            (moved.rotation.0.sin_cos(), moved.scale.0, moved.offset.0);
        Self {
            set: moved.tex_coord.unwrap_or(info.tex_coord),
            rows: [[cos * x, sin * y, u], [-sin * x, cos * y, v]],
        }
    }
}

/// A material's `pbrMetallicRoughness`, from its `KHR_materials_pbrSpecularGlossiness` if it has
/// that. Where the extension gives no diffuse color at all, the material's own stays.
pub(super) fn converted_base(material: &Value) -> Option<Value> {
    let glossy = material["extensions"].get(SPECULAR_GLOSSINESS)?;
    let roughness = 1.0 - glossy["glossinessFactor"].as_f64().unwrap_or(1.0).clamp(0.0, 1.0);
    let mut base = json!({ "metallicFactor": 0.0, "roughnessFactor": roughness });
    let mut has_color = false;
    for (own, new) in [("diffuseFactor", "baseColorFactor"), ("diffuseTexture", "baseColorTexture")]
    {
        if let Some(value) = glossy.get(own) {
            (base[new], has_color) = (value.clone(), true);
        }
    }
    (has_color || material.get("pbrMetallicRoughness").is_none()).then_some(base)
}

/// How much light a material lets through, if its file does not say. What does is a leaf, and flutters.
fn guess_translucency(material: &Material, name: &str) -> f32 {
    let (words, [red, green, blue]) = (Words::of(name), material.color);
    let is_bark = words.has_any(&["bark", "trunk"])
        && !words.has_any(&["leaf", "leaves", "needles", "foliage", "atlas"]);
    match &material.texture {
        _ if is_bark => 0.0,
        // Some exporters mark every material as cut out.
        Some(texture) if texture.has_gaps(material.cutoff) => 0.8,
        None if green > 1.15 * red.max(blue) => 0.3,
        _ => 0.0,
    }
}

pub(super) struct Materials<'a> {
    document: &'a Document,
    textures: Textures,
    places: BTreeMap<Option<usize>, (usize, Mapping)>,
    /// Only those that are used.
    pub(super) all: Vec<Material>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self { document, textures: Textures::default(), places: BTreeMap::new(), all: Vec::new() }
    }

    fn read(&mut self, index: Index<gltf::json::Material>) -> Result<(Material, Mapping), String> {
        let own = self.document.get(index, "material")?;
        let json = &self.document.json["materials"][index.value()];
        let converted = converted_base(json).map(|base| serde::Deserialize::deserialize(&base));
        let converted: Option<PbrMetallicRoughness> = converted
            .transpose()
            .map_err(|error| format!("material {index}: {SPECULAR_GLOSSINESS}: {error}"))?;
        let base = converted.as_ref().unwrap_or(&own.pbr_metallic_roughness);

        let (mut material, mut mapping) = (Material::default(), Mapping::PLAIN);
        let [red, green, blue, alpha] = base.base_color_factor.0.map(|share| share.clamp(0.0, 1.0));
        material.color = [red, green, blue];
        if let Some(info) = &base.base_color_texture {
            material.texture = Some(self.textures.get(self.document, info.index)?);
            mapping = Mapping::of(info);
            // Blended leaves would need sorting, so they are cut out too.
            material.cutoff = match own.alpha_mode {
                Checked::Valid(AlphaMode::Mask) => {
                    own.alpha_cutoff.unwrap_or_default().0 / alpha.max(1e-3)
                }
                Checked::Valid(AlphaMode::Blend) => 0.4,
                _ => 0.0,
            }
            .clamp(0.0, 1.0);
        }
        material.translucency = match json["extras"].get(TRANSLUCENCY).map(Value::as_f64) {
            None => guess_translucency(&material, json["name"].as_str().unwrap_or_default()),
            Some(Some(share @ 0.0..=1.0)) => share as f32,
            Some(_) => {
                return Err(format!("a material's `{TRANSLUCENCY}` must be a number from 0 to 1"));
            }
        };
        Ok((material, mapping))
    }

    /// A material's place among those that are used.
    pub(super) fn place(
        &mut self,
        index: Option<Index<gltf::json::Material>>,
    ) -> Result<(usize, Mapping), String> {
        let key = index.map(|index| index.value());
        if !self.places.contains_key(&key) {
            let read = index.map(|index| self.read(index)).transpose()?;
            let (material, mapping) = read.unwrap_or((Material::default(), Mapping::PLAIN));
            self.places.insert(key, (self.all.len(), mapping));
            self.all.push(material);
        }
        Ok(self.places[&key])
    }
}
