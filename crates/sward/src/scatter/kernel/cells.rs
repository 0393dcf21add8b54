//! The first stage: list the cells, seed each one, choose its mesh, and thin by density.

use super::{Candidates, ChunkPart, REJECTED};
use crate::math::{Lanes, four_times};
use crate::scatter::{Plan, Purpose, SHARES, cell_bits};

/// Fills `candidates` with every cell of a part, and marks the cells that grow nothing as rejected.
#[inline(always)]
pub(super) fn choose<L: Lanes>(
    lanes: L,
    plan: &Plan,
    part: &ChunkPart,
    candidates: &mut Candidates,
) {
    list(lanes, plan, part, candidates);
    let (lanes, layer_seed) = (four_times(lanes), plan.seed);
    for at in candidates.columns.vectors(lanes) {
        candidates.set_seed(at, layer_seed.finish(candidates.seed(lanes, at)));
    }
    choose_meshes(lanes, plan, candidates);
    if plan.density < SHARES {
        let density = lanes.int(plan.density);
        for at in candidates.columns.vectors(lanes) {
            let is_kept = candidates.seed(lanes, at).share(Purpose::Density).less(density);
            candidates.reject_unless(lanes, at, is_kept);
        }
    }
    candidates.end_at(candidates.columns.len);
}

/// Lists the cells of a part in blocks of 8 by 8, so that neighbors in the list share tiles and
/// zones. Queries rely on this order too. Each cell's seed is begun, but not finished.
#[inline(always)]
fn list<L: Lanes>(lanes: L, plan: &Plan, part: &ChunkPart, candidates: &mut Candidates) {
    let (key, seed, lattice) = (part.key, plan.seed, plan.lattice);
    if part.is_whole() {
        for block in 0..16 {
            // The vectors of a block share their columns, and so most of the work below.
            for at in (0..64 / L::WIDTH).map(|index| index * L::WIDTH) {
                let (index, at) = (lanes.counting(at), 64 * block as usize + at);
                let cell = [(index & 7) + 8 * (block % 4), (index >> 3) + 8 * (block / 4)];
                cell_bits(cell).store(&mut candidates.columns.cell_tilt, at);
                candidates.set_seed(at, seed.begin(lattice.axial(key, cell)));
            }
        }
        candidates.columns.len = part.cell_count();
        return;
    }
    let ([columns, rows], mut len) = (part.cells, 0);
    for block_row in rows[0] / 8..(rows[1] + 7) / 8 {
        for block_column in columns[0] / 8..(columns[1] + 7) / 8 {
            for at in (0..64).step_by(L::WIDTH) {
                let index = lanes.counting(at);
                let cell = [(index & 7) + 8 * block_column, (index >> 3) + 8 * block_row];
                let inside = cell[0].in_span(columns) & cell[1].in_span(rows);
                cell_bits(cell).store_kept(inside, &mut candidates.columns.cell_tilt, len);
                len += inside.count();
            }
        }
    }
    candidates.columns.len = len;
    for at in candidates.columns.vectors(lanes) {
        let cell = candidates.columns.get(lanes, at).cell();
        candidates.set_seed(at, seed.begin(lattice.axial(key, cell)));
    }
}

#[inline(always)]
fn choose_meshes<L: Lanes>(lanes: L, plan: &Plan, candidates: &mut Candidates) {
    let (first, changes) = (plan.mesh_changes[0].1.unwrap_or(REJECTED), &plan.mesh_changes[1..]);
    if changes.is_empty() {
        return candidates.choice[..candidates.columns.len].fill(first);
    }
    for at in candidates.columns.vectors(lanes) {
        let (draw, mut choice) =
            (candidates.seed(lanes, at).share(Purpose::Mesh), lanes.int(first));
        for &(from, mesh) in changes {
            choice =
                draw.less(lanes.int(from)).pick_ints(choice, lanes.int(mesh.unwrap_or(REJECTED)));
        }
        choice.store(&mut candidates.choice, at);
    }
}
