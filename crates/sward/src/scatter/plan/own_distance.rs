//! The constants for a layer that keeps a distance between its own instances. The stage that uses
//! them is `kernel/spacing.rs`.

use std::ops::Range;

use crate::scatter::{CELL_STEPS, CHUNK, Lattice};

/// The distance that a layer keeps between its own instances, converted to the steps of its
/// lattice.
pub(crate) struct OwnDistance {
    pub(crate) meters: f64,
    /// The squared distance in steps along Z, plus a small margin for rounding.
    pub(crate) squared: f32,
    /// The squared length of a step along X, measured in steps along Z.
    pub(crate) aspect: f32,
    /// The most columns and rows by which two cells can differ and still be too near.
    pub(crate) reach: [i32; 2],
    pub(crate) near: Vec<NearCell>,
    stride: i32,
    lattice: Lattice,
}

/// A neighboring cell whose instance can be too near.
#[derive(Clone, Copy)]
pub(crate) struct NearCell {
    /// The offset of its index in the grid.
    pub(crate) offset: isize,
    /// The offset of its center, in steps.
    pub(crate) center: [f32; 2],
    /// If two cells have the same priority, the later one in the grid wins. This is 1 if that is the
    /// neighbor, and otherwise 0.
    pub(crate) wins_ties: i32,
}

impl OwnDistance {
    pub(crate) fn new(lattice: Lattice, meters: f64, jitter_reach: f64) -> Self {
        let [step_x, step_z] = lattice.step;
        let (farthest, half_row) =
            (meters + 2.0 * jitter_reach, if lattice.hex { 0.5 } else { 0.0 });
        let most = 2 * (farthest / lattice.pitch(0)) as i32 + 1;
        let center = |[q, r]: [i32; 2]| {
            [f64::from(q), f64::from(r) + half_row * f64::from(q)]
                .map(|cells| cells * f64::from(CELL_STEPS))
        };
        let is_near = |cell: &[i32; 2]| {
            let [x, z] = center(*cell);
            *cell != [0; 2]
                && (x * step_x) * (x * step_x) + (z * step_z) * (z * step_z) < farthest * farthest
        };
        let around = (-most..=most).flat_map(|q| (-most..=most).map(move |r| [q, r]));
        let near = Vec::from_iter(around.filter(is_near));
        let cells =
            |cell, axis: usize| (center(cell)[axis].abs() / f64::from(CELL_STEPS)).ceil() as i32;
        let reach = [0, 1].map(|axis| near.iter().map(|&at| cells(at, axis)).max().unwrap_or(0));
        let stride = CHUNK + 6 * reach[1] + 1;
        let near_cell = |[q, r]: [i32; 2]| {
            let (offset, center) = (q * stride + r, center([q, r]).map(|steps| steps as f32));
            NearCell { offset: offset as isize, center, wins_ties: (offset > 0).into() }
        };
        Self {
            meters,
            squared: ((meters / step_z) * (meters / step_z) * (1.0 + 1e-6)) as f32,
            aspect: ((step_x / step_z) * (step_x / step_z)) as f32,
            near: near.into_iter().map(near_cell).collect(),
            reach,
            stride,
            lattice,
        }
    }

    /// The index in the grid of a cell of the chunk or its apron. Columns are skewed as axial
    /// coordinates are, so that the offset to a given neighbor is the same for every cell.
    #[inline(always)]
    pub(crate) fn index(&self, column: i32, row: i32) -> usize {
        ((column + 3 * self.reach[0] + 1) * self.stride + row + 3 * self.reach[1]
            - self.lattice.skew(column)) as usize
    }

    /// The columns and the rows of a block of cells with an apron of `reaches` times `reach`.
    /// `cells` has half-open ranges of columns and of rows.
    #[inline(always)]
    pub(crate) fn with_apron(&self, cells: [[i32; 2]; 2], reaches: i32) -> [Range<i32>; 2] {
        [0, 1].map(|axis| {
            let apron = reaches * self.reach[axis];
            cells[axis][0] - apron..cells[axis][1] + apron
        })
    }

    /// The range of indices from the first to the last cell of [`with_apron`](Self::with_apron).
    pub(crate) fn indices(&self, cells: [[i32; 2]; 2], reaches: i32) -> Range<usize> {
        let [columns, rows] = self.with_apron(cells, reaches);
        self.index(columns.start, rows.start)..self.index(columns.end - 1, rows.end)
    }
}
