//! One tile of authored heights. A sample with no ground is a NaN.

use std::ops::Range;

/// The number of quads along one side of a tile.
pub(crate) const TILE: i32 = 64;
/// The number of samples along one side of a tile. A tile repeats the first row and column of its
/// neighbors, so that every quad lies inside one tile.
pub(super) const SIDE: usize = TILE as usize + 1;
pub(super) const SAMPLES: usize = SIDE * SIDE;

/// The heights of a whole tile, row by row.
pub(super) type TileHeights = [f32; SAMPLES];

pub(super) const HOLE: f32 = f32::NAN;
/// Marks a sample that is not loaded. It is a NaN, as a hole is, but with different bits.
pub(super) const MISSING: f32 = f32::from_bits(0x7fc0_0001);

#[inline(always)]
pub(super) fn is_missing(height: f32) -> bool {
    height.to_bits() == MISSING.to_bits()
}

#[inline(always)]
pub(super) fn count_missing(heights: &[f32]) -> usize {
    heights.iter().map(|&height| u32::from(is_missing(height))).sum::<u32>() as usize
}

/// A unique number for one version of some heights. It is never 0.
pub(super) fn new_stamp() -> u64 {
    static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(1);
    NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
}

pub(super) const NO_HEIGHTS: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// Lowers a bound to a height, unless that is NaN.
#[inline(always)]
fn lower(low: f32, height: f32) -> f32 {
    if height < low { height } else { low }
}

/// Raises a bound to a height, unless that is NaN.
#[inline(always)]
fn higher(high: f32, height: f32) -> f32 {
    if height > high { height } else { high }
}

#[derive(Clone)]
pub(super) struct Tile {
    /// The lowest and the highest height, with the low end above the high end if there are none.
    pub(super) range: [f32; 2],
    /// How many samples are not loaded.
    pub(super) missing: usize,
    /// Tiles with equal versions have the same heights.
    pub(super) version: u64,
    pub(super) heights: TileHeights,
}

impl Tile {
    pub(super) fn level(height: f32) -> Self {
        let range = range_of(&[height]);
        let missing = SAMPLES * usize::from(is_missing(height));
        Self { range, missing, version: new_stamp(), heights: [height; _] }
    }

    /// Updates `range` and `missing` after the heights have changed.
    #[inline(always)]
    pub(super) fn summarize(&mut self) {
        (self.range, self.missing) = (range_of(&self.heights), count_missing(&self.heights));
    }

    /// Like [`summarize`](Self::summarize), if heights have changed only in a run of which no
    /// sample was loaded.
    #[inline(always)]
    pub(super) fn summarize_new(&mut self, run: Range<usize>) {
        let new = &self.heights[run];
        self.range = joined(self.range, range_of(new));
        self.missing -= new.len() - count_missing(new);
    }
}

/// The near and the far pair of a quad's corners. `at` is the index of its first corner.
#[inline(always)]
pub(super) fn quad_in(heights: &TileHeights, at: usize) -> [[f32; 2]; 2] {
    let corners = &heights[at..][..SIDE + 2];
    [[corners[0], corners[1]], [corners[SIDE], corners[SIDE + 1]]]
}

/// The lowest and the highest of some heights, leaving out the NaNs.
#[inline(always)]
pub(super) fn range_of(heights: &[f32]) -> [f32; 2] {
    // Many separate ranges let the compiler use SIMD.
    const RANGES: usize = 16;
    let (runs, rest) = heights.as_chunks::<RANGES>();
    let [mut low, mut high] = NO_HEIGHTS;
    if !runs.is_empty() {
        let (mut lows, mut highs) = ([low; RANGES], [high; RANGES]);
        for run in runs {
            for at in 0..RANGES {
                (lows[at], highs[at]) = (lower(lows[at], run[at]), higher(highs[at], run[at]));
            }
        }
        (low, high) = (lows.into_iter().fold(low, lower), highs.into_iter().fold(high, higher));
    }
    for &height in rest {
        (low, high) = (lower(low, height), higher(high, height));
    }
    [low, high]
}

#[inline(always)]
pub(super) fn joined(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [lower(a[0], b[0]), higher(a[1], b[1])]
}

/// The first and the last index at which two runs of heights have different bits.
#[inline(always)]
pub(super) fn differing(old: &[f32], new: &[f32]) -> Option<[usize; 2]> {
    let differs = |(old, new): (&f32, &f32)| old.to_bits() != new.to_bits();
    Some([old.iter().zip(new).position(differs)?, old.iter().zip(new).rposition(differs)?])
}

/// Overwrites a run of heights, and returns the first and the last that changed.
#[inline(always)]
pub(super) fn overwrite(old: &mut [f32], new: &[f32]) -> Option<[usize; 2]> {
    differing(old, new).inspect(|_| old.copy_from_slice(new))
}
