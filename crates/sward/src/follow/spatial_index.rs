//! Finds the groups and actors in an area, in small steps so that a tick can stop between any two.
//!
//! It is a stack of grids, each twice as coarse as the one before. A group or an actor is stored by
//! its lowest corner, in the finest grid whose cells are as large as it is.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::FixedRect;
use crate::base::Handle;

/// The finest cells are 2¹¹ fixed-point units across, which is 16 m.
const FINEST: u32 = 11;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tracked {
    Group(Handle),
    Actor(Handle),
}

/// A grid, one of its cells, and a group or actor in it. An entry with `None` is a search position
/// that sorts just before the cell's contents.
pub(super) type IndexEntry = (u32, [i64; 2], Option<Tracked>);
pub(super) const SEARCH_START: IndexEntry = (0, [0; 2], None);

#[derive(Default, PartialEq)]
pub(super) struct SpatialIndex(BTreeSet<IndexEntry>);

fn place(tracked: Tracked, area: &FixedRect) -> IndexEntry {
    let grid = (u32::BITS - area.side(0).max(area.side(1)).leading_zeros()).max(FINEST);
    (grid, area.min.map(|at| i64::from(at) >> grid), Some(tracked))
}

impl SpatialIndex {
    pub(super) fn insert(&mut self, tracked: Tracked, area: &FixedRect) {
        self.0.insert(place(tracked, area));
    }

    pub(super) fn remove(&mut self, tracked: Tracked, area: &FixedRect) {
        self.0.remove(&place(tracked, area));
    }

    /// Takes one step of a search. It returns the position to continue from, which includes a group
    /// or an actor if one may be in the area. It returns `None` at the end.
    pub(super) fn after(&self, last: IndexEntry, area: &FixedRect) -> Option<IndexEntry> {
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
