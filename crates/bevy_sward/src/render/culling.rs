//! Lists the draw calls of each view, from the draw layer's runs.

use std::collections::HashMap;
use std::ops::Range;

use bevy::camera::primitives::{Aabb, Frustum};
use bevy::ecs::entity::EntityHashMap;
use bevy::math::DVec3;
use bevy::math::bounding::{Aabb3d, BoundingVolume};
use bevy::pbr::LightEntity;
use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferUsages, RawBufferVec};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::ExtractedView;
use bytemuck::{Pod, Zeroable};
use sward::draw::{self, Extent, Part};
use sward::shader::BatchBlock;

use super::fading::{self, Piece};
use super::gpu_models::{GpuModel, GpuModels};
use super::mirror::Mirror;
use super::stand_ins::Style;
use super::wind::FrameWind;

/// What all instances of a part have in common in one view. They read it as vertex attributes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PartBlock {
    pushes: [[u32; 2]; 2],
    eye: [f32; 3],
    /// The meters from the eye beyond which nothing is drawn.
    reach: f32,
    /// The pixels that a meter covers: from a meter away in perspective, and in an orthographic view.
    lens: [f32; 2],
    /// Bit 0 says whether it is tinted, and bit 1 whether it is on surfaces.
    flags: u32,
    /// It shows where the dither is from the first up to the second.
    span: [u16; 2],
    /// A placed part has only its fade here, in the first two floats.
    batch: BatchBlock,
}

fn batch_block(part: &Part<'_>) -> BatchBlock {
    part.shader_block([0.0; 3]).unwrap_or_else(|| {
        let (mut floats, fade) = ([0.0f32; 16], part.fade());
        [floats[0], floats[1]] =
            fade.map_or([1e18, 2e18], |fade| [fade.start as f32, fade.end as f32]);
        bytemuck::cast(floats)
    })
}

pub(super) struct DrawCall {
    pub(super) instances: Buffer,
    pub(super) colors: Option<Buffer>,
    pub(super) block: u32,
    pub(super) indices: Range<u32>,
    pub(super) slots: Range<u32>,
    /// From the eye to the middle of its part.
    meters: f32,
}

#[derive(Resource)]
pub(crate) struct Visible {
    pub(super) blocks: RawBufferVec<PartBlock>,
    /// For each view, by model and style.
    pub(super) runs: EntityHashMap<HashMap<(usize, Style), Vec<DrawCall>>>,
}

impl Default for Visible {
    fn default() -> Self {
        Self { blocks: RawBufferVec::new(BufferUsages::VERTEX), runs: default() }
    }
}

/// One view. A shadow view takes its eye and lens from a camera, so that a plant's shadow has the
/// plant's own fade and level of detail.
struct Sight<'a> {
    frustum: &'a Frustum,
    eye: Vec3A,
    lens: [f32; 2],
    /// The most pixels that a meter covers, which for a directional light is its resolution.
    most_pixels: f32,
    is_shadow: bool,
}

fn lens(view: &ExtractedView) -> [f32; 2] {
    let pixels = 0.5 * view.clip_from_view.y_axis.y.abs() * view.viewport.w as f32;
    if view.clip_from_view.w_axis.w == 1.0 { [0.0, pixels] } else { [pixels, 0.0] }
}

impl<'a> Sight<'a> {
    fn new(
        view: &ExtractedView,
        frustum: &'a Frustum,
        is_shadow: bool,
        cameras: &[&ExtractedView],
    ) -> Option<Self> {
        // A cascade belongs to one camera. A lamp's shadow is shared, and goes by the nearest.
        let rank = |camera: &ExtractedView| match camera.retained_view_entity.main_entity
            == view.retained_view_entity.auxiliary_entity
        {
            true => -1.0,
            false => {
                camera.world_from_view.translation().distance(view.world_from_view.translation())
            }
        };
        let camera = if is_shadow {
            *cameras.iter().min_by(|a, b| rank(a).total_cmp(&rank(b)))?
        } else {
            view
        };
        let most_pixels = Some(lens(view)[1]).filter(|&pixels| pixels > 0.0).unwrap_or(f32::MAX);
        Some(Self {
            frustum,
            eye: camera.world_from_view.translation_vec3a(),
            lens: lens(camera),
            most_pixels,
            is_shadow,
        })
    }

