//! The models on the GPU.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::MainEntityHashMap;
use bytemuck::{Pod, Zeroable};
use sward::shader::{GiveBlock, StateBlock};
use sward_plants::drawing::{Image, Packed};
use sward_plants::{Filter, Wrap};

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
    pub(super) padding: [f32; 2],
}

pub(super) struct GpuModel {
    pub(super) mesh: Arc<str>,
    pub(super) packed: Arc<Packed>,
    pub(super) vertices: Buffer,
    pub(super) indices: Buffer,
    pub(super) images: Vec<(TextureView, Sampler)>,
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
    /// A device allows few samplers, so all models share them.
    samplers: Samplers,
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

type Samplers = BTreeMap<([Wrap; 2], Filter), Sampler>;

fn sampler(device: &RenderDevice, wrap: [Wrap; 2], filter: Filter) -> Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Clamp => AddressMode::ClampToEdge,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        _ => AddressMode::Repeat,
    });
    device.create_sampler(&SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if filter == Filter::Nearest {
            FilterMode::Nearest
        } else {
            FilterMode::Linear
        },
        min_filter: FilterMode::Linear,
        mipmap_filter: MipmapFilterMode::Linear,
        ..default()
    })
}

fn upload(
    image: &Image,
    device: &RenderDevice,
    queue: &RenderQueue,
    samplers: &mut Samplers,
) -> (TextureView, Sampler) {
    let mips = image.mips_within(device.limits().max_texture_dimension_2d);
    let ([width, height], format) = (mips[0].size(), TextureFormat::Rgba8Unorm);
    let descriptor = TextureDescriptor {
        label: Some("sward_model"),
        size: Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: mips.len() as u32,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: if image.is_color { format.add_srgb_suffix() } else { format },
        usage: TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = Vec::from_iter(mips.iter().map(|mip| mip.pixels().as_flattened())).concat();
    let texture = device.create_texture_with_data(queue, &descriptor, default(), &bytes);
    let key @ (wrap, filter) = (mips[0].wrap(), mips[0].filter());
    let sampler = samplers.entry(key).or_insert_with(|| sampler(device, wrap, filter));
    (texture.create_view(&default()), sampler.clone())
}

impl GpuModel {
    fn new(
        mesh: Arc<str>,
        packed: Arc<Packed>,
        device: &RenderDevice,
        queue: &RenderQueue,
        samplers: &mut Samplers,
    ) -> Self {
        let filled = |contents, usage| {
            device.create_buffer_with_data(&BufferInitDescriptor {
                label: Some("sward_model"),
                contents,
                usage,
            })
        };
        Self {
            vertices: filled(bytemuck::cast_slice(&packed.vertices), BufferUsages::VERTEX),
            indices: filled(bytemuck::cast_slice(&packed.indices), BufferUsages::INDEX),
            images: packed.images.iter().map(|it| upload(it, device, queue, samplers)).collect(),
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
            let (mesh, packed) = (mesh.clone(), known.model.clone());
            models.all.push(GpuModel::new(mesh, packed, &device, &queue, &mut models.samplers));
            models.revision += 1;
            models.all.len() - 1
        });
        models
            .stand_ins
            .extend(known.entities.iter().map(|(&style, &entity)| (entity.into(), (place, style))));
    }
}
