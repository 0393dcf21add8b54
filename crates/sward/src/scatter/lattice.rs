//! A layer's lattice: its cells, the chunks that group them, and the fine steps in which positions
//! are stored.
//!
//! Cells are addressed by column and row. On a hex grid, odd columns are shifted half a row along
//! Z, which keeps chunks rectangular. Ids use the axial coordinates that users see.

pub(crate) use crate::rules::CHUNK;
use std::ops::Range;

use crate::math::{Axis, Ints, Lanes, Rect, StepsToGrid};
use crate::rules::Layer;

pub(crate) const CHUNK_CELLS: usize = (CHUNK * CHUNK) as usize;
/// Neighboring columns, and neighboring rows, are 2¹² steps apart.
pub(super) const STEP_BITS: u32 = 12;
pub(super) const CELL_STEPS: i32 = 1 << STEP_BITS;
const HEX_COLUMN_PITCH: f64 = 0.866_025_403_784_438_6;

/// A chunk's column and row.
pub(crate) type ChunkKey = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub(crate) hex: bool,
    /// The length of one step in meters, along X and Z.
    pub(crate) step: [f64; 2],
}

impl Lattice {
    pub(crate) fn of(layer: &Layer) -> Self {
        let hex = layer.has_hex_ids();
        let column_pitch = if hex { layer.spacing * HEX_COLUMN_PITCH } else { layer.spacing };
        Self { hex, step: [column_pitch, layer.spacing].map(|m| m / f64::from(CELL_STEPS)) }
    }

    /// The distance in meters between columns (axis 0) or between rows (axis 1).
    pub(crate) fn pitch(&self, axis: usize) -> f64 {
        self.step[axis] * f64::from(CELL_STEPS)
    }

    /// The difference between a cell's row and its second axial coordinate, in a column.
    pub(super) fn skew(&self, column: i32) -> i32 {
        if self.hex { column >> 1 } else { 0 }
    }

    /// The axial coordinates of cells whose columns and rows are relative to a chunk's first cell.
    #[inline(always)]
    pub(super) fn axial<L: Lanes>(
        &self,
        key: ChunkKey,
        [column, row]: [Ints<L>; 2],
    ) -> [Ints<L>; 2] {
        let q = column + key[0].wrapping_mul(CHUNK);
        [q, row + key[1].wrapping_mul(CHUNK) - ((q >> 1) & -i32::from(self.hex))]
    }

    /// The [id](crate::Placement::id) of the cell in a column and row.
    #[inline]
    pub(crate) fn id_of(&self, cell: [i32; 2]) -> u64 {
        cell_id(self.hex, cell)
    }

    pub(crate) fn cell_of(&self, id: u64) -> [i32; 2] {
        let column = (id >> 32) as i32;
        [column, (id as i32).wrapping_add(self.skew(column))]
    }

    /// A chunk's origin in steps from the world's origin. It is a whole number, so it is exact.
    pub(crate) fn first_step(key: ChunkKey, axis: usize) -> f64 {
        f64::from(key[axis]) * f64::from(CHUNK * CELL_STEPS)
    }

    /// Converts a position in a chunk to a world coordinate. The steps are added exactly before
    /// they are scaled, so the result does not depend on which chunk they are measured from.
    #[inline(always)]
    pub(crate) fn meters(&self, key: ChunkKey, axis: usize, steps: i32) -> f64 {
        (f64::from(steps) + Self::first_step(key, axis)) * self.step[axis]
    }

    pub(crate) fn onto(&self, key: ChunkKey, axes: &[Axis; 2]) -> [StepsToGrid; 2] {
        [0, 1].map(|axis| StepsToGrid {
            first_step: Self::first_step(key, axis),
            step: self.step[axis],
            axis: axes[axis],
        })
    }

    /// The first step in a chunk that is at or past a world coordinate. It is clamped to a little
    /// beyond the range that an instance can store.
    pub(super) fn first_step_from(&self, key: ChunkKey, axis: usize, meters: f64) -> i32 {
        let estimate = meters / self.step[axis] - Self::first_step(key, axis);
        let near = estimate.clamp(-1e6, 1e6) as i32;
        (near - 1..near + 2).find(|&at| self.meters(key, axis, at) >= meters).unwrap_or(near + 2)
    }

