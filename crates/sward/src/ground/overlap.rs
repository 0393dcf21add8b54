//! Splits a block of samples into its parts in each tile.

use std::ops::Range;

use super::pages::TileKey;
use super::tile::{SIDE, TILE};
use crate::math::Block;

/// The part of a block that lies in one tile.
pub(super) struct Overlap {
    pub(super) tile: TileKey,
    in_tile: [usize; 2],
    in_block: [usize; 2],
    size: [usize; 2],
}

impl Overlap {
    /// All the samples that a tile stores, as a block of their own.
    pub(super) fn whole(tile: TileKey) -> Self {
        Self { tile, in_tile: [0; 2], in_block: [0; 2], size: [SIDE; 2] }
    }

    /// Splits a block into parts that cover each of its samples once.
    pub(super) fn to_read(block: Block) -> impl Iterator<Item = Self> {
        Self::all(block, TILE)
    }

    /// Splits a block into parts for every tile that stores one of its samples, including the tiles
    /// that repeat a border.
    pub(super) fn to_write(block: Block) -> impl Iterator<Item = Self> {
        Self::all(block, SIDE as i32)
    }

    fn all(block: Block, side: i32) -> impl Iterator<Item = Self> {
        let along = move |axis: usize| {
            let (start, end) = (block.first[axis], block.first[axis] + block.size[axis] as i32);
            let tiles = (start + TILE - side).div_euclid(TILE)..=(end - 1).div_euclid(TILE);
            tiles.filter(move |_| start < end).map(move |tile| {
                let (from, to) = (start.max(tile * TILE), end.min(tile * TILE + side));
                (tile, (from - tile * TILE) as usize, (from - start) as usize, (to - from) as usize)
            })
        };
        along(1).flat_map(move |z| {
            along(0).map(move |x| Self {
                tile: [x.0, z.0],
                in_tile: [x.1, z.1],
                in_block: [x.2, z.2],
                size: [x.3, z.3],
            })
        })
    }

    /// The columns that it has in its tile.
    pub(super) fn columns(&self) -> Range<usize> {
        self.in_tile[0]..self.in_tile[0] + self.size[0]
    }

    /// The rows that it has in its tile.
    pub(super) fn tile_rows(&self) -> Range<usize> {
        self.in_tile[1]..self.in_tile[1] + self.size[1]
    }

    /// The indices in its tile from its first sample to its last.
    pub(super) fn indices(&self) -> Range<usize> {
        let (columns, rows) = (self.columns(), self.tile_rows());
        rows.start * SIDE + columns.start..(rows.end - 1) * SIDE + columns.end
    }

    /// For each row, its range of indices in the tile, and in a block that is `width` samples wide.
    pub(super) fn rows(&self, width: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        (0..self.size[1]).map(move |row| {
            let in_tile = (self.in_tile[1] + row) * SIDE + self.in_tile[0];
            let in_block = (self.in_block[1] + row) * width + self.in_block[0];
            (in_tile..in_tile + self.size[0], in_block..in_block + self.size[0])
        })
    }

    /// Calls `change` for each of the [rows](Self::rows). It must return the first and the last
    /// sample that it changed. The result is the smallest block around all changes.
    #[inline(always)]
    pub(super) fn change(
        &self,
        width: usize,
        mut change: impl FnMut(Range<usize>, Range<usize>) -> Option<[usize; 2]>,
    ) -> Option<Block> {
        let (mut first, mut last) = ([SIDE; 2], [0; 2]);
        for (row, (in_tile, in_block)) in self.rows(width).enumerate() {
            if let Some([from, to]) = change(in_tile, in_block) {
                first = [first[0].min(from), first[1].min(row)];
                last = [last[0].max(to), row];
            }
        }
        (first[0] < SIDE).then(|| Block {
            first: [0, 1].map(|a| self.tile[a] * TILE + (self.in_tile[a] + first[a]) as i32),
            size: [0, 1].map(|axis| last[axis] - first[axis] + 1),
        })
    }
}
