//! All of a ground's samples, in one array.

use std::io;

use sward::Ground;

/// Deriving a mask takes up to 20 bytes for each sample.
const MOST_SAMPLES: u64 = 16_385 * 16_385;

pub(super) struct Grid {
    /// Row after row. A hole is NaN.
    pub(super) heights: Vec<f32>,
    pub(super) columns: usize,
    pub(super) rows: usize,
    /// The meters between columns, and between rows.
    pub(super) spacing: [f64; 2],
}

impl Grid {
    pub(super) fn of(ground: &Ground) -> io::Result<Self> {
        let refuse = |cause: &str| Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        let (Some(size @ [columns, rows]), Some(extent)) = (ground.size(), ground.extent()) else {
            return refuse(
                "the ground is an endless plain, which is the same everywhere; a mask needs a `heightmap` or a `mesh`",
            );
        };
        if u64::from(columns) * u64::from(rows) > MOST_SAMPLES {
            return refuse(&format!(
                "the ground has {columns} by {rows} samples, but the limit is as many as 16385 by 16385; use a coarser `resample`, since a mask is stretched over the ground"
            ));
        }
        if !ground.is_loaded(extent) {
            return refuse("a part of the ground is not loaded, and a mask depends on all of it");
        }
        let heights = ground.heights([0; 2], size).map_err(io::Error::other)?;
        if heights.iter().all(|height| height.is_nan()) {
            return refuse("the ground has nothing but holes");
        }
        let (columns, rows, spacing) = (columns as usize, rows as usize, ground.def().spacing);
        Ok(Self { heights, columns, rows, spacing })
    }

    pub(super) fn row(&self, row: usize) -> &[f32] {
        &self.heights[row * self.columns..][..self.columns]
    }

    /// The same ground with X and Z exchanged.
    pub(super) fn transposed(&self) -> Self {
        let (heights, [x, z]) = (transposed(&self.heights, self.columns), self.spacing);
        Self { heights, columns: self.rows, rows: self.columns, spacing: [z, x] }
    }
}

/// Exchanges the rows and the columns of an array. It goes in bands, which stay in the cache.
pub(super) fn transposed<T: Copy>(values: &[T], columns: usize) -> Vec<T> {
    const BAND: usize = 32;
    let (rows, mut turned) = (values.len() / columns, values.to_vec());
    for first in (0..rows).step_by(BAND) {
        for column in 0..columns {
            for row in first..rows.min(first + BAND) {
                turned[column * rows + row] = values[row * columns + column];
            }
        }
    }
    turned
}
