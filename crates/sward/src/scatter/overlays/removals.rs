//! Finds the cells in an area, in order to remove their instances or to restore them.

use std::collections::BTreeMap;

use super::sparse_grid::SparseGrid;
use crate::scatter::areas::area_piece::AreaPiece;
use crate::scatter::{CellSet, ChunkKey, Footprint, Plan};

/// Any number of cells of one layer, by their chunk.
type Cells = BTreeMap<ChunkKey, CellSet>;

/// Adds to `found` the cells of a footprint whose pivots lie in a piece, whether or not they grow
/// anything.
pub(crate) fn cells_in(plan: &Plan, piece: &AreaPiece, footprint: Footprint, found: &mut Cells) {
    let [first, last] = footprint.corners();
    let cells =
        (first[0]..=last[0]).flat_map(|column| (first[1]..=last[1]).map(move |row| [column, row]));
    add_inside(plan, piece, cells, found);
}

/// Like [`cells_in`], but only finds removed cells. Its time depends on the number of those, and
/// not on the size of the area.
pub(crate) fn removed_cells_in(
    plan: &Plan,
    piece: &AreaPiece,
    removed: &SparseGrid<CellSet>,
    footprint: Footprint,
    found: &mut Cells,
) {
    removed.within(footprint.corners().map(|cell| CellSet::place(cell).0), |key, cells| {
        add_inside(plan, piece, cells.all_in(key), found);
    });
}

fn add_inside(
    plan: &Plan,
    piece: &AreaPiece,
    cells: impl Iterator<Item = [i32; 2]>,
    found: &mut Cells,
) {
    piece.select(cells.map(|cell| (cell, plan.pivot(cell))), |cell| {
        let (key, number) = CellSet::place(cell);
        found.entry(key).or_default().add(number);
    });
}
