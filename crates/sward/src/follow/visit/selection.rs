//! The records of a leaf that lie in an area.

use super::ROOM;
use crate::follow::area::{Area, Point};
use crate::follow::leaf::Leaf;
use crate::math::simd::Lanes;

#[repr(C, align(64))]
pub(super) struct Selection {
    /// Into the leaf, rising.
    pub(super) indices: [i32; ROOM],
    /// Each record's [word](crate::follow::leaf::Record::word).
    pub(super) words: [i32; ROOM],
    /// Each record's point, [folded](folded).
    pub(super) points: [i32; ROOM],
    inside: [i32; ROOM],
    pub(super) len: usize,
    /// How many of them have a side entry.
    pub(super) kept: usize,
}

/// Both coordinates in one word, which is enough to notice that an instance has been moved.
#[inline(always)]
pub(super) fn folded([x, z]: Point) -> i32 {
    x ^ z.rotate_left(16)
}

impl Selection {
    pub(super) fn new() -> Self {
        Self { indices: [0; _], words: [0; _], points: [0; _], inside: [0; _], len: 0, kept: 0 }
    }

    /// On unedited ground, only those with a side entry can have anywhere to go.
    #[inline(always)]
    pub(super) fn take<L: Lanes>(&mut self, lanes: L, leaf: &Leaf, area: Area, is_edited: bool) {
        let records = if is_edited { &leaf.records[..] } else { &leaf.records[..leaf.kept.len()] };
        let columns = self.inside.iter_mut().zip(&mut self.words).zip(&mut self.points);
        for (((inside, word), point), record) in columns.zip(records) {
            (*inside, *word, *point) =
                (area.holds(record.point).into(), record.word(), folded(record.point));
        }
        lanes.int(0).store(&mut self.inside, records.len());
        let (mut len, mut kept) = (0, 0);
        for at in (0..records.len()).step_by(L::WIDTH) {
            let keep = lanes.ints(&self.inside, at).equals(1);
            lanes.counting(at).store_kept(keep, &mut self.indices, len);
            lanes.ints(&self.words, at).store_kept(keep, &mut self.words, len);
            lanes.ints(&self.points, at).store_kept(keep, &mut self.points, len);
            len += keep.count();
            kept += (keep & lanes.counting(at).less(lanes.int(leaf.kept.len() as i32))).count();
        }
        (self.len, self.kept) = (len, kept);
    }
}
