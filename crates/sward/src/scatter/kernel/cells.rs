//! The first stage: seed each cell, choose its mesh, and thin by density.

use super::{Candidates, ChunkPart, REJECTED};
use crate::math::Lanes;
use crate::scatter::{CHUNK, CHUNK_CELLS, Plan, Purpose, SHARES, cell_bits};

/// Lists the cells of a part in blocks of 8 by 8, so that neighbors in the list share tiles and
/// zones. Queries rely on this order too.
#[inline(always)]
fn list<L: Lanes>(lanes: L, part: &ChunkPart, candidates: &mut Candidates) {
    let (cells, mut len) = (&mut candidates.columns.cell_tilt, 0);
    let [columns, rows] = part.cells;
    for block_row in rows[0] / 8..(rows[1] + 7) / 8 {
        for block_column in columns[0] / 8..(columns[1] + 7) / 8 {
            for at in (0..64).step_by(L::WIDTH) {
                let index = lanes.counting(at);
                let cell = [(index & 7) + 8 * block_column, (index >> 3) + 8 * block_row];
                if part.is_whole() {
                    cell_bits(cell).store(cells, len);
                    len += L::WIDTH;
                } else {
                    let inside = cell[0].in_span(columns) & cell[1].in_span(rows);
                    cell_bits(cell).store_kept(inside, cells, len);
                    len += inside.count();
                }
            }
        }
    }
    candidates.columns.len = len;
}

/// Fills `candidates` with every cell of a part, and marks the cells that grow nothing as rejected.
#[inline(always)]
pub(super) fn choose<L: Lanes>(
    lanes: L,
    plan: &Plan,
    part: &ChunkPart,
    candidates: &mut Candidates,
) {
    list(lanes, part, candidates);
    let Candidates { choice, columns } = candidates;
    let (key, len) = (part.key, columns.len);
    let vectors = (0..len).step_by(L::WIDTH);
    let (seed, skew_mask) = (plan.seed, if plan.lattice.hex { -1 } else { 0 });

    for at in vectors.clone() {
        let cell = columns.get(lanes, at).cell();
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
        choice[..len].fill(0);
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
    candidates.end_at(lanes, len);
}
