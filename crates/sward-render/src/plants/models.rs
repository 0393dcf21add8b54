//! A model on the GPU.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use sward::shader::{GiveBlock, StateBlock};
use sward_plants::Model;
use sward_plants::drawing::{Packed, PackedVertex};
use wgpu::*;

use crate::Error;
use crate::gpu::{Gpu, all_layers};

/// A plant up to this many meters tall takes on the ground's lush and dry patches.
const LOW: f64 = 1.0;

/// `shaders/records.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Kind {
    pub(super) state: StateBlock,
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

pub(crate) const VERTICES: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: size_of::<PackedVertex>() as u64,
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

impl GpuModel {
    /// Of a valid model.
    pub(super) fn new(gpu: &Gpu, layout: &BindGroupLayout, model: &Model) -> Result<Self, Error> {
        let packed = Packed::new(model);
        let (vertices, indices) =
            (bytemuck::cast_slice(&packed.vertices), bytemuck::cast_slice(&packed.indices));
        if vertices.len().max(indices.len()) as u64 > gpu.device.limits().max_buffer_size {
            return Err(Error::Device(
                "a model has more vertices than the device's largest buffer holds".to_owned(),
            ));
        }
        let is_leafy = model.materials.iter().all(|material| material.translucency > 0.0);
        let (impostor_size, impostor_translucency) = packed.impostor.unwrap_or_default();
        let formats = [
            TextureFormat::Rgba8UnormSrgb,
            TextureFormat::Rgba8UnormSrgb,
            TextureFormat::Rgba8Unorm,
        ];
        let textures =
            [0, 1, 2].map(|at| all_layers(&gpu.layers(formats[at], &packed.textures[at])));
        let kind = Kind {
            center: packed.sphere.0,
            radius: packed.sphere.1,
            least_pixels: packed.least_pixels,
            levels: (packed.levels.len() / model.variants.len()) as u32,
            variants: model.variants.len() as u32,
            is_low: u32::from(is_leafy && f64::from(model.bounds()[1][1]) <= LOW),
            impostor_size,
            impostor_translucency,
            has_impostor: u32::from(packed.impostor.is_some()),
            ..Kind::zeroed()
        };
        Ok(Self {
            kind,
            vertices: gpu.filled("vertices", vertices, BufferUsages::VERTEX),
            indices: gpu.filled("indices", indices, BufferUsages::INDEX),
            textures: gpu.group(layout, textures.iter().map(BindingResource::TextureView)),
            levels: packed.levels,
        })
    }
}
