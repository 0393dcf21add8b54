//! The water over the terrain's nodes, which is blended over all that is opaque.

use sward_plants::drawing::{WaterMesh, WaterVertex};
use wgpu::*;

use crate::gpu::Gpu;
use crate::pipelines::{LIGHTING, Output, Stages};

/// One node's water on the GPU.
pub(super) struct NodeWater {
    vertices: Buffer,
    indices: Buffer,
    /// Its lowest and its highest vertex.
    pub(super) heights: [f32; 2],
}

/// `places` is the layout of the terrain's buffer that says where each node is.
pub(super) fn pipeline(
    gpu: &Gpu,
    groups: [&BindGroupLayout; 2],
    places: VertexBufferLayout<'_>,
) -> RenderPipeline {
    let sources =
        [LIGHTING, include_str!("../shaders/clouds.wgsl"), include_str!("../shaders/water.wgsl")];
    let vertices = VertexBufferLayout {
        array_stride: size_of::<WaterVertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32],
    };
    let stages = Stages {
        module: &gpu.shader("water", &sources),
        vertex: "vertex",
        fragment: Some("fragment"),
        buffers: &[vertices, places],
        constants: &[],
        cull_mode: None,
    };
    gpu.pipeline(&groups, Output::Blended, stages)
}

impl NodeWater {
    pub(super) fn new(
        mesh: &WaterMesh,
        mut upload: impl FnMut(&[u8], BufferUsages) -> Buffer,
    ) -> Self {
        let heights = mesh.vertices.iter().map(|vertex| vertex.position[1]);
        Self {
            vertices: upload(bytemuck::cast_slice(&mesh.vertices), BufferUsages::VERTEX),
            indices: upload(bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX),
            heights: heights.fold([f32::MAX, f32::MIN], |[low, high], y| [low.min(y), high.max(y)]),
        }
    }

    /// `place` is its node's index among the places.
    pub(super) fn draw(&self, pass: &mut RenderPass<'_>, place: u32) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), IndexFormat::Uint32);
        pass.draw_indexed(0..self.indices.size() as u32 / 4, 0, place..place + 1);
    }
}
