//! Reads values that are stored on a regular grid, such as the ground's heights and the biome
//! noise, at many points at once.

use super::grid_axis::{Axis, FRACTION_BITS};
use super::rect::Rect;
use super::simd::{Floats, Ints, Lanes, MAX_UNROLLED, Scalar, twice, vectors};

/// A position along one axis of a grid, in each lane: the index of a quad, and the fraction of the
/// way through it, from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct GridCoord<L: Lanes> {
    pub(crate) quad: Ints<L>,
    pub(crate) fraction: Floats<L>,
}

impl<L: Lanes> GridCoord<L> {
    #[inline(always)]
    pub(crate) fn new(quad: Ints<L>, fraction: Ints<L>) -> Self {
        Self { quad, fraction: fraction.to_float() * (1.0 / (1 << FRACTION_BITS) as f32) }
    }

    /// This position, offset by a distance that is measured in quads.
    #[inline(always)]
    pub(crate) fn moved(self, quads: Floats<L>) -> Self {
        let through = self.fraction + quads;
        let whole = through.floor();
        Self { quad: self.quad + whole.round(), fraction: through - whole }
    }
}

impl GridCoord<Scalar> {
    #[inline(always)]
    pub(crate) fn of(meters: f64, axis: &Axis) -> Self {
        let (quad, fraction) = axis.locate(meters);
        Self::new(Scalar.int(quad), Scalar.int(fraction))
    }
}

/// The values at the four corners of a quad. `near` is the row with the lower Z, and each pair is
/// in order of rising X.
#[derive(Clone, Copy)]
pub(crate) struct Corners<L: Lanes> {
    pub(crate) near: (Floats<L>, Floats<L>),
    pub(crate) far: (Floats<L>, Floats<L>),
}

/// A rectangle of a grid's samples: its first column and row, and its number of columns and rows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Block {
    pub(crate) first: [i32; 2],
    pub(crate) size: [usize; 2],
}

impl Block {
    /// The block that has the corners of every quad that `rect` touches, and `spare` more samples
    /// on each side.
    pub(crate) fn under(rect: &Rect, axes: &[Axis; 2], spare: i32) -> Self {
        let first = [0, 1].map(|axis| axes[axis].locate(rect.min[axis]).0 - spare);
        let last = [0, 1].map(|axis| axes[axis].locate(rect.max[axis]).0 + 1 + spare);
        Self { first, size: [0, 1].map(|axis| last[axis].abs_diff(first[axis]) as usize + 1) }
    }

    pub(crate) fn area(&self) -> usize {
        self.size[0].saturating_mul(self.size[1])
    }

    /// The column and row of the sample with an index in the block, counted row by row.
    pub(crate) fn sample(&self, index: usize) -> [i32; 2] {
        let [columns, _] = self.size;
        [self.first[0] + (index % columns) as i32, self.first[1] + (index / columns) as i32]
    }

    /// One past the last column (axis 0) or the last row (axis 1).
    pub(crate) fn end(&self, axis: usize) -> i64 {
        i64::from(self.first[axis]) + self.size[axis] as i64
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let first = [0, 1].map(|axis| self.first[axis].min(other.first[axis]));
        Self::from_ends(first, [0, 1].map(|axis| self.end(axis).max(other.end(axis))))
    }

    /// The samples that both blocks have. Its area is zero if they do not overlap.
    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let first = [0, 1].map(|axis| self.first[axis].max(other.first[axis]));
        Self::from_ends(first, [0, 1].map(|axis| self.end(axis).min(other.end(axis))))
    }

    fn from_ends(first: [i32; 2], end: [i64; 2]) -> Self {
        Self { first, size: [0, 1].map(|a| (end[a] - i64::from(first[a])).max(0) as usize) }
    }
}

/// Points are processed in strips of this many, which is few enough to stay in the L1 cache.
pub(crate) const STRIP: usize = 128;

/// The index at which each vector starts, in a strip of `count` points.
#[inline(always)]
pub(crate) fn strip_vectors<L: Lanes>(_: L, count: usize) -> impl Iterator<Item = usize> + Clone {
    vectors::<L, STRIP>(count)
}

