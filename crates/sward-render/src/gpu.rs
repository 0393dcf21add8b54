//! Short ways to make what `wgpu` needs.

use sward_plants::drawing::Image;
use wgpu::util::DeviceExt;
use wgpu::*;

use crate::Error;

#[derive(Clone)]
pub(crate) struct Gpu {
    pub(crate) device: Device,
    pub(crate) queue: Queue,
}

pub(crate) const fn buffer_of(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(crate) const READ: BindingType = buffer_of(BufferBindingType::Storage { read_only: true });
pub(crate) const WRITTEN: BindingType = buffer_of(BufferBindingType::Storage { read_only: false });
pub(crate) const FILTERED: TextureSampleType = TextureSampleType::Float { filterable: true };
pub(crate) const FILTERING: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);
pub(crate) const IMAGE: BindingType = BindingType::Texture {
    sample_type: FILTERED,
    view_dimension: TextureViewDimension::D2,
    multisampled: false,
};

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

    /// At its own size, or at the largest of its mips that the device allows.
    pub(crate) fn image(&self, image: &Image) -> TextureView {
        let mips = image.mips_within(self.device.limits().max_texture_dimension_2d);
        let ([width, height], format) = (mips[0].size(), TextureFormat::Rgba8Unorm);
        let format = if image.is_color { format.add_srgb_suffix() } else { format };
        let mut descriptor =
            descriptor("image", [width, height, 1], format, TextureUsages::COPY_DST);
        descriptor.mip_level_count = mips.len() as u32;
        let bytes = Vec::from_iter(mips.iter().map(|mip| mip.pixels().as_flattened())).concat();
        self.device
            .create_texture_with_data(&self.queue, &descriptor, Default::default(), &bytes)
            .create_view(&Default::default())
    }

    /// The best filtering that the device can afford, for a texture that repeats.
    pub(crate) fn fine_sampler(&self) -> SamplerDescriptor<'static> {
        // In software, anisotropic filtering would take most of a frame.
        let is_software = self.device.adapter_info().device_type == DeviceType::Cpu;
        SamplerDescriptor {
            address_mode_u: AddressMode::Repeat,
            address_mode_v: AddressMode::Repeat,
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            mipmap_filter: MipmapFilterMode::Linear,
            anisotropy_clamp: if is_software { 1 } else { 8 },
            ..Default::default()
        }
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
