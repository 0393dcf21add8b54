//! A glTF file's materials, with what a world file changes about them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gltf::json::Index;
use serde_json::{Value, json};
use sward_plants::{Map, Material};

use super::changes::MaterialChange;
use super::document::Document;
use super::extensions::SPECULAR_GLOSSINESS;
use super::names::Words;
use super::syntax;
use super::textures::Textures;
use crate::files::storage::Storage;

/// The key in a material's `extras`.
pub(super) const TRANSLUCENCY: &str = "sward_translucency";
/// Blended leaves would need sorting, so they are cut out at this alpha.
const BLEND_CUTOFF: f32 = 0.4;

/// Which texture coordinates a texture is read at, and the rows of what is done to them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mapping {
    pub(super) set: u64,
    pub(super) rows: [[f32; 3]; 2],
}

fn number_or(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

fn share_or(value: &Value, default: f32) -> f32 {
    number_or(value, default).clamp(0.0, 1.0)
}

impl Mapping {
    pub(super) const PLAIN: Self = Self { set: 0, rows: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]] };

    /// Of a material's reference to a texture.
    fn of(info: &Value) -> Self {
        let moved = &info["extensions"]["KHR_texture_transform"];
        let (sin, cos) = number_or(&moved["rotation"], 0.0).sin_cos();
        let [[x, y], [u, v]] = [("scale", 1.0), ("offset", 0.0)]
            .map(|(key, default)| [0, 1].map(|axis| number_or(&moved[key][axis], default)));
        Self {
            set: moved["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0),
            rows: [[cos * x, sin * y, u], [-sin * x, cos * y, v]],
        }
    }
}

/// A material's place among those of a model, and what its vertices' two UVs are made from.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) material: usize,
    pub(super) mappings: [Option<Mapping>; 2],
    /// Whether a world file has given it an image, which is of no use without texture coordinates.
    pub(super) needs_uvs: bool,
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
fn guess_translucency(material: &Material) -> f32 {
    let (words, [red, green, blue]) = (Words::of(&material.name), material.color);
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

/// The materials of one model, from any number of files.
pub(super) struct Materials<'a> {
    storage: &'a Storage,
    changes: &'a [MaterialChange],
    textures: Textures,
    /// By their file and their number.
    places: BTreeMap<(PathBuf, Option<usize>), Placed>,
    /// Only those that are used.
    pub(super) all: Vec<Material>,
    /// Why a map of a file is left out.
    pub(super) notes: Vec<(PathBuf, String)>,
    /// Whether a color texture that cannot be read is left out too.
    pub(super) is_lenient: bool,
}

/// What is known of the material that is being read.
struct Reading<'a> {
    document: &'a Document,
    json: &'a Value,
    /// Its `pbrMetallicRoughness`.
    base: &'a Value,
    change: MaterialChange,
    mappings: [Option<Mapping>; 2],
}

impl Reading<'_> {
    /// Which of a vertex's two UVs a texture is read at, unless other textures have taken both.
    fn uv_for(&mut self, info: &Value) -> Option<usize> {
        let mapping = Mapping::of(info);
        self.mappings.iter_mut().position(|slot| *slot.get_or_insert(mapping) == mapping)
    }

    fn cutoff(&self, material: &Material) -> f32 {
        let Some(texture) = &material.texture else { return 0.0 };
        let alpha = share_or(&self.base["baseColorFactor"][3], 1.0).max(1e-3);
        self.change.cutoff.unwrap_or_else(|| match self.json["alphaMode"].as_str() {
            Some("MASK") => (number_or(&self.json["alphaCutoff"], 0.5) / alpha).clamp(0.0, 1.0),
            Some("BLEND") => BLEND_CUTOFF,
            _ if self.change.texture.is_some() && texture.has_gaps(0.5) => 0.5,
            _ => 0.0,
        })
    }

    fn translucency(&self, material: &Material) -> Result<f32, String> {
        match (self.change.translucency, self.json["extras"].get(TRANSLUCENCY).map(Value::as_f64)) {
            (Some(share), _) => Ok(share),
            (_, None) => Ok(guess_translucency(material)),
            (_, Some(Some(share @ 0.0..=1.0))) => Ok(share as f32),
            _ => Err(format!("a material's `{TRANSLUCENCY}` must be a number from 0 to 1")),
        }
    }
}

impl<'a> Materials<'a> {
    pub(super) fn new(storage: &'a Storage, changes: &'a [MaterialChange]) -> Self {
        let (textures, places, all, notes, is_lenient) = Default::default();
        Self { storage, changes, textures, places, all, notes, is_lenient }
    }

