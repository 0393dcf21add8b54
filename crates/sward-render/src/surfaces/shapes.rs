//! The triangles of a surface on the GPU.

use sward::Triangles;
use sward_plants::Model;
use sward_plants::drawing::Packed;
use wgpu::*;

use crate::Error;
use crate::gpu::{Gpu, all_layers};

pub(super) struct Shape {
    /// While this exists, no other triangles have its identity.
    _triangles: Triangles,
    pub(super) vertices: Buffer,
    pub(super) indices: Buffer,
    pub(super) index_count: u32,
    /// Only a shape with a model has them.
    pub(super) textures: Option<BindGroup>,
    /// Whether a surface has it in this frame.
    pub(super) is_used: bool,
}

impl Shape {
    fn new(
        gpu: &Gpu,
        triangles: &Triangles,
        vertices: &[u8],
        indices: &[u32],
    ) -> Result<Self, Error> {
        if vertices.len().max(size_of_val(indices)) as u64 > gpu.device.limits().max_buffer_size {
            let cause = "a surface has more triangles than the device's largest buffer holds";
            return Err(Error::Device(cause.to_owned()));
        }
        Ok(Self {
            _triangles: triangles.clone(),
            vertices: gpu.filled("surface", vertices, BufferUsages::VERTEX),
            indices: gpu.filled("surface", bytemuck::cast_slice(indices), BufferUsages::INDEX),
            index_count: indices.len() as u32,
            textures: None,
            is_used: true,
        })
    }

    pub(super) fn plain(gpu: &Gpu, triangles: &Triangles) -> Result<Self, Error> {
        Self::new(gpu, triangles, bytemuck::cast_slice(triangles.vertices()), triangles.indices())
    }

    /// It has the finest level of the first variant of a valid model.
    pub(super) fn of_model(
        gpu: &Gpu,
        layout: &BindGroupLayout,
        triangles: &Triangles,
        model: &Model,
    ) -> Result<Self, Error> {
        let mut level = model.variants[0][0].clone();
        level.least_pixels = 0.0;
        let packed = Packed::as_it_is(&Model::new(model.materials.clone(), level));
        let layers = all_layers(&gpu.layers(TextureFormat::Rgba8UnormSrgb, &packed.textures[0]));
        let textures = Some(gpu.group(layout, [BindingResource::TextureView(&layers)]));
        let vertices = bytemuck::cast_slice(&packed.vertices);
        Ok(Self { textures, ..Self::new(gpu, triangles, vertices, &packed.indices)? })
    }
}
