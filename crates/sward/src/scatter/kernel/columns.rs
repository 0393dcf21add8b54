//! The cells of a chunk while they pass through the stages, as a structure of arrays.

use crate::math::{
    Bools, Floats, GROUP, Lanes, MAX_UNROLLED, Points, Rect, STRIP, Scalar, vectorized, vectors,
};
use crate::scatter::{CHUNK_CELLS, CellSeed, CellSet, ChunkKey, Lattice, Packed};

/// The length of each array. It has padding, so that a whole vector can be stored at the last cell.
pub(super) const ROOM: usize = CHUNK_CELLS + MAX_UNROLLED;

/// The value of `choice` for a cell that grows nothing.
pub(super) const REJECTED: i32 = -1;

/// The words of a list of instances, with one array for each word. Until the packing stage,
/// `height` is the height of the ground.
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

    /// The index at which each vector of the list starts.
    #[inline(always)]
    pub(super) fn vectors<L: Lanes>(&self, _: L) -> impl Iterator<Item = usize> + Clone + use<L> {
        vectors::<L, CHUNK_CELLS>(self.len)
    }

    /// The index at which each strip of the list starts, and its length.
    #[inline(always)]
    pub(super) fn strips(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let len = self.len;
        let starts = (0..len.div_ceil(STRIP).min(CHUNK_CELLS / STRIP)).map(|index| index * STRIP);
        starts.map(move |start| (start, STRIP.min(len - start)))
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
        // The remainder changes nothing, but lets the compiler drop the bounds checks.
        let at = at % CHUNK_CELLS;
        packed.x_yaw.store_kept(keep, &mut self.x_yaw, at);
        packed.z_scale.store_kept(keep, &mut self.z_scale, at);
        packed.cell_tilt.store_kept(keep, &mut self.cell_tilt, at);
    }

    /// Like [`put`](Self::put), for the heights.
    #[inline(always)]
    pub(super) fn put_heights<L: Lanes>(&mut self, at: usize, heights: Floats<L>, keep: Bools<L>) {
        heights.bits().store_kept(
            keep,
            bytemuck::cast_slice_mut(&mut self.height),
            at % CHUNK_CELLS,
        );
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

    /// Fills the lanes past the end of the list with its last entry, so that a minimum or a maximum
    /// can include them.
    #[inline(always)]
    pub(super) fn repeat_last<L: Lanes>(&mut self, lanes: L) {
        let Some(last) = self.len.checked_sub(1) else { return };
        for column in [&mut self.x_yaw, &mut self.z_scale, &mut self.cell_tilt] {
            lanes.int(column[last]).store(column, self.len);
        }
        lanes.float(self.height[last]).store(&mut self.height, self.len);
    }

    /// Which lanes of the vector at `at` are before the end of the list.
    #[inline(always)]
    pub(super) fn in_use<L: Lanes>(&self, lanes: L, at: usize) -> Bools<L> {
        lanes.counting(at).less(lanes.int(self.len as i32))
    }
}

/// A list of cells, each with its seed and the index of the mesh that it chose. The lanes past the
/// end of the list are marked as rejected.
///
/// A filter only marks the cells that fail it, with [`reject_unless`](Self::reject_unless). They
/// stay in the list until there are enough of them to pay for moving the others.
#[repr(C, align(64))]
pub(super) struct Candidates {
    pub(super) choice: [i32; ROOM],
    seeds: [[i32; ROOM]; 2],
    pub(super) columns: Columns,
}

impl Candidates {
    pub(super) fn new() -> Self {
        Self { choice: [REJECTED; ROOM], seeds: [[0; ROOM]; 2], columns: Columns::new() }
    }

    #[inline(always)]
    pub(super) fn seed<L: Lanes>(&self, lanes: L, at: usize) -> CellSeed<L> {
        CellSeed([lanes.ints(&self.seeds[0], at), lanes.ints(&self.seeds[1], at)])
    }

    #[inline(always)]
    pub(super) fn set_seed<L: Lanes>(&mut self, at: usize, CellSeed([low, high]): CellSeed<L>) {
        low.store(&mut self.seeds[0], at);
        high.store(&mut self.seeds[1], at);
    }

