//! One leaf of the k-d tree: the records of up to a few hundred neighboring instances, and their
//! side table.

use crate::Transform;
use crate::follow::BaseGround;
use crate::math::FixedPoint;
use crate::math::Pose;
use crate::math::point_at;

/// The most records in a leaf.
pub(crate) const LEAF: usize = 256;

/// All that is stored for an instance that stands as it was authored.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) point: FixedPoint,
    /// Its slot, with the highest bit set if it is hidden.
    word: u32,
}

const _: () = assert!(size_of::<Record>() == 12);
const HIDDEN: u32 = 1 << 31;

#[inline(always)]
pub(crate) fn slot_in(word: i32) -> usize {
    (word as u32 & !HIDDEN) as usize
}

impl Record {
    pub(crate) fn new(point: FixedPoint, slot: usize) -> Self {
        Self { point, word: slot as u32 }
    }
    /// Returns its slot, with the sign bit set if it is hidden.
    #[inline(always)]
    pub(crate) fn word(self) -> i32 {
        self.word as i32
    }

    #[inline(always)]
    pub(crate) fn slot(self) -> usize {
        slot_in(self.word())
    }

    #[inline(always)]
    pub(super) fn is_hidden(self) -> bool {
        self.word & HIDDEN != 0
    }

    pub(crate) fn set(&mut self, slot: usize, hidden: bool) {
        self.word = slot as u32 | if hidden { HIDDEN } else { 0 };
    }
}

/// The extra data for a displaced instance, which is one that is moved, hidden or anchored.
#[derive(Clone, Copy)]
pub(crate) struct SideEntry {
    pub(crate) authored: Pose,
    /// A [hash](Pose::mark) of its id and pose as `Follow` left them, which shows if the host has
    /// changed it.
    pub(crate) mark: u64,
}

/// All that a leaf stores for one instance. If it has an anchor, it also has a side entry.
#[derive(Clone, Copy)]
pub(crate) struct FullRecord {
    pub(crate) record: Record,
    pub(crate) displaced: Option<SideEntry>,
    pub(crate) anchor: Option<BaseGround>,
}

/// Returns a key that changes if the host changes an instance's id, position or rotation.
pub(crate) fn match_key(transform: &Transform) -> (u64, FixedPoint) {
    (transform.pose().mark(transform.id), point_at(transform.on_plane()))
}

impl FullRecord {
    /// Returns the [`match_key`] of its instance as `Follow` left it, if it has a side entry.
    pub(crate) fn match_key(self) -> Option<(u64, FixedPoint)> {
        Some((self.displaced?.mark, self.record.point))
    }
}

/// The three lists share their indices. So the records with an anchor come first, then the other
/// records with a side entry, and then the rest.
#[derive(Default)]
pub(crate) struct Leaf {
    pub(crate) records: Vec<Record>,
    pub(crate) displaced: Vec<SideEntry>,
    pub(crate) anchors: Vec<BaseGround>,
}

impl Leaf {
    /// Gives a record a side entry, and returns its new index. The records after its old index keep
    /// theirs.
    #[inline(always)]
    pub(crate) fn displace(&mut self, index: usize, displaced: SideEntry) -> usize {
        self.records.swap(index, self.displaced.len());
        self.displaced.push(displaced);
        self.displaced.len() - 1
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, FullRecord { record, displaced, anchor }: FullRecord) {
        self.records.push(record);
        let Some(displaced) = displaced else { return };
        let index = self.displace(self.records.len() - 1, displaced);
        if let Some(base) = anchor {
            self.records.swap(index, self.anchors.len());
            self.displaced.swap(index, self.anchors.len());
            self.anchors.push(base);
        }
    }

    /// Lists the records that have a side entry.
    pub(crate) fn displaced_records(&self) -> impl Iterator<Item = FullRecord> {
        (0..self.displaced.len()).map(|index| self.entry(index))
    }

    pub(crate) fn entry(&self, index: usize) -> FullRecord {
        let (record, displaced) = (self.records[index], self.displaced.get(index).copied());
        FullRecord { record, displaced, anchor: self.anchors.get(index).copied() }
    }

    /// Removes the records for which `leaves` is true, and passes each to `take`. The others keep
    /// their order.
    pub(super) fn extract(
        &mut self,
        leaves: impl Fn(Record, Option<&SideEntry>) -> bool,
        mut take: impl FnMut(FullRecord),
    ) {
        let mut all = self.records.iter().enumerate();
        let first = all.position(|(at, &record)| leaves(record, self.displaced.get(at)));
        let Some(first) = first else { return };
        let [mut records, mut displaced, mut anchors] =
            [first, self.displaced.len(), self.anchors.len()].map(|len| len.min(first));
        for index in first..self.records.len() {
            let entry @ FullRecord { record, displaced: side, anchor } = self.entry(index);
            if leaves(record, side.as_ref()) {
                take(entry);
                continue;
            }
            (self.records[records], records) = (record, records + 1);
            if let Some(side) = side {
                (self.displaced[displaced], displaced) = (side, displaced + 1);
            }
            if let Some(anchor) = anchor {
                (self.anchors[anchors], anchors) = (anchor, anchors + 1);
            }
        }
        self.records.truncate(records);
        self.displaced.truncate(displaced);
        self.anchors.truncate(anchors);
    }

    pub(crate) fn has_room(&self) -> bool {
        self.records.capacity() > self.records.len()
            || self.anchors.capacity() > self.anchors.len()
            || self.displaced.capacity() > self.displaced.len() + self.displaced.len() / 16
    }

    pub(crate) fn trim(&mut self) {
        self.records.shrink_to_fit();
        self.displaced.shrink_to_fit();
        self.anchors.shrink_to_fit();
    }

    /// Drops a record's side entry. The records before it keep their indices.
    pub(crate) fn release(&mut self, index: usize) {
        self.displaced.swap_remove(index);
        self.records.swap(index, self.displaced.len());
    }
}
