//! Short ways to make what `wgpu` needs.

use sward_plants::Texture as Image;
use wgpu::util::DeviceExt;
use wgpu::*;

use crate::Error;

pub(crate) const COLOR: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const CONTACT: TextureFormat = TextureFormat::R8Unorm;
pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const SAMPLES: u32 = 4;

#[derive(Clone)]
pub(crate) struct Gpu {
    pub(crate) device: Device,
    pub(crate) queue: Queue,
}

/// What a pipeline draws into.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Output {
    Lit,
    /// Over what is lit already, with a color that is multiplied by its opacity.
    Blended,
    Shadow,
    Caller(TextureFormat),
}

pub(crate) struct Stages<'a> {
    pub(crate) module: &'a ShaderModule,
    pub(crate) vertex: &'a str,
    pub(crate) fragment: Option<&'a str>,
    pub(crate) buffers: &'a [VertexBufferLayout<'a>],
    pub(crate) constants: &'a [(&'a str, f64)],
}

pub(crate) const fn buffer_of(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(crate) const READ: BindingType = buffer_of(BufferBindingType::Storage { read_only: true });
pub(crate) const WRITTEN: BindingType = buffer_of(BufferBindingType::Storage { read_only: false });
pub(crate) const FILTERED: TextureSampleType = TextureSampleType::Float { filterable: true };

pub(crate) const fn layers_of(sample_type: TextureSampleType) -> BindingType {
    BindingType::Texture {
        sample_type,
        view_dimension: TextureViewDimension::D2Array,
        multisampled: false,
    }
}

pub(crate) fn all_layers(texture: &Texture) -> TextureView {
    texture.create_view(&TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2Array),
        ..Default::default()
    })
}

impl Gpu {
    pub(crate) fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn filled(&self, label: &str, contents: &[u8], usage: BufferUsages) -> Buffer {
        self.device.create_buffer_init(&util::BufferInitDescriptor {
            label: Some(label),
            contents,
            usage,
        })
    }