    /// The meters from the eye beyond which a part is not drawn, or `None` if it is not drawn at all.
    fn reach(&self, part: &Part<'_>) -> Option<f32> {
        let shadow = part.shadow();
        let limits = [shadow.distance.filter(|_| self.is_shadow), part.fade().map(|fade| fade.end)];
        let meters = limits.into_iter().flatten().fold(f32::MAX.into(), f64::min);
        (shadow.cast || !self.is_shadow).then_some(meters as f32)
    }

    fn camera(&self, reach: f32) -> draw::Camera {
        let mut camera =
            draw::Camera::orthographic(self.eye.as_dvec3().into(), self.most_pixels.into());
        match self.lens.map(f64::from) {
            [0.0, pixels] => camera.max_pixels_per_meter = pixels.min(self.most_pixels.into()),
            [focal_length, _] => camera.focal_length = focal_length,
        }
        camera.max_distance = reach.into();
        camera
    }

    fn sees(&self, bounds: Aabb3d) -> bool {
        let bounds = Aabb { center: bounds.center(), half_extents: bounds.half_size() };
        // Bevy's far plane clips nothing.
        self.frustum.intersects_obb(&bounds, &default(), true, self.is_shadow)
    }
}

/// A box around all the vertices of some instances, however they are turned and blown in this frame.
fn padded(extent: &Extent, model: &GpuModel) -> Aabb3d {
    let (center, radius) = model.packed.sphere;
    let reach = Vec3::from(center).length() + radius + model.wind_bound;
    let [min, max] = extent.padded(reach.into()).map(|corner| DVec3::from(corner).as_vec3a());
    Aabb3d { min, max }
}

type Views<'w, 's> = Query<
    'w,
    's,
    (Entity, &'static ExtractedView, &'static Frustum, Has<LightEntity>),
    Or<(With<Camera3d>, With<LightEntity>)>,
>;

pub(super) fn cull(
    views: Views,
    mirror: Res<Mirror>,
    models: Res<GpuModels>,
    mut visible: ResMut<Visible>,
    mut wind: ResMut<FrameWind>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let Visible { blocks, runs } = &mut *visible;
    blocks.clear();
    runs.retain(|&view, _| views.contains(view));
    runs.values_mut().flat_map(HashMap::values_mut).for_each(Vec::clear);
    let cameras =
        Vec::from_iter(views.iter().filter(|(.., is_light)| !is_light).map(|(_, view, ..)| view));
    let sights = views.iter().filter_map(|(entity, view, frustum, is_light)| {
        Some((entity, Sight::new(view, frustum, is_light, &cameras)?))
    });
    let sights = Vec::from_iter(sights);

    for (part, on_gpu) in mirror.parts() {
        let Some(place) = on_gpu.model else { continue };
        let (model, mut pushes) = (&models.all[place], None);
        let (packed, bounds) = (&model.packed, padded(&part.extent(), model));
        let colors = part.tinter().and(on_gpu.colors.as_ref());
        for (view, sight) in &sights {
            let (Some(reach), mut last) = (sight.reach(&part), None) else { continue };
            let sees = |extent: &Extent| sight.sees(padded(extent, model));
            let pieces =
                fading::pieces(&part, packed, &sight.camera(reach), !sight.is_shadow, sees);
            for Piece { slots, level, span } in pieces {
                let block = last.filter(|&(known, _)| known == span).map_or_else(
                    || {
                        blocks.push(PartBlock {
                            pushes: *pushes.get_or_insert_with(|| wind.list_pushes(bounds)),
                            eye: sight.eye.into(),
                            reach,
                            lens: sight.lens,
                            flags: u32::from(colors.is_some())
                                | u32::from(part.is_on_surfaces()) << 1,
                            span,
                            batch: batch_block(&part),
                        }) as u32
                    },
                    |(_, block)| block,
                );
                last = Some((span, block));
                for own in &packed.levels[level] {
                    let style = Style { is_placed: part.is_placed(), material: own.material };
                    runs.entry(*view).or_default().entry((place, style)).or_default().push(
                        DrawCall {
                            instances: on_gpu.instances.clone(),
                            colors: colors.cloned(),
                            block,
                            indices: own.indices.clone(),
                            slots: slots.start as u32..slots.end as u32,
                            meters: bounds.center().distance(sight.eye),
                        },
                    );
                }
            }
        }
    }
    // Front to back, so that the depth test rejects the most pixels.
    for list in runs.values_mut().flat_map(HashMap::values_mut) {
        list.sort_unstable_by_key(|run| (run.meters.to_bits(), run.block, run.slots.start));
    }
    blocks.write_buffer(&device, &queue);
    wind.upload_pushes(&queue);
}
