//! What every pass is given: the frame's constants, the shadow maps, the noise and the cover.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Mat4, Vec4};
use sward::shader::{FrontsBlock, OriginBlock};
use wgpu::*;

use crate::Light;
use crate::camera::{Camera, NEAR};
use crate::frusta::{CASCADES, Frusta, VIEWS, wrapped};
use crate::gpu::{FILTERED, FILTERING, Gpu, IMAGE, all_layers, buffer_of, layers_of};
use crate::pipelines::DEPTH;

/// `shaders/frame.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Frame {
    view_projection: [Mat4; VIEWS],
    pub(crate) steady_projections: [Mat4; 2],
    planes: [[Vec4; 5]; VIEWS],
    right: [f32; 3],
    near: f32,
    up: [f32; 3],
    is_mirrored: u32,
    forward: [f32; 3],
    haze: f32,
    sun: [f32; 3],
    pub(crate) waves: f32,
    place: [f32; 3],
    pub(crate) level_count: u32,
    sunlight: [f32; 3],
    pub(crate) job_count: u32,
    sky_light: [f32; 3],
    pub(crate) haze_floor: f32,
    ground_light: [f32; 3],
    pub(crate) seconds: f32,
    pub(crate) fog_color: [f32; 3],
    pub(crate) record_stride: u32,
    pub(crate) camera_step: [f32; 3],
    pub(crate) exposure: f32,
    cascade_ends: [f32; CASCADES],
    cascade_texels: [f32; CASCADES],
    lens: [f32; 2],
    pub(crate) breeze: [f32; 2],
    pub(crate) spacing: [f32; 2],
    pub(crate) past_sample: [f32; 2],
    pub(crate) tree_line: [f32; 2],
    pub(crate) record_room: u32,
    view: u32,
    pub(crate) ground_rect: [f32; 4],
    pub(crate) mean_cover: [Vec4; 3],
    pub(crate) ground_uvs: [[f32; 4]; 5],
    origin: OriginBlock,
    pub(crate) fronts: [FrontsBlock; 2],
}

impl Frame {
    /// The terrain and the plants fill in the rest.
    pub(crate) fn new(
        camera: &Camera,
        frusta: &Frusta,
        light: &Light,
        visibility: f64,
        detail: f64,
    ) -> Self {
        let &Frusta { view_projection, planes, cascade_ends, cascade_texels, .. } = frusta;
        let [right, up] = [DVec2::X, DVec2::Y]
            .map(|edge| (camera.corner_at(edge, 1.0) - camera.forward()).as_vec3().into());
        Self {
            view_projection,
            steady_projections: [camera.projection.as_mat4(); 2],
            planes,
            right,
            near: NEAR,
            up,
            is_mirrored: camera.is_mirrored().into(),
            forward: camera.forward().as_vec3().into(),
            haze: (1.0 / visibility) as f32,
            sun: light.direction().as_vec3().into(),
            place: wrapped(camera.position.into()).as_vec3().into(),
            sunlight: light.sun,
            sky_light: light.sky,
            ground_light: light.ground,
            cascade_ends,
            cascade_texels,
            lens: (camera.lens() * detail).as_vec2().into(),
            origin: OriginBlock::new(camera.position.into()),
            ..Self::zeroed()
        }
    }
}

/// Bind group 0, for each view.
pub(crate) struct Frames {
    pub(crate) layout: BindGroupLayout,
    pub(crate) groups: [BindGroup; VIEWS],
    pub(crate) shadow_maps: [TextureView; CASCADES],
    pub(crate) shadow_array: TextureView,
    buffers: [Buffer; VIEWS],
}

impl Frames {
    pub(crate) fn new(gpu: &Gpu, covers: &Texture, shadow_size: u32) -> Self {
        let types = [
            buffer_of(BufferBindingType::Uniform),
            FILTERING,
            FILTERING,
            BindingType::Sampler(SamplerBindingType::Comparison),
            layers_of(TextureSampleType::Depth),
            IMAGE,
            layers_of(FILTERED),
        ];
        let layout = gpu.layout(ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE, &types);
        let smoothly = SamplerDescriptor { anisotropy_clamp: 1, ..gpu.fine_sampler() };
        let comparing = SamplerDescriptor {
            address_mode_u: AddressMode::ClampToEdge,
            address_mode_v: AddressMode::ClampToEdge,
            compare: Some(CompareFunction::GreaterEqual),
            ..smoothly.clone()
        };
        let samplers =
            [smoothly, gpu.fine_sampler(), comparing].map(|it| gpu.device.create_sampler(&it));
        // A pass cannot read the maps that it draws, so it gets a stand-in.
        let [maps, stand_in] = [shadow_size, 1].map(|side| {
            gpu.texture(
                "shadow maps",
                [side, side, CASCADES as u32],
                DEPTH,
                1,
                TextureUsages::RENDER_ATTACHMENT,
            )
        });
        let noise = gpu.image(&crate::noise::image());
        let buffers = [(); VIEWS]
            .map(|()| gpu.buffer("frame", size_of::<Frame>() as u64, BufferUsages::UNIFORM));
        let groups = std::array::from_fn(|view| {
            let textures = [
                all_layers(if view == 0 { &maps } else { &stand_in }),
                noise.clone(),
                all_layers(covers),
            ];
            let resources = [buffers[view].as_entire_binding()]
                .into_iter()
                .chain(samplers.iter().map(BindingResource::Sampler));
            gpu.group(&layout, resources.chain(textures.iter().map(BindingResource::TextureView)))
        });
        let shadow_maps = std::array::from_fn(|layer| {
            let (dimension, base_array_layer) = (Some(TextureViewDimension::D2), layer as u32);
            maps.create_view(&TextureViewDescriptor {
                dimension,
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        });
        Self { layout, groups, shadow_maps, shadow_array: all_layers(&maps), buffers }
    }

    /// Returns the bytes.
    pub(crate) fn write(&self, gpu: &Gpu, frame: &Frame) -> u64 {
        for (view, buffer) in (0..).zip(&self.buffers) {
            gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&Frame { view, ..*frame }));
        }
        (VIEWS * size_of::<Frame>()) as u64
    }
}
