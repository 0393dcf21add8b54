//! Means over a circle around each sample: of the heights for relief, and of the gradients for a wider
//! slope. Samples with no ground are left out.
//!
//! The circle is a few rectangles, each of which is four entries of a summed-area table. So the time
//! does not depend on the radius.

use std::ops::Range;

use super::spec::{FieldLayout, MOST};
use super::steps::pause;
use crate::math::{Block, Lanes, sin_degrees, vectorized, with_lanes};
use crate::{Ground, Simd};

/// Heights are summed as integers, with this many to a meter.
const PER_METER: f32 = 65_536.0;
/// The number of steps in a quarter of the circle's outline.
const STEPS: usize = 6;

#[inline(always)]
fn fixed(height: f32) -> i64 {
    ((height * PER_METER) as i32).into()
}

/// Returns how far a tile's samples are above the mean height. `block` is the tile with its margin.
pub(super) async fn relief(
    ground: &Ground,
    simd: Simd,
    layout: &FieldLayout,
    block: Block,
) -> Vec<i16> {
    let height =
        |[_, here, _]: [&[f32]; 3], at: usize| [(!here[at].is_nan()).then(|| fixed(here[at])); 2];
    let per_unit = 1.0 / (f64::from(PER_METER) * layout.unit());
    let tables = Tables::new(ground, layout, block, height).await;
    tables.means(ground, simd, |mean, height| (fixed(height) as f64 - mean) * per_unit).await
}

/// Returns the compressed mean gradients of a tile's samples along an axis.
pub(super) async fn gradients(
    ground: &Ground,
    simd: Simd,
    axis: usize,
    layout: &FieldLayout,
    block: Block,
) -> Vec<i16> {
    // A sample's halves are the rises on each side of it.
    let rise = |[above, here, below]: [&[f32]; 3], at: usize| {
        let [before, after] =
            if axis == 0 { [here[at - 1], here[at + 1]] } else { [above[at], below[at]] };
        let rise = |from: f32, to: f32| (!(to - from).is_nan()).then(|| fixed(to) - fixed(from));
        [rise(before, here[at]), rise(here[at], after)]
    };
    let per_rise = 1.0 / (f64::from(PER_METER) * ground.def().spacing[axis]);
    let compress =
        |mean: f64, _| mean * per_rise / (1.0 + (mean * per_rise).abs()) * f64::from(MOST);
    Tables::new(ground, layout, block, rise).await.means(ground, simd, compress).await
}

/// The rows of a circle that are some distances from its center, and how many samples they reach to
/// each side.
struct Slab {
    rows: Range<isize>,
    half_width: usize,
}

/// Cuts a circle into slabs. A small circle is exact, and a large one has the mean width of each slab.
fn circle(radius: f64, spacing: [f64; 2]) -> Vec<Slab> {
    let half_width = |row: usize| {
        let z = row as f64 * spacing[1];
        ((radius * radius - z * z).max(0.0).sqrt() / spacing[0]) as usize
    };
    let (row_count, mut slabs, mut start) = ((radius / spacing[1]) as usize + 1, Vec::new(), 0);
    for step in 1..=STEPS {
        let share = sin_degrees(90.0 * step as f64 / STEPS as f64);
        let end = if row_count <= STEPS { step } else { (share * row_count as f64 + 0.5) as usize };
        let rows = start..end.min(row_count);
        if rows.is_empty() {
            continue;
        }
        let half_width =
            (rows.clone().map(half_width).sum::<usize>() + rows.len() / 2) / rows.len();
        let (near, far) = (rows.start as isize, rows.end as isize);
        match near {
            0 => slabs.push(Slab { rows: 1 - far..far, half_width }),
            _ => slabs.extend([near..far, 1 - far..1 - near].map(|rows| Slab { rows, half_width })),
        }
        start = rows.end;
    }
    slabs
}

/// For each sample, the sum over all the samples to its left and above it.
struct SummedArea {
    width: usize,
    sums: Vec<i64>,
}

impl SummedArea {
    fn new([columns, rows]: [usize; 2]) -> Self {
        let mut sums = Vec::with_capacity((columns + 1) * (rows + 1));
        sums.resize(columns + 1, 0);
        Self { width: columns + 1, sums }
    }

    fn push_row(&mut self, values: impl Iterator<Item = i64>) {
        let start = self.sums.len();
        self.sums.extend_from_within(start - self.width..);
        let mut in_row = 0;
        for (sum, value) in self.sums[start + 1..].iter_mut().zip(values) {
            in_row += value;
            *sum += in_row;
        }
    }

