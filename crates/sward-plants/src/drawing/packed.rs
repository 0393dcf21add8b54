//! A model as a GPU takes it: one buffer of all its levels, and its textures as layers.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use sward::draw::Lods;

use crate::{Impostor, Level, Material, Model, Texture, Vertex, Wrap};

/// Larger textures are made smaller.
const TEXTURE_SIDE: u32 = 1024;
/// Mips past these would mix an impostor's pictures.
const IMPOSTOR_MIPS: usize = 6;
/// Above its mips' own, since the mesh that it takes over from has thinned a little with distance.
const IMPOSTOR_CUTOFF: f32 = 0.66;
/// A cluster of instances is drawn or culled whole, so it has about this many triangles.
const CLUSTER_TRIANGLES: usize = 8192;

/// Eight attributes, with no gap between them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PackedVertex {
    position: [f32; 3],
    uv: [f32; 2],
    normal: [i8; 4],
    /// The square root of the color, and the openness.
    color: [u8; 4],
    branches: [[i16; 4]; 2],
    phases_ripple_translucency: [u8; 4],
    /// Its level among the model's, its texture's layer, its cutoff, and its texture's wrap.
    numbers: [u8; 4],
}

/// With its levels of detail, and an impostor as the last of them if that saves anything.
pub struct Packed {
    pub vertices: Vec<PackedVertex>,
    pub indices: Vec<u32>,
    /// The indices of each level of each variant.
    pub levels: Vec<Range<u32>>,
    pub variants: u32,
    /// For each level but the impostor.
    pub least_pixels: [f32; 3],
    pub sphere: ([f32; 3], f32),
    /// Its half size and its translucency.
    pub impostor: Option<([f32; 2], f32)>,
    /// The mips of each layer: of the materials, and of the impostors' colors and normals.
    pub textures: [Vec<Vec<Texture>>; 3],
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

/// Two bits across and then two down: 0 to repeat, 1 to clamp and 2 to mirror. All of a model's
/// textures share one sampler, so the shaders do the rest.
fn wrap_bits(material: &Material) -> u8 {
    let wrap = material.texture.as_ref().map(|texture| texture.wrap()).unwrap_or_default();
    let [across, down] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => 0,
        Wrap::Clamp => 1,
        Wrap::Mirror => 2,
    });
    across | down << 2
}

impl PackedVertex {
    fn new(vertex: Vertex, material: &Material, numbers: [u8; 4]) -> Self {
        let Vertex { position, uv, normal: [x, y, z], color, openness, wind } = vertex;
        let [red, green, blue] = [0, 1, 2].map(|at| (color[at] * material.color[at]).sqrt());
        let shares = [wind.branch1_phase, wind.branch2_phase, wind.ripple, material.translucency];
        let short = |part: f32| (part * 32_767.0).round() as i16;
        Self {
            position,
            uv,
            normal: [x, y, z, 0.0].map(|part| (part * 127.0).round() as i8),
            color: [red, green, blue, openness].map(byte),
            branches: [wind.branch1.map(short), wind.branch2.map(short)],
            phases_ripple_translucency: shares.map(byte),
            numbers,
        }
    }
}

#[derive(Default)]
struct Geometry {
    vertices: Vec<PackedVertex>,
    indices: Vec<u32>,
    levels: Vec<Range<u32>>,
}

impl Geometry {
    /// The material goes into the vertices, so that a level is one draw.
    fn add_level(&mut self, level: &Level, materials: &[Material], layers: &[u8]) {
        let (start, number) = (self.indices.len() as u32, self.levels.len() as u8);
        for part in &level.parts {
            let (material, mut places) =
                (&materials[part.material], vec![None; level.vertices.len()]);
            let numbers =
                [number, layers[part.material], byte(material.cutoff), wrap_bits(material)];
            for &index in &part.indices {
                self.indices.push(*places[index as usize].get_or_insert_with(|| {
                    let vertex = level.vertices[index as usize];
                    self.vertices.push(PackedVertex::new(vertex, material, numbers));
                    self.vertices.len() as u32 - 1
                }));
            }
        }
        self.levels.push(start..self.indices.len() as u32);
    }

