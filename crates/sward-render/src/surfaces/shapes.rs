//! The triangles of a surface on the GPU.

use sward::Triangles;
use sward_plants::Model;
use sward_plants::drawing::{Packed, PackedPart};
use wgpu::*;

use crate::Error;
use crate::gpu::Gpu;
use crate::materials::{GpuMesh, Materials};

pub(super) struct Shape {
    /// While this exists, no other triangles have its identity.
    _triangles: Triangles,
    /// A plain shape has no materials, and its vertices are only positions.
    pub(super) mesh: GpuMesh,
    pub(super) parts: Vec<PackedPart>,
    /// Whether a surface has it in this frame.
    pub(super) is_used: bool,
}

impl Shape {
    pub(super) fn plain(gpu: &Gpu, triangles: &Triangles) -> Result<Self, Error> {
        let (vertices, indices) =
            (bytemuck::cast_slice(triangles.vertices()), bytemuck::cast_slice(triangles.indices()));
        if vertices.len().max(indices.len()) as u64 > gpu.device.limits().max_buffer_size {
            let cause = "a surface has more triangles than the device's largest buffer holds";
            return Err(Error::Device(cause.to_owned()));
        }
        let mesh = GpuMesh {
            vertices: gpu.filled("surface", vertices, BufferUsages::VERTEX),
            indices: gpu.filled("surface", indices, BufferUsages::INDEX),
            materials: Vec::new(),
        };
        let parts = vec![PackedPart { material: 0, indices: 0..triangles.indices().len() as u32 }];
        Ok(Self { _triangles: triangles.clone(), mesh, parts, is_used: true })
    }

    /// It has the finest level of the first variant of a valid model.
    pub(super) fn of_model(
        gpu: &Gpu,
        materials: &mut Materials,
        triangles: &Triangles,
        model: &Model,
    ) -> Result<Self, Error> {
        let mut level = model.variants[0][0].clone();
        level.least_pixels = 0.0;
        let mut packed = Packed::as_it_is(&Model::new(model.materials.clone(), level));
        let (mesh, parts) = (materials.upload(gpu, &packed)?, packed.levels.remove(0));
        Ok(Self { _triangles: triangles.clone(), mesh, parts, is_used: true })
    }

    pub(super) fn has_model(&self) -> bool {
        !self.mesh.materials.is_empty()
    }
}
