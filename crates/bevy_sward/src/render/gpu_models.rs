//! The models on the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::MainEntityHashMap;
use bytemuck::{Pod, Zeroable};
use sward::shader::{GiveBlock, StateBlock};
use sward_plants::drawing::Packed;

use super::stand_ins::{StandIns, Style};

/// `Model` in `plants.wgsl`. Each pair has this frame's block and the last frame's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ModelBlock {
    pub(super) states: [StateBlock; 2],
    pub(super) gives: [GiveBlock; 2],
    pub(super) center: [f32; 3],
    pub(super) radius: f32,
    pub(super) least_pixels: [f32; 3],
    pub(super) variants: u32,
    pub(super) impostor_size: [f32; 2],
    pub(super) impostor_translucency: f32,
    pub(super) padding: f32,
}

pub(super) struct GpuModel {
    pub(super) mesh: Arc<str>,
    pub(super) packed: Arc<Packed>,
    pub(super) vertices: Buffer,
    pub(super) indices: Buffer,
    pub(super) textures: [TextureView; 3],
    pub(super) uniform: Buffer,
    /// What was last written to `uniform`.
    pub(super) block: Option<ModelBlock>,
    /// The most meters by which the wind moves a vertex in this frame, at scale 1.
    pub(super) wind_bound: f32,
}

#[derive(Resource, Default)]
pub(crate) struct GpuModels {
    pub(super) all: Vec<GpuModel>,
    places: HashMap<Arc<str>, usize>,
    /// Goes up when a model is added or dropped. Dropping one gives the others new places.
    pub(super) revision: u64,
    /// The model and the style that each stand-in draws.
    pub(super) stand_ins: MainEntityHashMap<(usize, Style)>,
}

impl GpuModels {
    pub(super) fn place_of(&self, mesh: &str) -> Option<usize> {
        self.places.get(mesh).copied()
    }
}

fn layers(
    device: &RenderDevice,
    queue: &RenderQueue,
    format: TextureFormat,
    layers: &[Vec<sward_plants::Texture>],
) -> TextureView {
    let [width, height] = layers[0][0].size();
    let descriptor = TextureDescriptor {
        label: Some("sward_model"),
        size: Extent3d { width, height, depth_or_array_layers: layers.len() as u32 },
        mip_level_count: layers[0].len() as u32,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let mips = Vec::from_iter(layers.iter().flatten().map(|mip| mip.pixels().as_flattened()));
    let texture = device.create_texture_with_data(
        queue,
        &descriptor,
        TextureDataOrder::LayerMajor,
        &mips.concat(),
    );
    texture.create_view(&TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2Array),
        ..default()
    })
}

impl GpuModel {
    fn new(
        mesh: Arc<str>,
        packed: Arc<Packed>,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) -> Self {
        let filled = |contents, usage| {
            device.create_buffer_with_data(&BufferInitDescriptor {
                label: Some("sward_model"),
                contents,
                usage,
            })
        };
        let formats = [
            TextureFormat::Rgba8UnormSrgb,
            TextureFormat::Rgba8UnormSrgb,
            TextureFormat::Rgba8Unorm,
        ];
        Self {
            vertices: filled(bytemuck::cast_slice(&packed.vertices), BufferUsages::VERTEX),
            indices: filled(bytemuck::cast_slice(&packed.indices), BufferUsages::INDEX),
            textures: [0, 1, 2].map(|at| layers(device, queue, formats[at], &packed.textures[at])),
            uniform: filled(
                &[0; size_of::<ModelBlock>()],
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            ),
            block: None,
            wind_bound: 0.0,
            mesh,
            packed: packed.clone(),
        }
    }
}

pub(super) fn extract(
    stand_ins: Extract<Res<StandIns>>,
    mut models: ResMut<GpuModels>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let (models, count) = (&mut *models, stand_ins.by_mesh.len());
    let is_current = |model: &GpuModel| {
        stand_ins
            .by_mesh
            .get(&model.mesh)
            .is_some_and(|known| Arc::ptr_eq(&known.model, &model.packed))
    };
    if !models.all.iter().all(is_current) {
        models.all.retain(is_current);
        models.places = models.all.iter().map(|model| model.mesh.clone()).zip(0..count).collect();
        models.revision += 1;
    }
    models.stand_ins.clear();
    for (mesh, known) in &stand_ins.by_mesh {
        let place = *models.places.entry(mesh.clone()).or_insert_with(|| {
            models.all.push(GpuModel::new(mesh.clone(), known.model.clone(), &device, &queue));
            models.revision += 1;
            models.all.len() - 1
        });
        models
            .stand_ins
            .extend(known.entities.iter().map(|(&style, &entity)| (entity.into(), (place, style))));
    }
}
