//! The trim stage, which only runs if a part of a chunk is wanted, or on the border of the world:
//! drop the cells outside it.

use super::{Candidates, ChunkPart};
use crate::math::{Bools, Lanes, Rect};
use crate::scatter::{CELL_STEPS, CHUNK, ChunkKey, Lattice, Packed, Plan, STEP_BITS};

/// The part of a chunk that is wanted.
#[derive(Clone, Copy)]
pub(crate) enum Trim {
    /// The pivots inside these half-open ranges of steps, along X and Z.
    Steps([[i32; 2]; 2]),
    /// The cells at most `radius` cells from a center, which is relative to the chunk's first cell.
    Disc { center: [i32; 2], radius: i32 },
    /// The cells in these half-open ranges of columns and rows, counted from the chunk's first cell.
    Cells([[i32; 2]; 2]),
}

impl Trim {
    /// Keeps the pivots in a rectangle, including its lower edges but not its upper edges.
    pub(in crate::scatter) fn to_rect(lattice: &Lattice, key: ChunkKey, rect: &Rect) -> Self {
        let span =
            |axis| [rect.min, rect.max].map(|at| lattice.first_step_from(key, axis, at[axis]));
        Self::Steps([span(0), span(1)])
    }

    pub(in crate::scatter) fn to_disc(key: ChunkKey, center: [i32; 2], radius: i32) -> Self {
        Self::Disc { center: [0, 1].map(|axis| center[axis] - key[axis] * CHUNK), radius }
    }

    /// A block that includes every cell of a chunk that can be inside the trim.
    pub(super) fn part(self, plan: &Plan, key: ChunkKey) -> ChunkPart {
        let lattice = &plan.lattice;
        let cells = [0, 1].map(|axis| match self {
            Self::Steps(spans) => {
                let [start, end] = spans[axis];
                let jitter = (plan.jitter_reach() / lattice.step[axis]) as i32 + 1;
                let odd_column = if lattice.hex && axis == 1 { CELL_STEPS / 2 } else { 0 };
                let lowest_center = start - jitter - odd_column;
                [lowest_center, end + jitter].map(|steps| (steps + CELL_STEPS - 1) >> STEP_BITS)
            }
            Self::Disc { center, radius } => [center[axis] - radius, center[axis] + radius + 1],
            Self::Cells(spans) => spans[axis],
        });
        ChunkPart::new(plan, key, cells)
    }

    #[inline(always)]
    pub(super) fn contains<L: Lanes>(self, hex: bool, packed: Packed<L>) -> Bools<L> {
        match self {
            Self::Steps([across, along]) => {
                let [x, z] = packed.steps();
                x.in_span(across) & z.in_span(along)
            }
            Self::Disc { center, radius } => {
                let [column, row] = packed.cell();
                let near = [-radius, radius + 1];
                let (q, rows) = (column - center[0], row - center[1]);
                // Chunks start on even columns, so columns within a chunk have the same skew as
                // world columns.
                let r = if hex { rows - (column >> 1) + (center[0] >> 1) } else { rows };
                let s = if hex { q + r } else { r };
                q.in_span(near) & r.in_span(near) & s.in_span(near)
            }
            Self::Cells([columns, rows]) => {
                let [column, row] = packed.cell();
                column.in_span(columns) & row.in_span(rows)
            }
        }
    }

    /// Drops the cells outside the trim. Returns how many are inside, whether or not they are
    /// rejected.
    #[inline(always)]
    pub(super) fn apply<L: Lanes>(self, lanes: L, hex: bool, candidates: &mut Candidates) -> usize {
        let mut inside_count = 0;
        for at in candidates.columns.vectors(lanes) {
            let inside = self.contains(hex, candidates.columns.get(lanes, at));
            inside_count += (inside & candidates.columns.in_use(lanes, at)).count();
            candidates.reject_unless(lanes, at, inside);
        }
        candidates.drop_rejected(lanes, &mut []);
        inside_count
    }
}
