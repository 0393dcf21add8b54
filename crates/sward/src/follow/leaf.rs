//! The records of a few hundred neighboring instances, and their side table.

use super::area::Point;
use super::basis::Basis;
use crate::math::transform::Pose;

/// The most records in a leaf.
pub(super) const LEAF: usize = 256;

/// All that is known of an instance that stands as it was authored.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(super) point: Point,
    /// Its slot, and in the highest bit whether it is hidden.
    word: u32,
}

const _: () = assert!(size_of::<Record>() == 12);
const HIDDEN: u32 = 1 << 31;

#[inline(always)]
pub(super) fn slot_in(word: i32) -> usize {
    (word as u32 & !HIDDEN) as usize
}

impl Record {
    pub(super) fn new(point: Point, slot: usize) -> Self {
        Self { point, word: slot as u32 }
    }
    /// Its slot, with the sign bit set if it is hidden.
    #[inline(always)]
    pub(super) fn word(self) -> i32 {
        self.word as i32
    }

    #[inline(always)]
    pub(super) fn slot(self) -> usize {
        slot_in(self.word())
    }

    #[inline(always)]
    pub(super) fn is_hidden(self) -> bool {
        self.word & HIDDEN != 0
    }

    pub(super) fn set(&mut self, slot: usize, hidden: bool) {
        self.word = slot as u32 | if hidden { HIDDEN } else { 0 };
    }
}

/// The side table's entry for an instance that is moved, hidden or anchored.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    pub(super) authored: Pose,
    /// The [mark](Pose::mark) of its pose as it was left.
    pub(super) mark: u64,
}

/// All that a leaf holds of one instance. With an anchor, it has a side entry.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) record: Record,
    pub(super) kept: Option<Kept>,
    pub(super) anchor: Option<Basis>,
}

impl Entry {
    /// What tells its instance, as that was left, from any other.
    pub(super) fn identity(self) -> Option<(u64, Point)> {
        Some((self.kept?.mark, self.record.point))
    }
}

/// The first records have an anchor, those and the next have a side entry, and the rest neither.
#[derive(Default)]
pub(super) struct Leaf {
    pub(super) records: Vec<Record>,
    pub(super) kept: Vec<Kept>,
    pub(super) anchors: Vec<Basis>,
}

impl Leaf {
    /// Gives a record a side entry, and returns its new index. Later records keep theirs.
    #[inline(always)]
    pub(super) fn keep(&mut self, index: usize, kept: Kept) -> usize {
        self.records.swap(index, self.kept.len());
        self.kept.push(kept);
        self.kept.len() - 1
    }

    #[inline(always)]
    pub(super) fn push(&mut self, Entry { record, kept, anchor }: Entry) {
        self.records.push(record);
        let Some(index) = kept.map(|kept| self.keep(self.records.len() - 1, kept)) else { return };
        if let Some(basis) = anchor {
            self.records.swap(index, self.anchors.len());
            self.kept.swap(index, self.anchors.len());
            self.anchors.push(basis);
        }
    }

    /// Those that have a side entry.
    pub(super) fn kept_entries(&self) -> impl Iterator<Item = Entry> {
        (0..self.kept.len()).map(|index| self.entry(index))
    }

    fn entry(&self, index: usize) -> Entry {
        let (kept, anchor) = (self.kept.get(index).copied(), self.anchors.get(index).copied());
        Entry { record: self.records[index], kept, anchor }
    }

    /// Hands over the entries that `leaves` says so of. The others keep their order.
    pub(super) fn extract(
        &mut self,
        leaves: impl Fn(Record, Option<&Kept>) -> bool,
        mut take: impl FnMut(Entry),
    ) {
        let first = self
            .records
            .iter()
            .enumerate()
            .position(|(at, &record)| leaves(record, self.kept.get(at)));
        let Some(first) = first else { return };
        let [mut records, mut kept, mut anchors] =
            [first, self.kept.len(), self.anchors.len()].map(|len| len.min(first));
        for index in first..self.records.len() {
            let entry @ Entry { record, kept: side, anchor } = self.entry(index);
            if leaves(record, side.as_ref()) {
                take(entry);
                continue;
            }
            (self.records[records], records) = (record, records + 1);
            if let Some(side) = side {
                (self.kept[kept], kept) = (side, kept + 1);
            }
            if let Some(anchor) = anchor {
                (self.anchors[anchors], anchors) = (anchor, anchors + 1);
            }
        }
        self.records.truncate(records);
        self.kept.truncate(kept);
        self.anchors.truncate(anchors);
    }

    pub(super) fn has_room(&self) -> bool {
        self.records.capacity() > self.records.len()
            || self.anchors.capacity() > self.anchors.len()
            || self.kept.capacity() > self.kept.len() + self.kept.len() / 16
    }

    pub(super) fn trim(&mut self) {
        self.records.shrink_to_fit();
        self.kept.shrink_to_fit();
        self.anchors.shrink_to_fit();
    }

    /// Drops a side entry. Earlier records keep their indices.
    pub(super) fn release(&mut self, index: usize) {
        self.kept.swap_remove(index);
        self.records.swap(index, self.kept.len());
    }
}
