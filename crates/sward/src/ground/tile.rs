//! One tile of heights, as authored or with its edits. Whatever is not ground is a NaN.

use std::ops::Range;

use super::pages::TileKey;
use crate::grid::Block;

/// Quads along a tile's side.
pub(super) const TILE: i32 = 64;
/// A tile repeats its neighbors' first row and column, so that every quad lies in one tile.
pub(super) const SIDE: usize = TILE as usize + 1;
const SAMPLES: usize = SIDE * SIDE;

pub(super) const HOLE: f32 = f32::NAN;
/// A sample that is not loaded. To arithmetic it is a hole; only its bits tell it apart.
pub(super) const MISSING: f32 = f32::from_bits(0x7fc0_0001);

pub(super) fn is_missing(height: f32) -> bool {
    height.to_bits() == MISSING.to_bits()
}

pub(super) const NO_HEIGHTS: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

pub(super) fn widened([low, high]: [f32; 2], height: f32) -> [f32; 2] {
    [if height < low { height } else { low }, if height > high { height } else { high }]
}

#[derive(Clone)]
pub(super) struct Tile {
    /// Holds every height; reversed if there has been none. Edits only ever widen it.
    pub(super) range: [f32; 2],
    pub(super) heights: [f32; SAMPLES],
}

impl Tile {
    pub(super) fn level(height: f32) -> Self {
        Self { range: widened(NO_HEIGHTS, height), heights: [height; _] }
    }

    pub(super) fn exact_range(&self) -> [f32; 2] {
        self.heights.iter().copied().fold(NO_HEIGHTS, widened)
    }
}

/// What has been done to one sample. It does not depend on what is loaded.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct Edit {
    height: Option<f32>,
    /// A cut sample keeps its height, for when it is mended.
    pub(super) cut: bool,
}

impl Edit {
    /// The sample's height, whether or not it is cut.
    pub(super) fn height(self, authored: f32) -> f32 {
        self.height.unwrap_or(authored)
    }

    pub(super) fn with_height(self, height: f32, authored: f32) -> Self {
        Self { height: Some(height).filter(|&height| height != authored), ..self }
    }

    pub(super) fn with_cut(self, cut: bool) -> Self {
        Self { cut, ..self }
    }
}

const HAS_HEIGHT: u8 = 1;
const IS_CUT: u8 = 2;

#[derive(Clone)]
pub(super) struct EditedTile {
    pub(super) current: Tile,
    flags: [u8; SAMPLES],
    /// Edited heights that `current` cannot show, since the sample is cut or not loaded.
    buried: Option<Box<[f32; SAMPLES]>>,
    pub(super) edited_samples: usize,
}

impl EditedTile {
    pub(super) fn new(authored: Tile) -> Self {
        Self { current: authored, flags: [0; _], buried: None, edited_samples: 0 }
    }

    pub(super) fn get(&self, at: usize) -> Edit {
        let height = match (&self.buried, self.current.heights[at]) {
            (Some(buried), shown) if shown.is_nan() => buried[at],
            (_, shown) => shown,
        };
        let flags = self.flags[at];
        Edit { height: (flags & HAS_HEIGHT != 0).then_some(height), cut: flags & IS_CUT != 0 }
    }

    /// Says whether the surface changed.
    pub(super) fn set(&mut self, at: usize, edit: Edit, authored: f32) -> bool {
        let shown = match edit {
            _ if is_missing(authored) => MISSING,
            Edit { cut: true, .. } => HOLE,
            _ => edit.height(authored),
        };
        if let Some(height) = edit.height.filter(|_| shown.is_nan()) {
            self.buried.get_or_insert_with(|| Box::new([0.0; _]))[at] = height;
        }
        let flags = (u8::from(edit.height.is_some()) * HAS_HEIGHT) | (u8::from(edit.cut) * IS_CUT);
        self.edited_samples += usize::from(flags != 0);
        self.edited_samples -= usize::from(std::mem::replace(&mut self.flags[at], flags) != 0);
        self.current.range = widened(self.current.range, shown);
        std::mem::replace(&mut self.current.heights[at], shown).to_bits() != shown.to_bits()
    }
}

/// The part of a block that lies in one tile.
pub(super) struct Overlap {
    pub(super) tile: TileKey,
    in_tile: [usize; 2],
    in_block: [usize; 2],
    size: [usize; 2],
}

impl Overlap {
    /// The tiles that hold each of a block's samples once.
    pub(super) fn to_read(block: Block) -> impl Iterator<Item = Self> {
        Self::all(block, TILE)
    }

    /// Those, and the tiles that repeat one of them.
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

    /// Where each of its rows is in the tile, and in a block that is `width` samples wide.
    pub(super) fn rows(&self, width: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        (0..self.size[1]).map(move |row| {
            let in_tile = (self.in_tile[1] + row) * SIDE + self.in_tile[0];
            let in_block = (self.in_block[1] + row) * width + self.in_block[0];
            (in_tile..in_tile + self.size[0], in_block..in_block + self.size[0])
        })
    }

    /// Offers each sample to `change` by its index in the tile and in the block, and returns the
    /// smallest block around those that it changed.
    pub(super) fn change(
        &self,
        width: usize,
        mut change: impl FnMut(usize, usize) -> bool,
    ) -> Option<Block> {
        let (mut first, mut last) = ([SIDE; 2], [0; 2]);
        for (row, (in_tile, in_block)) in self.rows(width).enumerate() {
            for (column, (at, index)) in in_tile.zip(in_block).enumerate() {
                if change(at, index) {
                    first = [first[0].min(column), first[1].min(row)];
                    last = [last[0].max(column), row];
                }
            }
        }
        (first[0] < SIDE).then(|| Block {
            first: [0, 1].map(|a| self.tile[a] * TILE + (self.in_tile[a] + first[a]) as i32),
            size: [0, 1].map(|axis| last[axis] - first[axis] + 1),
        })
    }
}
