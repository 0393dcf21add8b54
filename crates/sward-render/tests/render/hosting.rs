//! A game's own frame, into which only the plants are drawn.

use glam::{DMat4, Mat4, Vec2, Vec3};
use sward_render::wgpu::{self, TextureFormat};
use sward_render::{HostTargets, HostView, Light, Renderer, Shadows};

use super::*;

pub(crate) const SIDE: u32 = 64;

pub(crate) struct Host {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub(crate) renderer: Renderer,
    pub(crate) samples: u32,
    pub(crate) depth_format: TextureFormat,
    /// What the depth buffer holds before the plants are drawn.
    pub(crate) depth: f32,
}

/// Rows of linear colors and of motion vectors. The background's alpha is 0.
pub(crate) struct Shot {
    pub(crate) colors: Vec<[f32; 4]>,
    pub(crate) motions: Vec<Vec2>,
    pub(crate) shadows: Shadows,
}

impl Shot {
    pub(crate) fn middle(&self) -> Vec3 {
        Vec3::from_slice(&self.colors[(SIDE / 2 * (SIDE + 1)) as usize])
    }

    /// The middles of the pixels with a plant, each with its index.
    pub(crate) fn covered(&self) -> Vec<(usize, Vec2)> {
        let places =
            (0..SIDE * SIDE).map(|at| Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) + 0.5);
        places.enumerate().filter(|&(at, _)| self.colors[at][3] > 0.5).collect()
    }
}

fn from_half(bits: u16) -> f32 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f32::from(bits & 1023) / 1024.0);
    let size =
        if exponent == 0 { 2.0 * fraction } else { 1.0 + fraction } * 2f32.powi(exponent - 15);
    if bits >> 15 == 1 { -size } else { size }
}

/// Only a white sun.
pub(crate) fn sun(toward: [f64; 3]) -> Light {
    let mut light = Light::daylight(toward);
    (light.sun, light.sky, light.ground) = ([1.0; 3], [0.0; 3], [0.0; 3]);
    light
}

pub(crate) fn view_of(view: DMat4, projection: Mat4, light: Light) -> HostView {
    let mut view = HostView::new(view.to_cols_array_2d(), projection.to_cols_array_2d(), light);
    view.shadow_distance = 100.0;
    view
}

impl Host {
    pub(crate) fn new() -> Option<Self> {
        let Ok((_, device, queue)) = sward_render::open_device(&wgpu::Instance::default()) else {
            return no_driver();
        };
        let mut def = RendererDef::default();
        (def.format, def.shadow_size) = (TextureFormat::Rgba16Float, 256);
        let renderer = Renderer::new(&device, &queue, def).unwrap();
        Some(Self {
            device,
            queue,
            renderer,
            samples: 1,
            depth_format: TextureFormat::Depth32Float,
            depth: 0.0,
        })
    }

    pub(crate) fn target(&self, format: TextureFormat, sample_count: u32) -> wgpu::TextureView {
        let copies = sample_count == 1 && !format.has_depth_aspect();
        let copy =
            if copies { wgpu::TextureUsages::COPY_SRC } else { wgpu::TextureUsages::empty() };
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | copy,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    fn read(&self, view: &wgpu::TextureView) -> Vec<f32> {
        let (texture, mut encoder) = (view.texture(), self.encoder());
        let row = SIDE * texture.format().block_copy_size(None).unwrap();
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row * SIDE).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let copy = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = buffer.get_mapped_range(..);
        bytes.as_chunks().0.iter().map(|&half| from_half(u16::from_ne_bytes(half))).collect()
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn shoot(&mut self, world: &mut World, view: &HostView) -> Shot {
        self.shoot_with(world, view, |_, _| {})
    }

    /// `cast` may draw into the shadow maps.
    pub(crate) fn shoot_with(
        &mut self,
        world: &mut World,
        view: &HostView,
        cast: impl FnOnce(&mut wgpu::CommandEncoder, &Shadows),
    ) -> Shot {
        world.settle();
        self.renderer.take_events(world).unwrap();
        let formats = [TextureFormat::Rgba16Float, TextureFormat::Rg16Float];
        let [color, motion] = formats.map(|format| self.target(format, self.samples));
        let (depth, mut encoder) = (self.target(self.depth_format, self.samples), self.encoder());
        let resolved = (self.samples > 1).then(|| formats.map(|format| self.target(format, 1)));
        clear_depth(&mut encoder, &depth, self.depth);

        let mut targets = HostTargets::new(&color, &depth);
        targets.motion = Some(&motion);
        let plants = self.renderer.prepare_plants(world, view, targets, &mut encoder).unwrap();
        let shadows = plants.shadows.clone();
        cast(&mut encoder, &shadows);
        plants.draw(&mut encoder);
        for (view, resolve_target) in [&color, &motion].into_iter().zip(resolved.iter().flatten()) {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let resolve_target = Some(resolve_target);
            let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops,
            })];
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments,
                ..Default::default()
            });
        }
        self.queue.submit([encoder.finish()]);
        let [colors, motions] = resolved.unwrap_or([color, motion]).map(|view| self.read(&view));
        let motions = motions.chunks(2).map(Vec2::from_slice).collect();
        Shot { colors: colors.as_chunks().0.to_vec(), motions, shadows }
    }
}

pub(crate) fn clear_depth(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    depth: f32,
) {
    let depth_ops =
        Some(wgpu::Operations { load: wgpu::LoadOp::Clear(depth), store: wgpu::StoreOp::Store });
    let depth_stencil_attachment =
        Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        depth_stencil_attachment,
        ..Default::default()
    });
}
