//! The cells of a chunk while they pass through the stages, as a structure of arrays.

use crate::math::{Bools, Floats, GROUP, Lanes, MAX_WIDTH, Points, Rect, Scalar};
use crate::scatter::{CHUNK_CELLS, CellSeed, CellSet, ChunkKey, Lattice, Packed};

/// The length of each array. It has padding, so that a whole vector can be stored at the last cell.
pub(super) const ROOM: usize = CHUNK_CELLS + MAX_WIDTH;

/// The value of `choice` for a cell that grows nothing.
pub(super) const REJECTED: i32 = -1;

/// The words of a list of instances, with one array for each word. Until the packing stage,
/// `height` is the height of the ground. Until the jitter stage, the two position words store the
/// cell's seed.
#[repr(C, align(64))]
pub(super) struct Columns {
    pub(super) x_yaw: [i32; ROOM],
    pub(super) z_scale: [i32; ROOM],
    pub(super) cell_tilt: [i32; ROOM],
    pub(super) height: [f32; ROOM],
    pub(super) len: usize,
}

impl Columns {
    pub(super) fn new() -> Self {
        let words = [0; ROOM];
        Self { x_yaw: words, z_scale: words, cell_tilt: words, height: [0.0; ROOM], len: 0 }
    }

    /// Each row's cell number in its chunk.
    #[inline]
    pub(super) fn numbers(&self) -> impl Iterator<Item = usize> {
        self.cell_tilt[..self.len].iter().map(|&cell| cell as usize % CHUNK_CELLS)
    }

    #[inline(always)]
    pub(super) fn get<L: Lanes>(&self, lanes: L, at: usize) -> Packed<L> {
        Packed {
            x_yaw: lanes.ints(&self.x_yaw, at),
            z_scale: lanes.ints(&self.z_scale, at),
            cell_tilt: lanes.ints(&self.cell_tilt, at),
        }
    }

    /// Stores the lanes for which `keep` is true contiguously, starting at `at`.
    #[inline(always)]
    pub(super) fn put<L: Lanes>(&mut self, at: usize, packed: Packed<L>, keep: Bools<L>) {
        packed.x_yaw.store_kept(keep, &mut self.x_yaw, at);
        packed.z_scale.store_kept(keep, &mut self.z_scale, at);
        packed.cell_tilt.store_kept(keep, &mut self.cell_tilt, at);
    }

    /// Like [`put`](Self::put), for the heights.
    #[inline(always)]
    pub(super) fn put_heights<L: Lanes>(&mut self, at: usize, heights: Floats<L>, keep: Bools<L>) {
        heights.bits().store_kept(keep, bytemuck::cast_slice_mut(&mut self.height), at);
    }

    #[inline(always)]
    pub(super) fn seed<L: Lanes>(&self, lanes: L, at: usize) -> CellSeed<L> {
        CellSeed([lanes.ints(&self.x_yaw, at), lanes.ints(&self.z_scale, at)])
    }

    /// The world X and Z of the entry at `at`. The jitter stage must have run.
    #[inline]
    pub(super) fn pivot(&self, lattice: &Lattice, key: ChunkKey, at: usize) -> [f64; 2] {
        let [x, z] = self.get(Scalar, at).steps();
        [lattice.meters(key, 0, x.get()), lattice.meters(key, 1, z.get())]
    }

    /// The world X and Z of a group of entries that begins at `start`, and their bounding
    /// rectangle.
    #[inline(always)]
    pub(super) fn points<L: Lanes>(
        &self,
        lanes: L,
        lattice: &Lattice,
        key: ChunkKey,
        start: usize,
    ) -> (Points, Rect) {
        let count = GROUP.min(self.len - start);
        let mut steps = [[0; GROUP]; 2];
        for at in (0..count).step_by(L::WIDTH) {
            let [x, z] = self.get(lanes, start + at).steps();
            x.store(&mut steps[0], at);
            z.store(&mut steps[1], at);
        }
        let mut points: Points = [[0.0; GROUP]; 2];
        let mut rect = Rect::point([0.0; 2]);
        for (axis, steps) in steps.iter_mut().enumerate() {
            let first = steps[0];
            steps[count..].fill(first);
            let (mut least, mut greatest) = (first, first);
            for (point, &step) in points[axis].iter_mut().zip(&*steps) {
                *point = lattice.meters(key, axis, step);
                (least, greatest) = (least.min(step), greatest.max(step));
            }
            rect.min[axis] = lattice.meters(key, axis, least);
            rect.max[axis] = lattice.meters(key, axis, greatest);
        }
        (points, rect)
    }

