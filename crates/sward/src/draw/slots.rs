//! A part's own copy of its instances, and which of its slots the renderer has yet to upload.
//!
//! The slots stay dense: the last instance fills the gap that a removed one leaves.

use std::ops::Range;

use super::extent::Extent;
use super::source::Source;
use crate::scatter::lattice::{CHUNK_CELLS, ChunkKey};
use crate::{Batch, Instance, Tinter, Transform};

/// A part holds chunks from a block of at most `1 << BLOCK_BITS` chunks along each side.
pub(super) const BLOCK_BITS: u32 = 2;
const IN_BLOCK: i32 = (1 << BLOCK_BITS) - 1;
/// Two dirty ranges with up to this many slots between them are uploaded as one.
const GAP: usize = 4;

/// The instances of one part. A scattered part uses `packed` and `tags`, and a placed part uses
/// `transforms`.
pub(super) struct Slots {
    pub(super) packed: Vec<Instance>,
    /// For each packed instance, the number of its chunk in the block.
    tags: Vec<u8>,
    /// A bit for each tag that may be in use.
    used_tags: u16,
    /// The first chunk of the block.
    block: ChunkKey,
    pub(super) transforms: Vec<Transform>,
    /// It grows as instances come and move, and never shrinks.
    pub(super) extent: Extent,
    /// A bit for each slot.
    dirty: Vec<u64>,
    /// How many instances have taken a new slot since they were last sorted.
    pub(super) displaced: usize,
}

fn extent_of(batch: &Batch<'_>, instances: &[Instance]) -> Extent {
    // As integers, heights compare in the same order, and the loop can use SIMD.
    let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let (mut low, mut high) = ([i32::MAX; 3], [i32::MIN; 3]);
    for instance in instances {
        let (packed, y) = instance.unpack();
        let [x, z] = packed.steps();
        for (axis, value) in [x.get(), ordered(y.to_bits() as i32), z.get()].into_iter().enumerate()
        {
            (low[axis], high[axis]) = (low[axis].min(value), high[axis].max(value));
        }
    }
    let meters = |axis, steps| batch.plan.lattice.meters(batch.key, axis, steps);
    let corner = |[x, y, z]: [i32; 3]| {
        [meters(0, x), f32::from_bits(ordered(y) as u32).into(), meters(1, z)]
    };
    Extent { pivots: [corner(low), corner(high)], max_scale: batch.scale_range()[1] }
}

impl Slots {
    pub(super) fn new() -> Self {
        let (packed, tags, used_tags, block, transforms, dirty, displaced) = Default::default();
        Self { packed, tags, used_tags, block, transforms, extent: Extent::EMPTY, dirty, displaced }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.packed.len() + self.transforms.len()
    }

    /// Sward's own bytes for all slots.
    pub(super) fn bytes(&self) -> &[u8] {
        match self.transforms.is_empty() {
            true => bytemuck::cast_slice(&self.packed),
            false => bytemuck::cast_slice(&self.transforms),
        }
    }

    /// The chunk that the packed instance in a slot belongs to.
    #[inline]
    pub(super) fn chunk_of(&self, slot: usize) -> ChunkKey {
        let tag = i32::from(self.tags[slot]);
        [self.block[0] + (tag & IN_BLOCK), self.block[1] + (tag >> BLOCK_BITS)]
    }

    /// Cuts some slots into runs of packed instances that are from one chunk.
    pub(super) fn by_chunk(
        &self,
        slots: Range<usize>,
    ) -> impl Iterator<Item = (ChunkKey, &[Instance])> {
        let mut start = slots.start;
        std::iter::from_fn(move || {
            let tags = &self.tags[start..slots.end];
            let first = *tags.first()?;
            // Comparing 16 at a time is much faster on the usual long runs.
            let whole =
                16 * tags.as_chunks().0.iter().take_while(|&&run| run == [first; 16]).count();
            let count = whole + tags[whole..].iter().take_while(|&&tag| tag == first).count();
            start += count;
            Some((self.chunk_of(start - count), &self.packed[start - count..start]))
        })
    }

    /// The instance in a slot, expanded.
    pub(super) fn transform(&self, source: &Source, slot: usize) -> Option<Transform> {
        match source {
            Source::Layer(layer) => {
                let instance = *self.packed.get(slot)?;
                Some(layer.unpacker(self.chunk_of(slot)).placement(instance).into())
            }
            // The bits above its variation have its tint.
            Source::OnSurfaces { .. } => self
                .transforms
                .get(slot)
                .map(|&own| Transform { custom: own.custom & 0xffff, ..own }),
            _ => self.transforms.get(slot).copied(),
        }
    }

    /// The position, the scale and the variation of the instance in a slot that is in use.
    #[inline]
    pub(super) fn pivot(&self, source: &Source, slot: usize) -> (Extent, f32) {
        let Source::Layer(layer) = source else {
            let transform = &self.transforms[slot];
            return (Extent::of_one(transform.position, transform.scale), transform.variation());
        };
        let (batch, instance) = (layer.unpacker(self.chunk_of(slot)), self.packed[slot]);
        let extent = Extent::of_one(batch.position(instance), [batch.scale(instance); 3]);
        (extent, batch.variation(instance))
    }

