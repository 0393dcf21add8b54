//! The material through which Bevy makes the plants' pipelines.

use std::sync::Arc;

use bevy::asset::uuid_handle;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::mesh::{MeshVertexBufferLayoutRef, VertexBufferLayout};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey, MeshPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use bevy::shader::ShaderRef;
use sward_plants::drawing::Packed;

use super::gpu_models::GpuModels;
use super::stand_ins::Style;
use super::wind::FrameWind;

const SHADER: Handle<Shader> = uuid_handle!("6f0d3c1e-8a57-4b0c-9d2e-5a41c7e3b896");

#[derive(Asset, TypePath, Clone)]
pub(crate) struct PlantMaterial {
    pub(super) mesh: Arc<str>,
    pub(super) model: Arc<Packed>,
    pub(super) style: Style,
}

pub(super) fn add_shader(app: &mut App) {
    let source = [
        include_str!("imports.wgsl"),
        sward::shader::WGSL,
        include_str!("plants.wgsl"),
        include_str!("passes.wgsl"),
    ]
    .concat();
    let added = app
        .world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&SHADER, Shader::from_wgsl(source, "bevy_sward/plants.wgsl"));
    added.expect("a UUID is never stale");
}

impl AsBindGroup for PlantMaterial {
    type Data = Style;
    type Param = (SRes<GpuModels>, SRes<FrameWind>);

    fn label() -> &'static str {
        "sward_plants"
    }

    fn bind_group_data(&self) -> Style {
        self.style
    }

    fn unprepared_bind_group(
        &self,
        _: &BindGroupLayout,
        device: &RenderDevice,
        (models, wind): &mut SystemParamItem<'_, '_, Self::Param>,
        _: bool,
    ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
        let model = models.place_of(&self.mesh).map(|place| &models.all[place]);
        let model = model
            .filter(|model| Arc::ptr_eq(&model.packed, &self.model))
            .ok_or(AsBindGroupError::RetryNextUpdate)?;
        let buffers = [&model.uniform, &wind.fronts_buffer, &wind.pushes_buffer]
            .map(|buffer| OwnedBindingResource::Buffer(buffer.clone()));
        let textures = model
            .textures
            .clone()
            .map(|view| OwnedBindingResource::TextureView(TextureViewDimension::D2Array, view));
        let sampler = device.create_sampler(&SamplerDescriptor {
            address_mode_u: AddressMode::Repeat,
            address_mode_v: AddressMode::Repeat,
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            mipmap_filter: MipmapFilterMode::Linear,
            ..default()
        });
        let sampler = OwnedBindingResource::Sampler(SamplerBindingType::Filtering, sampler);
        let all = buffers.into_iter().chain(textures).chain([sampler]);
        Ok(UnpreparedBindGroup { bindings: BindingResources((0..).zip(all).collect()) })
    }

    fn bind_group_layout_entries(_: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        let layers = || {
            texture_2d_array(TextureSampleType::Float { filterable: true })
                .visibility(ShaderStages::FRAGMENT)
        };
        let entries = (
            uniform_buffer_sized(false, None),
            uniform_buffer_sized(false, None),
            storage_buffer_read_only_sized(false, None),
            layers(),
            layers(),
            layers(),
            sampler(SamplerBindingType::Filtering).visibility(ShaderStages::FRAGMENT),
        );
        BindGroupLayoutEntries::sequential(ShaderStages::VERTEX, entries).to_vec()
    }
}

/// The model's vertices, one block that all instances share, the instances, and their colors. They
/// take all 16 attributes that a device must have.
fn buffers(style: Style) -> Vec<VertexBufferLayout> {
    use VertexFormat::*;
    let vertex = [Float32x3, Float32x2, Snorm8x4, Unorm8x4, Uint32x4, Unorm8x4, Uint8x4];
    let (words, block) = match style.is_placed {
        true => (4, 4),
        false => (1, 7),
    };
    let mut shared =
        VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, [Uint32x4].repeat(block));
    shared.array_stride = 0;
    vec![
        VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, vertex),
        shared.offset_locations_by(8),
        VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, [Uint32x4].repeat(words))
            .offset_locations_by(8 + block as u32),
        VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, [Unorm8x4])
            .offset_locations_by(7),
    ]
}

impl Material for PlantMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    /// Each vertex has its own cutoff.
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Mask(0.5)
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let style = key.bind_group_data;
        (descriptor.vertex.buffers, descriptor.primitive.cull_mode) = (buffers(style), None);
        // After a prepass the depth has decided the edges already.
        let has_prepass = key.mesh_key.intersects(MeshPipelineKey::ALL_PREPASS_BITS);
        descriptor.multisample.alpha_to_coverage_enabled =
            descriptor.multisample.count > 1 && !has_prepass;
        let defs = [
            ("SWARD_PLACED", style.is_placed),
            ("SWARD_IMPOSTOR", style.is_impostor),
            ("SWARD_COVERAGE", descriptor.multisample.alpha_to_coverage_enabled),
            ("STANDARD_MATERIAL_DIFFUSE_TRANSMISSION", true),
        ];
        let defs = defs.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name.into());
        descriptor.vertex.shader_defs.extend(defs.clone());
        descriptor
            .fragment
            .iter_mut()
            .for_each(|fragment| fragment.shader_defs.extend(defs.clone()));
        Ok(())
    }
}
