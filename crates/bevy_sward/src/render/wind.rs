//! The wind's blocks, of this frame and of the last one that was drawn.

use bevy::math::bounding::{Aabb3d, IntersectsVolume};
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::Zeroable;
use sward::shader::{FrontsBlock, PushBlock};

use super::gpu_models::{GpuModels, ModelBlock};
use crate::Sward;

/// Over all that is drawn in a frame. Each part has its own copy of those that reach it.
const MOST_PUSHES: usize = 16_384;

#[derive(Resource)]
pub(crate) struct FrameWind {
    pub(super) fronts_buffer: Buffer,
    pub(super) pushes_buffer: Buffer,
    fronts: Option<FrontsBlock>,
    pushes: [Vec<PushBlock>; 2],
    listed: Vec<PushBlock>,
}

impl FromWorld for FrameWind {
    fn from_world(world: &mut World) -> Self {
        let buffer = |size: usize, usage| {
            let (size, usage) = (size as u64, usage | BufferUsages::COPY_DST);
            world.resource::<RenderDevice>().create_buffer(&BufferDescriptor {
                label: Some("sward_wind"),
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        Self {
            fronts_buffer: buffer(2 * size_of::<FrontsBlock>(), BufferUsages::UNIFORM),
            pushes_buffer: buffer(MOST_PUSHES * size_of::<PushBlock>(), BufferUsages::STORAGE),
            fronts: None,
            pushes: default(),
            listed: default(),
        }
    }
}

impl FrameWind {
    /// Lists the pushes that reach a box, and gives the start and the end of this frame's and the last's.
    pub(super) fn list_pushes(&mut self, bounds: Aabb3d) -> [[u32; 2]; 2] {
        self.pushes.each_ref().map(|pushes| {
            let start = self.listed.len() as u32;
            self.listed.extend(pushes.iter().filter(|push| {
                let [min, max] = push.bounds().map(Vec3A::from);
                bounds.intersects(&Aabb3d { min, max })
            }));
            if self.listed.len() > MOST_PUSHES {
                bevy::log::warn_once!("Sward draws at most {MOST_PUSHES} pieces of wind sources and benders in a frame");
                self.listed.truncate(MOST_PUSHES);
            }
            [start, self.listed.len() as u32]
        })
    }

    pub(super) fn upload_pushes(&mut self, queue: &RenderQueue) {
        queue.write_buffer(&self.pushes_buffer, 0, bytemuck::cast_slice(&self.listed));
        self.listed.clear();
    }
}

/// The wind's own previous frame would be that of the last tick, of which a frame may have several.
pub(super) fn extract(
    sward: Extract<Option<Res<Sward>>>,
    mut wind: ResMut<FrameWind>,
    mut models: ResMut<GpuModels>,
    queue: Res<RenderQueue>,
) {
    let frame = sward.as_ref().and_then(|sward| Some(sward.wind()?.frame()));
    let frame = frame.as_ref();
    let fronts = frame.map_or(Zeroable::zeroed(), |frame| *frame.fronts());
    let both = [fronts, wind.fronts.replace(fronts).unwrap_or(fronts)];
    queue.write_buffer(&wind.fronts_buffer, 0, bytemuck::bytes_of(&both));
    wind.pushes.swap(0, 1);
    wind.pushes[0].clear();
    wind.pushes[0].extend(frame.into_iter().flat_map(|frame| frame.pushes([0.0; 3])));

    for model in &mut models.all {
        let state =
            frame.and_then(|frame| frame.state(&model.mesh)).copied().unwrap_or(Zeroable::zeroed());
        let give =
            frame.and_then(|frame| frame.give(&model.mesh)).copied().unwrap_or(Zeroable::zeroed());
        let block = ModelBlock {
            states: [state, model.block.map_or(state, |last| last.states[0])],
            gives: [give, model.block.map_or(give, |last| last.gives[0])],
            center: model.packed.sphere.0,
            radius: model.packed.sphere.1,
            least_pixels: [0, 1, 2].map(|level| model.packed.least_pixels[level]),
            variants: model.packed.variants,
            impostor_size: model.packed.impostor.unwrap_or_default(),
            padding: [0.0; 2],
        };
        queue.write_buffer(&model.uniform, 0, bytemuck::bytes_of(&block));
        (model.block, model.wind_bound) =
            (Some(block), frame.map_or(0.0, |frame| frame.bound(&model.mesh)));
    }
}