/// Stores one vector into each of several scratch arrays, for the next loop over the strip to load.
#[inline(always)]
pub(crate) fn store_each<L: Lanes, const N: usize, const LEN: usize>(
    values: [Floats<L>; N],
    strips: &mut [[f32; LEN]],
    at: usize,
) {
    for index in 0..N {
        values[index].store(&mut strips[index], at);
    }
}

#[inline(always)]
pub(crate) fn load_each<L: Lanes, const N: usize, const LEN: usize>(
    lanes: L,
    strips: &[[f32; LEN]],
    at: usize,
) -> [Floats<L>; N] {
    let mut values = [lanes.float(0.0); N];
    for index in 0..N {
        values[index] = lanes.floats(&strips[index], at);
    }
    values
}

/// A strip of points on a grid, and the corner values that have been fetched for them.
///
/// Not every instruction set has a gather instruction, and where there is one, plain loads are
/// faster. One loop therefore stores where the points are, and a later loop loads each point's
/// corners by itself. `near` and `far` are only needed for a grid that has no [`Window`].
#[derive(bytemuck::Zeroable)]
#[repr(align(64))]
pub(crate) struct Probes {
    pub(crate) quads: [[i32; STRIP]; 2],
    fractions: [[f32; STRIP]; 2],
    pub(crate) offsets: [i32; STRIP],
    pub(crate) near: [[f32; 2]; STRIP],
    pub(crate) far: [[f32; 2]; STRIP],
}

impl Probes {
    pub(crate) fn new() -> Self {
        bytemuck::Zeroable::zeroed()
    }

    #[inline(always)]
    pub(crate) fn set<L: Lanes>(&mut self, at: usize, [x, z]: [GridCoord<L>; 2]) {
        x.quad.store(&mut self.quads[0], at);
        z.quad.store(&mut self.quads[1], at);
        self.set_fractions(at, [x, z]);
    }

    #[inline(always)]
    fn set_fractions<L: Lanes>(&mut self, at: usize, [x, z]: [GridCoord<L>; 2]) {
        x.fraction.store(&mut self.fractions[0], at);
        z.fraction.store(&mut self.fractions[1], at);
    }

    #[inline(always)]
    pub(crate) fn places<L: Lanes>(&self, lanes: L, at: usize) -> [GridCoord<L>; 2] {
        let ([columns, rows], [u, v]) = (&self.quads, &self.fractions);
        [
            GridCoord { quad: lanes.ints(columns, at), fraction: lanes.floats(u, at) },
            GridCoord { quad: lanes.ints(rows, at), fraction: lanes.floats(v, at) },
        ]
    }

    #[inline(always)]
    pub(crate) fn corners<L: Lanes>(&self, lanes: L, at: usize) -> Corners<L> {
        Corners { near: lanes.pairs(&self.near, at), far: lanes.pairs(&self.far, at) }
    }
}

/// The most samples in a window. Each takes 8 bytes, so a byte offset fits in 16 bits.
const WINDOW_AREA: usize = 8192;
/// A window's length in words. Loops over it may read and write a few vectors past its samples.
const WINDOW_ROOM: usize = 2 * WINDOW_AREA + 4 * MAX_UNROLLED;

/// A copy of a block of samples, in which each sample is followed by the one in the next row. The
/// four corners of a quad are then 16 consecutive bytes, which take one load.
pub(crate) struct Window {
    block: Block,
    words: Box<WindowWords>,
}

#[repr(align(64))]
struct WindowWords([i32; WINDOW_ROOM]);

impl Window {
    pub(crate) fn new() -> Self {
        Self { block: Block::default(), words: Box::new(WindowWords([0; _])) }
    }

    pub(crate) fn can_hold(block: &Block) -> bool {
        block.area() <= WINDOW_AREA
    }

    /// Where the plain rows start. Pairing them up in place never overtakes them from here.
    fn rows_start(&self) -> usize {
        self.block.area().next_multiple_of(MAX_UNROLLED) + MAX_UNROLLED
    }

