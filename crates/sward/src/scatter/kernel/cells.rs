//! Stage 1: seed each cell, thin by density, and choose a mesh.

use super::columns::{Candidates, REJECTED};
use crate::scatter::draws::{Purpose, SHARES};
use crate::scatter::instance::{Packed, cell_bits};
use crate::scatter::lattice::{CHUNK, CHUNK_CELLS, ChunkKey};
use crate::scatter::plan::Plan;
use crate::simd::Lanes;

/// Unless `compact` is set, rejected cells stay in the list, for a later stage to count.
#[inline(always)]
pub(super) fn choose<L: Lanes>(
    lanes: L,
    plan: &Plan,
    key: ChunkKey,
    candidates: &mut Candidates,
    compact: bool,
) {
    let first = [key[0] * CHUNK, key[1] * CHUNK];
    let needs_a_draw = plan.choices[0].0 != [0, SHARES];
    let dropped = if compact { REJECTED } else { i32::MIN };
    let mut len = 0;
    for at in (0..CHUNK_CELLS).step_by(L::WIDTH) {
        // Blocks of 8 by 8, so that neighbors in the list share tiles and zones.
        let index = lanes.counting(at);
        let cell = [(index & 7) | ((index >> 3) & 24), ((index >> 3) & 7) | ((index >> 5) & 24)];
        let (q, row) = (cell[0] + first[0], cell[1] + first[1]);
        let seed = plan.seed.cell(q, if plan.lattice.hex { row - (q >> 1) } else { row });

        let mut choice = lanes.int(0);
        if needs_a_draw {
            let draw = seed.share(Purpose::Mesh);
            choice = lanes.int(REJECTED);
            for &(span, mesh) in plan.choices.iter().rev() {
                choice = draw.in_span(span).pick_ints(lanes.int(mesh), choice);
            }
        }
        if plan.density < SHARES {
            let kept = seed.share(Purpose::Density).less(lanes.int(plan.density));
            choice = kept.pick_ints(choice, lanes.int(REJECTED));
        }
        let packed = Packed { x_yaw: seed.0[0], z_scale: seed.0[1], cell_tilt: cell_bits(cell) };
        len += candidates.put(len, packed, choice, !choice.equals(dropped));
    }
    candidates.end_at(lanes, len);
}
