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
use sward_plants::drawing::{Packed, PackedMaterial};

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

/// What needs a pipeline of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    is_placed: bool,
    is_impostor: bool,
    has_maps: bool,
}

pub(super) fn add_shader(app: &mut App) {
    let source = [
        include_str!("imports.wgsl"),
        sward::shader::WGSL,
        sward_plants::drawing::MATERIAL_WGSL,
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
    type Data = PipelineKey;
    type Param = (SRes<GpuModels>, SRes<FrameWind>);

    fn label() -> &'static str {
        "sward_plants"
    }

    fn bind_group_data(&self) -> PipelineKey {
        let PackedMaterial { is_impostor, has_maps, .. } =
            self.model.materials[self.style.material];
        PipelineKey { is_placed: self.style.is_placed, is_impostor, has_maps }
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
        let material = &self.model.materials[self.style.material];
        let block = device.create_buffer_with_data(&BufferInitDescriptor {
            label: Some("sward_material"),
            contents: bytemuck::bytes_of(&material.block),
            usage: BufferUsages::UNIFORM,
        });
        let buffers = [&model.uniform, &wind.fronts_buffer, &wind.pushes_buffer, &block]
            .map(|buffer| OwnedBindingResource::Buffer(buffer.clone()));
        let images = material.images.iter().map(|&at| model.images[at].clone());
        let images = images.flat_map(|(view, sampler)| {
            [
                OwnedBindingResource::TextureView(TextureViewDimension::D2, view),
                OwnedBindingResource::Sampler(SamplerBindingType::Filtering, sampler),
            ]
        });
        let all = buffers.into_iter().chain(images);
        Ok(UnpreparedBindGroup { bindings: BindingResources((0..).zip(all).collect()) })
    }

    fn bind_group_layout_entries(_: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        let uniform = uniform_buffer_sized(false, None);
        let of_vertices = [uniform, uniform, storage_buffer_read_only_sized(false, None)];
        let image = [
            texture_2d(TextureSampleType::Float { filterable: true }),
            sampler(SamplerBindingType::Filtering),
        ];
        let all = (of_vertices.into_iter().map(|entry| (entry, ShaderStages::VERTEX)))
            .chain([(uniform, ShaderStages::VERTEX_FRAGMENT)])
            .chain([image; 4].into_iter().flatten().map(|entry| (entry, ShaderStages::FRAGMENT)));
        (0..).zip(all).map(|(binding, (entry, stages))| entry.build(binding, stages)).collect()
    }
}

/// The model's vertices, one block that all instances share, the instances, and their colors.
fn buffers(style: PipelineKey) -> Vec<VertexBufferLayout> {
    use VertexFormat::*;
    let vertex = [Float32x3, Float32x4, Snorm8x4, Unorm8x4, Uint32x4, Unorm8x4];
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

    /// The shader has the true cutoff, and discards for fades and back faces too.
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
            ("SWARD_MAPS", style.has_maps),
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
