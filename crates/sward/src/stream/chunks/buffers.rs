//! The instance buffers of resident chunks, and the pool of spare ones.

use crate::Instance;
use crate::scatter::{CHUNK_CELLS, Span};

/// A buffer's capacity is a multiple of this many instances.
const GRAIN: usize = 16;

/// One chunk's instances, grouped by mesh.
pub(crate) struct Buffer {
    pub(crate) instances: Vec<Instance>,
    pub(crate) spans: Vec<Span>,
    next: Option<Box<Buffer>>,
}

impl Buffer {
    pub(crate) fn with_room(instances: usize) -> Box<Self> {
        let instances = Vec::with_capacity(instances.next_multiple_of(GRAIN));
        Box::new(Self { instances, spans: Vec::new(), next: None })
    }

    pub(crate) fn fill(&mut self, instances: &[Instance], spans: &[Span]) {
        self.instances.clear();
        if instances.len() > self.instances.capacity() {
            self.instances.reserve_exact(instances.len().next_multiple_of(GRAIN));
        }
        self.instances.extend_from_slice(instances);
        self.spans.clear();
        self.spans.reserve_exact(spans.len());
        self.spans.extend_from_slice(spans);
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
