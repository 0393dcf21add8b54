//! The draw layer's parts in one GPU buffer, in Sward's own bytes, with the colors of those that
//! have a tint.

use std::ops::Range;

use range_alloc::RangeAllocator;
use sward::World;
use sward::draw::{Camera, Change, ColorFormat, DrawDef, DrawSet, Grouping, Layout, Part};
use wgpu::{Buffer, BufferUsages};

use crate::Error;
use crate::gpu::Gpu;

/// The bytes in a row of the buffer. A scattered instance takes one row, and a placed one four.
const ROW: u64 = 16;

pub(crate) struct Instances {
    pub(super) buffer: Buffer,
    free_rows: RangeAllocator<u32>,
    set: DrawSet,
    /// By the index of a part's id.
    rows: Vec<PartRows>,
}

/// Where a part is in the buffer.
#[derive(Clone, Default)]
pub(super) struct PartRows {
    pub(super) instances: Range<u32>,
    /// Four colors to a row, from when the part first has a tint.
    pub(super) colors: Option<Range<u32>>,
}

fn new_draw_set() -> DrawSet {
    let mut def = DrawDef::default();
    (def.layout, def.grouping) = (Layout::Packed, Grouping::Plain);
    DrawSet::new(def)
}

/// Finds some free rows, and grows the buffer if there are none.
fn allocate(
    gpu: &Gpu,
    buffer: &mut Buffer,
    free: &mut RangeAllocator<u32>,
    count: u64,
) -> Result<Range<u32>, Error> {
    // Few sizes leave few gaps.
    let count = count.next_multiple_of(32);
    loop {
        if let Some(rows) =
            u32::try_from(count).ok().and_then(|count| free.allocate_range(count).ok())
        {
            return Ok(rows);
        }
        let (old, mut encoder) =
            (buffer.clone(), gpu.device.create_command_encoder(&Default::default()));
        gpu.reserve(buffer, "instances", old.size() + count * ROW)?;
        encoder.copy_buffer_to_buffer(&old, 0, buffer, 0, old.size());
        gpu.queue.submit([encoder.finish()]);
        free.grow_to((buffer.size() / ROW) as u32);
    }
}

impl Instances {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let buffer =
            gpu.buffer("instances", 1 << 20, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let free_rows = RangeAllocator::new(0..(buffer.size() / ROW) as u32);
        Self { buffer, free_rows, set: new_draw_set(), rows: Vec::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.free_rows.reset();
        self.set = new_draw_set();
    }

    /// Each part, with its rows.
    pub(super) fn parts(&self) -> impl Iterator<Item = (Part<'_>, &PartRows)> {
        self.set.parts().map(|part| (part, &self.rows[part.id().index()]))
    }

    /// Uploads what has changed, and returns the number of bytes. After an error it starts over.
    pub(crate) fn sync(&mut self, gpu: &Gpu, world: &World) -> Result<u64, Error> {
        self.upload(gpu, world).inspect_err(|_| self.clear())
    }

    fn upload(&mut self, gpu: &Gpu, world: &World) -> Result<u64, Error> {
        // The GPU chooses the LODs, so any camera will do.
        let (camera, mut uploaded) = (Camera::orthographic([0.0; 3], 1.0), 0);
        for change in self.set.settle(world, &camera) {
            match change {
                Change::Added(part) => {
                    let (index, count) =
                        (part.id().index(), (part.capacity() * part.stride()) as u64 / ROW);
                    self.rows.resize(self.rows.len().max(index + 1), PartRows::default());
                    let instances = allocate(gpu, &mut self.buffer, &mut self.free_rows, count)?;
                    self.rows[index] = PartRows { instances, colors: None };
                }
                Change::Dirty(part, slots) => {
                    let bytes = slots.start * part.stride()..slots.end * part.stride();
                    let PartRows { instances, colors } = &mut self.rows[part.id().index()];
                    let start = u64::from(instances.start) * ROW + bytes.start as u64;
                    uploaded += bytes.len() as u64;
                    gpu.queue.write_buffer(&self.buffer, start, &part.packed_bytes()[bytes]);
                    if part.tinter().is_none() {
                        continue;
                    }
                    let count = (4 * part.capacity() as u64).div_ceil(ROW);
                    let rows = colors.clone().map_or_else(
                        || allocate(gpu, &mut self.buffer, &mut self.free_rows, count),
                        Ok,
                    )?;
                    let start = u64::from(colors.insert(rows).start) * ROW + 4 * slots.start as u64;
                    let mut bytes = vec![0; 4 * slots.len()];
                    part.write_colors(slots, ColorFormat::Srgba8, &mut bytes)
                        .expect("dirty slots are in use");
                    uploaded += bytes.len() as u64;
                    gpu.queue.write_buffer(&self.buffer, start, &bytes);
                }
                Change::Removed(id) => {
                    let PartRows { instances, colors } = std::mem::take(&mut self.rows[id.index()]);
                    colors
                        .into_iter()
                        .chain([instances])
                        .for_each(|rows| self.free_rows.free_range(rows));
                }
                // Counts, bounds and settings are read again for each frame.
                _ => {}
            }
        }
        Ok(uploaded)
    }
}
