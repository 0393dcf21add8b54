//! One tile of a field.

use super::steps::pause;
use crate::math::Block;

/// A tile is made of patches, which are squares of this many samples a side.
pub(super) const PATCH: usize = 16;

/// The least block of whole patches that has all of a block.
pub(super) fn whole_patches(block: Block) -> Block {
    let first = block.first.map(|at| at & -(PATCH as i32));
    let side = |axis: usize| (block.end(axis) - i64::from(first[axis])) as usize;
    Block { first, size: [0, 1].map(|axis| side(axis).next_multiple_of(PATCH)) }
}

pub(super) enum FieldTile {
    /// Every sample has this value, as most do far from any shore or cliff.
    Even(i16),
    Varied(Patches),
}

/// The values of a tile, one column of patches after another. So a chunk reads a few long runs of
/// memory, and not a short one for each row.
pub(super) struct Patches {
    block: Block,
    /// The rows of each patch.
    rows: Vec<[i16; PATCH]>,
    /// The least and the greatest value of each patch.
    ranges: Vec<[i16; 2]>,
}

impl Patches {
    /// The index of the row that has a sample, and the sample's place in that row.
    #[inline(always)]
    fn locate(&self, sample: [i32; 2]) -> (usize, usize) {
        let [column, row] = [0, 1].map(|axis| (sample[axis] - self.block.first[axis]) as usize);
        (column / PATCH * self.block.size[1] + row, column % PATCH)
    }
}

pub(super) const NO_VALUES: [i16; 2] = [i16::MAX, i16::MIN];

pub(super) fn joined(a: [i16; 2], b: [i16; 2]) -> [i16; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl FieldTile {
    /// `values` has the samples of a block of whole patches, row by row.
    pub(super) async fn new(block: Block, values: Vec<i16>) -> Self {
        let (values, columns) = (values.as_chunks::<PATCH>().0, block.size[0] / PATCH);
        let mut rows = Vec::with_capacity(values.len());
        let mut ranges = Vec::with_capacity(values.len() / PATCH);
        for column in 0..columns {
            rows.extend(values[column..].iter().step_by(columns));
            ranges.extend(rows[column * block.size[1]..].chunks(PATCH).map(
                |patch: &[[i16; PATCH]]| {
                    patch.as_flattened().iter().map(|&value| [value; 2]).fold(NO_VALUES, joined)
                },
            ));
            pause().await;
        }
        match ranges.iter().copied().fold(NO_VALUES, joined) {
            [low, high] if low == high => Self::Even(low),
            _ => Self::Varied(Patches { block, rows, ranges }),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Even(_) => 0,
            Self::Varied(all) => size_of_val(&*all.rows) + size_of_val(&*all.ranges),
        }
    }

    /// The value of a sample of the tile, by its column and row on the ground.
    #[inline(always)]
    pub(super) fn get(&self, sample: [i32; 2]) -> i16 {
        match self {
            Self::Even(value) => *value,
            Self::Varied(all) => {
                let (row, at) = all.locate(sample);
                all.rows[row][at]
            }
        }
    }

    /// The near and the far pair of a quad's corners, which must all be in the tile.
    #[inline(always)]
    pub(super) fn quad(&self, [column, row]: [i32; 2]) -> [[i16; 2]; 2] {
        match self {
            Self::Even(value) => [[*value; 2]; 2],
            Self::Varied(all) => {
                let (left, right) = (all.locate([column, row]), all.locate([column + 1, row]));
                let pair =
                    |by: usize| [all.rows[left.0 + by][left.1], all.rows[right.0 + by][right.1]];
                [pair(0), pair(1)]
            }
        }
    }

    /// Copies a part of the tile that is a whole number of patches wide. The rows of `copy` are
    /// `stride` apart.
    #[inline(always)]
    pub(super) fn read(&self, part: Block, copy: &mut [f32], stride: usize) {
        let Block { first: [column, row], size: [width, height] } = part;
        match self {
            Self::Even(value) => {
                for copy in copy.chunks_mut(stride).take(height) {
                    copy[..width].fill((*value).into());
                }
            }
            Self::Varied(all) => {
                for left in (0..width).step_by(PATCH) {
                    let (start, _) = all.locate([column + left as i32, row]);
                    for (row, copy) in
                        all.rows[start..][..height].iter().zip(copy[left..].chunks_mut(stride))
                    {
                        let mut floats = [0.0; PATCH];
                        floats
                            .iter_mut()
                            .zip(*row)
                            .for_each(|(float, value)| *float = value.into());
                        copy[..PATCH].copy_from_slice(&floats);
                    }
                }
            }
        }
    }

    /// Bounds on the values in a part of the tile.
    pub(super) fn range_in(&self, part: Block) -> [i16; 2] {
        match self {
            Self::Even(value) => [*value; 2],
            Self::Varied(all) => {
                let Block { first: [column, row], size: [width, height] } = whole_patches(part);
                let of_column = |left: usize| {
                    let (start, _) = all.locate([column + left as i32, row]);
                    &all.ranges[start / PATCH..][..height / PATCH]
                };
                (0..width).step_by(PATCH).flat_map(of_column).copied().fold(NO_VALUES, joined)
            }
        }
    }
}
