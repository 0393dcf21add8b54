//! A set of the cells of one chunk.

use super::{CHUNK, CHUNK_CELLS, ChunkKey};

/// A bit set of the cells of one chunk. Cells are numbered row by row.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct CellSet(pub(crate) [u64; CHUNK_CELLS / 64]);

impl CellSet {
    pub(crate) const COUNT: usize = CHUNK_CELLS;
    pub(crate) const ALL: Self = Self([u64::MAX; _]);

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

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().filter(|&&word| word != 0).map(|word| word.count_ones() as usize).sum()
    }

    fn combine(&self, other: &Self, words: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|at| words(self.0[at], other.0[at])))
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        self.combine(other, |one, other| one | other)
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |one, other| one & other)
    }

    pub(crate) fn difference(&self, other: &Self) -> Self {
        self.combine(other, |one, other| one & !other)
    }

    pub(crate) fn symmetric_difference(&self, other: &Self) -> Self {
        self.combine(other, |one, other| one ^ other)
    }

    /// The cells of the chunk `key` that lie between two world columns and rows, both included.
    pub(crate) fn between(key: ChunkKey, [first, last]: [[i32; 2]; 2]) -> Self {
        let [columns, rows] = [0, 1].map(|axis| {
            let within = |at: i32| at.saturating_sub(key[axis] * CHUNK).clamp(0, CHUNK) as usize;
            within(first[axis])..within(last[axis].saturating_add(1))
        });
        let (bits, mut cells) = ((1u64 << columns.len()) - 1, Self::default());
        rows.for_each(|row| cells.add_to_row(row, (bits << columns.start) as u32));
        cells
    }

    /// Returns a bit for each column of a row.
    fn row(&self, row: usize) -> u32 {
        (self.0[row / 2] >> (row % 2 * 32)) as u32
    }

    fn add_to_row(&mut self, row: usize, columns: u32) {
        self.0[row / 2] |= u64::from(columns) << (row % 2 * 32);
    }

    /// The first and the last column and row of the set's bounding box, within its chunk.
    pub(crate) fn corners(&self) -> Option<[[i32; 2]; 2]> {
        let mut rows = (0..CHUNK).filter(|&row| self.row(row as usize) != 0);
        let first_row = rows.next()?;
        let pairs = self.0.iter().fold(0, |all, word| all | word);
        let columns = (pairs | pairs >> 32) as u32;
        let last = [columns.ilog2() as i32, rows.next_back().unwrap_or(first_row)];
        Some([[columns.trailing_zeros() as i32, first_row], last])
    }

    /// Returns the cells of the first row that has any, and of the rows that follow it. It stops at
    /// an empty row, or before the bounding box would have more than `most` cells.
    pub(crate) fn first_rows(&self, most: i32) -> Self {
        let rows = (0..CHUNK as usize).map(|row| (row, self.row(row)));
        let rows = rows.skip_while(|&(_, bits)| bits == 0).take_while(|&(_, bits)| bits != 0);
        let (mut cells, mut columns) = (Self::default(), 0u32);
        for ((row, bits), height) in rows.zip(1..) {
            columns |= bits;
            let width = (columns.ilog2() - columns.trailing_zeros() + 1) as i32;
            if height > 1 && width * height > most {
                break;
            }
            cells.add_to_row(row, bits);
        }
        cells
    }
}
