//! Adds and removes the instances of one batch in place, in its chunk's buffer.
//!
//! A batch's slots have three sections with no gaps: the shown instances, then the hidden ones, and
//! then the removed ones. Any change moves at most one instance of each section.

use super::buffers::Buffer;
use crate::Instance;
use crate::scatter::mesh_box::BoxCorners;
use crate::scatter::{Span, SpanCounts};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    Shown,
    /// The follow rule hides these.
    Hidden,
    /// These are stored so that bringing one back does not have to find out whether it grows.
    Removed,
}

/// One batch, while it is being changed. Call [`finish`](Self::finish) afterward.
pub(super) struct BatchSlots<'a> {
    buffer: &'a mut Buffer,
    /// The index of the batch's span.
    index: usize,
    start: usize,
    /// The slot after the last of each section.
    ends: [usize; 3],
    /// How many slots the batch takes up in the buffer.
    room: usize,
}

impl<'a> BatchSlots<'a> {
    pub(super) fn open(buffer: &'a mut Buffer, index: usize) -> Self {
        let span = &buffer.spans[index];
        let (start, room) = (span.shown().start, span.capacity());
        Self { ends: [span.shown().len(), span.whole().len(), room], buffer, index, start, room }
    }

    pub(super) fn shown(&self) -> &[Instance] {
        &self.buffer.instances[self.start..][..self.ends[0]]
    }

    pub(super) fn get(&self, slot: usize) -> (Instance, Section) {
        let section = match slot {
            _ if slot < self.ends[0] => Section::Shown,
            _ if slot < self.ends[1] => Section::Hidden,
            _ => Section::Removed,
        };
        (self.buffer.instances[self.start + slot], section)
    }

    pub(super) fn set(&mut self, slot: usize, instance: Instance) {
        self.buffer.set(self.start + slot, instance);
    }

    /// Takes an instance out. The last of its section fills its slot, and no lower slot changes.
    pub(super) fn take_out(&mut self, slot: usize) {
        let (mut gap, (_, section)) = (slot, self.get(slot));
        for section in section as usize..3 {
            self.ends[section] -= 1;
            let last = self.ends[section];
            self.set(gap, self.get(last).0);
            gap = last;
        }
    }

    /// Leaves room for exactly `count` more instances. If that changes the batch's size, which only
    /// happens to a mesh that regrows, the later batches move along the buffer.
    pub(super) fn make_room(&mut self, count: usize) {
        let (old, new) = (self.room, self.ends[2] + count);
        if new != old {
            self.buffer.move_tail(self.start + old, self.start + new);
            for later in &mut self.buffer.spans[self.index + 1..] {
                *later = later.moved_to(later.shown().start + new - old);
            }
            self.room = new;
        }
    }

    /// Puts an instance at the end of a section, and returns its slot. There must be room.
    pub(super) fn put(&mut self, instance: Instance, section: Section) -> usize {
        for later in (section as usize + 1..3).rev() {
            let (first, end) = (self.ends[later - 1], self.ends[later]);
            self.set(end, self.get(first).0);
            self.ends[later] += 1;
        }
        let slot = self.ends[section as usize];
        self.ends[section as usize] += 1;
        self.set(slot, instance);
        slot
    }

    pub(super) fn finish(self, bounds: BoxCorners) {
        let [shown, standing, all] = self.ends;
        debug_assert_eq!(all, self.room, "the batch has a gap");
        let counts = SpanCounts { shown, hidden: standing - shown, removed: all - standing };
        let span = &mut self.buffer.spans[self.index];
        *span = Span::new(span.mesh(), self.start, counts, bounds);
    }
}
