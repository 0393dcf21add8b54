//! The records of a leaf that lie in an area.

use super::ROOM;
use crate::follow::area::Area;
use crate::follow::leaf::Leaf;
use crate::simd::Lanes;

#[repr(C, align(64))]
pub(super) struct Selection {
    /// Into the leaf, rising.
    pub(super) indices: [i32; ROOM],
    /// Each record's [word](crate::follow::leaf::Record::word).
    pub(super) words: [i32; ROOM],
    inside: [i32; ROOM],
    pub(super) len: usize,
}

impl Selection {
    pub(super) fn new() -> Self {
        Self { indices: [0; _], words: [0; _], inside: [0; _], len: 0 }
    }

    /// On unedited ground, only those with a side entry can have anywhere to go.
    #[inline(always)]
    pub(super) fn take<L: Lanes>(&mut self, lanes: L, leaf: &Leaf, area: Area, is_edited: bool) {
        let records = if is_edited { &leaf.records[..] } else { &leaf.records[..leaf.kept.len()] };
        for ((inside, word), record) in self.inside.iter_mut().zip(&mut self.words).zip(records) {
            (*inside, *word) = (area.holds(record.point).into(), record.word());
        }
        lanes.int(0).store(&mut self.inside, records.len());
        let mut len = 0;
        for at in (0..records.len()).step_by(L::WIDTH) {
            let keep = lanes.ints(&self.inside, at).equals(1);
            lanes.counting(at).store_kept(keep, &mut self.indices, len);
            lanes.ints(&self.words, at).store_kept(keep, &mut self.words, len);
            len += keep.count();
        }
        self.len = len;
    }

    /// How many of them come before an index.
    pub(super) fn before(&self, index: usize) -> usize {
        self.indices[..self.len].partition_point(|&selected| (selected as usize) < index)
    }
}
