//! A model's triangles and materials on the GPU.

use std::collections::BTreeMap;

use sward_plants::drawing::{Packed, PackedVertex};
use sward_plants::{Filter, Wrap};
use wgpu::*;

use crate::Error;
use crate::gpu::{FILTERING, Gpu, IMAGE, buffer_of};

pub(crate) const VERTICES: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: size_of::<PackedVertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![
        0 => Float32x3, 1 => Float32x4, 2 => Snorm8x4, 3 => Unorm8x4,
        4 => Snorm16x4, 5 => Snorm16x4, 6 => Unorm8x4,
    ],
};

pub(crate) struct GpuMaterial {
    pub(crate) group: BindGroup,
    pub(crate) has_maps: bool,
    pub(crate) is_impostor: bool,
}

pub(crate) struct GpuMesh {
    pub(crate) vertices: Buffer,
    pub(crate) indices: Buffer,
    pub(crate) materials: Vec<GpuMaterial>,
}

/// Makes bind group 1 of plants and surfaces. A device allows few samplers, so all models share them.
pub(crate) struct Materials {
    pub(crate) layout: BindGroupLayout,
    samplers: BTreeMap<([Wrap; 2], Filter), Sampler>,
}

fn sampler(gpu: &Gpu, wrap: [Wrap; 2], filter: Filter) -> Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Clamp => AddressMode::ClampToEdge,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        _ => AddressMode::Repeat,
    });
    let mut descriptor = SamplerDescriptor { address_mode_u, address_mode_v, ..gpu.fine_sampler() };
    if filter == Filter::Nearest {
        (descriptor.mag_filter, descriptor.anisotropy_clamp) = (FilterMode::Nearest, 1);
    }
    gpu.device.create_sampler(&descriptor)
}

impl Materials {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let maps = [[IMAGE, FILTERING]; 4].concat();
        let types = [&[buffer_of(BufferBindingType::Uniform)][..], &maps].concat();
        Self {
            layout: gpu.layout(ShaderStages::VERTEX_FRAGMENT, &types),
            samplers: BTreeMap::new(),
        }
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu, packed: &Packed) -> Result<GpuMesh, Error> {
        let (vertices, indices) =
            (bytemuck::cast_slice(&packed.vertices), bytemuck::cast_slice(&packed.indices));
        if vertices.len().max(indices.len()) as u64 > gpu.device.limits().max_buffer_size {
            let cause = "a model has more vertices than the device's largest buffer holds";
            return Err(Error::Device(cause.to_owned()));
        }
        let images = Vec::from_iter(packed.images.iter().map(|image| {
            let first = &image.mips_within(u32::MAX)[0];
            let key @ (wrap, filter) = (first.wrap(), first.filter());
            let sampler = self.samplers.entry(key).or_insert_with(|| sampler(gpu, wrap, filter));
            (gpu.image(image), sampler.clone())
        }));
        let materials = packed.materials.iter().map(|own| {
            let block =
                gpu.filled("material", bytemuck::bytes_of(&own.block), BufferUsages::UNIFORM);
            let maps = own.images.iter().map(|&at| &images[at]).flat_map(|(view, sampler)| {
                [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
            });
            let group =
                gpu.group(&self.layout, [block.as_entire_binding()].into_iter().chain(maps));
            GpuMaterial { group, has_maps: own.has_maps, is_impostor: own.is_impostor }
        });
        Ok(GpuMesh {
            vertices: gpu.filled("vertices", vertices, BufferUsages::VERTEX),
            indices: gpu.filled("indices", indices, BufferUsages::INDEX),
            materials: materials.collect(),
        })
    }
}
