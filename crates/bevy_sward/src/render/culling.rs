//! Lists what each view draws, and at which level of detail.

use std::collections::HashMap;
use std::ops::Range;

use bevy::camera::primitives::{Aabb, Frustum};
use bevy::ecs::entity::EntityHashMap;
use bevy::math::bounding::{Aabb3d, BoundingVolume};
use bevy::pbr::LightEntity;
use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferUsages, RawBufferVec};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::ExtractedView;
use bytemuck::{Pod, Zeroable};
use sward::shader::BatchBlock;

use super::gpu_models::{GpuModel, GpuModels};
use super::material::Style;
use super::mirror::{Mirror, Resident};
use super::stand::Clump;
use super::wind::FrameWind;

/// What looks smaller than this is left out.
const LEAST_PIXELS: f32 = 0.25;

/// What all instances of a part have in common in one view. They read it as vertex attributes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PartBlock {
    pushes: [[u32; 2]; 2],
    eye: [f32; 3],
    /// The meters from the eye beyond which nothing is drawn.
    reach: f32,
    /// The pixels in a meter at a meter's distance, and those that it has at any distance.
    lens: [f32; 2],
    padding: [f32; 2],
    batch: BatchBlock,
}

/// One draw.
pub(super) struct Run {
    pub(super) instances: Buffer,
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
    pub(super) runs: EntityHashMap<HashMap<(usize, Style), Vec<Run>>>,
}

impl Default for Visible {
    fn default() -> Self {
        Self { blocks: RawBufferVec::new(BufferUsages::VERTEX), runs: default() }
    }
}

/// Fades and levels of detail are by a camera's distance, in its shadows too.
struct Sight<'a> {
    frustum: &'a Frustum,
    eye: Vec3A,
    lens: [f32; 2],
    /// In a meter, for a directional light.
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

    fn reach(&self, part: &Resident) -> Option<f32> {
        let shadow = part.shadow.distance.filter(|_| self.is_shadow);
        let meters = shadow
            .into_iter()
            .chain(part.fade.map(|fade| fade.end))
            .fold(f32::MAX.into(), f64::min);
        (part.shadow.cast || !self.is_shadow).then_some(meters as f32)
    }

    /// The level for the nearest and largest of a clump, if any of it may show.
    fn level(&self, clump: &Clump, model: &GpuModel, reach: f32) -> Option<usize> {
        let meters = clump.bounds.closest_point(self.eye).distance(self.eye);
        let per_meter = (self.lens[0] / meters.max(1e-3) + self.lens[1]).min(self.most_pixels);
        let pixels = per_meter * model.packed.sphere.1 * clump.scale;
        let is_in_view = || {
            let bounds = padded(clump, model);
            let bounds = Aabb { center: bounds.center(), half_extents: bounds.half_size() };
            // Bevy's far plane clips nothing.
            self.frustum.intersects_obb(&bounds, &default(), true, self.is_shadow)
        };
        let level = model.packed.least_pixels.iter().filter(|&&least| pixels < least).count();
        (meters <= reach && pixels >= LEAST_PIXELS && is_in_view()).then_some(level)
    }
}

/// Around all its vertices, however they are turned and blown.
fn padded(clump: &Clump, model: &GpuModel) -> Aabb3d {
    let (center, radius) = model.packed.sphere;
    clump
        .bounds
        .grow(Vec3A::splat((Vec3::from(center).length() + radius + model.wind_bound) * clump.scale))
}

/// Gives each run of slots, with its indices and whether it is of impostors.
fn runs_of(
    part: &Resident,
    model: &GpuModel,
    sight: &Sight,
    reach: f32,
    mut give: impl FnMut(bool, Range<u32>, Range<u32>),
) {
    let (packed, whole) = (&model.packed, &part.stand.whole);
    let levels = packed.levels.len() / packed.variants as usize;
    // Impostors pick their own variants, so theirs are all one draw.
    let place = |variant: u32, level: usize| match packed.impostor.is_some() && level + 1 >= levels
    {
        true => (true, levels - 1),
        false => (false, variant as usize * levels + level.min(levels - 1)),
    };
    let mut give = |((is_impostor, place), slots): ((bool, usize), Range<u32>)| {
        give(is_impostor, packed.levels[place].clone(), slots)
    };
    match sight.level(whole, model, reach).map(|level| place(0, level)) {
        None => return,
        Some(impostors @ (true, _)) => return give((impostors, whole.slots.clone())),
        Some(_) => {}
    }
    let mut open: Option<(_, Range<u32>)> = None;
    for (variant, clump) in &part.stand.clumps {
        let Some(own) = sight.level(clump, model, reach).map(|level| place(*variant, level)) else {
            continue;
        };
        match &mut open {
            Some((shown, slots)) if *shown == own && slots.end == clump.slots.start => {
                slots.end = clump.slots.end
            }
            _ => open.replace((own, clump.slots.clone())).into_iter().for_each(&mut give),
        }
    }
    open.into_iter().for_each(give);
}

type Views<'w, 's> = Query<
    'w,
    's,
    (Entity, &'static ExtractedView, &'static Frustum, Has<LightEntity>),
    Or<(With<Camera3d>, With<LightEntity>)>,
>;

pub(super) fn cull(
    views: Views,
    (mirror, models): (Res<Mirror>, Res<GpuModels>),
    (mut visible, mut wind): (ResMut<Visible>, ResMut<FrameWind>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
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

    for part in mirror.parts.values() {
        let (model, mut pushes) = (&models.all[part.model], None);
        for (view, sight) in &sights {
            let (Some(reach), mut block) = (sight.reach(part), None) else { continue };
            runs_of(part, model, sight, reach, |is_impostor, indices, slots| {
                let block = *block.get_or_insert_with(|| {
                    let pushes = *pushes
                        .get_or_insert_with(|| wind.list_pushes(padded(&part.stand.whole, model)));
                    blocks.push(PartBlock {
                        pushes,
                        eye: sight.eye.into(),
                        reach,
                        lens: sight.lens,
                        padding: [0.0; 2],
                        batch: part.block,
                    }) as u32
                });
                let list = runs
                    .entry(*view)
                    .or_default()
                    .entry((part.model, Style { is_placed: part.is_placed, is_impostor }));
                list.or_default().push(Run {
                    instances: part.instances.clone(),
                    block,
                    indices,
                    slots,
                    meters: part.stand.whole.bounds.center().distance(sight.eye),
                });
            });
        }
    }
    // The nearest hide the most.
    for list in runs.values_mut().flat_map(HashMap::values_mut) {
        list.sort_unstable_by_key(|run| (run.meters.to_bits(), run.block, run.slots.start));
    }
    blocks.write_buffer(&device, &queue);
    wind.upload_pushes(&queue);
}