    /// Drops the entries whose cells are in a set, and returns how many it dropped.
    #[inline(never)]
    pub(super) fn drop_cells(&mut self, cells: &CellSet) -> usize {
        let (all, mut len) = (self.len, 0);
        for at in 0..all {
            let keep = Scalar.all(!cells.has(self.cell_tilt[at] as usize % CHUNK_CELLS));
            self.put(len, self.get(Scalar, at), keep);
            self.put_heights(len, Scalar.floats(&self.height, at), keep);
            len += keep.count();
        }
        self.len = len;
        all - len
    }

    /// Which lanes of the vector at `at` are before the end of the list.
    #[inline(always)]
    pub(super) fn in_use<L: Lanes>(&self, lanes: L, at: usize) -> Bools<L> {
        lanes.counting(at).less(lanes.int(self.len as i32))
    }
}

/// A list of cells, each with the index of the mesh that it chose. The lanes past the end of the
/// list are marked as rejected.
#[repr(C, align(64))]
pub(super) struct Candidates {
    pub(super) choice: [i32; ROOM],
    pub(super) columns: Columns,
}

impl Candidates {
    pub(super) fn new() -> Self {
        Self { choice: [REJECTED; ROOM], columns: Columns::new() }
    }

    /// Filters one vector in place. It moves the lanes at `from` that pass, and are not rejected,
    /// down to `to`. Returns how many it kept.
    #[inline(always)]
    pub(super) fn keep_passing<L: Lanes>(
        &mut self,
        lanes: L,
        from: usize,
        to: usize,
        pass: Bools<L>,
    ) -> usize {
        let choice = lanes.ints(&self.choice, from);
        let keep = pass & !choice.equals(REJECTED);
        self.columns.put(to, self.columns.get(lanes, from), keep);
        choice.store_kept(keep, &mut self.choice, to);
        keep.count()
    }

    #[inline(always)]
    pub(super) fn drop_rejected<L: Lanes>(&mut self, lanes: L) {
        let mut len = 0;
        for at in (0..self.columns.len).step_by(L::WIDTH) {
            len += self.keep_passing(lanes, at, len, lanes.all(true));
        }
        self.end_at(lanes, len);
    }

    /// Drops the rejected cells if more than a quarter are rejected, which makes the copying
    /// worthwhile. It also moves the heights, and the arrays in `more`.
    #[inline(always)]
    pub(super) fn compact<L: Lanes, const N: usize>(
        &mut self,
        lanes: L,
        mut more: [&mut [i32; ROOM]; N],
    ) {
        let all = self.columns.len;
        let rejected = self.choice[..all].iter().map(|&choice| u32::from(choice == REJECTED));
        if 4 * rejected.sum::<u32>() as usize <= all {
            return;
        }
        let mut len = 0;
        for at in (0..all).step_by(L::WIDTH) {
            let keep = !lanes.ints(&self.choice, at).equals(REJECTED);
            for column in &mut more {
                lanes.ints(*column, at).store_kept(keep, *column, len);
            }
            self.columns.put_heights(len, lanes.floats(&self.columns.height, at), keep);
            len += self.keep_passing(lanes, at, len, keep);
        }
        self.end_at(lanes, len);
    }

    #[inline(always)]
    pub(super) fn end_at<L: Lanes>(&mut self, lanes: L, len: usize) {
        self.columns.len = len;
        lanes.int(REJECTED).store(&mut self.choice, len);
    }

    /// Fills `group` with the cells that chose one mesh.
    #[inline(always)]
    pub(super) fn copy_mesh<L: Lanes>(&self, lanes: L, mesh: usize, group: &mut Columns) {
        let mut len = 0;
        for at in (0..self.columns.len).step_by(L::WIDTH) {
            let keep = lanes.ints(&self.choice, at).equals(mesh as i32);
            group.put(len, self.columns.get(lanes, at), keep);
            group.put_heights(len, lanes.floats(&self.columns.height, at), keep);
            len += keep.count();
        }
        group.len = len;
    }
}
