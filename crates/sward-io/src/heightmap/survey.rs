//! One pass over a heightmap's values, in little memory.

use super::Heightmap;
use crate::Error;

/// The most means along a side.
const MOST_MEANS: u32 = 1280;

/// What a heightmap's values are like.
pub struct Survey {
    /// The least and the greatest value, if there is any.
    pub range: Option<[f64; 2]>,
    /// The samples that have no value.
    pub holes: u64,
    /// The mean of each square of samples, row after row. NaN where all are holes.
    pub means: Vec<f64>,
    /// The columns and rows of the means.
    pub size: [usize; 2],
}

impl Survey {
    /// Reads all its values.
    pub fn of(heightmap: &mut Heightmap) -> Result<Self, Error> {
        let step = heightmap.size().into_iter().fold(1, u32::max).div_ceil(MOST_MEANS) as usize;
        let size = heightmap.size().map(|side| (side as usize).div_ceil(step));
        let (mut sums, mut holes, [mut min, mut max]) =
            (vec![(0.0, 0.0); size[0] * size[1]], 0, [f64::NAN; 2]);
        heightmap.read_values(|[first, row], values| {
            let line = &mut sums[row as usize / step * size[0]..];
            for (&value, column) in values.iter().zip(first as usize..) {
                let (sum, count) = &mut line[column / step];
                if value.is_nan() {
                    holes += 1;
                } else {
                    (*sum, *count) = (*sum + value, *count + 1.0);
                    (min, max) = (min.min(value), max.max(value));
                }
            }
        })?;
        let means = sums.into_iter().map(|(sum, count)| sum / count).collect();
        Ok(Self { range: (!min.is_nan()).then_some([min, max]), holes, means, size })
    }

    /// Without the lowest and the highest 0.5%, which may be spikes.
    pub fn usual_range(&self) -> [f64; 2] {
        let mut known = Vec::from_iter(self.means.iter().copied().filter(|mean| !mean.is_nan()));
        let Some(last) = known.len().checked_sub(1) else { return [0.0; 2] };
        [last / 200, last - last / 200]
            .map(|rank| *known.select_nth_unstable_by(rank, f64::total_cmp).1)
    }
}
