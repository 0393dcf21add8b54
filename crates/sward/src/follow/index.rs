//! Finds the groups and actors in an area, in steps that a tick can stop between.
//!
//! It is a stack of grids, each twice as coarse as the last. A member is filed by its lowest
//! corner, in the finest grid whose cells are as large as it is.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::area::Area;
use crate::base::slab::Handle;

/// The finest cells are 2¹¹ points, or 16 m, across.
const FINEST: u32 = 11;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Member {
    Group(Handle),
    Actor(Handle),
}

/// A grid, a cell of it, and a member. With `None` it comes just before the cell's members.
pub(super) type Place = (u32, [i64; 2], Option<Member>);
pub(super) const START: Place = (0, [0; 2], None);

#[derive(Default)]
pub(super) struct Index(BTreeSet<Place>);

fn place(member: Member, area: &Area) -> Place {
    let grid = (u32::BITS - area.side(0).max(area.side(1)).leading_zeros()).max(FINEST);
    (grid, area.min.map(|at| i64::from(at) >> grid), Some(member))
}

impl Index {
    pub(super) fn insert(&mut self, member: Member, area: &Area) {
        self.0.insert(place(member, area));
    }

    pub(super) fn remove(&mut self, member: Member, area: &Area) {
        self.0.remove(&place(member, area));
    }

    /// One step of a search: the next place to go on from, with a member if one may be in the area.
    pub(super) fn after(&self, last: Place, area: &Area) -> Option<Place> {
        let found = *self.0.range((Bound::Excluded(last), Bound::Unbounded)).next()?;
        let (grid, [x, z], _) = found;
        let first = area.min.map(|at| (i64::from(at) >> grid) - 1);
        let end = area.max.map(|at| (i64::from(at) >> grid) + 1);
        Some(match () {
            () if x < first[0] => (grid, first, None),
            () if x >= end[0] => (grid + 1, [i64::MIN; 2], None),
            () if z < first[1] => (grid, [x, first[1]], None),
            () if z >= end[1] => (grid, [x + 1, first[1]], None),
            () => found,
        })
    }
}
