//! A set of the cells of one chunk.

use super::lattice::{CHUNK, CHUNK_CELLS, ChunkKey};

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