    fn color(&mut self, own: &mut Reading<'_>, material: &mut Material) -> Result<(), String> {
        let info = &own.base["baseColorTexture"];
        if let Some(path) = &own.change.texture {
            let texture = self.textures.open(self.storage, path);
            material.texture = Some(texture.map_err(|error| error.summary())?);
        } else {
            material.color = [0, 1, 2].map(|at| share_or(&own.base["baseColorFactor"][at], 1.0));
            let texture =
                syntax::index(&info["index"]).map(|at| self.textures.get(own.document, at));
            material.texture =
                texture.filter(|read| read.is_ok() || !self.is_lenient).transpose()?;
        }
        if material.texture.is_some() {
            own.uv_for(info);
        }
        material.color = own.change.color.unwrap_or(material.color);
        material.cutoff = own.cutoff(material);
        Ok(())
    }

    /// A plant is still itself without a map, so one that cannot be read is left out with a note.
    fn map(&mut self, own: &mut Reading<'_>, info: &Value, strength: &str) -> Option<Map> {
        let texture = self.textures.get(own.document, syntax::index(&info["index"])?);
        let read = texture.and_then(|texture| {
            let (mut map, cause) =
                (Map::new(texture), "it needs a third set of texture coordinates");
            map.uses_second_uv = own.uv_for(info).ok_or(cause)? == 1;
            map.strength = number_or(&info[strength], 1.0).clamp(-100.0, 100.0);
            Ok(map)
        });
        let name = own.json["name"].as_str().unwrap_or_default();
        let note = |cause| format!("a map of its material {name:?} is left out: {cause}");
        read.map_err(|cause| self.notes.push((own.document.files[0].clone(), note(cause)))).ok()
    }

    fn finish(&mut self, own: &mut Reading<'_>, material: &mut Material) -> Result<(), String> {
        let (json, base) = (own.json, own.base);
        material.normal_map = match own.change.normal_map.clone() {
            Some(path) => {
                own.mappings[0].get_or_insert(Mapping::PLAIN);
                Some(Map::new(
                    self.textures.open(self.storage, &path).map_err(|error| error.summary())?,
                ))
            }
            None => self.map(own, &json["normalTexture"], "scale"),
        };
        if own.change.roughness.is_none() {
            material.roughness_map = self.map(own, &base["metallicRoughnessTexture"], "");
        }
        material.occlusion_map = self.map(own, &json["occlusionTexture"], "strength");
        material.roughness =
            own.change.roughness.unwrap_or(share_or(&base["roughnessFactor"], 1.0));
        // glTF's default is a metal. Without a map, that comes from an exporter that wrote nothing.
        let default = f32::from(material.roughness_map.is_some());
        let is_unlit = json["extensions"].get("KHR_materials_unlit").is_some();
        let metallic = if is_unlit { 0.0 } else { share_or(&base["metallicFactor"], default) };
        material.metallic = own.change.metallic.unwrap_or(metallic);
        Ok(())
    }

    fn read(&mut self, document: &Document, index: Option<usize>) -> Result<Placed, String> {
        let json = index.map_or(&Value::Null, |index| &document.json["materials"][index]);
        let (converted, mut material) = (converted_base(json), Material::default());
        material.name = json["name"].as_str().unwrap_or_default().to_owned();
        let mut own = Reading {
            document,
            json,
            base: converted.as_ref().unwrap_or(&json["pbrMetallicRoughness"]),
            change: MaterialChange::merged(self.changes, index, &material.name),
            mappings: [None; 2],
        };
        self.color(&mut own, &mut material)?;
        self.finish(&mut own, &mut material)?;
        material.translucency = own.translucency(&material)?;
        // Where no artist has chosen, leaves must not vanish from behind.
        let is_new_leaf = own.change.texture.is_some() && material.cutoff > 0.0;
        let by_default = json["doubleSided"] == true || index.is_none() || is_new_leaf;
        material.is_double_sided = own.change.double_sided.unwrap_or(by_default);

        let known =
            self.all.iter().position(|other| !material.name.is_empty() && *other == material);
        self.all.extend(known.is_none().then_some(material));
        let needs_uvs = own.change.texture.is_some() || own.change.normal_map.is_some();
        Ok(Placed {
            material: known.unwrap_or(self.all.len() - 1),
            mappings: own.mappings,
            needs_uvs,
        })
    }

    pub(super) fn place(
        &mut self,
        document: &Document,
        index: Option<Index<gltf::json::Material>>,
    ) -> Result<Placed, String> {
        index.map(|index| document.get(index, "material")).transpose()?;
        let key = (document.files[0].clone(), index.map(|index| index.value()));
        if let Some(&known) = self.places.get(&key) {
            return Ok(known);
        } else if self.all.len() > 256 {
            return Err("its scene cannot be drawn: it has over 256 materials".to_owned());
        }
        let placed = self.read(document, key.1)?;
        Ok(*self.places.entry(key).or_insert(placed))
    }
}