    /// Which lanes of the vector at `at` are rejected, or past the end of the list.
    #[inline(always)]
    pub(super) fn rejected<L: Lanes>(&self, lanes: L, at: usize) -> Bools<L> {
        lanes.ints(&self.choice, at).less(lanes.int(0))
    }

    /// Marks the lanes of the vector at `at` that do not pass as rejected.
    #[inline(always)]
    pub(super) fn reject_unless<L: Lanes>(&mut self, lanes: L, at: usize, pass: Bools<L>) {
        let choice = pass.pick_ints(lanes.ints(&self.choice, at), lanes.int(REJECTED));
        choice.store(&mut self.choice, at);
    }

    /// The least and the greatest of the values that belong to cells that are not rejected.
    #[inline(always)]
    pub(super) fn range_of<L: Lanes>(&self, lanes: L, values: &[f32; ROOM]) -> [f32; 2] {
        let (mut low, mut high) = (lanes.float(f32::MAX), lanes.float(f32::MIN));
        for at in self.columns.vectors(lanes) {
            // The minimum and the maximum below ignore NaN.
            let value =
                self.rejected(lanes, at).pick(lanes.float(f32::NAN), lanes.floats(values, at));
            (low, high) = (value.min(low), value.max(high));
        }
        [low.extremes()[0], high.extremes()[1]]
    }

    /// How many cells of the list are rejected.
    #[inline(never)]
    pub(super) fn rejected_count<L: Lanes>(&self, lanes: L) -> usize {
        let padded = self.columns.len.next_multiple_of(MAX_UNROLLED).min(CHUNK_CELLS);
        let is_kept = |&choice: &i32| u32::from(choice >= 0);
        self.columns.len
            - vectorized!(lanes, self.choice[..padded].iter().map(is_kept).sum::<u32>()) as usize
    }

    /// Drops the rejected cells if more than one in `one_in` is rejected. The more work the cells
    /// still have ahead of them, the greater `one_in` should be.
    #[inline(always)]
    pub(super) fn compact<L: Lanes>(
        &mut self,
        lanes: L,
        one_in: usize,
        more: &mut [&mut [f32; ROOM]],
    ) {
        if one_in * self.rejected_count(lanes) > self.columns.len {
            self.drop_rejected(lanes, more);
        }
    }

    /// Drops the rejected cells, from the list and from the arrays in `more`.
    #[inline(never)]
    pub(super) fn drop_rejected<L: Lanes>(&mut self, lanes: L, more: &mut [&mut [f32; ROOM]]) {
        vectorized!(lanes, {
            for column in more {
                let (column, mut len) = (bytemuck::cast_slice_mut(*column), 0);
                for at in self.columns.vectors(lanes) {
                    let keep = !self.rejected(lanes, at);
                    lanes.ints(column, at).store_kept(keep, column, len % CHUNK_CELLS);
                    len += keep.count();
                }
            }
            let mut len = 0;
            for at in self.columns.vectors(lanes) {
                let (keep, to) = (!self.rejected(lanes, at), len % CHUNK_CELLS);
                let [low, high] = &mut self.seeds;
                for column in [&mut self.choice, low, high] {
                    lanes.ints(column, at).store_kept(keep, column, to);
                }
                self.columns.put(to, self.columns.get(lanes, at), keep);
                self.columns.put_heights(to, lanes.floats(&self.columns.height, at), keep);
                len += keep.count();
            }
            self.end_at(len);
        })
    }

    #[inline(always)]
    pub(super) fn end_at(&mut self, len: usize) {
        self.columns.len = len;
        self.choice[len..][..MAX_UNROLLED].fill(REJECTED);
    }

    /// Fills `group` with the cells that chose one mesh.
    #[inline(always)]
    pub(super) fn copy_mesh<L: Lanes>(&self, lanes: L, mesh: usize, group: &mut Columns) {
        let mut len = 0;
        for at in self.columns.vectors(lanes) {
            let keep = lanes.ints(&self.choice, at).equals(mesh as i32);
            group.put(len, self.columns.get(lanes, at), keep);
            group.put_heights(len, lanes.floats(&self.columns.height, at), keep);
            len += keep.count();
        }
        group.len = len;
    }
}
