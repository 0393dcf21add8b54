//! One leaf of the k-d tree: the records of up to a few hundred neighboring instances, and their
//! side tables.

use super::records::{FullRecord, Record, RestingEntry, SideEntry, match_key};
use crate::Transform;
use crate::follow::BaseGround;
use crate::math::FixedRect;

/// The most records in a leaf.
pub(crate) const LEAF: usize = 256;

/// The records are in four runs: those with a side entry and an anchor, those with only a side
/// entry, those with neither, and the resting ones. So `displaced` and `anchors` share their indices
/// with `records`, and `resting` lines up with its end.
#[derive(Default)]
pub(crate) struct Leaf {
    pub(crate) records: Vec<Record>,
    pub(crate) displaced: Vec<SideEntry>,
    pub(crate) anchors: Vec<BaseGround>,
    pub(super) resting: Vec<RestingEntry>,
}

impl Leaf {
    pub(super) fn with_capacity(records: usize) -> Self {
        Self { records: Vec::with_capacity(records), ..Self::default() }
    }

    #[inline(always)]
    fn first_resting(&self) -> usize {
        self.records.len() - self.resting.len()
    }

    /// The records that are not displaced.
    pub(crate) fn plain(&self) -> &[Record] {
        &self.records[self.displaced.len()..self.first_resting()]
    }

    pub(crate) fn displaced_count(&self) -> usize {
        self.displaced.len() + self.resting.len()
    }

    /// Gives a plain record a side entry, and returns its new index. The records after its old index
    /// keep theirs.
    #[inline(always)]
    pub(crate) fn displace(&mut self, index: usize, displaced: SideEntry) -> usize {
        self.records.swap(index, self.displaced.len());
        self.displaced.push(displaced);
        self.displaced.len() - 1
    }

    /// Drops the side entry of a record that has no anchor. The records before it keep their indices.
    pub(crate) fn release(&mut self, index: usize) {
        self.displaced.swap_remove(index);
        self.records.swap(index, self.displaced.len());
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, FullRecord { record, mark, authored, anchor }: FullRecord) {
        if let (Some(mark), None, Some(anchor)) = (mark, authored, anchor) {
            self.records.push(record);
            return self.resting.push(RestingEntry { mark, anchor });
        }
        let index = self.first_resting();
        self.records.insert(index, record);
        let Some((mark, authored)) = mark.zip(authored) else { return };
        let index = self.displace(index, SideEntry { authored, mark });
        if let Some(base) = anchor {
            self.records.swap(index, self.anchors.len());
            self.displaced.swap(index, self.anchors.len());
            self.anchors.push(base);
        }
    }

    #[inline(always)]
    pub(crate) fn entry(&self, index: usize) -> FullRecord {
        let (record, side) = (self.records[index], self.displaced.get(index));
        let resting = self.resting.get(index.wrapping_sub(self.first_resting())).copied();
        FullRecord {
            record,
            mark: side.map(|side| side.mark).or(resting.map(|resting| resting.mark)),
            authored: side.map(|side| side.authored),
            anchor: self.anchors.get(index).copied().or(resting.map(|resting| resting.anchor)),
        }
    }

    pub(crate) fn displaced_records(&self) -> impl Iterator<Item = FullRecord> {
        let indices = (0..self.displaced.len()).chain(self.first_resting()..self.records.len());
        indices.map(|index| self.entry(index))
    }

    pub(super) fn remove(&mut self, index: usize) -> FullRecord {
        fn remove_any<T>(list: &mut Vec<T>, index: usize) {
            if index < list.len() {
                list.remove(index);
            }
        }
        let (entry, among_resting) = (self.entry(index), index.wrapping_sub(self.first_resting()));
        self.records.remove(index);
        remove_any(&mut self.displaced, index);
        remove_any(&mut self.anchors, index);
        remove_any(&mut self.resting, among_resting);
        entry
    }

    /// Removes the records for which `leaves` is true, and passes each to `take`. The others keep
    /// their order.
    #[inline]
    pub(super) fn extract(
        &mut self,
        leaves: impl Fn(&FullRecord) -> bool,
        mut take: impl FnMut(FullRecord),
    ) {
        fn remove_all<T>(list: &mut Vec<T>, is_taken: &[bool]) {
            let mut is_taken = is_taken.iter();
            list.retain(|_| is_taken.next() == Some(&false));
        }
        let (mut is_taken, first_resting) = ([false; LEAF], self.first_resting());
        for (index, is_taken) in is_taken[..self.records.len()].iter_mut().enumerate() {
            let entry = self.entry(index);
            if leaves(&entry) {
                *is_taken = true;
                take(entry);
            }
        }
        if is_taken != [false; LEAF] {
            remove_all(&mut self.records, &is_taken);
            remove_all(&mut self.displaced, &is_taken);
            remove_all(&mut self.anchors, &is_taken);
            remove_all(&mut self.resting, &is_taken[first_resting..]);
        }
    }

    /// Gives the resting records side entries if any of them is in an area, so that an update can
    /// move them. It fails if the host has changed one, whose transform is then not the authored one.
    pub(crate) fn wake(&mut self, area: FixedRect, transforms: &[Transform]) -> Option<()> {
        let records = &self.records[self.first_resting()..];
        if records.iter().any(|record| area.contains(record.point)) {
            let is_as_left = |(record, resting): (&Record, &RestingEntry)| {
                match_key(&transforms[record.slot()]) == (resting.mark, record.point)
            };
            records.iter().zip(&self.resting).all(is_as_left).then_some(())?;
            let resting = std::mem::take(&mut self.resting);
            let sides = records.iter().zip(&resting).map(|(record, resting)| SideEntry {
                authored: transforms[record.slot()].pose(),
                mark: resting.mark,
            });
            self.displaced.splice(..0, sides);
            self.anchors.splice(..0, resting.iter().map(|resting| resting.anchor));
            self.records.rotate_right(resting.len());
        }
        Some(())
    }

    /// Drops the side entries of the anchored instances that stand as they were put.
    pub(crate) fn rest(&mut self, transforms: &[Transform]) {
        let is_as_put = |FullRecord { record, authored, anchor, .. }: &FullRecord| {
            anchor.is_some()
                && !record.is_hidden()
                && authored.is_some_and(|pose| pose == transforms[record.slot()].pose())
        };
        if !self.anchors.is_empty() {
            let mut resting = Vec::new();
            self.extract(is_as_put, |entry| resting.push(FullRecord { authored: None, ..entry }));
            resting.into_iter().for_each(|entry| self.push(entry));
        }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.records.capacity() > self.records.len()
            || self.anchors.capacity() > self.anchors.len()
            || self.resting.capacity() > self.resting.len()
            || self.displaced.capacity() > self.displaced.len() + self.displaced.len() / 16
    }

    pub(crate) fn trim(&mut self) {
        self.records.shrink_to_fit();
        self.displaced.shrink_to_fit();
        self.anchors.shrink_to_fit();
        self.resting.shrink_to_fit();
    }
}
