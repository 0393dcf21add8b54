//! The picture before tone mapping, the sky behind it, and the pass that finishes it.

use wgpu::*;

use crate::gpu::{COLOR, CONTACT, DEPTH, FILTERED, Gpu, Output, SAMPLES, Stages};

pub(crate) struct Screen {
    pub(crate) sky: RenderPipeline,
    finish: RenderPipeline,
    layout: BindGroupLayout,
    pub(crate) targets: Targets,
}

pub(crate) struct Targets {
    size: [u32; 2],
    samples: TextureView,
    colors: TextureView,
    contacts: TextureView,
    pub(crate) depths: TextureView,
    group: BindGroup,
}

fn cleared<'a>(
    view: &'a TextureView,
    resolve_target: Option<&'a TextureView>,
) -> Option<RenderPassColorAttachment<'a>> {
    let store = if resolve_target.is_some() { StoreOp::Discard } else { StoreOp::Store };
    Some(RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target,
        ops: Operations { store, ..Default::default() },
    })
}

impl Targets {
    fn new(gpu: &Gpu, layout: &BindGroupLayout, size @ [width, height]: [u32; 2]) -> Self {
        let [samples, colors, contacts, depths] =
            [(COLOR, SAMPLES), (COLOR, 1), (CONTACT, SAMPLES), (DEPTH, SAMPLES)].map(
                |(format, count)| {
                    gpu.texture(
                        "screen",
                        [width, height, 1],
                        format,
                        count,
                        TextureUsages::RENDER_ATTACHMENT,
                    )
                    .create_view(&Default::default())
                },
            );
        let group =
            gpu.group(layout, [&colors, &depths, &contacts].map(BindingResource::TextureView));
        Self { size, samples, colors, contacts, depths, group }
    }

    pub(crate) fn attachments(&self) -> [Option<RenderPassColorAttachment<'_>>; 2] {
        [cleared(&self.samples, Some(&self.colors)), cleared(&self.contacts, None)]
    }
}

impl Screen {
    pub(crate) fn new(gpu: &Gpu, frame: &BindGroupLayout, format: TextureFormat) -> Self {
        let texture = |sample_type, multisampled| BindingType::Texture {
            sample_type,
            view_dimension: TextureViewDimension::D2,
            multisampled,
        };
        let types = [
            texture(FILTERED, false),
            texture(TextureSampleType::Depth, true),
            texture(TextureSampleType::Float { filterable: false }, true),
        ];
        let layout = gpu.layout(ShaderStages::FRAGMENT, &types);
        let module = &gpu
            .shader("sky", &[include_str!("shaders/light.wgsl"), include_str!("shaders/sky.wgsl")]);
        let stages = Stages {
            module,
            vertex: "vertex",
            fragment: Some("fragment"),
            buffers: &[],
            constants: &[],
        };
        let module = &gpu.shader("finish", &[include_str!("shaders/finish.wgsl")]);
        let is_linear = format.is_srgb()
            || matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rgba32Float);
        let constants = &[("encodes", f64::from(!is_linear))];
        Self {
            finish: gpu.pipeline(
                &[frame, &layout],
                Output::Caller(format),
                Stages { module, constants, ..stages },
            ),
            sky: gpu.pipeline(&[frame], Output::Lit, stages),
            targets: Targets::new(gpu, &layout, [1; 2]),
            layout,
        }
    }

    pub(crate) fn resize(&mut self, gpu: &Gpu, size: [u32; 2]) {
        if self.targets.size != size {
            self.targets = Targets::new(gpu, &self.layout, size);
        }
    }

    pub(crate) fn finish(
        &self,
        encoder: &mut CommandEncoder,
        frame: &BindGroup,
        target: &TextureView,
        timestamp_writes: Option<RenderPassTimestampWrites<'_>>,
    ) {
        let color_attachments = &[cleared(target, None)];
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("finish"),
            color_attachments,
            timestamp_writes,
            ..Default::default()
        });
        pass.set_pipeline(&self.finish);
        pass.set_bind_group(0, frame, &[]);
        pass.set_bind_group(1, &self.targets.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
