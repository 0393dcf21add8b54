//! Copies a glTF file's mesh into another, with its transforms applied and its materials as they are.

use std::collections::BTreeMap;

use glam::Vec3;
use gltf::json::Index;
use gltf::json::mesh::Primitive;
use serde_json::{Value, json};

use super::Glb;
use crate::Error;
use crate::mesh::MeshFile;
use crate::mesh::document::Document;
use crate::mesh::primitive::{Attributes, Turning};
use crate::mesh::scene::Affine;

struct Transplant<'a> {
    glb: &'a mut Glb,
    document: &'a Document,
    /// What has been copied from each list, and where it is now.
    places: BTreeMap<(&'static str, u64), usize>,
}

impl Transplant<'_> {
    /// Copies an item of a list with all that it names, once.
    fn item(&mut self, list: &'static str, index: &Value) -> Result<usize, String> {
        let lacking = || format!("names number {index} of its {list}, which it does not have");
        let number = index.as_u64().ok_or_else(lacking)?;
        if let Some(&place) = self.places.get(&(list, number)) {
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
            self.follow(list, "", &mut item)?;
            self.glb.push(list, item)
        };
        self.places.insert((list, number), place);
        Ok(place)
    }

    /// Copies what a material or a texture names, and notes its extensions. In every one of those,
    /// the key of a material's texture ends in "Texture", and that of a texture's image is "source".
    fn follow(&mut self, list: &str, owner: &str, value: &mut Value) -> Result<(), String> {
        for (key, inner) in value.as_object_mut().into_iter().flatten() {
            if owner == "extensions" {
                self.glb.extensions.insert(key.clone());
                self.glb.required.extend(
                    self.document
                        .root
                        .extensions_required
                        .iter()
                        .find(|name| *name == key)
                        .cloned(),
                );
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

    /// `None` for points and lines.
    fn primitive(
        &mut self,
        primitive: &Primitive,
        transform: &Affine,
        has_colors: bool,
    ) -> Result<Option<Value>, String> {
        let Some((all, positions)) = Attributes::of(self.document, primitive)? else {
            return Ok(None);
        };
        let turning = Turning::of(transform);
        let triangles =
            all.triangles()?.into_iter().map(|corners| turning.wound(corners).map(|at| at as u32));
        let indices: Vec<_> = triangles.flatten().collect();
        if indices.is_empty() {
            return Ok(None);
        }
        let glb = &mut *self.glb;
        let place = |&position: &[f32; 3]| {
            transform.point(position.map(f64::from)).map(|meters| meters as f32)
        };
        let mut attributes = json!({ "POSITION": glb.attribute(positions.iter().map(place)) });
        if let Some(normals) = all.get::<3>("NORMAL")? {
            attributes["NORMAL"] = glb
                .attribute(
                    normals
                        .iter()
                        .map(|normal| turning.normal(normal).normalize_or(Vec3::Y).into()),
                )
                .into();
        }
        if let Some(tangents) = all.get::<4>("TANGENT")? {
            let side = |tangent: &[f32; 4]| {
                if (tangent[3] < 0.0) == turning.is_mirrored { 1.0 } else { -1.0 }
            };
            let turned = |tangent: &[f32; 4]| {
                turning.way(tangent).normalize_or(Vec3::X).extend(side(tangent)).into()
            };
            attributes["TANGENT"] = glb.attribute::<4>(tangents.iter().map(turned)).into();
        }
        if let Some(colors) = all.colors()?.filter(|_| has_colors) {
            attributes["COLOR_0"] = glb.attribute(colors).into();
        }
        for name in (0..).map(|set| format!("TEXCOORD_{set}")) {
            let Some(uvs) = all.get::<2>(&name)? else { break };
            attributes[name] = glb.attribute(uvs).into();
        }
        let mut copy = json!({ "attributes": attributes, "indices": glb.indices(&indices) });
        if let Some(material) = primitive.material {
            copy["material"] = self.item("materials", &material.value().into())?.into();
        }
        Ok(Some(copy))
    }
}

impl Glb {
    /// Adds a mesh. Vertex colors that hold wind data must be left out, or they would tint it.
    pub(crate) fn transplant(
        &mut self,
        name: &str,
        file: &MeshFile,
        has_colors: bool,
    ) -> Result<usize, Error> {
        let (document, mut primitives) = (&file.document, Vec::new());
        let mut transplant = Transplant { glb: self, document, places: BTreeMap::new() };
        let copied = file.shown.iter().try_for_each(|shown| {
            for primitive in &document.get(shown.mesh, "mesh")?.primitives {
                primitives.extend(transplant.primitive(primitive, &shown.transform, has_colors)?);
            }
            Ok(())
        });
        copied.map_err(|cause| file.refuse(cause))?;
        match primitives.is_empty() {
            true => Err(file.refuse("its scene has no triangles".to_owned())),
            false => Ok(self.push("meshes", json!({ "name": name, "primitives": primitives }))),
        }
    }
}
