//! The spacing stage, for a layer that avoids itself: keep only cells that are far enough from each
//! other.
//!
//! Each cell draws a priority. A cell is kept if no nearby cell of higher priority could be kept,
//! as far as two rounds of Luby's algorithm (1986) can determine. The result depends only on the
//! cells within three times the distance. Each chunk therefore also computes an apron of cells
//! around itself, and agrees with its neighbors about them.

use super::{Candidates, ChunkPart, REJECTED};
use crate::math::{Lanes, MAX_UNROLLED, twice};
use crate::scatter::{CHUNK, OwnDistance, Plan, Purpose};

/// Working memory for a chunk and its apron, stored column by column.
///
/// The passes run over whole columns, without stopping at the ends of the rows that they need. What
/// they compute for the other rows is arbitrary, and never affects a cell that is needed.
#[derive(Default)]
pub(super) struct SpacingGrid {
    jitters: [Vec<f32>; 2],
    priorities: Vec<i32>,
    /// A threat is a neighbor that is too near and has a higher priority. For each cell, this has a
    /// bit for each near cell, in words of 32, that is set if the neighbor there is a threat.
    threats: Vec<i32>,
    /// The cells that may still be kept, as words of all ones, before and after a pass.
    running: [Vec<i32>; 2],
}

impl SpacingGrid {
    /// Rejects the candidates that are too near to a cell of higher priority.
    #[inline(always)]
    pub(super) fn thin<L: Lanes>(
        &mut self,
        lanes: L,
        plan: &Plan,
        own: &OwnDistance,
        part: &ChunkPart,
        candidates: &mut Candidates,
    ) {
        let size = own.index(CHUNK + 3 * own.reach[0], 0) + MAX_UNROLLED;
        self.jitters.iter_mut().for_each(|jitters| jitters.resize(size, 0.0));
        self.running.iter_mut().for_each(|words| words.resize(size, 0));
        self.priorities.resize(size, 0);
        self.threats.resize(size * own.near.len().div_ceil(32), 0);

        self.draw(lanes, plan, own, part);
        self.find_threats(twice(lanes), own, part);
        for reaches in [1, 0] {
            self.running.swap(0, 1);
            self.pass(twice(lanes), own, part, reaches);
        }

        let (Candidates { choice, columns, .. }, kept) = (candidates, &self.running[1][..]);
        let column_starts: [_; CHUNK as usize] = std::array::from_fn(|at| own.index(at as i32, 0));
        for (choice, number) in choice.iter_mut().zip(columns.numbers()) {
            *choice |= REJECTED & !kept[column_starts[number % 32] + number / 32];
        }
    }

    /// Draws each cell's priority and jitter. Whatever a vector writes past the end of a column is
    /// overwritten by the next column, or is not needed.
    #[inline(always)]
    fn draw<L: Lanes>(&mut self, lanes: L, plan: &Plan, own: &OwnDistance, part: &ChunkPart) {
        let (Self { jitters: [across, along], priorities, running: [draws, _], .. }, lanes) =
            (self, twice(lanes));
        let [columns, rows] = own.with_apron(part.cells, 3);
        for column in columns {
            for row in rows.clone().step_by(2 * L::WIDTH) {
                let seed = plan.cell_seed(part.key, [lanes.int(column), lanes.counting(0) + row]);
                seed.share(Purpose::Priority).store(priorities, own.index(column, row));
                seed.draw(Purpose::Jitter).store(draws, own.index(column, row));
            }
        }
        let jitter = plan.jitter;
        for at in own.indices(part.cells, 3).step_by(2 * L::WIDTH) {
            let [x, z] = jitter.steps(lanes.ints(draws, at));
            x.to_float().store(across, at);
            z.to_float().store(along, at);
        }
    }

    /// The first pass finds each cell's threats. A cell with none is certain to be kept.
    #[inline(always)]
    fn find_threats<L: Lanes>(&mut self, lanes: L, own: &OwnDistance, part: &ChunkPart) {
        let (priorities, size) = (&self.priorities[..], self.priorities.len());
        let (across, along) = (&self.jitters[0][..size], &self.jitters[1][..size]);
        let (aspect, limit) = (own.aspect, lanes.float(own.squared));
        for at in own.indices(part.cells, 2).step_by(L::WIDTH) {
            let (x, z, priority) =
                (lanes.floats(across, at), lanes.floats(along, at), lanes.ints(priorities, at));
            let mut any = lanes.int(0);
            for (word, near) in own.near.chunks(32).enumerate() {
                let mut bits = lanes.int(0);
                for cell in near {
                    let other = at.wrapping_add_signed(cell.offset);
                    let dx = lanes.floats(across, other) - x + cell.center[0];
                    let dz = lanes.floats(along, other) - z + cell.center[1];
                    let is_stronger =
                        (priority - cell.wins_ties).less(lanes.ints(priorities, other));
                    let is_threat = is_stronger & (dx * dx * aspect + dz * dz).less(limit);
                    bits = is_threat.pick_ints(bits + bits + 1, bits + bits);
                }
                bits.store(&mut self.threats, word * size + at);
                any = any | bits;
            }
            any.equals(0).pick_ints(lanes.int(-1), lanes.int(0)).store(&mut self.running[1], at);
        }
    }

    /// A later pass keeps the cells that have no threat among the cells that the previous pass
    /// kept.
    #[inline(always)]
    fn pass<L: Lanes>(&mut self, lanes: L, own: &OwnDistance, part: &ChunkPart, reaches: i32) {
        let ([before, after], size) = (&mut self.running, self.priorities.len());
        for at in own.indices(part.cells, reaches).step_by(L::WIDTH) {
            let mut any = lanes.int(0);
            for (word, near) in own.near.chunks(32).enumerate() {
                let mut bits = lanes.int(0);
                for cell in near {
                    bits = bits + bits - lanes.ints(before, at.wrapping_add_signed(cell.offset));
                }
                any = any | (bits & lanes.ints(&self.threats, word * size + at));
            }
            any.equals(0).pick_ints(lanes.int(-1), lanes.int(0)).store(after, at);
        }
    }
}
