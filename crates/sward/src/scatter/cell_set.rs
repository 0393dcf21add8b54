//! A set of the cells of one chunk.

use super::{CHUNK, CHUNK_CELLS, ChunkKey};

/// A bit set of the cells of one chunk. Cells are numbered row by row.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct CellSet(pub(crate) [u64; CHUNK_CELLS / 64]);

impl CellSet {
    pub(crate) const COUNT: usize = CHUNK_CELLS;
    /// The chunk that contains a column and row, and the cell's number in that chunk.
    pub(crate) fn place(cell: [i32; 2]) -> (ChunkKey, usize) {
        let [column, row] = cell.map(|at| at.rem_euclid(CHUNK));
        (cell.map(|at| at.div_euclid(CHUNK)), (row * CHUNK + column) as usize)
    }

    #[inline]
    pub(crate) fn has(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 != 0
    }

    /// The world column and row of each cell in the set, if the set belongs to the chunk `key`.
    pub(crate) fn all_in(self, key: ChunkKey) -> impl Iterator<Item = [i32; 2]> {
        let cell =
            move |axis: usize, within: i32| key[axis].wrapping_mul(CHUNK).wrapping_add(within);
        let numbers = (0..CHUNK_CELLS as i32).filter(move |&number| self.has(number as usize));
        numbers.map(move |number| [cell(0, number % CHUNK), cell(1, number / CHUNK)])
    }

    pub(crate) fn add(&mut self, number: usize) {
        self.0[number / 64] |= 1 << (number % 64);
    }

    /// Returns the union with `others` if `added` is true, and otherwise the difference. Returns
    /// `None` if that is empty.
    pub(crate) fn with(mut self, others: &Self, added: bool) -> Option<Self> {
        for (word, other) in self.0.iter_mut().zip(others.0) {
            *word = if added { *word | other } else { *word & !other };
        }
        Some(self).filter(|cells| *cells != Self::default())
    }
}
