//! A model on the GPU: one buffer of all its levels, and its textures as layers.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use sward::shader::{GiveBlock, WindState};
use sward_plants::{Impostor, Level, Material, Model, Texture as Image};
use wgpu::*;

use crate::Error;
use crate::gpu::{Gpu, all_layers};

/// Larger textures are made smaller.
const TEXTURE_SIDE: u32 = 1024;
/// Mips past these would mix an impostor's pictures.
const IMPOSTOR_MIPS: usize = 6;
/// Above its mips' own, since the mesh that it takes over from has thinned a little with distance.
const IMPOSTOR_CUTOFF: f32 = 0.66;
/// A plant up to this many meters tall takes on the ground's lush and dry patches.
const LOW: f64 = 1.0;

/// `shaders/records.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Kind {
    pub(super) state: WindState,
    pub(super) give: GiveBlock,
    pub(super) center: [f32; 3],
    pub(super) radius: f32,
    pub(super) least_pixels: [f32; 3],
    pub(super) wind_bound: f32,
    pub(super) first_level: u32,
    pub(super) levels: u32,
    variants: u32,
    is_low: u32,
    impostor_size: [f32; 2],
    impostor_translucency: f32,
    pub(super) has_impostor: u32,
    /// To a size that any device takes as an offset into uniforms.
    padding: [u32; 52],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    uv: [f32; 2],
    normal: [i8; 4],
    color: [u8; 4],
    branches: [[i16; 4]; 2],
    phases_ripple_translucency: [u8; 4],
    numbers: [u8; 4],
}

pub(super) const VERTICES: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![
        0 => Float32x3, 1 => Float32x2, 2 => Snorm8x4, 3 => Unorm8x4,
        4 => Snorm16x4, 5 => Snorm16x4, 6 => Unorm8x4, 7 => Uint8x4,
    ],
};

pub(super) struct GpuModel {
    pub(super) kind: Kind,
    pub(super) vertices: Buffer,
    pub(super) indices: Buffer,
    /// The indices of each level of each variant.
    pub(super) levels: Vec<Range<u32>>,
    pub(super) textures: BindGroup,
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

#[derive(Default)]
struct Geometry {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    levels: Vec<Range<u32>>,
}

impl Geometry {
    /// The material goes into the vertices, so that a level is one draw.
    fn add_level(&mut self, level: &Level, (materials, layers): (&[Material], &[u8])) {
        let (start, number) = (self.indices.len() as u32, self.levels.len() as u8);
        for part in &level.parts {
            let (material, mut places) =
                (&materials[part.material], vec![None; level.vertices.len()]);
            for &index in &part.indices {
                self.indices.push(*places[index as usize].get_or_insert_with(|| {
                    let sward_plants::Vertex {
                        position,
                        uv,
                        normal: [x, y, z],
                        color,
                        openness,
                        wind,
                        ..
                    } = level.vertices[index as usize];
                    let [red, green, blue] =
                        [0, 1, 2].map(|channel| (color[channel] * material.color[channel]).sqrt());
                    self.vertices.push(Vertex {
                        position,
                        uv,
                        normal: [x, y, z, 0.0].map(|part| (part * 127.0).round() as i8),
                        color: [red, green, blue, openness].map(byte),
                        branches: [wind.branch1, wind.branch2]
                            .map(|branch| branch.map(|part| (part * 32_767.0).round() as i16)),
                        phases_ripple_translucency: [
                            wind.branch1_phase,
                            wind.branch2_phase,
                            wind.ripple,
                            material.translucency,
                        ]
                        .map(byte),
                        numbers: [number, layers[part.material], byte(material.cutoff), 0],
                    });
                    self.vertices.len() as u32 - 1
                }));
            }
        }
        self.levels.push(start..self.indices.len() as u32);
    }

