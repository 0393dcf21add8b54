//! The spacing stage, for a layer that avoids itself: keep only cells that are far enough from each
//! other.
//!
//! Each cell draws a priority. A cell is kept if no nearby cell of higher priority could be kept,
//! as far as two rounds of Luby's algorithm (1986) can determine. The result depends only on the
//! cells within three times the distance. Each chunk therefore also computes an apron of cells
//! around itself, and agrees with its neighbors about them.

use super::{Candidates, ChunkPart, REJECTED};
use crate::math::{Lanes, MAX_WIDTH};
use crate::scatter::{CHUNK, OwnDistance, Plan, Purpose};

/// Working memory for a chunk and its apron, stored column by column. Whatever a vector writes past
/// the end of a column is overwritten by the next column, or is never read.
#[derive(Default)]
pub(super) struct SpacingGrid {
    jitters: [Vec<f32>; 2],
    priorities: Vec<i32>,
    /// A threat is a neighbor that is too near and has a higher priority. For each cell, this has a
    /// bit for each offset, in words of 32, that is set if the neighbor there is a threat.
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
        let size = own.index(CHUNK + 3 * own.reach[0], 0) + 2 * MAX_WIDTH;
        self.jitters.iter_mut().for_each(|jitters| jitters.resize(size, 0.0));
        self.running.iter_mut().for_each(|words| words.resize(size, 0));
        self.priorities.resize(size, 0);
        self.threats.resize(size * own.offsets.len().div_ceil(32), 0);

        for [column, row] in own.vectors(part.cells, 3, L::WIDTH) {
            let (at, cell) = (own.index(column, row), [lanes.int(column), lanes.counting(0) + row]);
            let seed = plan.cell_seed(part.key, cell);
            seed.share(Purpose::Priority).store(&mut self.priorities, at);
            seed.draw(Purpose::Jitter).store(&mut self.running[0], at);
        }
        for [column, row] in own.vectors(part.cells, 3, L::WIDTH) {
            let at = own.index(column, row);
            let [x, z] = plan.jitter.steps(lanes.ints(&self.running[0], at));
            x.to_float().store(&mut self.jitters[0], at);
            z.to_float().store(&mut self.jitters[1], at);
        }
        self.find_threats(lanes, own, part, size);
        for reaches in [1, 0] {
            self.running.swap(0, 1);
            self.pass(lanes, own, part, size, reaches);
        }

        let Candidates { choice, columns } = candidates;
        for (choice, &cell) in choice.iter_mut().zip(&columns.cell_tilt[..columns.len]) {
            *choice |= REJECTED & !self.running[1][own.index(cell & 31, cell >> 5 & 31)];
        }
    }

    /// The first pass finds each cell's threats. A cell with none is certain to be kept.
    #[inline(always)]
    fn find_threats<L: Lanes>(
        &mut self,
        lanes: L,
        own: &OwnDistance,
        part: &ChunkPart,
        size: usize,
    ) {
        let ([across, along], priorities) = (&self.jitters, &self.priorities[..]);
        for [column, row] in own.vectors(part.cells, 2, L::WIDTH) {
            let at = own.index(column, row);
            let (x, z, priority) =
                (lanes.floats(across, at), lanes.floats(along, at), lanes.ints(priorities, at));
            let mut any = lanes.int(0);
            for (offsets, threats) in own.offsets.chunks(32).zip(self.threats.chunks_mut(size)) {
                let mut bits = lanes.int(0);
                for &(offset, center) in offsets {
                    let other = at.wrapping_add_signed(offset);
                    let dx = lanes.floats(across, other) - x + center[0];
                    let dz = lanes.floats(along, other) - z + center[1];
                    // If two cells have the same priority, the later one in the grid wins.
                    let is_stronger =
                        (priority - i32::from(offset > 0)).less(lanes.ints(priorities, other));
                    let is_threat = is_stronger
                        & (dx * dx * own.aspect + dz * dz).less(lanes.float(own.squared));
                    bits = is_threat.pick_ints(bits + bits + 1, bits + bits);
                }
                bits.store(threats, at);
                any = any | bits;
            }
            any.equals(0).pick_ints(lanes.int(-1), lanes.int(0)).store(&mut self.running[1], at);
        }
    }

    /// A later pass keeps the cells that have no threat among the cells that the previous pass
    /// kept.
    #[inline(always)]
    fn pass<L: Lanes>(
        &mut self,
        lanes: L,
        own: &OwnDistance,
        part: &ChunkPart,
        size: usize,
        reaches: i32,
    ) {
        let [before, after] = &mut self.running;
        for [column, row] in own.vectors(part.cells, reaches, L::WIDTH) {
            let (at, mut any) = (own.index(column, row), lanes.int(0));
            for (offsets, threats) in own.offsets.chunks(32).zip(self.threats.chunks(size)) {
                let mut bits = lanes.int(0);
                for &(offset, _) in offsets {
                    bits = bits + bits - lanes.ints(before, at.wrapping_add_signed(offset));
                }
                any = any | (bits & lanes.ints(threats, at));
            }
            any.equals(0).pick_ints(lanes.int(-1), lanes.int(0)).store(after, at);
        }
    }
}
