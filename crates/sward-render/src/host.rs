//! Draws only the plants, into a frame that a game draws itself.

use glam::{DMat4, DVec2, DVec3, Mat4};
use sward::World;
use wgpu::*;

use crate::camera::Camera;
use crate::frame::Frame;
use crate::frusta::{CASCADES, Frusta};
use crate::pipelines::{HostFormats, Output};
use crate::view::check_range;
use crate::{Error, FrameStats, Light, Renderer};

/// A game's camera and light. Its matrices are column-major, as `glam`'s `to_cols_array_2d` gives them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HostView {
    /// From Sward's world to the camera's space.
    pub view_from_world: [[f64; 4]; 4],
    /// From there to `wgpu`'s clip space, without jitter. It may be in perspective or orthographic,
    /// and its depth may run either way.
    pub clip_from_view: [[f32; 4]; 4],
    /// How many pixels the picture is shifted to the right and down, for temporal antialiasing.
    /// Default: none.
    pub jitter: [f32; 2],
    /// The game's sun and sky.
    pub light: Light,
    /// The linear color of the fog.
    pub fog_color: [f32; 3],
    /// The meters at which the fog hides about two thirds. Default: infinite.
    pub visibility: f64,
    /// How far from the camera shadows are drawn. Default: 2,000.
    pub shadow_distance: f64,
    /// A factor on the distances at which plants turn coarser. Default: 1.
    pub detail: f64,
}

/// What a game draws into. Each is a whole texture, and all have one size and number of samples.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HostTargets<'a> {
    /// In the renderer's [format](crate::RendererDef::format). It gets light that is not tone mapped.
    pub color: &'a TextureView,
    /// In any depth format. Plants are tested against it, and write to it.
    pub depth: &'a TextureView,
    /// Usually `Rg16Float`. It gets each plant's UV on the screen less that of the last frame, without
    /// the jitter. Default: none.
    pub motion: Option<&'a TextureView>,
}

/// The sun's four shadow maps, with the plants in them. A game can draw its own casters into them, and
/// read them to shade its own ground.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shadows {
    /// An array of `Depth32Float`. What is nearer to the sun has a greater depth.
    pub maps: TextureView,
    /// Each of its layers, to draw into.
    pub cascades: [TextureView; CASCADES],
    /// For each cascade, from Sward's world to its clip space.
    pub clip_from_world: [[[f64; 4]; 4]; CASCADES],
    /// The meters ahead of the camera up to which each is used.
    pub ends: [f32; CASCADES],
}

/// Plants that are culled and have cast their shadows, and that wait to be [drawn](Self::draw).
#[non_exhaustive]
#[must_use = "the plants show only once they are drawn"]
pub struct PreparedPlants<'a> {
    /// Their shadows.
    pub shadows: Shadows,
    /// What the frame took on the CPU.
    pub stats: FrameStats,
    renderer: &'a Renderer,
    targets: HostTargets<'a>,
    output: Output,
}

impl HostView {
    /// With no jitter and no fog.
    pub fn new(
        view_from_world: [[f64; 4]; 4],
        clip_from_view: [[f32; 4]; 4],
        light: Light,
    ) -> Self {
        Self {
            view_from_world,
            clip_from_view,
            jitter: [0.0; 2],
            light,
            fog_color: [0.0; 3],
            visibility: f64::INFINITY,
            shadow_distance: 2000.0,
            detail: 1.0,
        }
    }

    fn camera(&self, size: [u32; 2]) -> Result<Camera, Error> {
        let mut view = DMat4::from_cols_array_2d(&self.view_from_world);
        let position = view.inverse().w_axis.truncate();
        view.w_axis = glam::DVec4::W;
        let projection = Mat4::from_cols_array_2d(&self.clip_from_view).as_dmat4() * view;
        if !(projection.is_finite() && projection.inverse().is_finite() && position.is_finite()) {
            let cause = "the view's matrices must be finite, and must have inverses";
            return Err(Error::Invalid(cause.to_owned()));
        } else if DVec3::from(self.light.toward_sun).try_normalize().is_none() {
            return Err(Error::Invalid("the light's `toward_sun` is no direction".to_owned()));
        }
        let Light { sun, sky, ground, .. } = self.light;
        let colors = [sun, sky, ground, self.fog_color].map(|color| color.map(f64::from));
        let jitter = self.jitter.map(f64::from);
        check_range("view_from_world", &position.to_array(), crate::view::ANYWHERE)?;
        check_range("jitter", &jitter, [-16.0, 16.0])?;
        check_range("light", colors[..3].as_flattened(), [0.0, 1e9])?;
        check_range("fog_color", &colors[3], [0.0, 1e9])?;
        crate::view::check_distances(self.visibility, self.shadow_distance, self.detail)?;
        let jitter = DVec2::from(jitter) * DVec2::new(2.0, -2.0) / DVec2::from(size.map(f64::from));
        Ok(Camera { position, projection, jitter, size })
    }
}