    fn add_impostor(&mut self, variant: usize, impostor: &Impostor) {
        let (start, first) = (self.indices.len() as u32, self.vertices.len() as u32);
        self.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        self.vertices.extend([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]].map(
            |uv @ [u, v]| Vertex {
                position: [2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0],
                uv,
                color: [255; 4],
                phases_ripple_translucency: [0, 0, 0, byte(impostor.translucency)],
                numbers: [self.levels.len() as u8, variant as u8, byte(IMPOSTOR_CUTOFF), 0],
                ..Vertex::zeroed()
            },
        ));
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

fn textures(gpu: &Gpu, materials: &[&Material], impostors: &[Impostor]) -> [TextureView; 3] {
    let white = Image::new([1; 2], vec![[255; 4]]).expect("one pixel makes a square");
    let images = materials
        .iter()
        .map(|material| (material.texture.as_deref().unwrap_or(&white), material.cutoff));
    let side = images
        .clone()
        .flat_map(|(image, _)| image.size())
        .fold(1, u32::max)
        .min(TEXTURE_SIDE)
        .next_power_of_two();
    let layers: Vec<_> =
        images.map(|(image, cutoff)| image.resized([side; 2], cutoff > 0.0).mips(cutoff)).collect();
    let pictures = |image: fn(&Impostor) -> &Image, cutoff| match impostors {
        [] => vec![vec![white.clone()]],
        _ => impostors
            .iter()
            .map(|impostor| image(impostor).mips(cutoff).into_iter().take(IMPOSTOR_MIPS).collect())
            .collect(),
    };
    [
        gpu.layers(TextureFormat::Rgba8UnormSrgb, &layers),
        gpu.layers(TextureFormat::Rgba8UnormSrgb, &pictures(|impostor| &impostor.color, 0.5)),
        gpu.layers(TextureFormat::Rgba8Unorm, &pictures(|impostor| &impostor.normal, 0.0)),
    ]
    .map(|texture| all_layers(&texture))
}

impl GpuModel {
    /// Of a valid model.
    pub(super) fn new(gpu: &Gpu, layout: &BindGroupLayout, model: &Model) -> Result<Self, Error> {
        let mut model = model.clone();
        model.add_levels();
        let (first, (center, radius)) = (&model.variants[0], model.sphere());
        let least_pixels =
            [0, 1, 2].map(|level| first.get(level).map_or(0.0, |level| level.least_pixels));
        let impostors =
            if least_pixels[first.len() - 1] > 0.0 { model.impostors() } else { Vec::new() };
        let (mut geometry, (distinct, layers)) = (Geometry::default(), layers_of(&model.materials));
        for (variant, levels) in model.variants.iter().enumerate() {
            levels.iter().for_each(|level| geometry.add_level(level, (&model.materials, &layers)));
            impostors
                .get(variant)
                .into_iter()
                .for_each(|impostor| geometry.add_impostor(variant, impostor));
        }
        let (vertices, indices) =
            (bytemuck::cast_slice(&geometry.vertices), bytemuck::cast_slice(&geometry.indices));
        if vertices.len().max(indices.len()) as u64 > gpu.device.limits().max_buffer_size {
            return Err(Error::Device(
                "a model has more vertices than the device's largest buffer holds".to_owned(),
            ));
        }
        let is_leafy = model.materials.iter().all(|material| material.translucency > 0.0);
        let kind = Kind {
            center,
            radius,
            least_pixels,
            levels: (geometry.levels.len() / model.variants.len()) as u32,
            variants: model.variants.len() as u32,
            is_low: u32::from(is_leafy && f64::from(model.bounds()[1][1]) <= LOW),
            impostor_size: impostors.first().map_or([0.0; 2], |impostor| impostor.half_size),
            impostor_translucency: impostors.first().map_or(0.0, |impostor| impostor.translucency),
            has_impostor: u32::from(!impostors.is_empty()),
            ..Kind::zeroed()
        };
        Ok(Self {
            kind,
            vertices: gpu.filled("vertices", vertices, BufferUsages::VERTEX),
            indices: gpu.filled("indices", indices, BufferUsages::INDEX),
            textures: gpu.group(
                layout,
                textures(gpu, &distinct, &impostors).iter().map(BindingResource::TextureView),
            ),
            levels: geometry.levels,
        })
    }
}
