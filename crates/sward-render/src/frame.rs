//! What every pass is given: the frame's constants, the shadow maps, the noise and the cover.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};
use sward::shader::{FrontsBlock, OriginBlock};
use wgpu::*;

use crate::View;
use crate::frusta::{CASCADES, Frusta, NEAR, VIEWS, wrapped};
use crate::gpu::{DEPTH, FILTERED, Gpu, all_layers, buffer_of, layers_of};

/// `shaders/frame.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Frame {
    view_projection: [Mat4; VIEWS],
    planes: [[Vec4; 5]; VIEWS],
    right: [f32; 3],
    near: f32,
    up: [f32; 3],
    pixels: f32,
    forward: [f32; 3],
    haze: f32,
    sun: [f32; 3],
    pub(crate) waves: f32,
    place: [f32; 3],
    pub(crate) level_count: u32,
    sunlight: [f32; 3],
    pub(crate) job_count: u32,
    cascade_ends: [f32; CASCADES],
    cascade_texels: [f32; CASCADES],
    pub(crate) spacing: [f32; 2],
    pub(crate) past_sample: [f32; 2],
    pub(crate) tree_line: [f32; 2],
    pub(crate) record_room: u32,
    view: u32,
    origin: OriginBlock,
    pub(crate) fronts: FrontsBlock,
}

impl Frame {
    /// The terrain and the plants fill in the rest.
    pub(crate) fn new(view: &View, frusta: &Frusta) -> Self {
        let &Frusta { view_projection, planes, cascade_ends, cascade_texels, pixels, .. } = frusta;
        let [right, up, forward] = frusta.axes.map(Into::into);
        Self {
            view_projection,
            planes,
            right,
            near: NEAR,
            up,
            pixels,
            forward,
            haze: (1.0 / view.visibility) as f32,
            sun: view.toward_sun().as_vec3().into(),
            place: wrapped(view.camera).as_vec3().into(),
            sunlight: view.sunlight().into(),
            cascade_ends,
            cascade_texels,
            origin: OriginBlock::new(view.camera),
            ..Self::zeroed()
        }
    }
}

/// Bind group 0, for each view.
pub(crate) struct Frames {
    pub(crate) layout: BindGroupLayout,
    pub(crate) groups: [BindGroup; VIEWS],
    pub(crate) shadow_maps: [TextureView; CASCADES],
    buffers: [Buffer; VIEWS],
}

impl Frames {
    pub(crate) fn layout(gpu: &Gpu) -> BindGroupLayout {
        let filtering = BindingType::Sampler(SamplerBindingType::Filtering);
        let types = [
            buffer_of(BufferBindingType::Uniform),
            filtering,
            filtering,
            BindingType::Sampler(SamplerBindingType::Comparison),
            layers_of(TextureSampleType::Depth),
            BindingType::Texture {
                sample_type: FILTERED,
                view_dimension: TextureViewDimension::D2,
                multisampled: false,
            },
            layers_of(FILTERED),
        ];
        gpu.layout(ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE, &types)
    }

    pub(crate) fn new(
        gpu: &Gpu,
        layout: BindGroupLayout,
        covers: &Texture,
        shadow_size: u32,
        anisotropy: u16,
    ) -> Self {
        let sampler = |anisotropy_clamp, compare: Option<_>| {
            let (edge, filter) = (
                if compare.is_some() { AddressMode::ClampToEdge } else { AddressMode::Repeat },
                FilterMode::Linear,
            );
            gpu.device.create_sampler(&SamplerDescriptor {
                address_mode_u: edge,
                address_mode_v: edge,
                mag_filter: filter,
                min_filter: filter,
                mipmap_filter: MipmapFilterMode::Linear,
                compare,
                anisotropy_clamp,
                ..Default::default()
            })
        };
        let samplers = [
            sampler(1, None),
            sampler(anisotropy, None),
            sampler(1, Some(CompareFunction::GreaterEqual)),
        ];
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
        let noise = gpu
            .layers(TextureFormat::Rgba8Unorm, &[crate::noise::mips()])
            .create_view(&Default::default());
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
        Self { layout, groups, shadow_maps, buffers }
    }

    /// Returns the bytes.
    pub(crate) fn write(&self, gpu: &Gpu, frame: &Frame) -> u64 {
        for (view, buffer) in (0..).zip(&self.buffers) {
            gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&Frame { view, ..*frame }));
        }
        (VIEWS * size_of::<Frame>()) as u64
    }
}
