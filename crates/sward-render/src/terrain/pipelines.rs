//! The pipelines that draw the ground and its water.

use sward_plants::drawing::GroundVertex;
use wgpu::*;

use super::{look, water};
use crate::gpu::{Gpu, IMAGE, READ};
use crate::pipelines::{LIGHTING, Output, Stages};

/// Each node's corner and its side, in samples.
const PLACES: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: 12,
    step_mode: VertexStepMode::Instance,
    attributes: &vertex_attr_array![2 => Float32x3],
};

const VERTICES: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: size_of::<GroundVertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![0 => Float32x3],
};

pub(super) struct Pipelines {
    module: ShaderModule,
    frame_layout: BindGroupLayout,
    pub(super) look_layout: BindGroupLayout,
    pub(super) node_layout: BindGroupLayout,
    /// Whether the lit ones draw the user's own colors.
    has_look: bool,
    /// For near ground, and for far ground.
    pub(super) lit: [RenderPipeline; 2],
    pub(super) casting: RenderPipeline,
    pub(super) water: RenderPipeline,
}

fn stages(module: &ShaderModule) -> Stages<'_> {
    let buffers = &[VERTICES, PLACES];
    Stages { module, vertex: "vertex", fragment: None, buffers, constants: &[], cull_mode: None }
}

/// Near ground has two sides, since a cave shows it from below.
fn lit(
    gpu: &Gpu,
    module: &ShaderModule,
    groups: [&BindGroupLayout; 3],
    has_look: bool,
) -> [RenderPipeline; 2] {
    [false, true].map(|is_far| {
        let constants = &[("has_look", has_look.into()), ("is_far", is_far.into())];
        let (fragment, cull_mode) = (Some("fragment"), is_far.then_some(Face::Back));
        gpu.pipeline(
            &groups,
            Output::Lit,
            Stages { fragment, constants, cull_mode, ..stages(module) },
        )
    })
}

impl Pipelines {
    /// `scene` is the layout of the picture that the water is drawn over.
    pub(super) fn new(gpu: &Gpu, frame: &BindGroupLayout, scene: &BindGroupLayout) -> Self {
        let parts = [
            LIGHTING,
            include_str!("../shaders/roads.wgsl"),
            include_str!("../shaders/ground_look.wgsl"),
            include_str!("../shaders/terrain.wgsl"),
        ];
        let module = gpu.shader("terrain", &parts);
        let look_layout = look::layout(gpu);
        let node_layout = gpu.layout(ShaderStages::FRAGMENT, &[IMAGE, READ]);
        Self {
            has_look: false,
            lit: lit(gpu, &module, [frame, &look_layout, &node_layout], false),
            casting: gpu.pipeline(&[frame], Output::Shadow, stages(&module)),
            water: water::pipeline(gpu, [frame, scene], PLACES),
            module,
            frame_layout: frame.clone(),
            look_layout,
            node_layout,
        }
    }

    pub(super) fn set_has_look(&mut self, gpu: &Gpu, has_look: bool) {
        if std::mem::replace(&mut self.has_look, has_look) != has_look {
            let groups = [&self.frame_layout, &self.look_layout, &self.node_layout];
            self.lit = lit(gpu, &self.module, groups, has_look);
        }
    }
}
