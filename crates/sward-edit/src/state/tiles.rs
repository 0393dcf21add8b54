//! Rectangles of samples or texels, and the tiles in which edits are tracked.

use std::collections::{BTreeMap, BTreeSet};

/// The samples or texels along one side of a tile.
pub(crate) const TILE: i32 = 32;

/// A tile's column and row.
pub(crate) type TileKey = [i32; 2];

/// The columns and rows from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block {
    pub(crate) first: [i32; 2],
    pub(crate) last: [i32; 2],
}

impl Block {
    pub(crate) fn of_size(size: [u32; 2]) -> Option<Self> {
        (size != [0; 2]).then(|| Self { first: [0; 2], last: size.map(|side| side as i32 - 1) })
    }

    pub(crate) fn of_tile(key: TileKey) -> Self {
        Self { first: key.map(|at| at * TILE), last: key.map(|at| at * TILE + TILE - 1) }
    }

    /// The smallest block of a grid that covers `[x0, z0, x1, z1]`.
    pub(crate) fn around(rect: [f64; 4], origin: [f64; 2], spacing: [f64; 2]) -> Self {
        // The slack keeps a side that lies on a grid line from reaching the next one.
        let at =
            |side: usize| ((rect[side] - origin[side % 2]) / spacing[side % 2]).clamp(-1e9, 1e9);
        let first = [0, 1].map(|side| (at(side) + 1e-6).floor() as i32);
        Self { first, last: [2, 3].map(|side| (at(side) - 1e-6).ceil() as i32) }
    }

    /// The world rectangle from its first point to its last.
    pub(crate) fn rect(&self, origin: [f64; 2], spacing: [f64; 2]) -> [f64; 4] {
        let corners = [self.first, self.last];
        [0, 1, 2, 3].map(|i| origin[i % 2] + f64::from(corners[i / 2][i % 2]) * spacing[i % 2])
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.last[axis].abs_diff(self.first[axis]) + 1)
    }

    pub(crate) fn padded(&self, by: i32) -> Self {
        Self { first: self.first.map(|at| at - by), last: self.last.map(|at| at + by) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let first = [0, 1].map(|axis| self.first[axis].min(other.first[axis]));
        Self { first, last: [0, 1].map(|axis| self.last[axis].max(other.last[axis])) }
    }

    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        let first = [0, 1].map(|axis| self.first[axis].max(other.first[axis]));
        let last = [0, 1].map(|axis| self.last[axis].min(other.last[axis]));
        (first[0] <= last[0] && first[1] <= last[1]).then_some(Self { first, last })
    }

    /// Row by row.
    pub(crate) fn points(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let Self { first, last } = *self;
        (first[1]..=last[1]).flat_map(move |row| (first[0]..=last[0]).map(move |at| [at, row]))
    }

    /// A point's place among [`points`](Self::points).
    pub(crate) fn index(&self, [column, row]: [i32; 2]) -> usize {
        (row - self.first[1]) as usize * self.size()[0] as usize + (column - self.first[0]) as usize
    }

    /// The tiles that it overlaps, each with the part of it that is in that tile.
    pub(crate) fn tiles(self) -> impl Iterator<Item = (TileKey, Self)> {
        let [first, last] =
            [self.first, self.last].map(|point| point.map(|at| at.div_euclid(TILE)));
        let keys = Self { first, last }.points();
        keys.filter_map(move |key| Some((key, self.intersection(&Self::of_tile(key))?)))
    }
}

/// The tiles that are not the same in two maps.
pub(crate) fn differing<T: PartialEq>(
    a: &BTreeMap<TileKey, T>,
    b: &BTreeMap<TileKey, T>,
) -> BTreeSet<TileKey> {
    a.keys().chain(b.keys()).filter(|key| a.get(*key) != b.get(*key)).copied().collect()
}
