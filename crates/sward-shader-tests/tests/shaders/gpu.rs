//! Runs a compute shader on whatever adapter there is: in CI, software Vulkan.

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages as Usage, *};

/// Binds two inputs and an output of `size` bytes, and runs `count` invocations. `None` if there
/// is no adapter.
pub(crate) fn run(
    source: ShaderSource<'_>,
    inputs: [&[u8]; 2],
    count: u32,
    size: u64,
) -> Option<Vec<u8>> {
    let Ok(adapter) = pollster::block_on(Instance::default().request_adapter(&Default::default()))
    else {
        sward_scenes::skip("a Vulkan or Metal driver, such as Debian's mesa-vulkan-drivers");
        return None;
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let pipeline = device.create_compute_pipeline(&ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let input = |contents| {
        device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents,
            usage: Usage::STORAGE,
        })
    };
    let empty = |usage| {
        device.create_buffer(&BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    };
    let buffers = [input(inputs[0]), input(inputs[1]), empty(Usage::STORAGE | Usage::COPY_SRC)];
    let entries = [0, 1, 2].map(|binding| BindGroupEntry {
        binding,
        resource: buffers[binding as usize].as_entire_binding(),
    });
    let layout = &pipeline.get_bind_group_layout(0);
    let group =
        device.create_bind_group(&BindGroupDescriptor { label: None, layout, entries: &entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(count, 1, 1);
    drop(pass);
    let readable = empty(Usage::COPY_DST | Usage::MAP_READ);
    encoder.copy_buffer_to_buffer(&buffers[2], 0, &readable, 0, size);
    queue.submit([encoder.finish()]);
    readable.map_async(MapMode::Read, .., Result::unwrap);
    device.poll(PollType::wait_indefinitely()).unwrap();
    Some(readable.get_mapped_range(..).to_vec())
}