    /// The rectangle around a chunk's cell centers.
    pub(crate) fn chunk_rect(&self, key: ChunkKey) -> Rect {
        let last = (CHUNK - 1) * CELL_STEPS;
        let last = [last, last + if self.hex { CELL_STEPS / 2 } else { 0 }];
        Rect {
            min: [0, 1].map(|axis| self.meters(key, axis, 0)),
            max: [0, 1].map(|axis| self.meters(key, axis, last[axis])),
        }
    }

    /// The column and row of the cell whose center is nearest to a point. A tie goes to the higher
    /// column or row.
    pub(crate) fn nearest_cell(&self, [x, z]: [f64; 2]) -> [i32; 2] {
        let (across, along) = (x / self.pitch(0), z / self.pitch(1));
        let nearest_in = |column: i32| {
            let shift = if self.hex { f64::from(column & 1) / 2.0 } else { 0.0 };
            let row = (along - shift + 0.5).floor();
            let dx = (across - f64::from(column)) * self.pitch(0);
            let dz = (along - shift - row) * self.pitch(1);
            (dx * dx + dz * dz, [column, row as i32])
        };
        let left = across.floor() as i32;
        let (left, right) = (nearest_in(left), nearest_in(left + 1));
        if left.0 < right.0 { left.1 } else { right.1 }
    }
}

/// A convex set of cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Footprint {
    /// The cells at most `radius` cells from a center: a hexagon on a hex grid, and a square on a
    /// square grid.
    Disc { center: [i32; 2], radius: i32 },
    /// The cells between two corners, both included.
    Block { first: [i32; 2], last: [i32; 2] },
}

impl Footprint {
    /// A block that includes every cell whose center lies in a rectangle, and perhaps a few more.
    pub(crate) fn under(lattice: &Lattice, rect: &Rect) -> Self {
        let cell =
            |at: [f64; 2]| [0, 1].map(|axis| (at[axis] / lattice.pitch(axis)).floor() as i32);
        Self::Block { first: cell(rect.min), last: cell(rect.max) }
    }

    pub(crate) fn corners(&self) -> [[i32; 2]; 2] {
        match *self {
            Self::Disc { center, radius } => [-radius, radius].map(|by| center.map(|at| at + by)),
            Self::Block { first, last } => [first, last],
        }
    }

    /// The number of columns and rows in the footprint's bounding block.
    pub(crate) fn size(&self) -> [u64; 2] {
        let [first, last] = self.corners();
        [0, 1].map(|axis| u64::from(last[axis].abs_diff(first[axis])) + 1)
    }

    /// The chunk columns (axis 0) or chunk rows (axis 1) that the footprint touches.
    #[inline]
    pub(crate) fn chunks_along(&self, axis: usize) -> Range<i32> {
        let [first, last] = self.corners().map(|corner| corner[axis].div_euclid(CHUNK));
        first..last + 1
    }

    /// The chunk rows that the footprint touches in one chunk column.
    #[inline]
    pub(crate) fn chunk_rows(&self, lattice: &Lattice, chunk_column: i32) -> Range<i32> {
        match *self {
            _ if !self.chunks_along(0).contains(&chunk_column) => 0..0,
            Self::Disc { center, radius } if lattice.hex => {
                // A hexagon is tallest in the column nearest its center.
                let column =
                    center[0].clamp(chunk_column * CHUNK, chunk_column * CHUNK + CHUNK - 1);
                let across = column - center[0];
                let level = center[1] - lattice.skew(center[0]) + lattice.skew(column);
                let (first, last) =
                    (level - radius - across.min(0), level + radius - across.max(0));
                first.div_euclid(CHUNK)..last.div_euclid(CHUNK) + 1
            }
            _ => self.chunks_along(1),
        }
    }

    pub(super) fn touches_chunk(&self, lattice: &Lattice, [column, row]: ChunkKey) -> bool {
        self.chunk_rows(lattice, column).contains(&row)
    }

    pub(crate) fn chunks(self, lattice: Lattice) -> impl Iterator<Item = ChunkKey> {
        self.chunks_along(0)
            .flat_map(move |column| self.chunk_rows(&lattice, column).map(move |row| [column, row]))
    }
}

/// The [id](crate::Placement::id) of the cell in a column and row of a hexagonal or a square grid.
#[inline]
pub(crate) fn cell_id(is_hex: bool, [column, row]: [i32; 2]) -> u64 {
    let skew = if is_hex { column >> 1 } else { 0 };
    u64::from(column as u32) << 32 | u64::from(row.wrapping_sub(skew) as u32)
}
