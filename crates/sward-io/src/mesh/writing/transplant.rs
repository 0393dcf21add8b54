//! Copies a glTF file's mesh into another, with its transforms applied and its materials as they are.

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;
use gltf::json::Index;
use serde_json::{Value, json};
use sward::{WindProfile, WindWeights};

use super::Glb;
use crate::Error;
use crate::mesh::MeshFile;
use crate::mesh::colors::{ColorSets, WindColors};
use crate::mesh::document::Document;
use crate::mesh::extensions::{LEVELS, SPECULAR_GLOSSINESS};
use crate::mesh::geometry::check_size;
use crate::mesh::materials::{Materials, converted_base};
use crate::mesh::model::Gatherer;
use crate::mesh::primitive::{Attributes, Turning};
use crate::mesh::scene::{Shown, each_in_order};

struct Transplant<'a> {
    glb: &'a mut Glb,
    document: &'a Document,
    /// Whether `COLOR_0` is copied.
    is_tinted: bool,
    /// The wind data and the openness at each position, by its bits, if the mesh sways.
    wind: Option<WindData>,
}

type WindData = HashMap<[u32; 3], (WindWeights, f32)>;

/// An image that Sward cannot decode is still copied, so here it counts as opaque.
fn wind_data(
    file: &MeshFile,
    profile: &WindProfile,
    colors: WindColors,
) -> Result<WindData, Error> {
    let mut materials = Materials::new(&file.document.storage, &[]);
    materials.is_lenient = true;
    let mut gatherer = Gatherer::new(materials, Some(profile), colors);
    file.gather(&mut gatherer, false)?;
    let vertices = gatherer.finish().variants.remove(0).remove(0).vertices.into_iter();
    Ok(vertices.map(|own| (own.position.map(f32::to_bits), (own.wind, own.openness))).collect())
}

impl Transplant<'_> {
    /// Copies an item of a list with all that it names, once.
    fn item(&mut self, list: &'static str, index: &Value) -> Result<usize, String> {
        let lacking = || format!("names number {index} of its {list}, which it does not have");
        let number = index.as_u64().ok_or_else(lacking)?;
        let key = (self.document.files[0].clone(), list, number);
        if let Some(&place) = self.glb.copies.get(&key) {
            return Ok(place);
        }
        let mut item = self.document.json[list].get(number as usize).ok_or_else(lacking)?.clone();
        let place = if list == "images" {
            let image = self.document.get(Index::new(number as u32), "image")?;
            let bytes =
                self.document.image(image).map_err(|cause| format!("image {number}: {cause}"))?;
            let kind = match bytes[..] {
                [0x89, b'P', b'N', b'G', ..] => "image/png",
                [0xff, 0xd8, ..] => "image/jpeg",
                [b'R', b'I', b'F', b'F', ..] => "image/webp",
                [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
                _ => item["mimeType"]
                    .as_str()
                    .ok_or_else(|| format!("image {number} is of an unknown kind"))?,
            };
            self.glb.image(bytes, kind)
        } else {
            if list == "materials" {
                modernize(&mut item);
            }
            self.follow(list, "", &mut item)?;
            self.glb.push(list, item)
        };
        self.glb.copies.insert(key, place);
        Ok(place)
    }

    /// Copies what a material or a texture names, and notes its extensions. In every one of those,
    /// the key of a material's texture ends in "Texture", and that of a texture's image is "source".
    fn follow(&mut self, list: &str, owner: &str, value: &mut Value) -> Result<(), String> {
        for (key, inner) in value.as_object_mut().into_iter().flatten() {
            if owner == "extensions" {
                self.glb.extensions.insert(key.clone());
                if self.document.root.extensions_required.contains(key) {
                    self.glb.required.insert(key.clone());
                }
            }
            match (list, key.as_str()) {
                (_, "extras") => {}
                ("materials", "index") if owner.ends_with("Texture") => {
                    *inner = self.item("textures", inner)?.into()
                }
                ("textures", "source") => *inner = self.item("images", inner)?.into(),
                ("textures", "sampler") => *inner = self.item("samplers", inner)?.into(),
                _ => self.follow(list, key, inner)?,
            }
        }
        Ok(())
    }

    /// One primitive for all the copies that a node makes of it. `None` for points and lines.
    fn primitive(
        &mut self,
        all: &Attributes<'_>,
        copies: &[Shown],
    ) -> Result<Option<Value>, String> {
        let triangles = all.triangles()?;
        if triangles.is_empty() {
            return Ok(None);
        }
        // Primitives may share accessors, of which each draws only a part.
        let used = Vec::from_iter(BTreeSet::from_iter(triangles.as_flattened().iter().copied()));
        let turnings = Vec::from_iter(copies.iter().map(|one| Turning::of(&one.transform)));
        let vertices = || (0..copies.len()).flat_map(|copy| used.iter().map(move |&at| (copy, at)));
        let indices = turnings.iter().enumerate().flat_map(|(copy, turning)| {
            let (first, used) = (copy * used.len(), &used);
            let corners = triangles.iter().flat_map(|&corners| turning.wound(corners));
            corners.map(move |at| (first + used.partition_point(|&other| other < at)) as u32)
        });
        let indices = Vec::from_iter(indices);

        let glb = &mut *self.glb;
        let place = |(copy, at): (usize, usize)| {
            copies[copy].transform.point(all.positions[at]).map(|meters| meters as f32)
        };
        let mut attributes = json!({ "POSITION": glb.attribute(vertices().map(place)) });
        if let Some(normals) = all.normals()? {
            let turned = |(copy, at): (usize, usize)| {
                turnings[copy].normal(&normals[at]).normalize_or(Vec3::Y).into()
            };
            attributes["NORMAL"] = glb.attribute::<3>(vertices().map(turned)).into();
        }
        if let Some(tangents) = all.directions("TANGENT")? {
            let turned = |(copy, at): (usize, usize)| {
                let (turning, tangent) = (&turnings[copy], &tangents[at]);
                let side = if (tangent[3] < 0.0) == turning.is_mirrored { 1.0 } else { -1.0 };
                turning.way(tangent).normalize_or(Vec3::X).extend(side).into()
            };
            attributes["TANGENT"] = glb.attribute::<4>(vertices().map(turned)).into();
        }
        if let Some(colors) = all.colors(0)?.filter(|_| self.is_tinted) {
            attributes["COLOR_0"] = glb.attribute(vertices().map(|(_, at)| colors[at])).into();
        }
        for name in (0..).map(|set| format!("TEXCOORD_{set}")) {
            let Some(uvs) = all.get::<2>(&name)? else { break };
            attributes[name] = glb.attribute(vertices().map(|(_, at)| uvs[at])).into();
        }
        if let Some(wind) = &self.wind {
            let data =
                |vertex| wind.get(&place(vertex).map(f32::to_bits)).copied().unwrap_or_default();
            glb.wind_data(&mut attributes, &Vec::from_iter(vertices().map(data)));
        }
        let mut copy = json!({ "attributes": attributes, "indices": glb.indices(&indices) });
        if let Some(material) = all.primitive.material {
            copy["material"] = self.item("materials", &material.value().into())?.into();
        }
        Ok(Some(copy))
    }
}

