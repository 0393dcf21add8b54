//! The constants for a layer that keeps a distance between its own instances. The stage that uses
//! them is `kernel/spacing.rs`.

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
    /// For each neighbor that can be too near: the offset of its index in the grid, and the offset
    /// of its center in steps.
    pub(crate) offsets: Vec<(isize, [f32; 2])>,
    stride: i32,
    lattice: Lattice,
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
        let offset = |[q, r]: [i32; 2]| {
            ((q * stride + r) as isize, center([q, r]).map(|steps| steps as f32))
        };
        Self {
            meters,
            squared: ((meters / step_z) * (meters / step_z) * (1.0 + 1e-6)) as f32,
            aspect: ((step_x / step_z) * (step_x / step_z)) as f32,
            offsets: near.into_iter().map(offset).collect(),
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

    /// The column and the first row of each vector that is needed to cover a block of cells and
    /// an apron of `reaches` times `reach`. `cells` has half-open ranges of columns and of rows.
    #[inline(always)]
    pub(crate) fn vectors(
        &self,
        cells: [[i32; 2]; 2],
        reaches: i32,
        width: usize,
    ) -> impl Iterator<Item = [i32; 2]> {
        let [columns, rows] = [0, 1].map(|axis| {
            let apron = reaches * self.reach[axis];
            cells[axis][0] - apron..cells[axis][1] + apron
        });
        columns.flat_map(move |column| rows.clone().step_by(width).map(move |row| [column, row]))
    }
}
