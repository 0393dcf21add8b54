//! The object that a host keeps, and the order of a frame's passes.

use std::time::Duration;

use sward::{Triangles, World};
use sward_plants::{GroundLook, Model};
use wgpu::*;

use crate::camera::Camera;
use crate::frame::{Frame, Frames};
use crate::frusta::{CASCADES, Frusta};
use crate::gpu::Gpu;
use crate::materials::Materials;
use crate::measuring::{Pass, Timers};
use crate::pipelines::Output;
use crate::plants::{Plants, breeze};
use crate::screen::{Screen, cleared};
use crate::surfaces::Surfaces;
use crate::terrain::{Cover, Terrain};
use crate::{Error, FrameStats, Measured, View};

/// The water's ripples repeat after this many seconds.
const RIPPLE_PERIOD: f64 = 1024.0;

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
    pub(crate) def: RendererDef,
    pub(crate) frames: Frames,
    screen: Screen,
    materials: Materials,
    pub(crate) plants: Plants,
    terrain: Terrain,
    surfaces: Surfaces,
    cover: Cover,
    pub(crate) timers: Timers,
    /// Of the frame to come.
    pub(crate) stats: FrameStats,
    /// The last pass of the last frame, once there has been one.
    last_pass: Option<Pass>,
}

impl Renderer {
    /// Compiles most of its pipelines. Those of a plant follow when it is first seen.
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
        let (cover, materials) = (Cover::new(&gpu), Materials::new(&gpu));
        let frames = Frames::new(&gpu, &cover.texture, side);
        let screen = Screen::new(&gpu, &frames.layout, def.format);
        Ok(Self {
            plants: Plants::new(&gpu, &frames.layout, &materials.layout),
            terrain: Terrain::new(&gpu, &frames.layout, &screen.layout),
            surfaces: Surfaces::new(&gpu, &frames.layout, &materials.layout),
            timers: Timers::new(&gpu),
            stats: FrameStats::default(),
            last_pass: None,
            gpu,
            def,
            frames,
            screen,
            materials,
            cover,
        })
    }

    /// Says what the mesh with a name looks like, or changes that. A mesh with no model is not drawn.
    /// A model with one level gets [coarser ones](Model::add_levels), and most get impostors.
    pub fn set_model(&mut self, mesh: &str, model: &Model) -> Result<(), Error> {
        model
            .validate()
            .map_err(|cause| Error::Invalid(format!("the model of {mesh:?}: {cause}")))?;
        self.plants.set_model(&self.gpu, &mut self.materials, mesh, model)?;
        self.cover.set_color(mesh, model.mean_color());
        Ok(())
    }

    /// Says what the surfaces with some triangles look like, until the world is
    /// [forgotten](Self::forget_world). A surface with no model is drawn as plain earth and stone.
    pub fn set_surface_model(&mut self, triangles: &Triangles, model: &Model) -> Result<(), Error> {
        model.validate().map_err(|cause| Error::Invalid(format!("a surface's model: {cause}")))?;
        self.surfaces.set_model(&self.gpu, &mut self.materials, triangles, model)
    }

    /// Colors the ground with images of your own, or with `None` by what grows on it again.
    pub fn set_ground_look(&mut self, look: Option<&GroundLook>) -> Result<(), Error> {
        self.terrain.set_look(&self.gpu, look)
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

    /// Lets go of the world, and keeps the models of the meshes and the ground's look. It then takes another as it took the first.
    pub fn forget_world(&mut self) {
        self.plants.forget_world();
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
        let (camera, light) = (Camera::of(view, self.size_of(target)?), view.light());
        let frusta =
            Frusta::new(&camera, light.direction(), view.shadow_distance, self.def.shadow_size);
        let mut frame = Frame::new(&camera, &frusta, &light, view.visibility, view.detail);
        (frame.exposure, self.terrain.has_backdrop) = (view.exposure(), view.has_backdrop);
        self.prepare_land(world, (&camera, &frusta), &mut frame)?;
        self.screen.resize(&self.gpu, camera.size);
        self.cull(world, &frusta, frame, Output::Lit, encoder)?;

        let Self { gpu, frames, screen, plants, terrain, surfaces, timers, .. } = &*self;
        self.draw_shadows(encoder, |pass, view| {
            terrain.draw(pass, view);
            surfaces.draw(pass, view);
        });
        let has_water = terrain.shows_water();
        let mut pass =
            screen.begin_scene(encoder, has_water, timers.of_part(Pass::Scene, true, !has_water));
        pass.set_bind_group(0, &frames.groups[0], &[]);
        // The terrain's pixels cost the most, and plants hide many of them.
        plants.draw(gpu, &mut pass, 0, Output::Lit);
        terrain.draw(&mut pass, 0);
        surfaces.draw(&mut pass, 0);
        pass.set_pipeline(&screen.sky);
        pass.draw(0..3, 0..1);
        drop(pass);
        if has_water {
            let mut pass = screen.begin_water(encoder, timers.of_part(Pass::Scene, false, true));
            pass.set_bind_group(0, &frames.groups[0], &[]);
            terrain.draw_water(&mut pass);
        }
        screen.finish(encoder, &frames.groups[0], target, timers.of(Pass::Finish));
        self.last_pass = Some(Pass::Finish);
        Ok(std::mem::take(&mut self.stats))
    }

    /// Of a target in the renderer's format.
    pub(crate) fn size_of(&self, target: &TextureView) -> Result<[u32; 2], Error> {
        let (texture, wanted) = (target.texture(), self.def.format);
        match texture.format().remove_srgb_suffix() == wanted.remove_srgb_suffix() {
            true => Ok([texture.width(), texture.height()]),
            false => Err(Error::Invalid(format!(
                "the target is {:?}, but the renderer is for {wanted:?}",
                texture.format()
            ))),
        }
    }

    /// Brings the terrain, its water, its cover and the surfaces up to date.
    fn prepare_land(
        &mut self,
        world: &World,
        (camera, frusta): (&Camera, &Frusta),
        frame: &mut Frame,
    ) -> Result<(), Error> {
        let Self { gpu, terrain, surfaces, cover, stats, .. } = self;
        terrain.take_changes(world.ground(), |area| cover.forget(area));
        if terrain.take_water(world.water_map()) {
            cover.forget(None);
        }
        if let Some(rules) = cover.take_rules(world) {
            terrain.take_roads(rules);
        }
        terrain.prepare(gpu, (camera, frusta), frame, stats)?;
        let budget = self.def.cover_budget.filter(|_| self.last_pass.is_some());
        cover.prepare(gpu, world, frusta.camera.into(), budget, stats);
        frame.mean_cover = cover.means;
        if let Some(wind) = world.wind().filter(|_| terrain.shows_water()) {
            (frame.breeze, frame.seconds) =
                (breeze(wind), wind.seconds().rem_euclid(RIPPLE_PERIOD) as f32);
        }
        surfaces.prepare(gpu, world, frusta, stats)
    }

    /// Uploads the frame's constants, and lists the plants of each view.
    pub(crate) fn cull(
        &mut self,
        world: &World,
        frusta: &Frusta,
        mut frame: Frame,
        output: Output,
        encoder: &mut CommandEncoder,
    ) -> Result<(), Error> {
        let Self { gpu, frames, plants, timers, stats, .. } = self;
        plants.prepare(gpu, world, (frusta, output), &mut frame, stats)?;
        stats.frame_bytes += frames.write(gpu, &frame);
        plants.cull(gpu, encoder, &frames.groups[0], timers.of_culling());
        self.last_pass = Some(Pass::Scene);
        Ok(())
    }

    /// Draws the plants into each cascade, after what `others` draws for that view.
    pub(crate) fn draw_shadows(
        &self,
        encoder: &mut CommandEncoder,
        others: impl Fn(&mut RenderPass<'_>, usize),
    ) {
        for (view, map) in (1..).zip(&self.frames.shadow_maps) {
            let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
                label: Some("shadows"),
                depth_stencil_attachment: cleared(map),
                timestamp_writes: self.timers.of_part(Pass::Shadows, view == 1, view == CASCADES),
                ..Default::default()
            });
            pass.set_bind_group(0, &self.frames.groups[view], &[]);
            others(&mut pass, view);
            self.plants.draw(&self.gpu, &mut pass, view, Output::Shadow);
        }
    }

    /// Waits for the last frame, which must have been submitted, and says what it took.
    pub fn measure(&self) -> Result<Measured, Error> {
        let Some(last) = self.last_pass else { return Ok(Measured::default()) };
        Ok(Measured { passes: self.timers.read(&self.gpu, last)?, ..self.plants.count(&self.gpu)? })
    }
}
