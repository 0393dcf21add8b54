//! What is stored for one instance of a group.

use crate::Transform;
use crate::follow::BaseGround;
use crate::math::FixedPoint;
use crate::math::Pose;
use crate::math::point_at;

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
    pub(crate) fn is_hidden(self) -> bool {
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

/// The extra data for an anchored instance that stands as it was put. Its transform still is the
/// authored one, so it needs no side entry.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(crate) struct RestingEntry {
    pub(super) mark: u64,
    pub(super) anchor: BaseGround,
}

/// All that a leaf stores for one instance.
#[derive(Clone, Copy)]
pub(crate) struct FullRecord {
    pub(crate) record: Record,
    /// Its [mark](SideEntry::mark), if it is displaced.
    pub(crate) mark: Option<u64>,
    /// Its authored pose, if it has a side entry.
    pub(crate) authored: Option<Pose>,
    pub(crate) anchor: Option<BaseGround>,
}

/// Returns a key that changes if the host changes an instance's id, position or rotation.
pub(crate) fn match_key(transform: &Transform) -> (u64, FixedPoint) {
    (transform.pose().mark(transform.id), point_at(transform.on_plane()))
}

impl FullRecord {
    /// Makes the record of a shown instance that stands as it was put.
    #[inline(always)]
    pub(crate) fn as_put(transform: &Transform, slot: usize, anchor: Option<BaseGround>) -> Self {
        let record = Record::new(point_at(transform.on_plane()), slot);
        Self {
            record,
            mark: anchor.map(|_| transform.pose().mark(transform.id)),
            authored: None,
            anchor,
        }
    }

    /// Returns the [`match_key`] of its instance as `Follow` left it, if it is displaced.
    pub(crate) fn match_key(self) -> Option<(u64, FixedPoint)> {
        Some((self.mark?, self.record.point))
    }

    /// Returns its instance as it was put, given where that stands.
    pub(crate) fn authored(self, transform: &Transform) -> Transform {
        self.authored.map_or(*transform, |pose| transform.in_pose(pose))
    }
}
