//! What a frame took.

use std::time::Duration;

use wgpu::*;

use crate::Error;
use crate::gpu::Gpu;

/// Culling, each cascade, the scene, and the finish.
const PASSES: u32 = 3 + crate::frusta::CASCADES as u32;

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
    /// By name: `cull`, `shadows`, `scene` and `finish`. Empty unless the device has
    /// [`Features::TIMESTAMP_QUERY`].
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
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        })
    }

    /// By its place among the render passes.
    pub(crate) fn of(&self, pass: usize) -> Option<RenderPassTimestampWrites<'_>> {
        let [start, end] = [2, 3].map(|first| Some(first + 2 * pass as u32));
        Some(RenderPassTimestampWrites {
            query_set: self.0.as_ref()?,
            beginning_of_pass_write_index: start,
            end_of_pass_write_index: end,
        })
    }

    pub(crate) fn read(&self, gpu: &Gpu) -> Result<Vec<(&'static str, Duration)>, Error> {
        let Some(set) = &self.0 else { return Ok(Vec::new()) };
        let resolved = gpu.buffer(
            "times",
            16 * u64::from(PASSES),
            BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
        );
        let bytes = gpu.read(resolved.size(), |encoder, to| {
            encoder.resolve_query_set(set, 0..2 * PASSES, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, to, 0, None);
        })?;
        let ticks: Vec<_> =
            bytes.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes)).collect();
        let time = |first: u32, last: u32| {
            let ticks = ticks[2 * last as usize + 1].saturating_sub(ticks[2 * first as usize]);
            Duration::from_nanos(
                (ticks as f64 * f64::from(gpu.queue.get_timestamp_period())) as u64,
            )
        };
        let [scene, finish] = [PASSES - 2, PASSES - 1];
        Ok(vec![
            ("cull", time(0, 0)),
            ("shadows", time(1, scene - 1)),
            ("scene", time(scene, scene)),
            ("finish", time(finish, finish)),
        ])
    }
}
