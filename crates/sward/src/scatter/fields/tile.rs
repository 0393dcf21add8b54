//! One square tile of a field.

use super::steps::pause;
use crate::math::Block;

/// A tile keeps the range of its values in each square of this many samples a side.
const PATCH: usize = 16;

pub(super) enum FieldTile {
    /// Every sample has this value, as most do far from any shore or cliff.
    Even(i16),
    Varied {
        side: usize,
        /// Row by row.
        values: Vec<i16>,
        /// The least and the greatest value of each patch, row by row.
        ranges: Vec<[i16; 2]>,
    },
}

pub(super) const NO_VALUES: [i16; 2] = [i16::MAX, i16::MIN];

pub(super) fn joined(a: [i16; 2], b: [i16; 2]) -> [i16; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl FieldTile {
    pub(super) async fn new(side: usize, values: Vec<i16>) -> Self {
        let mut ranges = Vec::with_capacity(values.len() / (PATCH * PATCH));
        for rows in values.chunks(side * PATCH) {
            ranges.extend((0..side).step_by(PATCH).map(|start| {
                let (mut low, mut high) = ([i16::MAX; PATCH], [i16::MIN; PATCH]);
                for row in rows.chunks(side) {
                    for (at, &value) in row[start..][..PATCH].iter().enumerate() {
                        (low[at], high[at]) = (low[at].min(value), high[at].max(value));
                    }
                }
                low.into_iter().zip(high).map(<[i16; 2]>::from).fold(NO_VALUES, joined)
            }));
            pause().await;
        }
        match ranges.iter().copied().fold(NO_VALUES, joined) {
            [low, high] if low == high => Self::Even(low),
            _ => Self::Varied { side, values, ranges },
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Even(_) => 0,
            Self::Varied { values, ranges, .. } => size_of_val(&**values) + size_of_val(&**ranges),
        }
    }

    /// The value of a sample of the tile, by its column and row on the ground.
    #[inline(always)]
    pub(super) fn get(&self, sample: [i32; 2]) -> i16 {
        match self {
            Self::Even(value) => *value,
            Self::Varied { side, values, .. } => values[index_in(*side, sample)],
        }
    }

    /// The near and the far pair of a quad's corners, which must all be in the tile.
    #[inline(always)]
    pub(super) fn quad(&self, sample: [i32; 2]) -> [[i16; 2]; 2] {
        match self {
            Self::Even(value) => [[*value; 2]; 2],
            Self::Varied { side, values, .. } => {
                let corners = &values[index_in(*side, sample)..][..side + 2];
                [[corners[0], corners[1]], [corners[*side], corners[side + 1]]]
            }
        }
    }

    /// Copies a run of one row that starts at a sample.
    #[inline(always)]
    pub(super) fn read_row(&self, sample: [i32; 2], run: &mut [f32]) {
        match self {
            Self::Even(value) => run.fill((*value).into()),
            Self::Varied { side, values, .. } => {
                let values = &values[index_in(*side, sample)..][..run.len()];
                run.iter_mut().zip(values).for_each(|(copy, &value)| *copy = value.into());
            }
        }
    }

    /// Bounds on the values in a part of the tile.
    pub(super) fn range_in(&self, part: Block) -> [i16; 2] {
        match self {
            Self::Even(value) => [*value; 2],
            Self::Varied { side, ranges, .. } => {
                let [columns, rows] = [0, 1].map(|axis| {
                    let first = part.first[axis] as usize & (side - 1);
                    first / PATCH..(first + part.size[axis]).div_ceil(PATCH)
                });
                let patches = rows.flat_map(|row| &ranges[row * side / PATCH..][columns.clone()]);
                patches.copied().fold(NO_VALUES, joined)
            }
        }
    }
}

#[inline(always)]
fn index_in(side: usize, sample: [i32; 2]) -> usize {
    let [column, row] = sample.map(|at| at as usize & (side - 1));
    row * side + column
}
