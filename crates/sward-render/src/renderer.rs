//! The object that a host keeps, and the order of a frame's passes.

use std::time::Duration;

use sward::{Triangles, World};
use sward_plants::Model;
use wgpu::*;

use crate::frame::{Frame, Frames};
use crate::frusta::{CASCADES, Frusta};
use crate::gpu::Gpu;
use crate::measuring::Timers;
use crate::plants::Plants;
use crate::screen::Screen;
use crate::surfaces::Surfaces;
use crate::terrain::{Cover, Terrain};
use crate::{Error, FrameStats, Measured, View};

/// What a renderer is made for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RendererDef {
    /// That of its targets. Default: `Rgba8UnormSrgb`.
    pub format: TextureFormat,
    /// The side of each of the four shadow maps. Default: 2,048.
    pub shadow_size: u32,
    /// How long a frame may spend coloring the ground by what grows on it. The first frame does it all.
    /// Default: none, so that every frame is complete.
    pub cover_budget: Option<Duration>,
}

impl Default for RendererDef {
    fn default() -> Self {
        Self { format: TextureFormat::Rgba8UnormSrgb, shadow_size: 2048, cover_budget: None }
    }
}

/// Mirrors one world on the GPU, and draws it. `wgpu`'s default limits are enough.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    def: RendererDef,
    frames: Frames,
    screen: Screen,
    pub(crate) plants: Plants,
    terrain: Terrain,
    surfaces: Surfaces,
    cover: Cover,
    timers: Timers,
    /// Of the frame to come.
    stats: FrameStats,
    has_drawn: bool,
}

fn depth_pass<'a>(
    encoder: &'a mut CommandEncoder,
    color_attachments: &[Option<RenderPassColorAttachment<'_>>],
    view: &TextureView,
    timestamp_writes: Option<RenderPassTimestampWrites<'_>>,
) -> RenderPass<'a> {
    let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store });
    let depth_stencil_attachment =
        Some(RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
    let label = Some(if color_attachments.is_empty() { "shadows" } else { "scene" });
    encoder.begin_render_pass(&RenderPassDescriptor {
        label,
        color_attachments,
        depth_stencil_attachment,
        timestamp_writes,
        ..Default::default()
    })
}

impl Renderer {
    /// Compiles its pipelines.
    pub fn new(device: &Device, queue: &Queue, def: RendererDef) -> Result<Self, Error> {
        let (gpu, limits) = (Gpu { device: device.clone(), queue: queue.clone() }, device.limits());
        let (side, most) = (def.shadow_size, limits.max_texture_dimension_2d);
        let is_drawable = def
            .format
            .guaranteed_format_features(device.features())
            .allowed_usages
            .contains(TextureUsages::RENDER_ATTACHMENT);
        if !(16..=most).contains(&side) {
            return Err(Error::Invalid(format!(
                "`shadow_size` is {side}, but must be from 16 to {most}"
            )));
        } else if !is_drawable
            || !matches!(def.format.sample_type(None, None), Some(TextureSampleType::Float { .. }))
        {
            return Err(Error::Invalid(format!(
                "a picture cannot be drawn in the format {:?}",
                def.format
            )));
        } else if limits.max_storage_buffers_per_shader_stage < 8
            || limits.max_compute_invocations_per_workgroup < 256
        {
            return Err(Error::Device(
                "the device needs at least wgpu's default limits".to_owned(),
            ));
        }
        // In software, anisotropic filtering would take most of a frame.
        let anisotropy = if device.adapter_info().device_type == DeviceType::Cpu { 1 } else { 8 };
        let cover = Cover::new(&gpu);
        let frames = Frames::new(&gpu, Frames::layout(&gpu), &cover.texture, side, anisotropy);
        Ok(Self {
            screen: Screen::new(&gpu, &frames.layout, def.format),
            plants: Plants::new(&gpu, &frames.layout),
            terrain: Terrain::new(&gpu, &frames.layout),
            surfaces: Surfaces::new(&gpu, &frames.layout),
            timers: Timers::new(&gpu),
            stats: FrameStats::default(),
            has_drawn: false,
            gpu,
            def,
            frames,
            cover,
        })
    }

    /// Says what the mesh with a name looks like, or changes that. A mesh with no model is not drawn.
    /// A model with one level gets [coarser ones](Model::add_levels), and most get impostors.
    pub fn set_model(&mut self, mesh: &str, model: &Model) -> Result<(), Error> {
        model
            .validate()
            .map_err(|cause| Error::Invalid(format!("the model of {mesh:?}: {cause}")))?;
        self.plants.set_model(&self.gpu, mesh, model)?;
        self.cover.set_color(mesh, model.mean_color());
        Ok(())
    }

