//! A model as a GPU takes it: one buffer of all its levels, and a draw for each material of each.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use sward::draw::Lods;

use super::materials::{Image, Materials, PackedMaterial};
use crate::{Level, Model, Vertex};

/// A cluster of instances is drawn or culled whole, so it has about this many triangles.
const CLUSTER_TRIANGLES: usize = 8192;

/// Seven attributes, with no gap between them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PackedVertex {
    position: [f32; 3],
    uvs: [[f32; 2]; 2],
    normal: [i8; 4],
    /// The square root of the color, and the openness.
    color: [u8; 4],
    branches: [[i16; 4]; 2],
    /// The last is its level's place among all the levels of all the variants.
    phases_ripple_level: [u8; 4],
}

/// One draw.
#[derive(Clone)]
pub struct PackedPart {
    pub material: usize,
    pub indices: Range<u32>,
}

/// With its levels of detail, and an impostor as the last of them if that saves anything.
pub struct Packed {
    pub vertices: Vec<PackedVertex>,
    pub indices: Vec<u32>,
    /// The parts of each level of each variant.
    pub levels: Vec<Vec<PackedPart>>,
    pub variants: u32,
    /// For each level but the last, and then zeros.
    pub least_pixels: [f32; 8],
    pub sphere: ([f32; 3], f32),
    /// Its half size.
    pub impostor: Option<[f32; 2]>,
    pub materials: Vec<PackedMaterial>,
    pub images: Vec<Image>,
}

impl PackedVertex {
    fn new(vertex: &Vertex, level: u8) -> Self {
        let &Vertex { position, uv, second_uv, normal: [x, y, z], color, openness, wind } = vertex;
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let short = |part: f32| (part * 32_767.0).round() as i16;
        let [red, green, blue] = color.map(f32::sqrt);
        let [first, second, ripple] =
            [wind.branch1_phase, wind.branch2_phase, wind.ripple].map(byte);
        Self {
            position,
            uvs: [uv, second_uv],
            normal: [x, y, z, 0.0].map(|part| (part * 127.0).round() as i8),
            color: [red, green, blue, openness].map(byte),
            branches: [wind.branch1.map(short), wind.branch2.map(short)],
            phases_ripple_level: [first, second, ripple, level],
        }
    }
}

/// The quad of an impostor, from -1 to 1 along X and Y.
fn quad(material: usize) -> Level {
    let corners = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]].map(|uv @ [u, v]| Vertex {
        uv,
        ..Vertex::new([2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0], [0.0, 0.0, 1.0])
    });
    Level::new(corners.into(), vec![crate::Part::new(material, vec![0, 1, 2, 2, 1, 3])])
}

impl Packed {
    /// Of a valid model.
    pub fn new(model: &Model) -> Self {
        let mut model = model.clone();
        model.add_levels();
        Self::as_it_is(&model)
    }

    /// Of a valid model, with no more levels than it has.
    pub fn as_it_is(model: &Model) -> Self {
        let (first, mut materials) = (&model.variants[0], Materials::new());
        for (material, has_face_normals) in model.materials.iter().zip(model.has_face_normals()) {
            materials.add(material, has_face_normals);
        }
        let impostors = (first[first.len() - 1].least_pixels > 0.0).then(|| model.impostors());
        impostors.iter().for_each(|all| materials.add_impostors(all));
        let quad = impostors.as_ref().map(|_| quad(model.materials.len()));
        let mut packed = Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            levels: Vec::new(),
            variants: model.variants.len() as u32,
            least_pixels: std::array::from_fn(|at| first.get(at).map_or(0.0, |it| it.least_pixels)),
            sphere: model.sphere(),
            impostor: impostors.map(|all| all[0].half_size),
            materials: materials.all,
            images: materials.images,
        };
        for levels in &model.variants {
            levels.iter().chain(&quad).for_each(|level| packed.add_level(level));
        }
        packed
    }

    fn add_level(&mut self, level: &Level) {
        let (first, number) = (self.vertices.len() as u32, self.levels.len() as u8);
        self.vertices.extend(level.vertices.iter().map(|vertex| PackedVertex::new(vertex, number)));
        let mut parts = Vec::new();
        for part in level.parts.iter().filter(|part| !part.indices.is_empty()) {
            let start = self.indices.len() as u32;
            self.indices.extend(part.indices.iter().map(|index| first + index));
            let indices = start..self.indices.len() as u32;
            parts.push(PackedPart { material: part.material, indices });
        }
        self.levels.push(parts);
    }

    /// How many levels each variant has, with the impostor.
    pub fn level_count(&self) -> u32 {
        self.levels.len() as u32 / self.variants
    }

    /// Its levels and variants, as the draw layer takes them.
    pub fn lods(&self) -> Lods {
        let least_pixels = self.least_pixels.map(|least| least.min(1e9));
        let mut lods = Lods::new(&least_pixels[..self.level_count() as usize - 1]);
        (lods.radius, lods.variants) = (Some(self.sphere.1), self.variants);
        lods.last_is_shared = self.impostor.is_some();
        let corners: usize = self.levels[0].iter().map(|part| part.indices.len()).sum();
        lods.cluster_size = (3 * CLUSTER_TRIANGLES / corners).clamp(1, 256) as u32;
        lods
    }
}
