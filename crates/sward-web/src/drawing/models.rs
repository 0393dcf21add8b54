//! A mesh's triangles, materials and impostors, as plain objects and typed arrays.

use std::collections::BTreeSet;

use js_sys::{Float32Array, Uint8Array, Uint32Array};
use sward::draw::Lods;
use sward_io::Look;
use sward_plants::drawing::{Impostors, Mips, lods_of, mips_of};
use sward_plants::{Filter, Level, Material, Model, Vertex, Wrap};
use wasm_bindgen::prelude::*;

use crate::values::{Result, list, object};
use crate::world::RawWorld;

/// A model's levels, which JavaScript passes on to the draw layer.
#[wasm_bindgen]
pub struct RawLods(pub(super) Lods);

fn texture(mips: &Mips) -> JsValue {
    let wrap = mips[0].wrap().map(|own| match own {
        Wrap::Clamp => "clamp",
        Wrap::Mirror => "mirror",
        _ => "repeat",
    });
    let mip = |own: &sward_plants::Texture| {
        let (data, [width, height]) = (Uint8Array::from(own.pixels().as_flattened()), own.size());
        object! { data: data, width: width, height: height }
    };
    object! {
        mips: list(mips.iter().map(mip)),
        wrap: list(wrap),
        isSharp: mips[0].filter() == Filter::Nearest,
    }
}

fn material(own: &Material, has_face_normals: bool, needs_textures: bool) -> JsValue {
    let [color, maps @ ..] = if needs_textures { mips_of(own) } else { Default::default() };
    let [normal, roughness, occlusion] = [0, 1, 2].map(|index| {
        own.maps()[index].zip(maps[index].as_ref()).map(|(map, mips)| {
            object! { texture: texture(mips), strength: map.strength, usesSecondUv: map.uses_second_uv }
        })
    });
    object! {
        name: &own.name,
        color: list(own.color),
        roughness: own.roughness,
        metallic: own.metallic,
        cutoff: own.cutoff,
        translucency: own.translucency,
        isDoubleSided: own.is_double_sided,
        hasBentNormals: !has_face_normals,
        texture: color.as_ref().map(texture),
        normalMap: normal,
        roughnessMap: roughness,
        occlusionMap: occlusion,
    }
}

/// `shapes.ts` has the layout of the vertices. With `is_shaded`, their colors darken inside a crown.
fn level(own: &Level, is_shaded: bool) -> JsValue {
    let mut floats = Vec::with_capacity(24 * own.vertices.len());
    for Vertex { position, normal, uv, second_uv, color, wind, openness, .. } in &own.vertices {
        let color = color.map(|part| part * if is_shaded { 0.45 + 0.55 * openness } else { 1.0 });
        let rest = [wind.branch1_phase, wind.branch2_phase, wind.ripple];
        for part in
            [&position[..], normal, uv, second_uv, &color, &wind.branch1, &wind.branch2, &rest]
        {
            floats.extend_from_slice(part);
        }
    }
    let parts = own.parts.iter().filter(|part| !part.indices.is_empty());
    object! {
        vertices: Float32Array::from(&floats[..]),
        parts: list(parts.map(|part| {
            object! { material: part.material, indices: Uint32Array::from(&part.indices[..]) }
        })),
    }
}

fn impostors(Impostors { color, normal, first }: &Impostors) -> JsValue {
    object! {
        color: texture(color),
        normal: texture(normal),
        center: list(first.center),
        halfSize: list(first.half_size),
        translucency: first.translucency,
        roughness: first.roughness,
        metallic: first.metallic,
    }
}

fn materials(model: &Model, needs_textures: bool) -> JsValue {
    let all = model.materials.iter().zip(model.has_face_normals());
    list(all.map(|(own, has_face_normals)| material(own, has_face_normals, needs_textures)))
}

#[wasm_bindgen]
impl RawWorld {
    /// The meshes that a layer, a row or a placed group has.
    pub fn used_meshes(&self) -> JsValue {
        let rules = self.world.rules();
        let layers = rules.layers.iter().filter(|layer| layer.enabled);
        let choices = layers.flat_map(|layer| &layer.meshes).map(|choice| &choice.mesh);
        let groups = self.world.placed_groups().map(|(_, group)| &group.mesh().name);
        list(BTreeSet::from_iter(choices.chain(groups)))
    }

    /// It changes when a mesh's model does, and is undefined if there is no such mesh.
    pub fn model_stamp(&self, mesh: &str) -> Option<String> {
        let bounds = self.file.rules.mesh(mesh)?.bounds;
        Some(match self.file.looks.get(mesh) {
            Some(&Look::Plant(species)) => {
                format!("plant {} {}", species as u8, self.file.rules.seed)
            }
            Some(_) => format!("file {}", self.generation),
            None => format!("box {bounds:?}"),
        })
    }

    /// With `is_the_hosts`, three.js has its materials already.
    pub fn model(
        &self,
        mesh: &str,
        may_have_impostors: bool,
        is_the_hosts: bool,
    ) -> Result<JsValue> {
        let model = self.file.model(mesh).ok_or(sward::Error::UnknownMesh(mesh.to_owned()))??;
        #[cfg(feature = "files")]
        let model = {
            let mut model = model;
            model.add_levels();
            model
        };
        let (lods, pictures) = lods_of(&model, may_have_impostors);
        let levels = |all: &Vec<Level>| list(all.iter().map(|own| level(own, !is_the_hosts)));
        Ok(object! {
                   isBuiltIn: matches!(self.file.looks.get(mesh), Some(Look::Plant(_))),
                   materials: materials(&model, !is_the_hosts),
                   variants: list(model.variants.iter().map(levels)),
                   impostors: pictures.as_ref().map(impostors),
                   leastPixels: list(lods.least_pixels.clone()),
                   center: list(model.sphere().0),
                   radius: lods.radius,
        lods: RawLods(lods),
               })
    }
}

#[cfg(feature = "files")]
#[wasm_bindgen]
impl RawWorld {
    /// The surfaces that come from files, each shape with all the places that it has.
    pub fn surface_models(&self) -> Result<JsValue> {
        let mut all = Vec::new();
        for shape in self.file.surface_models() {
            let (triangles, model) = shape?;
            let same = self.file.rules.surfaces.iter();
            let same = same.filter(|own| own.triangles.identity() == triangles.identity());
            let pose = |own: &sward::MeshSurface| {
                object! { position: list(own.position), rotation: list(own.rotation), scale: list(own.scale) }
            };
            all.push(object! {
                materials: materials(&model, true),
                level: level(&model.variants[0][0], false),
                poses: list(same.map(pose)),
            });
        }
        Ok(list(all))
    }
}
