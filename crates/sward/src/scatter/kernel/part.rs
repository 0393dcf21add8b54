//! The block of cells that one call of the kernel looks at. It is the whole chunk, unless a trim
//! asks for less.

use crate::math::Rect;
use crate::scatter::{CELL_STEPS, CHUNK, CHUNK_CELLS, ChunkKey, Plan};

/// A block of one chunk's cells. The stages read the ground, the noise, the zones and other layers
/// only around this block, so a small part is cheap to grow.
#[derive(Clone, Copy)]
pub(super) struct ChunkPart {
    pub(super) key: ChunkKey,
    /// The half-open ranges of its columns and of its rows, counted from the chunk's first cell.
    pub(super) cells: [[i32; 2]; 2],
    /// A rectangle that contains the pivots of all its cells.
    pub(super) pivots: Rect,
}

impl ChunkPart {
    pub(super) fn whole(plan: &Plan, key: ChunkKey) -> Self {
        Self::new(plan, key, [[0, CHUNK]; 2])
    }

    /// The ranges in `cells` may reach beyond the chunk, and may be empty.
    pub(super) fn new(plan: &Plan, key: ChunkKey, cells: [[i32; 2]; 2]) -> Self {
        let cells = cells.map(|[start, end]| {
            let start = start.clamp(0, CHUNK);
            [start, end.clamp(start, CHUNK)]
        });
        let lattice = &plan.lattice;
        let odd_column = [0, if lattice.hex { CELL_STEPS / 2 } else { 0 }];
        let center = |axis, cell: i32, shift| lattice.meters(key, axis, cell * CELL_STEPS + shift);
        let centers = Rect {
            min: [0, 1].map(|axis| center(axis, cells[axis][0], 0)),
            max: [0, 1].map(|axis| center(axis, cells[axis][1] - 1, odd_column[axis])),
        };
        Self { key, cells, pivots: centers.padded(plan.jitter_reach()) }
    }

    pub(super) fn cell_count(&self) -> usize {
        self.cells.iter().map(|[start, end]| (end - start) as usize).product()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.cell_count() == CHUNK_CELLS
    }
}
