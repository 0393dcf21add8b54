//! Finds the items in an area. A search can go in small steps, so that a tick can stop between any
//! two.
//!
//! It is a stack of grids, each twice as coarse as the one before. An item is stored by its lowest
//! corner, in the finest grid whose cells are as large as it is.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::fixed_rect::FixedRect;

/// The finest cells are 2¹¹ fixed-point units across, which is 16 m.
const FINEST: u32 = 11;

/// A grid, one of its cells, and an item in it. An entry with `None` is a search position that
/// sorts just before the cell's contents.
pub(crate) type IndexEntry<T> = (u32, [i64; 2], Option<T>);

#[derive(PartialEq)]
pub(crate) struct SpatialIndex<T>(BTreeSet<IndexEntry<T>>);

impl<T> Default for SpatialIndex<T> {
    fn default() -> Self {
        Self(BTreeSet::new())
    }
}

fn place<T>(item: T, area: &FixedRect) -> IndexEntry<T> {
    let grid = (u32::BITS - area.side(0).max(area.side(1)).leading_zeros()).max(FINEST);
    (grid, area.min.map(|at| i64::from(at) >> grid), Some(item))
}

impl<T: Copy + Ord> SpatialIndex<T> {
    pub(crate) const START: IndexEntry<T> = (0, [0; 2], None);

    pub(crate) fn insert(&mut self, item: T, area: &FixedRect) {
        self.0.insert(place(item, area));
    }

    pub(crate) fn remove(&mut self, item: T, area: &FixedRect) {
        self.0.remove(&place(item, area));
    }

    /// Gives an item another area. Returns whether that took it to another cell, in which case a
    /// search that is under way may miss it.
    pub(crate) fn shift(&mut self, item: T, from: &FixedRect, to: &FixedRect) -> bool {
        let (from, to) = (place(item, from), place(item, to));
        if from != to {
            self.0.remove(&from);
            self.0.insert(to);
        }
        from != to
    }

    /// Lists the items that touch an area, and perhaps a few more.
    pub(crate) fn near(&self, area: FixedRect) -> impl Iterator<Item = T> {
        let steps = std::iter::successors(Some(Self::START), move |&last| self.after(last, &area));
        steps.filter_map(|(_, _, item)| item)
    }

    /// Takes one step of a search. It returns the position to continue from, which includes an item
    /// if one may be in the area. It returns `None` at the end.
    pub(crate) fn after(&self, last: IndexEntry<T>, area: &FixedRect) -> Option<IndexEntry<T>> {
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
