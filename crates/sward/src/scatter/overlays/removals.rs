//! The cells whose instances have been removed.

use std::collections::BTreeMap;

use super::{AreaPiece, SparseGrid};
use crate::scatter::lattice::{CHUNK, CHUNK_CELLS, ChunkKey, Footprint};
use crate::scatter::plan::Plan;

/// Some cells of one chunk: a bit for each, by its number there.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct CellSet(pub(crate) [u64; CHUNK_CELLS / 64]);

impl CellSet {
    pub(crate) const COUNT: usize = CHUNK_CELLS;
    /// The chunk that holds a column and row, and the cell's number there.
    pub(crate) fn place(cell: [i32; 2]) -> (ChunkKey, usize) {
        let [column, row] = cell.map(|at| at.rem_euclid(CHUNK));
        (cell.map(|at| at.div_euclid(CHUNK)), (row * CHUNK + column) as usize)
    }

    #[inline]
    pub(crate) fn has(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 != 0
    }

    /// The column and row of each, as cells of a chunk.
    pub(crate) fn all_in(self, key: ChunkKey) -> impl Iterator<Item = [i32; 2]> {
        let cell =
            move |axis: usize, within: i32| key[axis].wrapping_mul(CHUNK).wrapping_add(within);
        let numbers = (0..CHUNK_CELLS as i32).filter(move |&number| self.has(number as usize));
        numbers.map(move |number| [cell(0, number % CHUNK), cell(1, number / CHUNK)])
    }

    pub(crate) fn add(&mut self, number: usize) {
        self.0[number / 64] |= 1 << (number % 64);
    }

    /// With the others added, or taken away. `None` if that leaves none.
    pub(crate) fn with(mut self, others: &Self, added: bool) -> Option<Self> {
        self.0
            .iter_mut()
            .zip(others.0)
            .for_each(|(word, other)| *word = if added { *word | other } else { *word & !other });
        Some(self).filter(|cells| *cells != Self::default())
    }
}

/// Adds the cells of a footprint whose pivots lie in a piece, whether or not they grow anything.
pub(crate) fn cells_in(
    plan: &Plan,
    piece: &AreaPiece,
    footprint: Footprint,
    found: &mut BTreeMap<ChunkKey, CellSet>,
) {
    let [first, last] = footprint.corners();
    let cells =
        (first[0]..=last[0]).flat_map(|column| (first[1]..=last[1]).map(move |row| [column, row]));
    piece.select(cells.map(|cell| (cell, plan.pivot(cell))), |cell| {
        let (key, number) = CellSet::place(cell);
        found.entry(key).or_default().add(number);
    });
}

/// The same for the cells that are removed, in time that grows only with those.
pub(crate) fn removed_cells_in(
    plan: &Plan,
    piece: &AreaPiece,
    removed: &SparseGrid<CellSet>,
    footprint: Footprint,
    found: &mut BTreeMap<ChunkKey, CellSet>,
) {
    removed.within(footprint.corners().map(|cell| CellSet::place(cell).0), |key, cells| {
        let pivot = |number: i32| {
            plan.pivot([key[0] * CHUNK + number % CHUNK, key[1] * CHUNK + number / CHUNK])
        };
        let numbers = (0..CHUNK_CELLS).filter(|&number| cells.has(number));
        piece.select(numbers.map(|number| (number, pivot(number as i32))), |number| {
            found.entry(key).or_default().add(number)
        });
    });
}
