//! Reads values that are stored on a regular grid, such as the ground's heights and the biome
//! noise, at many points at once.

use super::grid_axis::{Axis, FRACTION_BITS};
use super::rect::Rect;
use super::simd::{Floats, Ints, Lanes, Scalar};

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
/// Not every instruction set has a gather instruction, and where there is one, plain loads of pairs
/// are as fast. A read is therefore three loops: locate the points, fetch their corners one at a
/// time, and interpolate.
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

const WINDOW_AREA: usize = 16_384;
const WINDOW_WIDTH: usize = 1024;

/// A contiguous copy of a block of samples, from which fetching a quad takes two loads.
pub(crate) struct Window {
    block: Block,
    values: Vec<f32>,
}

impl Window {
    pub(crate) fn new() -> Self {
        Self { block: Block::default(), values: vec![0.0; WINDOW_AREA + WINDOW_WIDTH + 1] }
    }

    pub(crate) fn can_hold(block: &Block) -> bool {
        block.area() <= WINDOW_AREA && block.size[0] <= WINDOW_WIDTH
    }

    /// Makes this a window onto `block`, and returns the memory that the caller must fill row by
    /// row. The slice has spare room at its end.
    pub(crate) fn open(&mut self, block: Block) -> &mut [f32] {
        self.block = block;
        &mut self.values
    }

    /// Fetches the corners of the first `count` probes. A probe outside the block gets arbitrary
    /// values.
    #[inline(always)]
    pub(crate) fn fetch<L: Lanes>(&self, lanes: L, probes: &mut Probes, count: usize) {
        let Block { first, size: [width, _] } = self.block;
        for at in (0..count).step_by(L::WIDTH) {
            let column = lanes.ints(&probes.quads[0], at) - first[0];
            let row = lanes.ints(&probes.quads[1], at) - first[1];
            (row * width as i32 + column).store(&mut probes.offsets, at);
        }
        // With slices of a known length and a masked offset, the loop needs no bounds check.
        let near = &self.values[..=WINDOW_AREA];
        let far = &self.values[width..][..=WINDOW_AREA];
        let fetched = probes.near.iter_mut().zip(&mut probes.far);
        for (&offset, (near_pair, far_pair)) in probes.offsets[..count].iter().zip(fetched) {
            let offset = offset as usize % WINDOW_AREA;
            near_pair.copy_from_slice(&near[offset..offset + 2]);
            far_pair.copy_from_slice(&far[offset..offset + 2]);
        }
    }
}