    /// The most bytes that a shader can be given at once.
    pub(crate) fn most_bytes(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31) & !255
    }

    /// Replaces a buffer that is too small with an empty one.
    pub(crate) fn reserve(
        &self,
        buffer: &mut Buffer,
        label: &str,
        bytes: u64,
    ) -> Result<(), Error> {
        let most = self.most_bytes();
        if bytes > most {
            return Err(Error::Device(format!(
                "the {label} take {bytes} bytes, but the device binds at most {most}"
            )));
        } else if bytes > buffer.size() {
            *buffer = self.buffer(
                label,
                (bytes + bytes / 2).next_multiple_of(512).min(most),
                buffer.usage(),
            );
        }
        Ok(())
    }

    /// Writes a buffer from its start, and returns the bytes.
    pub(crate) fn put<T: bytemuck::NoUninit>(
        &self,
        buffer: &mut Buffer,
        label: &str,
        values: &[T],
    ) -> Result<u64, Error> {
        let bytes = size_of_val(values) as u64;
        self.reserve(buffer, label, bytes)?;
        self.queue.write_buffer(buffer, 0, bytemuck::cast_slice(values));
        Ok(bytes)
    }

    /// Waits for all that has been submitted, and reads what `copy` then puts into a buffer.
    pub(crate) fn read(
        &self,
        bytes: u64,
        copy: impl FnOnce(&mut CommandEncoder, &Buffer),
    ) -> Result<Vec<u8>, Error> {
        let (readable, mut encoder) = (
            self.buffer("read back", bytes, BufferUsages::MAP_READ),
            self.device.create_command_encoder(&Default::default()),
        );
        copy(&mut encoder, &readable);
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        readable.map_async(MapMode::Read, .., move |result| _ = sender.send(result));
        match (self.device.poll(PollType::wait_indefinitely()), mapped.try_recv()) {
            (Ok(_), Ok(Ok(()))) => Ok(readable.get_mapped_range(..).to_vec()),
            _ => Err(Error::Device("the graphics device has stopped answering".to_owned())),
        }
    }

    pub(crate) fn read_all<T: bytemuck::Pod>(&self, buffer: &Buffer) -> Result<Vec<T>, Error> {
        let bytes = self.read(buffer.size(), |encoder, to| {
            encoder.copy_buffer_to_buffer(buffer, 0, to, 0, None)
        })?;
        Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }

    pub(crate) fn texture(
        &self,
        label: &str,
        size: [u32; 3],
        format: TextureFormat,
        sample_count: u32,
        usage: TextureUsages,
    ) -> Texture {
        self.device.create_texture(&TextureDescriptor {
            sample_count,
            ..descriptor(label, size, format, usage)
        })
    }

    /// From each layer's mips, which are all of one size.
    pub(crate) fn layers(&self, format: TextureFormat, layers: &[Vec<Image>]) -> Texture {
        let [width, height] = layers[0][0].size();
        let mut descriptor = descriptor(
            "layers",
            [width, height, layers.len() as u32],
            format,
            TextureUsages::COPY_DST,
        );
        descriptor.mip_level_count = layers[0].len() as u32;
        let mips: Vec<_> = layers.iter().flatten().map(|mip| mip.pixels().as_flattened()).collect();
        self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            util::TextureDataOrder::LayerMajor,
            &mips.concat(),
        )
    }

    /// Sward's library and the frame come before the parts.
    pub(crate) fn shader(&self, label: &str, parts: &[&str]) -> ShaderModule {
        let source = sward::shader::source(sward::shader::Language::Wgsl)
            + include_str!("shaders/frame.wgsl")
            + &parts.concat();
        self.device.create_shader_module(ShaderModuleDescriptor {
            label: Some(label),
            source: ShaderSource::Wgsl(source.into()),
        })
    }

    pub(crate) fn layout(
        &self,
        visibility: ShaderStages,
        types: &[BindingType],
    ) -> BindGroupLayout {
        let entries = (0..).zip(types).map(|(binding, &ty)| BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        });
        self.device.create_bind_group_layout(&BindGroupLayoutDescriptor {
            label: None,
            entries: &Vec::from_iter(entries),
        })
    }

    pub(crate) fn group<'a>(
        &self,
        layout: &BindGroupLayout,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> BindGroup {
        let entries =
            (0..).zip(resources).map(|(binding, resource)| BindGroupEntry { binding, resource });
        self.device.create_bind_group(&BindGroupDescriptor {
            label: None,
            layout,
            entries: &Vec::from_iter(entries),
        })
    }

    pub(crate) fn pipeline_layout(&self, groups: &[&BindGroupLayout]) -> PipelineLayout {
        let bind_group_layouts = &Vec::from_iter(groups.iter().copied().map(Some));
        self.device.create_pipeline_layout(&PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: 0,
        })
    }

    pub(crate) fn pipeline(
        &self,
        groups: &[&BindGroupLayout],
        output: Output,
        stages: Stages<'_>,
    ) -> RenderPipeline {
        let Stages { module, vertex, fragment, buffers, constants } = stages;
        let options = || PipelineCompilationOptions { constants, ..Default::default() };
        let targets = match output {
            Output::Lit => vec![Some(COLOR.into()), Some(CONTACT.into())],
            Output::Blended => {
                // What it covers keeps only some of its share of sunlight, and nothing is added to that.
                let alpha =
                    BlendComponent { src_factor: BlendFactor::Zero, ..BlendComponent::OVER };
                let blend = Some(BlendState { color: BlendComponent::OVER, alpha });
                let contact =
                    ColorTargetState { write_mask: ColorWrites::empty(), ..CONTACT.into() };
                vec![Some(ColorTargetState { blend, ..COLOR.into() }), Some(contact)]
            }
            Output::Shadow => Vec::new(),
            Output::Caller(format) => vec![Some(format.into())],
        };
        let depth = DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: DepthBiasState {
                slope_scale: if output == Output::Shadow { -1.0 } else { 0.0 },
                ..Default::default()
            },
        };
        self.device.create_render_pipeline(&RenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(&self.pipeline_layout(groups)),
            vertex: VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options(),
                buffers,
            },
            primitive: Default::default(),
            depth_stencil: (!matches!(output, Output::Caller(_))).then_some(depth),
            multisample: MultisampleState {
                count: if matches!(output, Output::Lit | Output::Blended) { SAMPLES } else { 1 },
                ..Default::default()
            },
            fragment: fragment.map(|name| FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: options(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn descriptor(
    label: &str,
    [width, height, layers]: [u32; 3],
    format: TextureFormat,
    usage: TextureUsages,
) -> TextureDescriptor<'_> {
    TextureDescriptor {
        label: Some(label),
        size: Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}
