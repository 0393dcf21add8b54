//! The pipelines that draw plants. Each is made when it is first needed.

use std::collections::HashMap;

use wgpu::*;

use crate::gpu::Gpu;
use crate::materials::{GpuMaterial, VERTICES};
use crate::pipelines::{LIGHTING, Output, Stages, needs_encoding};

/// What a draw needs of its pipeline. They are drawn in this order, which has the nearest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Style {
    is_impostor: bool,
    /// Up to 2, from which on a plant only sways as a whole.
    level: u32,
    has_maps: bool,
}

impl Style {
    pub(super) fn new(material: &GpuMaterial, level: u32) -> Self {
        let &GpuMaterial { is_impostor, has_maps, .. } = material;
        Self { is_impostor, level: if is_impostor { 2 } else { level.min(2) }, has_maps }
    }

    /// A shadow reads no maps.
    fn for_output(self, output: Output) -> Self {
        Self { has_maps: self.has_maps && output != Output::Shadow, ..self }
    }
}

pub(super) struct Pipelines {
    module: ShaderModule,
    layouts: [BindGroupLayout; 3],
    all: HashMap<(Style, Output), RenderPipeline>,
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu, layouts: [&BindGroupLayout; 3]) -> Self {
        let parts = [
            LIGHTING,
            include_str!("../shaders/records.wgsl"),
            include_str!("../shaders/materials.wgsl"),
            include_str!("../shaders/plants.wgsl"),
        ];
        let layouts = layouts.map(BindGroupLayout::clone);
        Self { module: gpu.shader("plants", &parts), layouts, all: HashMap::new() }
    }

    pub(super) fn make(&mut self, gpu: &Gpu, style: Style, output: Output) {
        let style = style.for_output(output);
        self.all.entry((style, output)).or_insert_with(|| {
            let vertex = if style.is_impostor { "impostor" } else { "mesh" };
            let fragment =
                format!("{}_{vertex}", if output == Output::Shadow { "cast" } else { "light" });
            let host = if let Output::Host(host) = output { Some(host) } else { None };
            let constants = &[
                ("most_detail", f64::from(2 - style.level)),
                ("has_maps", style.has_maps.into()),
                ("sample_count", output.samples().into()),
                ("is_hosted", host.is_some().into()),
                ("has_motion", host.is_some_and(|host| host.motion.is_some()).into()),
                ("encodes", host.is_some_and(|host| needs_encoding(host.color)).into()),
            ];
            let (module, fragment) = (&self.module, Some(&*fragment));
            let stages = Stages {
                module,
                vertex,
                fragment,
                buffers: &[VERTICES],
                constants,
                cull_mode: None,
            };
            gpu.pipeline(&self.layouts.each_ref(), output, stages)
        });
    }

    /// One that has been made.
    pub(super) fn get(&self, style: Style, output: Output) -> &RenderPipeline {
        &self.all[&(style.for_output(output), output)]
    }
}
