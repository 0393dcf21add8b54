//! Flow accumulation: the area whose rain runs over each sample.
//!
//! A search starts at the ground's edges and always takes the lowest sample that it has reached, as
//! in GRASS's `r.watershed`. Water only moves to samples that the search took earlier, so it always
//! finds a way out. In a pit it runs to the bottom, and from there over the lowest point of the rim.
//! A sample shares its water among all its lower neighbors (Freeman, 1991).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grid::Grid;

/// The settings of [`DerivedMask::flow`](crate::DerivedMask::flow).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FlowDef {
    /// The area in square meters that must drain through a sample to make it white. By default it
    /// is chosen so that the wettest hundredth of the ground is white.
    pub white: Option<f64>,
}

/// The opposite of step `n` is step `7 - n`.
const STEPS: [[isize; 2]; 8] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// Where a sample's water goes if no neighbor is downhill.
#[derive(Clone, Copy, PartialEq)]
enum Overflow {
    /// The search has not reached the sample, or it is a hole.
    Unknown,
    /// Over the edge of the ground, or into a hole.
    Away,
    /// To the neighbor from which the search reached it.
    Step(u8),
}

/// The order in which samples drain.
struct Drainage<'a> {
    grid: &'a Grid,
    /// The meters that each step covers.
    lengths: [f32; 8],
    overflows: Vec<Overflow>,
    /// The meters over level ground to where that ground drains. They stand in for a slope there.
    flat_distances: Vec<f32>,
    /// The samples that the search has taken, and that have not drained yet.
    order: Vec<u32>,
    is_in_order: Vec<bool>,
}

/// The square meters that drain through each sample, counting its own. A hole has NaN.
pub(super) fn areas(grid: &Grid) -> Vec<f32> {
    let [x, z] = grid.spacing;
    let own = |height: &f32| if height.is_nan() { f32::NAN } else { (x * z) as f32 };
    let mut areas = Vec::from_iter(grid.heights.iter().map(own));
    let mut drainage = Drainage::new(grid);
    drainage.search();
    while let Some(sample) = drainage.order.pop() {
        drainage.drain(sample as usize, &mut areas);
    }
    areas
}

/// The steps from a sample that stay within the grid, and the samples that they lead to.
fn neighbors(grid: &Grid, sample: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
    let (columns, rows) = (grid.columns, grid.rows);
    let (column, row) = (sample % columns, sample / columns);
    (0..8).filter_map(move |step| {
        let [right, down] = STEPS[step];
        let (column, row) = (column.wrapping_add_signed(right), row.wrapping_add_signed(down));
        (column < columns && row < rows).then(|| (step, row * columns + column))
    })
}

/// A number that sorts samples by height, then by distance, then by index.
fn rank(height: f32, flat_distance: f32, sample: usize) -> Reverse<u128> {
    let bits = (height + 0.0).to_bits();
    let height = if bits >> 31 == 1 { !bits } else { bits | 1 << 31 };
    Reverse(u128::from(height) << 64 | u128::from(flat_distance.to_bits()) << 32 | sample as u128)
}

impl<'a> Drainage<'a> {
    fn new(grid: &'a Grid) -> Self {
        let length = |step: [isize; 2]| {
            let [x, z] = [0, 1].map(|axis| step[axis] as f64 * grid.spacing[axis]);
            (x * x + z * z).sqrt() as f32
        };
        let count = grid.heights.len();
        Self {
            grid,
            lengths: STEPS.map(length),
            overflows: vec![Overflow::Unknown; count],
            flat_distances: vec![f32::INFINITY; count],
            order: Vec::with_capacity(count),
            is_in_order: vec![false; count],
        }
    }

    fn search(&mut self) {
        let (grid, heights) = (self.grid, &self.grid.heights);
        let mut reached = BinaryHeap::new();
        for (sample, &height) in heights.iter().enumerate().filter(|(_, one)| !one.is_nan()) {
            if neighbors(grid, sample).filter(|&(_, other)| !heights[other].is_nan()).count() < 8 {
                (self.overflows[sample], self.flat_distances[sample]) = (Overflow::Away, 0.0);
                reached.push(rank(height, 0.0, sample));
            }
        }
        while let Some(Reverse(lowest)) = reached.pop() {
            let sample = lowest as u32 as usize;
            if std::mem::replace(&mut self.is_in_order[sample], true) {
                continue;
            }
            self.order.push(sample as u32);
            for (step, other) in neighbors(grid, sample) {
                if self.is_in_order[other] || heights[other].is_nan() {
                    continue;
                }
                let distance = match heights[other] == heights[sample] {
                    true => self.flat_distances[sample] + self.lengths[step],
                    false => 0.0,
                };
                if distance < self.flat_distances[other] {
                    self.flat_distances[other] = distance;
                    self.overflows[other] = Overflow::Step(7 - step as u8);
                    reached.push(rank(heights[other], distance, other));
                }
            }
        }
    }

    /// Passes a sample's water on. All that runs into it must have arrived.
    fn drain(&mut self, sample: usize, areas: &mut [f32]) {
        self.is_in_order[sample] = false;
        let (heights, distances) = (&self.grid.heights, &self.flat_distances);
        let mut weights = self.weights(sample, |other| heights[sample] - heights[other]);
        if weights == [0.0; 8] {
            weights = self.weights(sample, |other| match heights[other] == heights[sample] {
                true => distances[sample] - distances[other],
                false => 0.0,
            });
        }
        if let (true, Overflow::Step(step)) = (weights == [0.0; 8], self.overflows[sample]) {
            weights[usize::from(step)] = 1.0;
        }
        let (area, total) = (f64::from(areas[sample]), weights.iter().sum::<f64>());
        for (step, other) in neighbors(self.grid, sample).filter(|&(step, _)| weights[step] > 0.0) {
            areas[other] += (area * weights[step] / total) as f32;
        }
    }

    /// The slope down to each neighbor that has not drained yet, to the power of 1.125. Freeman
    /// found that 1.1 spreads the water on a cone evenly, and this is near it without a `pow`.
    fn weights(&self, sample: usize, fall_to: impl Fn(usize) -> f32) -> [f64; 8] {
        let mut weights = [0.0; 8];
        for (step, other) in neighbors(self.grid, sample) {
            if self.is_in_order[other] && fall_to(other) > 0.0 {
                let slope = fall_to(other) / self.lengths[step];
                weights[step] = f64::from(slope) * f64::from(slope.sqrt().sqrt().sqrt());
            }
        }
        weights
    }
}