    fn add_impostor(&mut self, variant: usize, impostor: &Impostor) {
        let (start, first) = (self.indices.len() as u32, self.vertices.len() as u32);
        self.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        let corners = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]];
        self.vertices.extend(corners.map(|uv @ [u, v]| PackedVertex {
            position: [2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0],
            uv,
            color: [255; 4],
            phases_ripple_translucency: [0, 0, 0, byte(impostor.translucency)],
            numbers: [self.levels.len() as u8, variant as u8, byte(IMPOSTOR_CUTOFF), 0],
            ..PackedVertex::zeroed()
        }));
        self.levels.push(start..start + 6);
    }
}

/// The first material with each texture and cutoff, and each material's place among those.
fn layers_of(materials: &[Material]) -> (Vec<&Material>, Vec<u8>) {
    let name = |material: &Material| {
        material.texture.as_ref().map(|texture| (std::sync::Arc::as_ptr(texture), material.cutoff))
    };
    let mut distinct: Vec<&Material> = Vec::new();
    let layer = |material| {
        let known = distinct.iter().position(|other| name(other) == name(material));
        distinct.extend(known.is_none().then_some(material));
        known.unwrap_or(distinct.len() - 1) as u8
    };
    let layers = materials.iter().map(layer).collect();
    (distinct, layers)
}

fn textures(materials: &[&Material], impostors: &[Impostor]) -> [Vec<Vec<Texture>>; 3] {
    let white = Texture::new([1; 2], vec![[255; 4]]).expect("one pixel makes a square");
    let images = materials.iter().map(|own| (own.texture.as_deref().unwrap_or(&white), own.cutoff));
    let largest = images.clone().flat_map(|(image, _)| image.size()).fold(1, u32::max);
    let side = largest.min(TEXTURE_SIDE).next_power_of_two();
    let layers: Vec<_> =
        images.map(|(image, cutoff)| image.resized([side; 2], cutoff > 0.0).mips(cutoff)).collect();
    let first_mips =
        |image: &Texture, cutoff| image.mips(cutoff).into_iter().take(IMPOSTOR_MIPS).collect();
    let pictures = |image: fn(&Impostor) -> &Texture, cutoff| match impostors {
        [] => vec![vec![white.clone()]],
        _ => impostors.iter().map(|impostor| first_mips(image(impostor), cutoff)).collect(),
    };
    [layers, pictures(|impostor| &impostor.color, 0.5), pictures(|impostor| &impostor.normal, 0.0)]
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
        let (first, sphere) = (&model.variants[0], model.sphere());
        let least_pixels =
            [0, 1, 2].map(|level| first.get(level).map_or(0.0, |level| level.least_pixels));
        let impostors =
            if least_pixels[first.len() - 1] > 0.0 { model.impostors() } else { Vec::new() };
        let (mut geometry, (distinct, layers)) = (Geometry::default(), layers_of(&model.materials));
        for (variant, levels) in model.variants.iter().enumerate() {
            levels.iter().for_each(|level| geometry.add_level(level, &model.materials, &layers));
            if let Some(impostor) = impostors.get(variant) {
                geometry.add_impostor(variant, impostor);
            }
        }
        Self {
            vertices: geometry.vertices,
            indices: geometry.indices,
            levels: geometry.levels,
            variants: model.variants.len() as u32,
            least_pixels,
            sphere,
            impostor: impostors.first().map(|first| (first.half_size, first.translucency)),
            textures: textures(&distinct, &impostors),
        }
    }

    /// Its levels and variants, as the draw layer takes them.
    pub fn lods(&self) -> Lods {
        let levels = self.levels.len() / self.variants as usize;
        let mut lods = Lods::new(&self.least_pixels.map(|least| least.min(1e9))[..levels - 1]);
        (lods.radius, lods.variants) = (Some(self.sphere.1), self.variants);
        lods.last_is_shared = self.impostor.is_some();
        lods.cluster_size =
            (3 * CLUSTER_TRIANGLES / self.levels[0].len().max(1)).clamp(1, 256) as u32;
        lods
    }
}
