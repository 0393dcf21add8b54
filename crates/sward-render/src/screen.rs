//! The picture before tone mapping, the sky behind it, and the passes that draw into it.

use wgpu::*;

use crate::gpu::{Gpu, IMAGE};
use crate::pipelines::{COLOR, CONTACT, DEPTH, LIGHTING, Output, SAMPLES, Stages, needs_encoding};

pub(crate) struct Screen {
    pub(crate) sky: RenderPipeline,
    finish: RenderPipeline,
    /// Of a resolved picture, its depths and its contacts.
    pub(crate) layout: BindGroupLayout,
    targets: Targets,
}

struct Targets {
    size: [u32; 2],
    samples: TextureView,
    contacts: TextureView,
    depths: TextureView,
    /// Resolved, each with a group to read it by: the scene under its water, and the whole scene.
    dry: (TextureView, BindGroup),
    whole: (TextureView, BindGroup),
}

type Timestamps<'a> = Option<RenderPassTimestampWrites<'a>>;

fn attachment<'a>(
    view: &'a TextureView,
    resolve_target: Option<&'a TextureView>,
    ops: Operations<Color>,
) -> Option<RenderPassColorAttachment<'a>> {
    Some(RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
}

/// Clears the depths, and keeps what is drawn into them.
pub(crate) fn cleared(view: &TextureView) -> Option<RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store });
    Some(RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

impl Targets {
    fn new(gpu: &Gpu, layout: &BindGroupLayout, size @ [width, height]: [u32; 2]) -> Self {
        let target = |format, count| {
            gpu.texture(
                "screen",
                [width, height, 1],
                format,
                count,
                TextureUsages::RENDER_ATTACHMENT,
            )
            .create_view(&Default::default())
        };
        let [samples, contacts, depths] = [COLOR, CONTACT, DEPTH].map(|own| target(own, SAMPLES));
        let [dry, whole] = [(); 2].map(|()| {
            let colors = target(COLOR, 1);
            let group =
                gpu.group(layout, [&colors, &depths, &contacts].map(BindingResource::TextureView));
            (colors, group)
        });
        Self { size, samples, contacts, depths, dry, whole }
    }
}

impl Screen {
    pub(crate) fn new(gpu: &Gpu, frame: &BindGroupLayout, format: TextureFormat) -> Self {
        let sampled = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: TextureViewDimension::D2,
            multisampled: true,
        };
        let contacts = sampled(TextureSampleType::Float { filterable: false });
        let layout = gpu
            .layout(ShaderStages::FRAGMENT, &[IMAGE, sampled(TextureSampleType::Depth), contacts]);
        let parts =
            [LIGHTING, include_str!("shaders/clouds.wgsl"), include_str!("shaders/sky.wgsl")];
        let stages = Stages {
            module: &gpu.shader("sky", &parts),
            vertex: "vertex",
            fragment: Some("fragment"),
            buffers: &[],
            constants: &[],
            cull_mode: None,
        };
        let module = &gpu.shader("finish", &[include_str!("shaders/finish.wgsl")]);
        let constants = &[("encodes", needs_encoding(format).into())];
        let finishing = Stages { module, constants, ..stages };
        Self {
            finish: gpu.pipeline(&[frame, &layout], Output::Caller(format), finishing),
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

    /// The pass for all that is opaque.
    pub(crate) fn begin_scene<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        has_water: bool,
        timestamp_writes: Timestamps<'_>,
    ) -> RenderPass<'a> {
        let Targets { samples, contacts, depths, dry, whole, .. } = &self.targets;
        let (resolved, store) =
            if has_water { (dry, StoreOp::Store) } else { (whole, StoreOp::Discard) };
        encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[
                attachment(samples, Some(&resolved.0), Operations { store, ..Default::default() }),
                attachment(contacts, None, Default::default()),
            ],
            depth_stencil_attachment: cleared(depths),
            timestamp_writes,
            ..Default::default()
        })
    }

    /// The pass that draws over the scene, and can read it as group 1.
    pub(crate) fn begin_water<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        timestamp_writes: Timestamps<'_>,
    ) -> RenderPass<'a> {
        let Targets { samples, depths, dry, whole, .. } = &self.targets;
        let ops = Operations { load: LoadOp::Load, store: StoreOp::Discard };
        let read_only =
            RenderPassDepthStencilAttachment { view: depths, depth_ops: None, stencil_ops: None };
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("water"),
            color_attachments: &[attachment(samples, Some(&whole.0), ops)],
            depth_stencil_attachment: Some(read_only),
            timestamp_writes,
            ..Default::default()
        });
        pass.set_bind_group(1, &dry.1, &[]);
        pass
    }

    pub(crate) fn finish(
        &self,
        encoder: &mut CommandEncoder,
        frame: &BindGroup,
        target: &TextureView,
        timestamp_writes: Timestamps<'_>,
    ) {
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("finish"),
            color_attachments: &[attachment(target, None, Default::default())],
            timestamp_writes,
            ..Default::default()
        });
        pass.set_pipeline(&self.finish);
        pass.set_bind_group(0, frame, &[]);
        pass.set_bind_group(1, &self.targets.whole.1, &[]);
        pass.draw(0..3, 0..1);
    }
}
