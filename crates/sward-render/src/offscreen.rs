//! A device of its own and a picture in memory, for tools and tests.

use sward::World;
use wgpu::*;

use crate::gpu::Gpu;
use crate::{Error, FrameStats, Renderer, RendererDef, View};

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// Opens the fastest adapter with all its limits, and with timestamps if it has them.
pub fn open_device(instance: &Instance) -> Result<(Adapter, Device, Queue), Error> {
    let options = RequestAdapterOptions {
        power_preference: PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter =
        pollster::block_on(instance.request_adapter(&options)).map_err(|_| Error::NoDriver)?;
    let (required_features, required_limits) =
        (adapter.features() & Features::TIMESTAMP_QUERY, adapter.limits());
    let opened = pollster::block_on(adapter.request_device(&DeviceDescriptor {
        required_features,
        required_limits,
        ..Default::default()
    }));
    let (device, queue) = opened.map_err(|error| {
        Error::Device(format!("{} cannot be opened: {error}", adapter.get_info().name))
    })?;
    Ok((adapter, device, queue))
}

/// A renderer with a device and a target of its own.
pub struct Offscreen {
    /// Give it models and events as you would any other.
    pub renderer: Renderer,
    gpu: Gpu,
    target: Texture,
    adapter: AdapterInfo,
}

impl Offscreen {
    /// For pictures of `[width, height]` pixels. The format of `def` is not used.
    pub fn new([width, height]: [u32; 2], def: RendererDef) -> Result<Self, Error> {
        let (adapter, device, queue) = open_device(&Instance::default())?;
        let most = device.limits().max_texture_dimension_2d;
        if width.min(height) == 0 || width.max(height) > most {
            return Err(Error::Invalid(format!(
                "a picture of {width} by {height} needs sides from 1 to {most}"
            )));
        }
        let (renderer, gpu) = (
            Renderer::new(&device, &queue, RendererDef { format: FORMAT, ..def })?,
            Gpu { device, queue },
        );
        let target = gpu.texture(
            "picture",
            [width, height, 1],
            FORMAT,
            1,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        );
        Ok(Self { renderer, gpu, target, adapter: adapter.get_info() })
    }

    /// What it draws on.
    pub fn adapter(&self) -> &AdapterInfo {
        &self.adapter
    }

    /// Submits a frame.
    pub fn draw(&mut self, world: &World, view: &View) -> Result<FrameStats, Error> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let stats = self.renderer.draw(
            world,
            view,
            &mut encoder,
            &self.target.create_view(&Default::default()),
        )?;
        self.gpu.queue.submit([encoder.finish()]);
        Ok(stats)
    }

    /// Waits for the last frame, and gives its rows of sRGB pixels from the top.
    pub fn pixels(&self) -> Result<Vec<[u8; 4]>, Error> {
        let (width, size) = (self.target.width() as usize, self.target.size());
        let stride = (4 * size.width).next_multiple_of(COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes =
            self.gpu.read(u64::from(stride) * u64::from(size.height), |encoder, buffer| {
                let layout =
                    TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
                encoder.copy_texture_to_buffer(
                    self.target.as_image_copy(),
                    TexelCopyBufferInfo { buffer, layout },
                    size,
                );
            })?;
        Ok(bytes
            .chunks(stride as usize)
            .flat_map(|row| &row.as_chunks().0[..width])
            .copied()
            .collect())
    }
}
