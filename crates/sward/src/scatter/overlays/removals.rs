//! Finds the cells in an area, in order to remove their instances or to restore them.

use std::collections::BTreeMap;

use super::keep_outs::AreaPiece;
use super::sparse_grid::SparseGrid;
use crate::scatter::{CHUNK, CHUNK_CELLS, CellSet, ChunkKey, Footprint, Plan};

/// Adds to `found` the cells of a footprint whose pivots lie in a piece, whether or not they grow
/// anything.
pub(crate) fn cells_in(
    plan: &Plan,
    piece: &AreaPiece,
    footprint: Footprint,
    found: &mut BTreeMap<ChunkKey, CellSet>,
) {
    let [first, last] = footprint.corners();
    let cells =
        (first[0]..=last[0]).flat_map(|column| (first[1]..=last[1]).map(move |row| [column, row]));
    piece.select(cells.map(|cell| (cell, plan.pivot(cell))), |cell| {
        let (key, number) = CellSet::place(cell);
        found.entry(key).or_default().add(number);
    });
}

/// Like [`cells_in`], but only finds removed cells. Its time depends on the number of those, and
/// not on the size of the area.
pub(crate) fn removed_cells_in(
    plan: &Plan,
    piece: &AreaPiece,
    removed: &SparseGrid<CellSet>,
    footprint: Footprint,
    found: &mut BTreeMap<ChunkKey, CellSet>,
) {
    removed.within(footprint.corners().map(|cell| CellSet::place(cell).0), |key, cells| {
        let pivot = |number: i32| {
            plan.pivot([key[0] * CHUNK + number % CHUNK, key[1] * CHUNK + number / CHUNK])
        };
        let numbers = (0..CHUNK_CELLS).filter(|&number| cells.has(number));
        piece.select(numbers.map(|number| (number, pivot(number as i32))), |number| {
            found.entry(key).or_default().add(number)
        });
    });
}
