//! One tile of heights, either as authored or with its edits applied. A sample with no ground is a
//! NaN.

use super::def::stored;
use super::pages::TileKey;
use crate::math::Block;
use std::ops::Range;

/// The number of quads along one side of a tile.
pub(crate) const TILE: i32 = 64;
/// The number of samples along one side of a tile. A tile repeats the first row and column of its
/// neighbors, so that every quad lies inside one tile.
pub(super) const SIDE: usize = TILE as usize + 1;
const SAMPLES: usize = SIDE * SIDE;

pub(super) const HOLE: f32 = f32::NAN;
/// Marks a sample that is not loaded. It is a NaN, as a hole is, but with different bits.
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
    /// Bounds on the heights, with the low end above the high end if there are none. Edits only
    /// widen the range, so it may not be tight.
    pub(super) range: [f32; 2],
    /// For an authored tile, whether every sample is loaded.
    pub(super) is_whole: bool,
    pub(super) heights: [f32; SAMPLES],
}

impl Tile {
    pub(super) fn level(height: f32) -> Self {
        let range = widened(NO_HEIGHTS, height);
        Self { range, is_whole: !is_missing(height), heights: [height; _] }
    }

    /// The near and the far pair of a quad's corners. `at` is the index of its first corner.
    #[inline(always)]
    pub(super) fn quad(&self, at: usize) -> [[f32; 2]; 2] {
        let corners = &self.heights[at..][..SIDE + 2];
        [[corners[0], corners[1]], [corners[SIDE], corners[SIDE + 1]]]
    }

    pub(super) fn exact_range(&self) -> [f32; 2] {
        self.heights.iter().copied().fold(NO_HEIGHTS, widened)
    }
}

/// The edit of one ground sample: a new height, a cut hole, both or neither. An edit is independent
/// of the authored ground, so it can exist where that is not loaded.
#[derive(Clone, Copy, Debug)]
pub struct SampleEdit {
    /// The new height, or NaN if the sample has its authored height.
    height: f32,
    /// Whether a hole is cut here. The sample keeps its height for when the hole is filled.
    pub(super) cut: bool,
}

impl SampleEdit {
    pub(super) const NONE: Self = Self { height: f32::NAN, cut: false };

    /// Creates an edit. Pass `None` as `height` to keep the authored height, and true as `cut` to
    /// cut a hole.
    pub fn new(height: Option<f32>, cut: bool) -> Self {
        // A NaN would mean "no new height". Infinity takes its place, so that writing the edit
        // fails.
        let height =
            height.map(|height| if height.is_nan() { f32::INFINITY } else { stored(height) });
        Self { height: height.unwrap_or(f32::NAN), cut }
    }

    /// The sample's new height, or `None` if it keeps its authored height.
    pub fn new_height(self) -> Option<f32> {
        Some(self.height).filter(|height| !height.is_nan())
    }

    /// Whether a hole is cut at the sample.
    pub fn is_cut(self) -> bool {
        self.cut
    }

    /// The sample's height, whether or not it is cut.
    pub(super) fn height(self, authored: f32) -> f32 {
        if self.height.is_nan() { authored } else { self.height }
    }

    pub(super) fn set_height(&mut self, height: f32, authored: f32) {
        self.height = if height == authored { f32::NAN } else { height };
    }

    pub(super) fn is_same_as(self, other: Self) -> bool {
        (self.new_height(), self.cut) == (other.new_height(), other.cut)
    }

    pub(crate) fn is_none(self) -> bool {
        self.flags() == 0
    }

    fn flags(self) -> u8 {
        (u8::from(!self.height.is_nan()) * HAS_HEIGHT) | (u8::from(self.cut) * IS_CUT)
    }
}

const HAS_HEIGHT: u8 = 1;
const IS_CUT: u8 = 2;

#[derive(Clone)]
pub(super) struct EditedTile {
    pub(super) current: Tile,
    flags: [u8; SAMPLES],
    /// Edited heights that `current` has no room for, because the sample is cut out or not loaded.
    buried: Option<Box<[f32; SAMPLES]>>,
    pub(super) edited_samples: usize,
}

impl EditedTile {
    pub(super) fn new(authored: Tile) -> Self {
        Self { current: authored, flags: [0; _], buried: None, edited_samples: 0 }
    }

    /// Copies the edits of a run of samples into `edits`.
    pub(super) fn get(&self, run: Range<usize>, edits: &mut [SampleEdit]) {
        let shown = &self.current.heights[run.clone()];
        let buried = self.buried.as_ref().map_or(shown, |buried| &buried[run.clone()]);
        let samples = edits.iter_mut().zip(&self.flags[run]).zip(shown).zip(buried);
        for (((edit, &flags), &shown), &buried) in samples {
            let height = if shown.is_nan() { buried } else { shown };
            let height = if flags & HAS_HEIGHT != 0 { height } else { f32::NAN };
            *edit = SampleEdit { height, cut: flags & IS_CUT != 0 };
        }
    }

    /// Replaces the edits of a run in one row. Returns the first and the last sample that changed.
    pub(super) fn set(
        &mut self,
        run: Range<usize>,
        edits: &[SampleEdit],
        authored: &[f32],
    ) -> Option<[usize; 2]> {
        let shown = &mut [0.0; SIDE][..run.len()];
        let flags = &mut self.flags[run.clone()];
        self.edited_samples -= flags.iter().filter(|&&flags| flags != 0).count();
        let mut buries = false;
        let samples = shown.iter_mut().zip(&mut *flags).zip(edits).zip(authored);
        for (((shown, flags), edit), &authored) in samples {
            let height = if edit.cut { HOLE } else { edit.height(authored) };
            (*shown, *flags) = (if is_missing(authored) { MISSING } else { height }, edit.flags());
            buries |= shown.is_nan() & !edit.height.is_nan();
        }
        self.edited_samples += flags.iter().filter(|&&flags| flags != 0).count();
        if buries {
            let buried = &mut self.buried.get_or_insert_with(|| Box::new([0.0; _]))[run.clone()];
            buried.iter_mut().zip(edits).for_each(|(buried, edit)| *buried = edit.height);
        }
        self.current.range = shown.iter().copied().fold(self.current.range, widened);
        overwrite(&mut self.current.heights[run], shown)
    }
}

/// Overwrites a run of heights, and returns the first and the last that changed.
pub(super) fn overwrite(old: &mut [f32], new: &[f32]) -> Option<[usize; 2]> {
    let differs = |(old, new): (&f32, &f32)| old.to_bits() != new.to_bits();
    let ends = [old.iter().zip(new).position(differs)?, old.iter().zip(new).rposition(differs)?];
    old.copy_from_slice(new);
    Some(ends)
}

/// The part of a block that lies in one tile.
pub(super) struct Overlap {
    pub(super) tile: TileKey,
    in_tile: [usize; 2],
    in_block: [usize; 2],
    size: [usize; 2],
}

impl Overlap {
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