    /// Stores the sum over the circle around each of a run of samples, which starts at `first`.
    #[inline(always)]
    fn sum_circles(&self, circle: &[Slab], [column, row]: [usize; 2], totals: &mut [i64]) {
        totals.fill(0);
        for Slab { rows, half_width } in circle {
            let run = |by: isize, column: usize| {
                &self.sums[row.wrapping_add_signed(by) * self.width + column..][..totals.len()]
            };
            let (left, right) = (column - half_width, column + half_width + 1);
            let [a, b] = [run(rows.start, left), run(rows.start, right)];
            let [c, d] = [run(rows.end, left), run(rows.end, right)];
            for at in 0..totals.len() {
                totals[at] += (d[at] - c[at]) - (b[at] - a[at]);
            }
        }
    }
}

struct Tables<'a> {
    layout: &'a FieldLayout,
    /// The samples that the tables have.
    block: Block,
    values: SummedArea,
    /// Counts the halves of samples that have no value. It is only made if there is one.
    gaps: Option<SummedArea>,
}

impl<'a> Tables<'a> {
    /// `value_of` gets three rows of heights, and the index of a sample in the middle one. It returns
    /// a value for each half of the sample.
    async fn new(
        ground: &Ground,
        layout: &'a FieldLayout,
        block: Block,
        value_of: impl Fn([&[f32]; 3], usize) -> [Option<i64>; 2],
    ) -> Self {
        let [width, height] = block.size;
        let (mut values, mut gaps) = (SummedArea::new(block.size), None);
        let mut heights = vec![0.0; 3 * (width + 2)];
        for row in 0..height {
            let first = [block.first[0] - 1, block.first[1] + row as i32 - 1];
            ground.read(layout.side, Block { first, size: [width + 2, 3] }, &mut heights);
            let rows = [0, 1, 2].map(|row| &heights[row * (width + 2)..][..width + 2]);
            let (each, mut has_gaps) = ((1..width + 1).map(|at| value_of(rows, at)), false);
            values.push_row(each.clone().map(|[first, second]| {
                has_gaps |= first.is_none() | second.is_none();
                first.unwrap_or(0) + second.unwrap_or(0)
            }));
            if has_gaps && gaps.is_none() {
                let earlier = gaps.insert(SummedArea::new(block.size));
                for _ in 0..row {
                    earlier.push_row(std::iter::empty());
                    pause().await;
                }
            }
            let missing = |halves: [Option<i64>; 2]| {
                halves.map(|half| i64::from(half.is_none())).iter().sum()
            };
            gaps.iter_mut().for_each(|gaps| gaps.push_row(each.clone().map(missing)));
            pause().await;
        }
        Self { layout, block, values, gaps }
    }

    /// Returns the stored value of each sample of the tile. `value_of` gets its mean and its height.
    async fn means(
        &self,
        ground: &Ground,
        simd: Simd,
        value_of: impl Fn(f64, f32) -> f64,
    ) -> Vec<i16> {
        let FieldLayout { margin, spec, .. } = *self.layout;
        let [columns, rows] = self.layout.size_within(self.block);
        let circle = circle(spec.reach(), ground.def().spacing);
        let area: usize =
            circle.iter().map(|slab| slab.rows.len() * (2 * slab.half_width + 1)).sum();
        let (mut totals, mut gaps, mut heights) =
            (vec![0; columns], vec![0; columns], vec![0.0; columns]);
        let mut stored = Vec::with_capacity(columns * rows);
        for row in margin[1]..margin[1] + rows {
            let first = [self.block.first[0] + margin[0] as i32, self.block.first[1] + row as i32];
            ground.read(self.layout.side, Block { first, size: [columns, 1] }, &mut heights);
            with_lanes!(simd, lanes => vectorized!(lanes, {
                self.values.sum_circles(&circle, [margin[0], row], &mut totals);
                if let Some(table) = &self.gaps {
                    table.sum_circles(&circle, [margin[0], row], &mut gaps);
                }
            }));
            stored.extend(totals.iter().zip(&gaps).zip(&heights).map(
                |((&total, &gaps), &height)| {
                    let value =
                        value_of(total as f64 / (2 * area as i64 - gaps).max(1) as f64, height);
                    if height.is_nan() { 0 } else { (value + 0.5f64.copysign(value)) as i16 }
                },
            ));
            pause().await;
        }
        stored
    }
}
