//! One tile of authored heights. A sample with no ground is a NaN.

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

pub(super) fn is_missing(height: f32) -> bool {
    height.to_bits() == MISSING.to_bits()
}

pub(super) const NO_HEIGHTS: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

pub(super) fn widened([low, high]: [f32; 2], height: f32) -> [f32; 2] {
    [if height < low { height } else { low }, if height > high { height } else { high }]
}

#[derive(Clone)]
pub(super) struct Tile {
    /// The lowest and the highest height, with the low end above the high end if there are none.
    pub(super) range: [f32; 2],
    /// Whether every sample is loaded.
    pub(super) is_whole: bool,
    pub(super) heights: TileHeights,
}

impl Tile {
    pub(super) fn level(height: f32) -> Self {
        let range = widened(NO_HEIGHTS, height);
        Self { range, is_whole: !is_missing(height), heights: [height; _] }
    }
}

/// The near and the far pair of a quad's corners. `at` is the index of its first corner.
#[inline(always)]
pub(super) fn quad_in(heights: &TileHeights, at: usize) -> [[f32; 2]; 2] {
    let corners = &heights[at..][..SIDE + 2];
    [[corners[0], corners[1]], [corners[SIDE], corners[SIDE + 1]]]
}

/// The lowest and the highest of some heights, leaving out the NaNs.
pub(super) fn range_of(heights: &[f32]) -> [f32; 2] {
    heights.iter().copied().fold(NO_HEIGHTS, widened)
}

pub(super) fn joined(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The first and the last index at which two runs of heights have different bits.
pub(super) fn differing(old: &[f32], new: &[f32]) -> Option<[usize; 2]> {
    let differs = |(old, new): (&f32, &f32)| old.to_bits() != new.to_bits();
    Some([old.iter().zip(new).position(differs)?, old.iter().zip(new).rposition(differs)?])
}

/// Overwrites a run of heights, and returns the first and the last that changed.
pub(super) fn overwrite(old: &mut [f32], new: &[f32]) -> Option<[usize; 2]> {
    differing(old, new).inspect(|_| old.copy_from_slice(new))
}