impl<'a> HostTargets<'a> {
    /// With no motion vectors.
    pub fn new(color: &'a TextureView, depth: &'a TextureView) -> Self {
        Self { color, depth, motion: None }
    }

    fn check(&self) -> Result<(), Error> {
        let shape = |view: &TextureView| {
            (view.texture().width(), view.texture().height(), view.texture().sample_count())
        };
        let is_signed = |view: &TextureView| {
            use TextureFormat::*;
            matches!(view.texture().format(), Rg16Float | Rg32Float)
        };
        let cause =
            if self.motion.iter().chain([&self.depth]).any(|it| shape(it) != shape(self.color)) {
                "the targets must have the same size and the same number of samples"
            } else if !self.depth.texture().format().has_depth_aspect() {
                "the `depth` target must have a depth format"
            } else if !self.motion.is_none_or(is_signed) {
                "the `motion` target must be `Rg16Float` or `Rg32Float`"
            } else {
                return Ok(());
            };
        Err(Error::Invalid(cause.to_owned()))
    }
}

impl Renderer {
    /// Culls the plants for a game's own camera, and draws their shadows. Nothing else of the world is
    /// drawn. Submit the encoder before the next call.
    pub fn prepare_plants<'a>(
        &'a mut self,
        world: &World,
        view: &HostView,
        targets: HostTargets<'a>,
        encoder: &mut CommandEncoder,
    ) -> Result<PreparedPlants<'a>, Error> {
        targets.check()?;
        let camera = view.camera(self.size_of(targets.color)?)?;
        let output = Output::Host(HostFormats {
            color: self.def.format,
            depth: targets.depth.texture().format(),
            motion: targets.motion.map(|view| view.texture().format()),
            samples: targets.color.texture().sample_count(),
            is_reversed: camera.is_reversed(),
        });
        let frusta = Frusta::new(
            &camera,
            view.light.direction(),
            view.shadow_distance,
            self.def.shadow_size,
        );
        let mut frame = Frame::new(&camera, &frusta, &view.light, view.visibility, view.detail);
        frame.fog_color = view.fog_color;
        self.cull(world, &frusta, frame, output, encoder)?;
        self.draw_shadows(encoder, |_, _| {});

        let from_world = DMat4::from_translation(-camera.position);
        let cascade = |index: usize| frusta.view_projection[1 + index].as_dmat4() * from_world;
        let shadows = Shadows {
            maps: self.frames.shadow_array.clone(),
            cascades: self.frames.shadow_maps.clone(),
            clip_from_world: std::array::from_fn(|index| cascade(index).to_cols_array_2d()),
            ends: frusta.cascade_ends,
        };
        let stats = std::mem::take(&mut self.stats);
        Ok(PreparedPlants { shadows, stats, renderer: self, targets, output })
    }
}

impl PreparedPlants<'_> {
    /// Draws them over what the targets hold, in a render pass of its own.
    pub fn draw(self, encoder: &mut CommandEncoder) {
        let Self { renderer, targets: HostTargets { color, depth, motion }, output, .. } = self;
        fn kept<V>() -> Operations<V> {
            Operations { load: LoadOp::Load, store: StoreOp::Store }
        }
        let attachment = |view| RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: kept(),
        };
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("plants"),
            color_attachments: &[Some(attachment(color)), motion.map(attachment)],
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(kept()),
                stencil_ops: None,
            }),
            timestamp_writes: renderer.timers.of(crate::measuring::Pass::Scene),
            ..Default::default()
        });
        pass.set_bind_group(0, &renderer.frames.groups[0], &[]);
        renderer.plants.draw(&renderer.gpu, &mut pass, 0, output);
    }
}
