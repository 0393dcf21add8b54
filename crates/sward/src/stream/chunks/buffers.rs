//! The instance buffers of resident chunks, and the pool of spare ones.

use super::block_masks::{BlockMasks, Runs};
use crate::Instance;
use crate::scatter::{CHUNK_CELLS, Span};

/// A buffer's capacity is a multiple of this many instances.
const GRAIN: usize = 16;

/// One chunk's instances, grouped by mesh. That includes the hidden and the removed ones.
#[repr(C)] // The first masks share a cache line with the two lists.
pub(crate) struct Buffer {
    pub(crate) instances: Vec<Instance>,
    pub(crate) spans: Vec<Span>,
    pub(super) masks: BlockMasks,
    next: Option<Box<Buffer>>,
}

impl Buffer {
    pub(crate) fn with_room(instances: usize) -> Box<Self> {
        let instances = Vec::with_capacity(instances.next_multiple_of(GRAIN));
        Box::new(Self { instances, spans: Vec::new(), masks: BlockMasks::EMPTY, next: None })
    }

    /// Empties the buffer, and makes room for a number of instances and spans.
    pub(super) fn clear(&mut self, instances: usize, spans: usize) {
        self.instances.clear();
        self.make_room(instances);
        self.spans.clear();
        self.spans.reserve_exact(spans);
    }

    fn make_room(&mut self, total: usize) {
        if total > self.instances.capacity() {
            self.instances.reserve_exact(total.next_multiple_of(GRAIN) - self.instances.len());
        }
    }

    /// Takes a copy of what the kernel has grown.
    pub(super) fn fill(&mut self, instances: &[Instance], spans: &[Span]) {
        self.clear(instances.len(), spans.len());
        self.instances.extend_from_slice(instances);
        self.spans.extend_from_slice(spans);
        self.masks = BlockMasks::EMPTY;
        for span in spans {
            self.masks.add_sorted(instances, span.shown());
            self.masks.add_sorted(instances, span.shown().end..span.whole().end);
        }
    }

    pub(super) fn set(&mut self, index: usize, instance: Instance) {
        self.instances[index] = instance;
        self.masks.add(index, instance);
    }

    /// Moves all the instances from one index on to another index, which changes the length.
    pub(super) fn move_tail(&mut self, from: usize, to: usize) {
        let old = self.instances.len();
        let new = old + to - from;
        self.make_room(new);
        self.instances.resize(old.max(new), bytemuck::Zeroable::zeroed());
        self.instances.copy_within(from..old, to);
        self.instances.truncate(new);
        self.masks = BlockMasks::of(&self.instances);
    }

    /// Returns the runs that may have an instance between two columns and rows of the chunk.
    #[inline]
    pub(crate) fn runs_in(&self, corners: [[i32; 2]; 2]) -> Runs {
        self.masks.runs_in(corners, self.instances.len())
    }

    /// Returns the span that an index of the instances belongs to.
    pub(super) fn span_at(&self, index: usize) -> &Span {
        &self.spans[self.spans.partition_point(|span| span.shown().start <= index) - 1]
    }

    pub(crate) fn bytes(&self) -> usize {
        self.instances.capacity() * size_of::<Instance>()
    }
}

/// A linked list of buffers. The links are in the buffers, so pushing one never allocates.
#[derive(Default)]
pub(crate) struct BufferStack {
    top: Option<Box<Buffer>>,
    pub(crate) len: usize,
}

impl BufferStack {
    pub(crate) fn push(&mut self, mut buffer: Box<Buffer>) {
        buffer.next = self.top.take();
        self.top = Some(buffer);
        self.len += 1;
    }

    pub(crate) fn pop(&mut self) -> Option<Box<Buffer>> {
        let mut buffer = self.top.take()?;
        self.top = buffer.next.take();
        self.len -= 1;
        Some(buffer)
    }
}

impl Drop for BufferStack {
    /// Drops the buffers one at a time, because dropping the whole chain would recurse once for
    /// each.
    fn drop(&mut self) {
        while self.pop().is_some() {}
    }
}

/// Spare buffers, with one list for each capacity.
pub(crate) struct BufferPool {
    classes: [BufferStack; CHUNK_CELLS / GRAIN + 1],
    pub(crate) bytes: usize,
}

impl Default for BufferPool {
    fn default() -> Self {
        Self { classes: std::array::from_fn(|_| BufferStack::default()), bytes: 0 }
    }
}

impl BufferPool {
    pub(crate) fn put(&mut self, buffer: Box<Buffer>) {
        self.bytes += buffer.bytes();
        let class = (buffer.instances.capacity() / GRAIN).min(CHUNK_CELLS / GRAIN);
        self.classes[class].push(buffer);
    }

    /// Takes the smallest buffer that is large enough, unless it would waste more than about an
    /// eighth.
    pub(crate) fn take(&mut self, instances: usize) -> Option<Box<Buffer>> {
        let class = instances.div_ceil(GRAIN);
        let buffer =
            self.classes[class..].iter_mut().take(class / 8 + 2).find_map(BufferStack::pop)?;
        self.bytes -= buffer.bytes();
        Some(buffer)
    }

    /// Takes a buffer from the longest list, where it is least likely to be missed.
    pub(crate) fn take_surplus(&mut self) -> Option<Box<Buffer>> {
        let buffer = self.classes.iter_mut().rev().max_by_key(|class| class.len)?.pop()?;
        self.bytes -= buffer.bytes();
        Some(buffer)
    }
}
