//! The first stage: selects the records of a leaf that lie in an area.

use crate::follow::{LEAF, Leaf};
use crate::math::FixedPoint;
use crate::math::FixedRect;
use crate::math::{Lanes, MAX_WIDTH};

/// The length of each scratch array: a full leaf, plus room to store a whole SIMD vector at its
/// end.
pub(super) const CAPACITY: usize = LEAF + MAX_WIDTH;

#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Selection {
    /// The index of each selected record in the leaf, in ascending order.
    pub(super) indices: [i32; CAPACITY],
    /// Each record's [word](crate::follow::group::records::Record::word).
    pub(crate) words: [i32; CAPACITY],
    /// Each record's position, [`folded`] into one word.
    pub(crate) points: [i32; CAPACITY],
    inside: [i32; CAPACITY],
    pub(crate) len: usize,
    /// How many of the selected records have a side entry. Those come first.
    pub(crate) displaced: usize,
}

/// Mixes both coordinates into one word, which is enough to notice that the host has moved an
/// instance.
#[inline(always)]
pub(crate) fn folded([x, z]: FixedPoint) -> i32 {
    x ^ z.rotate_left(16)
}

impl Selection {
    /// Selects the records in an area. On unedited ground only a displaced instance can have to
    /// move, so it skips the others.
    #[inline(always)]
    pub(crate) fn take<L: Lanes>(
        &mut self,
        lanes: L,
        leaf: &Leaf,
        area: FixedRect,
        is_edited: bool,
    ) {
        let records =
            if is_edited { &leaf.records[..] } else { &leaf.records[..leaf.displaced.len()] };
        let columns = self.inside.iter_mut().zip(&mut self.words).zip(&mut self.points);
        for (((inside, word), point), record) in columns.zip(records) {
            (*inside, *word, *point) =
                (area.contains(record.point).into(), record.word(), folded(record.point));
        }
        lanes.int(0).store(&mut self.inside, records.len());
        let (mut len, mut displaced) = (0, 0);
        for at in (0..records.len()).step_by(L::WIDTH) {
            let inside = lanes.ints(&self.inside, at).equals(1);
            lanes.counting(at).store_kept(inside, &mut self.indices, len);
            lanes.ints(&self.words, at).store_kept(inside, &mut self.words, len);
            lanes.ints(&self.points, at).store_kept(inside, &mut self.points, len);
            len += inside.count();
            displaced +=
                (inside & lanes.counting(at).less(lanes.int(leaf.displaced.len() as i32))).count();
        }
        (self.len, self.displaced) = (len, displaced);
    }
}