/// Keeps a material to what stands alone, and to what today's importers read.
fn modernize(material: &mut Value) {
    if let Some(base) = converted_base(material) {
        material["pbrMetallicRoughness"] = base;
    }
    let Some(keys) = material.as_object_mut() else { return };
    if let Some(Value::Object(extensions)) = keys.get_mut("extensions") {
        // The others name materials and packets of metadata that are not copied.
        extensions
            .retain(|name, _| ![SPECULAR_GLOSSINESS, LEVELS, "KHR_xmp_json_ld"].contains(&&**name));
        if extensions.is_empty() {
            keys.shift_remove("extensions");
        }
    }
}

impl Glb {
    /// Adds a mesh, with wind data if it has a profile. Vertex colors that hold wind data are left out,
    /// or they would tint it.
    pub(crate) fn transplant(
        &mut self,
        name: &str,
        file: &MeshFile,
        profile: Option<&WindProfile>,
        colors: WindColors,
    ) -> Result<usize, Error> {
        let (MeshFile { document, shown, .. }, mut primitives) = (file, Vec::new());
        let wind = profile.map(|profile| wind_data(file, profile, colors)).transpose()?;
        let copy = || {
            if file.has_copies {
                check_size(document, shown)?;
            }
            let is_tinted = colors.channels() == [None; 4]
                || ColorSets::of(document, shown, colors).is_ok_and(|sets| sets.is_tinted());
            let mut transplant = Transplant { glb: self, document, is_tinted, wind };
            each_in_order(document, shown, |all, copies| {
                primitives.extend(transplant.primitive(all, copies)?);
                Ok(())
            })
        };
        copy().map_err(|cause| file.refuse(cause))?;
        match primitives.is_empty() {
            true => Err(file.refuse("its scene has no triangles".to_owned())),
            false => Ok(self.push("meshes", json!({ "name": name, "primitives": primitives }))),
        }
    }
}
