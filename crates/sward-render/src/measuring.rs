//! What a frame took.

use std::time::Duration;

use wgpu::*;

use crate::Error;
use crate::gpu::Gpu;

/// What is timed. Each has a pair of timestamps, in this order.
#[derive(Clone, Copy)]
pub(crate) enum Pass {
    Cull,
    Shadows,
    Scene,
    Finish,
}

const PASSES: u32 = 4;

/// What the CPU knows of a frame, and of the events that were taken before it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The bytes of instances that were uploaded.
    pub instance_bytes: u64,
    /// Those of terrain, surfaces, water and cover.
    pub terrain_bytes: u64,
    /// Those of constants, and of the list of batches to cull.
    pub frame_bytes: u64,
    /// The instances that the GPU culls: those of the batches that some view may see.
    pub candidates: u64,
    /// The triangles of terrain and of surfaces that the camera's view was given.
    pub terrain_triangles: u64,
    /// The tiles of cover that wait for a later frame's budget.
    pub pending_tiles: usize,
}

/// What the GPU did in a frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measured {
    /// By name: `cull`, `shadows`, `scene` and `finish`. The scene includes its water, and a host's
    /// frame has no `finish`. Empty unless the device has [`Features::TIMESTAMP_QUERY`].
    pub passes: Vec<(&'static str, Duration)>,
    /// The plants drawn for the camera. One that is between two levels counts twice.
    pub instances: u64,
    /// Their triangles.
    pub triangles: u64,
    /// The plants drawn into all the cascades.
    pub shadow_instances: u64,
    /// Their triangles.
    pub shadow_triangles: u64,
    /// The plants that were left out, since the device binds no buffer large enough for them.
    pub left_out: u64,
}

pub(crate) struct Timers(Option<QuerySet>);

impl Timers {
    pub(crate) fn new(Gpu { device, .. }: &Gpu) -> Self {
        let set = QuerySetDescriptor {
            label: Some("passes"),
            ty: QueryType::Timestamp,
            count: 2 * PASSES,
        };
        Self(
            device
                .features()
                .contains(Features::TIMESTAMP_QUERY)
                .then(|| device.create_query_set(&set)),
        )
    }

    pub(crate) fn of_culling(&self) -> Option<ComputePassTimestampWrites<'_>> {
        Some(ComputePassTimestampWrites {
            query_set: self.0.as_ref()?,
            beginning_of_pass_write_index: Some(2 * Pass::Cull as u32),
            end_of_pass_write_index: Some(2 * Pass::Cull as u32 + 1),
        })
    }

    pub(crate) fn of(&self, pass: Pass) -> Option<RenderPassTimestampWrites<'_>> {
        self.of_part(pass, true, true)
    }

    /// For one of several render passes that are timed together.
    pub(crate) fn of_part(
        &self,
        pass: Pass,
        is_first: bool,
        is_last: bool,
    ) -> Option<RenderPassTimestampWrites<'_>> {
        Some(RenderPassTimestampWrites {
            query_set: self.0.as_ref().filter(|_| is_first || is_last)?,
            beginning_of_pass_write_index: is_first.then_some(2 * pass as u32),
            end_of_pass_write_index: is_last.then_some(2 * pass as u32 + 1),
        })
    }

    /// Of a frame whose last pass was `last`.
    pub(crate) fn read(
        &self,
        gpu: &Gpu,
        last: Pass,
    ) -> Result<Vec<(&'static str, Duration)>, Error> {
        let Some(set) = &self.0 else { return Ok(Vec::new()) };
        let count = last as u32 + 1;
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        let resolved = gpu.buffer("times", 16 * u64::from(count), usage);
        let bytes = gpu.read(resolved.size(), |encoder, to| {
            encoder.resolve_query_set(set, 0..2 * count, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, to, 0, None);
        })?;
        let ticks = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| u64::from_ne_bytes(it)));
        let times = ticks.chunks(2).map(|pair| {
            let nanos = pair[1].saturating_sub(pair[0]) as f64;
            Duration::from_nanos((nanos * f64::from(gpu.queue.get_timestamp_period())) as u64)
        });
        Ok(["cull", "shadows", "scene", "finish"].into_iter().zip(times).collect())
    }
}
