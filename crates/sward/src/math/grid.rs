//! Reading values that are given on a regular grid, as the ground's heights and the biome are.
//!
//! A position becomes a quad and a 20-bit fraction of it, by `f64` arithmetic on the world
//! position alone. So the result is the same from every chunk, and as exact far out as near.

use super::grid_axis::{Axis, FRACTION_BITS};
use super::rect::Rect;
use super::simd::{Floats, Ints, Lanes, Scalar};

/// A place along one axis: a quad, and how far through it, from 0 to 1.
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

    /// The place that is a number of quads further on.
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

/// The values at a quad's corners. `near` is the row of lower Z; each pair runs along X.
#[derive(Clone, Copy)]
pub(crate) struct Corners<L: Lanes> {
    pub(crate) near: (Floats<L>, Floats<L>),
    pub(crate) far: (Floats<L>, Floats<L>),
}

/// A block of samples: the first column and row, and how many of each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Block {
    pub(crate) first: [i32; 2],
    pub(crate) size: [usize; 2],
}

impl Block {
    /// The corners of every quad that a rectangle touches, and `spare` more on each side.
    pub(crate) fn under(rect: &Rect, axes: &[Axis; 2], spare: i32) -> Self {
        let first = [0, 1].map(|axis| axes[axis].locate(rect.min[axis]).0 - spare);
        let last = [0, 1].map(|axis| axes[axis].locate(rect.max[axis]).0 + 1 + spare);
        Self { first, size: [0, 1].map(|axis| last[axis].abs_diff(first[axis]) as usize + 1) }
    }

    pub(crate) fn area(&self) -> usize {
        self.size[0].saturating_mul(self.size[1])
    }

    /// The column and row of a sample, by its index.
    pub(crate) fn sample(&self, index: usize) -> [i32; 2] {
        let [columns, _] = self.size;
        [self.first[0] + (index % columns) as i32, self.first[1] + (index / columns) as i32]
    }

    /// One past its last column or row.
    pub(crate) fn end(&self, axis: usize) -> i64 {
        i64::from(self.first[axis]) + self.size[axis] as i64
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let first = [0, 1].map(|axis| self.first[axis].min(other.first[axis]));
        Self::from_ends(first, [0, 1].map(|axis| self.end(axis).max(other.end(axis))))
    }

    /// It has no area if they do not meet.
    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let first = [0, 1].map(|axis| self.first[axis].max(other.first[axis]));
        Self::from_ends(first, [0, 1].map(|axis| self.end(axis).min(other.end(axis))))
    }

    fn from_ends(first: [i32; 2], end: [i64; 2]) -> Self {
        Self { first, size: [0, 1].map(|a| (end[a] - i64::from(first[a])).max(0) as usize) }
    }
}

/// How many points are read at a time: few enough to stay in the first-level cache.
pub(crate) const STRIP: usize = 128;

/// Hands vectors from one loop over a strip to the next.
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

/// A strip of points on a grid, and the corners fetched for them.
///
/// Not every instruction set can gather, and plain loads of pairs are as quick where one can. So
/// a read is three loops: place the points, fetch their corners one by one, and interpolate.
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
        Self {
            quads: [[0; STRIP]; 2],
            fractions: [[0.0; STRIP]; 2],
            offsets: [0; STRIP],
            near: [[0.0; 2]; STRIP],
            far: [[0.0; 2]; STRIP],
        }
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

/// A block of samples copied side by side, so that fetching a quad is two loads.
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

    /// Gives the samples to fill in, row after row, followed by spare room.
    pub(crate) fn open(&mut self, block: Block) -> &mut [f32] {
        self.block = block;
        &mut self.values
    }

    /// Fetches the corners of the first `count` probes. One outside the block gets any values.
    #[inline(always)]
    pub(crate) fn fetch<L: Lanes>(&self, lanes: L, probes: &mut Probes, count: usize) {
        let Block { first, size: [width, _] } = self.block;
        for at in (0..count).step_by(L::WIDTH) {
            let column = lanes.ints(&probes.quads[0], at) - first[0];
            let row = lanes.ints(&probes.quads[1], at) - first[1];
            (row * width as i32 + column).store(&mut probes.offsets, at);
        }
        // Slices of a known length and a masked offset leave no bounds check in the loop.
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