    /// Makes this a window onto `block`, and returns the memory that the caller must fill row by
    /// row, before it calls [`pair_rows`](Self::pair_rows). The slice has spare room at its end.
    pub(crate) fn open(&mut self, block: Block) -> &mut [f32] {
        self.block = block;
        let start = self.rows_start();
        bytemuck::cast_slice_mut(&mut self.words.0[start..])
    }

    /// Rearranges the rows that the caller has written, so that quads can be read.
    #[inline(always)]
    pub(crate) fn pair_rows<L: Lanes>(&mut self, lanes: L) {
        let (lanes, width, start) = (twice(lanes), self.block.size[0], self.rows_start());
        let (near, far) = (start.min(WINDOW_ROOM), (start + width).min(WINDOW_ROOM));
        let words = &mut self.words.0;
        for index in 0..self.block.area().saturating_sub(width).div_ceil(2 * L::WIDTH) {
            let at = index * 2 * L::WIDTH;
            let pair = [lanes.ints(words, near + at), lanes.ints(words, far + at)];
            Ints::store_pairs(pair, words, 2 * at);
        }
    }

    /// Writes the quads of a piece of the block, in place of [`pair_rows`](Self::pair_rows). The
    /// piece must be a whole number of vectors wide. `rows` starts at its first sample, has rows
    /// that are `stride` apart, and needs one more row than the piece has.
    #[inline(always)]
    pub(crate) fn write_quads<L: Lanes>(
        &mut self,
        lanes: L,
        piece: Block,
        rows: &[f32],
        stride: usize,
    ) {
        let [left, top] = [0, 1].map(|axis| (piece.first[axis] - self.block.first[axis]) as usize);
        let (width, columns, words) = (self.block.size[0], piece.size[0], &mut self.words.0);
        for row in 0..piece.size[1] {
            let near = rows[row * stride..][..columns].chunks_exact(L::WIDTH);
            let far = rows[(row + 1) * stride..][..columns].chunks_exact(L::WIDTH);
            let pairs = &mut words[2 * ((top + row) * width + left)..][..2 * columns];
            for ((near, far), pairs) in near.zip(far).zip(pairs.chunks_exact_mut(2 * L::WIDTH)) {
                Ints::store_pairs(
                    [lanes.floats(near, 0).bits(), lanes.floats(far, 0).bits()],
                    pairs,
                    0,
                );
            }
        }
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> WindowView<'_> {
        let Block { first: [column, row], size: [width, _] } = self.block;
        let first = row.wrapping_mul(width as i32).wrapping_add(column);
        WindowView { words: &self.words, width: width as i32, first }
    }
}

/// What it takes to read quads from a filled [`Window`]. It is small enough to stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct WindowView<'a> {
    words: &'a WindowWords,
    width: i32,
    /// The index that the window's first sample would have if the window began at column and row 0.
    first: i32,
}

impl WindowView<'_> {
    /// Stores where one vector of probes is in the window. It does not store their quads.
    #[inline(always)]
    pub(crate) fn aim<L: Lanes>(self, probes: &mut Probes, at: usize, [x, z]: [GridCoord<L>; 2]) {
        probes.set_fractions(at, [x, z]);
        ((z.quad * self.width + (x.quad - self.first)) << 3).store(&mut probes.offsets, at);
    }

    /// The corners of the quads that one vector of probes was aimed at. A probe outside the block
    /// gets arbitrary values.
    #[inline(always)]
    pub(crate) fn corners<L: Lanes>(self, lanes: L, probes: &Probes, at: usize) -> Corners<L> {
        let bytes: &[u8] = bytemuck::cast_slice(&self.words.0);
        let offsets = &probes.offsets[at..at + L::WIDTH];
        // No 16-bit offset can be out of range, so the compiler drops the checks.
        let quad = |lane: usize| &bytes[usize::from(offsets[lane] as u16)..].as_chunks().0[0];
        let [near_left, far_left, near_right, far_right] = lanes.gather(quad);
        Corners { near: (near_left, near_right), far: (far_left, far_right) }
    }
}