    /// The sRGB colors of the instances in some slots that are in use. With no tinter they are white.
    pub(super) fn colors<'a>(
        &'a self,
        source: &'a Source,
        tinter: Option<&'a Tinter>,
        slots: Range<usize>,
    ) -> impl Iterator<Item = [u8; 3]> + 'a {
        let mut color_of = tinter.map(Tinter::colors);
        let stored = tinter.filter(|_| matches!(source, Source::OnSurfaces { .. }));
        slots.map(move |slot| {
            if let Some(tinter) = stored {
                return tinter.color_at(self.transforms[slot].custom >> 16);
            }
            color_of.as_mut().map_or([255; 3], |color_of| {
                let (extent, variation) = self.pivot(source, slot);
                color_of(extent.pivots[0], variation)
            })
        })
    }

    /// Makes `new` all the instances that this part has of the chunk of `batch`, and writes as few
    /// slots as it can. Returns whether anything changed.
    pub(super) fn set_chunk(&mut self, batch: &Batch<'_>, new: &[Instance]) -> bool {
        let [column, row] = batch.key.map(|at| at & IN_BLOCK);
        let tag = (column | row << BLOCK_BITS) as u8;
        let used_before = self.used_tags;
        self.block = batch.key.map(|at| at & !IN_BLOCK);
        self.used_tags = used_before & !(1 << tag) | u16::from(!new.is_empty()) << tag;
        if !new.is_empty() {
            self.extent = self.extent.union(extent_of(batch, new));
        }
        if self.used_tags == 0 {
            (self.packed, self.tags) = Default::default();
            true
        } else if used_before >> tag & 1 == 0 {
            self.append(tag, new);
            !new.is_empty()
        } else {
            self.merge(tag, new)
        }
    }

    fn append(&mut self, tag: u8, new: &[Instance]) {
        let start = self.len();
        self.packed.extend_from_slice(new);
        self.tags.resize(self.packed.len(), tag);
        self.mark(start..self.len());
        self.displaced += new.len();
    }

    /// Matches the old instances of a chunk with the new ones by their cells.
    fn merge(&mut self, tag: u8, new: &[Instance]) -> bool {
        let mut unmatched = [None; CHUNK_CELLS];
        new.iter().zip(0u16..).for_each(|(one, index)| unmatched[one.cell_index()] = Some(index));
        let mut has_changed = false;
        // Backwards, so that the instance that fills a gap has been dealt with already.
        for slot in (0..self.len()).rev() {
            if self.tags[slot] != tag {
                continue;
            }
            let old = self.packed[slot];
            match unmatched[old.cell_index()].take().map(|index| new[usize::from(index)]) {
                Some(same) if same == old => continue,
                Some(moved) => self.packed[slot] = moved,
                None => {
                    self.packed.swap_remove(slot);
                    self.tags.swap_remove(slot);
                    self.displaced += 1;
                }
            }
            self.mark(slot..slot + 1);
            has_changed = true;
        }
        let added = new.iter().filter(|one| unmatched[one.cell_index()].is_some());
        let added = Vec::from_iter(added.copied());
        self.append(tag, &added);
        has_changed || !added.is_empty()
    }

    /// Writes a placed instance to a slot that is in use, or to the first free one.
    pub(super) fn put(&mut self, slot: usize, transform: &Transform) {
        if let Some(old) = self.transforms.get_mut(slot) {
            *old = *transform;
        } else {
            self.transforms.push(*transform);
            self.displaced += 1;
        }
        self.extent = self.extent.union(Extent::of_one(transform.position, transform.scale));
        self.mark(slot..slot + 1);
    }

    /// Removes a placed instance, and returns the id of the one that takes its slot.
    pub(super) fn remove(&mut self, slot: usize) -> Option<u64> {
        self.transforms.swap_remove(slot);
        self.mark(slot..slot + 1);
        self.displaced += 1;
        self.transforms.get(slot).map(|filler| filler.id)
    }

    /// Moves the instance in slot `order[n]` to slot `n`.
    pub(super) fn reorder(&mut self, order: &[usize]) {
        fn permute<T: Copy>(values: &mut Vec<T>, order: &[usize]) {
            if !values.is_empty() {
                *values = order.iter().map(|&from| values[from]).collect();
            }
        }
        permute(&mut self.packed, order);
        permute(&mut self.tags, order);
        permute(&mut self.transforms, order);
        (0..order.len()).filter(|&to| order[to] != to).for_each(|to| self.mark(to..to + 1));
        self.displaced = 0;
    }

    /// Notes that some slots must be uploaded.
    pub(super) fn mark(&mut self, Range { mut start, end }: Range<usize>) {
        self.dirty.resize(self.dirty.len().max(end.div_ceil(64)), 0);
        while start < end {
            let count = (end - start).min(64 - start % 64);
            self.dirty[start / 64] |= u64::MAX >> (64 - count) << (start % 64);
            start += count;
        }
    }

    /// The ranges of slots in use that must be uploaded. They then count as uploaded.
    pub(super) fn take_dirty(&mut self) -> Vec<Range<usize>> {
        let (mut ranges, len) = (Vec::<Range<usize>>::new(), self.len());
        for (at, mut word) in std::mem::take(&mut self.dirty).into_iter().enumerate() {
            while word != 0 {
                let first = word.trailing_zeros();
                let after = first + (word >> first).trailing_ones();
                word &= u64::MAX.checked_shl(after).unwrap_or(0);
                let [start, end] = [first, after].map(|bit| (64 * at + bit as usize).min(len));
                match ranges.last_mut() {
                    _ if start == end => {}
                    Some(last) if start - last.end <= GAP => last.end = end,
                    _ => ranges.push(start..end),
                }
            }
        }
        ranges
    }
}
