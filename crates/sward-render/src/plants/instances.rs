//! The world's instances in one buffer, byte for byte, kept up by events.

use std::collections::BTreeMap;
use std::ops::Range;

use range_alloc::RangeAllocator;
use sward::{BatchId, Event, FollowEvent, Owner, PlacedId, Transform, World};
use wgpu::{Buffer, BufferUsages};

use crate::Error;
use crate::gpu::Gpu;

/// A scattered instance takes one row, and a placed one four.
const ROW: u64 = 16;
pub(super) const PLACED_ROWS: u32 = (size_of::<Transform>() as u64 / ROW) as u32;
/// Two changed runs of a group with this many slots between them are uploaded as one.
const GAP: usize = 8;

pub(crate) struct Instances {
    pub(super) buffer: Buffer,
    rows: RangeAllocator<u32>,
    /// The rows of each batch and placed group.
    pub(super) owners: BTreeMap<Owner, Range<u32>>,
    has_begun: bool,
}

impl Instances {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let buffer =
            gpu.buffer("instances", 1 << 20, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        Self {
            rows: RangeAllocator::new(0..(buffer.size() / ROW) as u32),
            buffer,
            owners: BTreeMap::new(),
            has_begun: false,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.rows.reset();
        (self.owners, self.has_begun) = Default::default();
    }

    /// Returns the bytes that it uploaded.
    pub(crate) fn take_events(&mut self, gpu: &Gpu, world: &World) -> Result<u64, Error> {
        let (events, follow_events, mut bytes) = (world.events(), world.follow_events(), 0);
        if !std::mem::replace(&mut self.has_begun, true) {
            for (id, _) in world.batches() {
                bytes += self.put_batch(gpu, world, id, None)?;
            }
            for (id, _) in world.placed_groups() {
                bytes += self.put_group(gpu, world, id, true)?;
            }
            return Ok(bytes);
        }
        // A batch that a blocking call brought, and the next tick took, is in none of that tick's events.
        let is_gone =
            |owner: &&Owner| matches!(owner, Owner::Batch(id) if world.batch(*id).is_none());
        for owner in Vec::from_iter(self.owners.keys().filter(is_gone).copied()) {
            self.free(owner);
        }
        for &event in events {
            match event {
                Event::BatchAdded(id) => bytes += self.put_batch(gpu, world, id, None)?,
                Event::BatchChanged(id, slots) => {
                    bytes += self.put_batch(gpu, world, id, Some(slots))?
                }
                // Settings are read anew for each frame.
                _ => {}
            }
        }
        for &event in follow_events {
            match event {
                FollowEvent::Changed(Owner::Placed(id)) => {
                    bytes += self.put_group(gpu, world, id, false)?
                }
                FollowEvent::Untracked(owner) => self.free(owner),
                _ => {}
            }
        }
        Ok(bytes)
    }

    fn free(&mut self, owner: Owner) {
        self.owners.remove(&owner).into_iter().for_each(|rows| self.rows.free_range(rows));
    }

    /// The byte at which an owner has room for some rows, and whether that room is new.
    fn room(&mut self, gpu: &Gpu, owner: Owner, count: u64) -> Result<(u64, bool), Error> {
        if let Some(rows) = self.owners.get(&owner).filter(|rows| rows.len() as u64 >= count) {
            return Ok((u64::from(rows.start) * ROW, false));
        }
        self.free(owner);
        // Few sizes leave few gaps.
        let count = count.max(1).next_multiple_of(32);
        loop {
            if let Some(rows) =
                u32::try_from(count).ok().and_then(|count| self.rows.allocate_range(count).ok())
            {
                return Ok((u64::from(self.owners.entry(owner).or_insert(rows).start) * ROW, true));
            }
            let (old, mut encoder) =
                (self.buffer.clone(), gpu.device.create_command_encoder(&Default::default()));
            gpu.reserve(&mut self.buffer, "instances", old.size() + count * ROW)?;
            encoder.copy_buffer_to_buffer(&old, 0, &self.buffer, 0, old.size());
            gpu.queue.submit([encoder.finish()]);
            self.rows.grow_to((self.buffer.size() / ROW) as u32);
        }
    }

    fn put_batch(
        &mut self,
        gpu: &Gpu,
        world: &World,
        id: BatchId,
        slots: Option<[u32; 2]>,
    ) -> Result<u64, Error> {
        let Some(batch) = world.batch(id) else { return Ok(0) };
        let (start, is_new) = self.room(gpu, Owner::Batch(id), batch.capacity() as u64)?;
        let [from, to] = slots
            .filter(|_| !is_new)
            .unwrap_or([0, batch.instances().len() as u32])
            .map(|slot| u64::from(slot) * ROW);
        gpu.queue.write_buffer(
            &self.buffer,
            start + from,
            &batch.bytes()[from as usize..to as usize],
        );
        Ok(to - from)
    }

    fn put_group(
        &mut self,
        gpu: &Gpu,
        world: &World,
        id: PlacedId,
        is_whole: bool,
    ) -> Result<u64, Error> {
        let Some(group) = world.placed(id) else { return Ok(0) };
        let (shown, size) = (group.shown(), size_of::<Transform>());
        let (start, is_new) = self.room(
            gpu,
            Owner::Placed(id),
            ((shown.len() + group.hidden().len()) * size) as u64 / ROW,
        )?;
        let whole = (is_whole || is_new).then_some(0..shown.len() + group.hidden().len());
        let runs = group.changed(GAP).filter(|_| !is_whole && !is_new).chain(whole);
        // The hidden ones go up too, since a registration may count some as shown with no event.
        let upload = |run: Range<usize>| {
            let parts = [(0, shown), (shown.len(), group.hidden())].map(|(first, all)| {
                let [from, to] =
                    [run.start, run.end].map(|slot| slot.saturating_sub(first).min(all.len()));
                gpu.queue.write_buffer(
                    &self.buffer,
                    start + ((first + from) * size) as u64,
                    bytemuck::cast_slice(&all[from..to]),
                );
                ((to - from) * size) as u64
            });
            parts[0] + parts[1]
        };
        Ok(runs.map(upload).sum())
    }
}
