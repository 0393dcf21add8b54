//! The first stage: seed each cell, choose its mesh, and thin by density.

use super::{Candidates, REJECTED};
use crate::math::Lanes;
use crate::scatter::{CHUNK, CHUNK_CELLS, ChunkKey, Plan, Purpose, SHARES, cell_bits};

/// Fills `candidates` with every cell of a chunk, and marks the cells that grow nothing as
/// rejected.
#[inline(always)]
pub(super) fn choose<L: Lanes>(lanes: L, plan: &Plan, key: ChunkKey, candidates: &mut Candidates) {
    candidates.end_at(lanes, CHUNK_CELLS);
    let Candidates { choice, columns } = candidates;
    let vectors = (0..CHUNK_CELLS).step_by(L::WIDTH);
    let (seed, skew_mask) = (plan.seed, if plan.lattice.hex { -1 } else { 0 });

    for at in vectors.clone() {
        // Cells are listed in blocks of 8 by 8, so that neighbors in the list share tiles and
        // zones. Queries rely on this order too.
        let index = lanes.counting(at);
        let cell = [(index & 7) | ((index >> 3) & 24), ((index >> 3) & 7) | ((index >> 5) & 24)];
        cell_bits(cell).store(&mut columns.cell_tilt, at);
        let q = cell[0] + key[0] * CHUNK;
        let r = cell[1] + key[1] * CHUNK - ((q >> 1) & skew_mask);
        q.store(&mut columns.x_yaw, at);
        seed.round(0, q, r).store(&mut columns.z_scale, at);
    }
    for at in vectors.clone() {
        let [q, r] = columns.seed(lanes, at).0;
        seed.round(1, r, q).store(&mut columns.x_yaw, at);
    }
    for at in vectors.clone() {
        let [q, r] = columns.seed(lanes, at).0;
        seed.round(2, q, r).store(&mut columns.z_scale, at);
    }

    if plan.choices[0].0 == [0, SHARES] {
        choice[..CHUNK_CELLS].fill(0);
    } else {
        let mut draws = [0; CHUNK_CELLS];
        for at in vectors.clone() {
            columns.seed(lanes, at).share(Purpose::Mesh).store(&mut draws, at);
            lanes.int(REJECTED).store(choice, at);
        }
        // Go backward, so that the first range that contains a draw is the one that wins.
        for &(span, mesh) in plan.choices.iter().rev() {
            for at in vectors.clone() {
                let inside = lanes.ints(&draws, at).in_span(span);
                inside.pick_ints(lanes.int(mesh), lanes.ints(choice, at)).store(choice, at);
            }
        }
    }
    if plan.density < SHARES {
        for at in vectors {
            let kept =
                columns.seed(lanes, at).share(Purpose::Density).less(lanes.int(plan.density));
            kept.pick_ints(lanes.ints(choice, at), lanes.int(REJECTED)).store(choice, at);
        }
    }
}