    /// Says what the surfaces with some triangles look like, until the world is
    /// [forgotten](Self::forget_world). A surface with no model is drawn as plain earth and stone.
    pub fn set_surface_model(&mut self, triangles: &Triangles, model: &Model) -> Result<(), Error> {
        model.validate().map_err(|cause| Error::Invalid(format!("a surface's model: {cause}")))?;
        self.surfaces.set_model(&self.gpu, triangles, model)
    }

    /// Uploads what has changed in a world. Call it after each tick or blocking call, whether or not a
    /// frame is drawn. If you skip one, the plants are still right, but the ground may keep the color
    /// of plants that were felled in it.
    pub fn take_events(&mut self, world: &World) -> Result<(), Error> {
        self.stats.instance_bytes += self.plants.instances.sync(&self.gpu, world)?;
        self.cover.take_events(world);
        Ok(())
    }

    /// Colors the ground anew in `[x0, z0, x1, z1]`, or everywhere. Call it after changing rules,
    /// keep-outs or paint: far from the viewers, no event tells of those.
    pub fn recolor_ground(&mut self, area: Option<[f64; 4]>) {
        self.cover.forget(area);
    }

    /// Lets go of the world, and keeps the models of the meshes. It then takes another as it took the first.
    pub fn forget_world(&mut self) {
        self.plants.instances.clear();
        self.terrain.clear();
        self.surfaces.clear();
        self.cover.forget(None);
    }

    /// Records a frame into `target`, which is a whole texture of the renderer's format. Submit it
    /// before the next call.
    pub fn draw(
        &mut self,
        world: &World,
        view: &View,
        encoder: &mut CommandEncoder,
        target: &TextureView,
    ) -> Result<FrameStats, Error> {
        view.validate()?;
        let Self {
            gpu, def, frames, screen, plants, terrain, surfaces, cover, timers, stats, ..
        } = self;
        let (size, format) =
            ([target.texture().width(), target.texture().height()], target.texture().format());
        if format.remove_srgb_suffix() != def.format.remove_srgb_suffix() {
            return Err(Error::Invalid(format!(
                "the target is {format:?}, but the renderer is for {:?}",
                def.format
            )));
        }
        let frusta = Frusta::new(view, size, def.shadow_size);
        let mut frame = Frame::new(view, &frusta);
        terrain.take_changes(world.ground(), |area| cover.forget(area));
        if terrain.take_water(world.water_map()) {
            cover.forget(None);
        }
        terrain.prepare(gpu, &frusta, &mut frame, stats)?;
        surfaces.prepare(gpu, world, &frusta, stats)?;
        cover.prepare(gpu, world, view.camera, def.cover_budget.filter(|_| self.has_drawn), stats);
        plants.prepare(gpu, world, &frusta, &mut frame, stats)?;
        stats.frame_bytes += frames.write(gpu, &frame);
        screen.resize(gpu, size);

        plants.cull(gpu, encoder, &frames.groups[0], &frame, timers.of_culling());
        for (cascade, map) in frames.shadow_maps.iter().enumerate() {
            let mut pass = depth_pass(encoder, &[], map, timers.of(cascade));
            pass.set_bind_group(0, &frames.groups[1 + cascade], &[]);
            terrain.draw(&mut pass, 1 + cascade);
            surfaces.draw(&mut pass, 1 + cascade);
            plants.draw(gpu, &mut pass, 1 + cascade);
        }
        let mut pass = depth_pass(
            encoder,
            &screen.targets.attachments(),
            &screen.targets.depths,
            timers.of(CASCADES),
        );
        pass.set_bind_group(0, &frames.groups[0], &[]);
        terrain.draw(&mut pass, 0);
        surfaces.draw(&mut pass, 0);
        plants.draw(gpu, &mut pass, 0);
        pass.set_pipeline(&screen.sky);
        pass.draw(0..3, 0..1);
        terrain.draw_water(&mut pass);
        drop(pass);
        screen.finish(encoder, &frames.groups[0], target, timers.of(CASCADES + 1));
        self.has_drawn = true;
        Ok(std::mem::take(stats))
    }

    /// Waits for the last frame, which must have been submitted, and says what it took.
    pub fn measure(&self) -> Result<Measured, Error> {
        match self.has_drawn {
            true => Ok(Measured {
                passes: self.timers.read(&self.gpu)?,
                ..self.plants.count(&self.gpu)?
            }),
            false => Ok(Measured::default()),
        }
    }
}
