//! The area in which a viewer can move without entering another cell, so that its chunk ranges stay
//! the same.

use crate::scatter::Lattice;

/// The normals of the sides of square and of hexagonal cells.
const AXES: [[f64; 2]; 4] = [[1.0, 0.0], [0.0, 1.0], [SIN_60, 0.5], [SIN_60, -0.5]];
const SIN_60: f64 = 0.866_025_403_784_438_6;

/// A convex polygon, stored as a range along each of the [`AXES`].
#[derive(Clone, Copy)]
pub(crate) struct Leeway {
    min: [f64; 4],
    max: [f64; 4],
}

#[inline]
fn project([x, z]: [f64; 2]) -> [f64; 4] {
    AXES.map(|axis| axis[0] * x + axis[1] * z)
}

impl Leeway {
    pub(super) const EVERYWHERE: Self = Self { min: [f64::MIN; 4], max: [f64::MAX; 4] };
    pub(super) const NOWHERE: Self = Self { min: [f64::MAX; 4], max: [f64::MIN; 4] };

    /// Returns the points that are nearer to one cell's center than to any other, less a margin for
    /// rounding.
    #[inline]
    pub(super) fn in_cell(lattice: &Lattice, [column, row]: [i32; 2]) -> Self {
        let shift = if lattice.hex { f64::from(column & 1) / 2.0 } else { 0.0 };
        let [across, along] = [lattice.pitch(0), lattice.pitch(1)];
        let center = project([f64::from(column) * across, (f64::from(row) + shift) * along]);
        let (side, no_side) = (0.4999 * along, along);
        let reach =
            if lattice.hex { [no_side, side, side, side] } else { [side, side, no_side, no_side] };
        Self {
            min: std::array::from_fn(|axis| center[axis] - reach[axis]),
            max: std::array::from_fn(|axis| center[axis] + reach[axis]),
        }
    }

    #[inline]
    pub(super) fn intersection(&self, other: &Self) -> Self {
        Self {
            min: std::array::from_fn(|axis| self.min[axis].max(other.min[axis])),
            max: std::array::from_fn(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    #[inline]
    pub(crate) fn contains(&self, point: [f64; 2]) -> bool {
        let sides = project(point).into_iter().zip(self.min.into_iter().zip(self.max));
        sides.fold(true, |is_inside, (at, (min, max))| is_inside & (min < at) & (at < max))
    }
}

impl Default for Leeway {
    fn default() -> Self {
        Self::NOWHERE
    }
}
