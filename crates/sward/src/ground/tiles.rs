//! Copy-on-write storage for heights. A hole is a NaN.
//!
//! Tiles hang from pages, and pages from one map. A snapshot shares the map. The first write
//! after it copies the map, one page and one tile, which stays small for the largest ground.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::grid::Block;
use crate::hash::Hash;

/// Quads along a tile's side.
const TILE: i32 = 64;
/// A tile repeats its neighbors' first row and column, so that every quad lies in one tile.
const SIDE: usize = TILE as usize + 1;
/// Tiles along a page's side.
const PAGE: i32 = 16;

#[derive(Clone)]
struct Tile {
    /// The lowest and highest height; reversed if the tile is all holes.
    range: [f32; 2],
    heights: [f32; SIDE * SIDE],
}

type Page = [Option<Arc<Tile>>; (PAGE * PAGE) as usize];

#[derive(Clone)]
pub(super) struct Tiles {
    pages: Arc<FxHashMap<[i32; 2], Arc<Page>>>,
    /// The height wherever there is no tile.
    elsewhere: f32,
}

const NO_HEIGHTS: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

fn widened([low, high]: [f32; 2], height: f32) -> [f32; 2] {
    [if height < low { height } else { low }, if height > high { height } else { high }]
}

fn joined(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn page_and_slot(tile: [i32; 2]) -> ([i32; 2], usize) {
    let [column, row] = tile.map(|index| index.rem_euclid(PAGE));
    (tile.map(|index| index.div_euclid(PAGE)), (row * PAGE + column) as usize)
}

/// The part of a block that lies in one tile.
struct Overlap {
    tile: [i32; 2],
    in_tile: [usize; 2],
    in_block: [usize; 2],
    size: [usize; 2],
}

impl Overlap {
    /// Every overlap of a block with tiles that are `side` samples across.
    fn all(block: Block, side: i32) -> impl Iterator<Item = Self> {
        let along = move |axis: usize| {
            let (start, end) = (block.first[axis], block.first[axis] + block.size[axis] as i32);
            ((start + TILE - side).div_euclid(TILE)..=(end - 1).div_euclid(TILE)).map(move |tile| {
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

    /// Where each of its rows is in the tile, and in a block that is `width` samples wide.
    fn rows(&self, width: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        (0..self.size[1]).map(move |row| {
            let in_tile = (self.in_tile[1] + row) * SIDE + self.in_tile[0];
            let in_block = (self.in_block[1] + row) * width + self.in_block[0];
            (in_tile..in_tile + self.size[0], in_block..in_block + self.size[0])
        })
    }
}

impl Tiles {
    pub(super) fn new(elsewhere: f32) -> Self {
        Self { pages: Arc::default(), elsewhere }
    }

    fn tile(&self, tile: [i32; 2]) -> Option<&Tile> {
        let (page, slot) = page_and_slot(tile);
        self.pages.get(&page)?[slot].as_deref()
    }

    fn tile_mut(&mut self, tile: [i32; 2]) -> &mut Tile {
        let (page, slot) = page_and_slot(tile);
        let pages = Arc::make_mut(&mut self.pages);
        let page = pages.entry(page).or_insert_with(|| Arc::new([const { None }; _]));
        let blank = || Arc::new(Tile { range: NO_HEIGHTS, heights: [self.elsewhere; _] });
        Arc::make_mut(Arc::make_mut(page)[slot].get_or_insert_with(blank))
    }

    fn all(&self) -> impl Iterator<Item = ([i32; 2], &Tile)> {
        self.pages.iter().flat_map(|(page, tiles)| {
            tiles.iter().zip(0..).filter_map(|(tile, slot)| {
                let key = [page[0] * PAGE + slot % PAGE, page[1] * PAGE + slot / PAGE];
                Some((key, tile.as_deref()?))
            })
        })
    }

    /// Sets each sample of a block from its index in the block.
    pub(super) fn write(&mut self, block: Block, height: impl Fn(usize) -> f32) {
        for overlap in Overlap::all(block, SIDE as i32) {
            let tile = self.tile_mut(overlap.tile);
            for (in_tile, in_block) in overlap.rows(block.size[0]) {
                for (sample, index) in tile.heights[in_tile].iter_mut().zip(in_block) {
                    *sample = height(index);
                }
            }
            tile.range = tile.heights.iter().copied().fold(NO_HEIGHTS, widened);
        }
    }

    #[inline(always)]
    pub(super) fn read(&self, block: Block, heights: &mut [f32]) {
        for overlap in Overlap::all(block, TILE) {
            let tile = self.tile(overlap.tile);
            for (in_tile, in_block) in overlap.rows(block.size[0]) {
                match tile {
                    Some(tile) => heights[in_block].copy_from_slice(&tile.heights[in_tile]),
                    None => heights[in_block].fill(self.elsewhere),
                }
            }
        }
    }

    /// A range that holds every height in a block, or anywhere. Reversed if there are none.
    pub(super) fn range(&self, block: Option<Block>) -> [f32; 2] {
        let elsewhere = widened(NO_HEIGHTS, self.elsewhere);
        match block {
            Some(block) => Overlap::all(block, TILE)
                .map(|overlap| self.tile(overlap.tile).map_or(elsewhere, |tile| tile.range))
                .fold(NO_HEIGHTS, joined),
            None => self.all().map(|(_, tile)| tile.range).fold(elsewhere, joined),
        }
    }

    /// Depends on the heights alone, not on which tiles happen to exist.
    pub(super) fn hash(&self, hash: Hash) -> Hash {
        let blank = self.elsewhere.to_bits();
        let tiles =
            self.all().filter(|(_, tile)| tile.heights.iter().any(|h| h.to_bits() != blank));
        hash.word(blank.into()).unordered(tiles.map(|([column, row], tile)| {
            let start = Hash::new().word(column as u64).word(row as u64);
            tile.heights.iter().fold(start, |hash, h| hash.word(h.to_bits().into())).finish()
        }))
    }

    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor { tiles: self, key: [i32::MAX; 2], tile: None }
    }
}

/// Fetches single quads, and remembers the last tile.
pub(super) struct Cursor<'a> {
    tiles: &'a Tiles,
    key: [i32; 2],
    tile: Option<&'a Tile>,
}

impl Cursor<'_> {
    /// The near and the far pair of corners.
    #[inline(always)]
    pub(super) fn quad(&mut self, column: i32, row: i32) -> [[f32; 2]; 2] {
        let key = [column.div_euclid(TILE), row.div_euclid(TILE)];
        if key != self.key {
            (self.key, self.tile) = (key, self.tiles.tile(key));
        }
        let Some(Tile { heights, .. }) = self.tile else { return [[self.tiles.elsewhere; 2]; 2] };
        let at = row.rem_euclid(TILE) as usize * SIDE + column.rem_euclid(TILE) as usize;
        [[heights[at], heights[at + 1]], [heights[at + SIDE], heights[at + SIDE + 1]]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_after_a_snapshot_copies_only_the_tiles_that_it_touches() {
        let mut tiles = Tiles::new(f32::NAN);
        tiles.write(Block { first: [0, 0], size: [1200, 200] }, |index| index as f32);
        let snapshot = tiles.clone();
        assert!(Arc::ptr_eq(&tiles.pages, &snapshot.pages));

        tiles.write(Block { first: [64, 70], size: [1, 1] }, |_| -1.0);
        let mut copied: Vec<_> = tiles
            .all()
            .filter(|(key, tile)| !std::ptr::eq(*tile, snapshot.tile(*key).unwrap()))
            .map(|(key, _)| key)
            .collect();
        copied.sort();
        assert_eq!(copied, [[0, 1], [1, 1]]);
        assert!(Arc::ptr_eq(&tiles.pages[&[1, 0]], &snapshot.pages[&[1, 0]]));
    }
}
