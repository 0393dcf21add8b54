//! Stage 1b, for a layer that avoids itself: which cells keep their distance from each other.
//!
//! Each cell draws a priority. One is kept if no stronger cell that is too near could be kept, as
//! far as two rounds of Luby's algorithm (1986) can tell. That depends only on the cells within
//! three such distances, so each chunk works out the same for its apron as its neighbors do.

use super::columns::{Candidates, REJECTED};
use crate::math::simd::{Lanes, MAX_WIDTH};
use crate::scatter::draws::Purpose;
use crate::scatter::lattice::{CHUNK, ChunkKey};
use crate::scatter::plan::{OwnDistance, Plan};

/// The chunk and its apron, column after column. What a vector writes past a column's end is
/// overwritten by the next, or never used.
#[derive(Default)]
pub(super) struct SpacingGrid {
    jitters: [Vec<f32>; 2],
    priorities: Vec<i32>,
    /// For each 32 offsets and each cell: a bit for each neighbor that is too near and stronger.
    threats: Vec<i32>,
    /// All ones for the cells that are in the running, before and after a pass.
    running: [Vec<i32>; 2],
}

impl SpacingGrid {
    /// Rejects the candidates that are too near to a stronger one.
    #[inline(always)]
    pub(super) fn thin<L: Lanes>(
        &mut self,
        lanes: L,
        plan: &Plan,
        own: &OwnDistance,
        key: ChunkKey,
        candidates: &mut Candidates,
    ) {
        let size = own.index(CHUNK + 3 * own.reach[0], 0) + 2 * MAX_WIDTH;
        self.jitters.iter_mut().for_each(|jitters| jitters.resize(size, 0.0));
        self.running
            .iter_mut()
            .chain([&mut self.priorities])
            .for_each(|words| words.resize(size, 0));
        self.threats.resize(size * own.offsets.len().div_ceil(32), 0);

        for [column, row] in own.vectors(3, L::WIDTH) {
            let (at, cell) = (own.index(column, row), [lanes.int(column), lanes.counting(0) + row]);
            let seed = plan.cell_seed(key, cell);
            seed.share(Purpose::Priority).store(&mut self.priorities, at);
            seed.draw(Purpose::Jitter).store(&mut self.running[0], at);
        }
        for at in (0..size - MAX_WIDTH).step_by(L::WIDTH) {
            let [x, z] = plan.jitter.steps(lanes.ints(&self.running[0], at));
            x.to_float().store(&mut self.jitters[0], at);
            z.to_float().store(&mut self.jitters[1], at);
        }
        self.find_threats(lanes, own, size);
        for reaches in [1, 0] {
            self.running.swap(0, 1);
            self.pass(lanes, own, size, reaches);
        }

        let Candidates { choice, columns } = candidates;
        for (choice, &cell) in choice.iter_mut().zip(&columns.cell_tilt[..columns.len]) {
            *choice |= REJECTED & !self.running[1][own.index(cell & 31, cell >> 5 & 31)];
        }
    }

    /// The first pass: those with no threat at all are kept for sure.
    #[inline(always)]
    fn find_threats<L: Lanes>(&mut self, lanes: L, own: &OwnDistance, size: usize) {
        let ([across, along], priorities) = (&self.jitters, &self.priorities[..]);
        for [column, row] in own.vectors(2, L::WIDTH) {
            let at = own.index(column, row);
            let (x, z, priority) =
                (lanes.floats(across, at), lanes.floats(along, at), lanes.ints(priorities, at));
            let mut any = lanes.int(0);
            for (offsets, threats) in own.offsets.chunks(32).zip(self.threats.chunks_mut(size)) {
                let mut bits = lanes.int(0);
                for &(offset, center) in offsets {
                    let other = at.wrapping_add_signed(offset);
                    let (dx, dz) = (
                        lanes.floats(across, other) - x + center[0],
                        lanes.floats(along, other) - z + center[1],
                    );
                    // Of two with one priority, the later in the grid is the stronger.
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

    /// Leaves those in the running that have no threat among the last pass's.
    #[inline(always)]
    fn pass<L: Lanes>(&mut self, lanes: L, own: &OwnDistance, size: usize, reaches: i32) {
        let [before, after] = &mut self.running;
        for [column, row] in own.vectors(reaches, L::WIDTH) {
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
