//! Converts a coordinate to a position on a regular grid: a quad, and a 20-bit fraction of it.
//!
//! The conversion uses only `f64` arithmetic on the world position. The result is therefore the same
//! from every chunk, and is as precise far from the origin as near it.

pub(crate) const FRACTION_BITS: u32 = 20;

/// Doubles near 1.5 · 2³² are 2⁻²⁰ apart. Adding this constant therefore turns the low bits of a
/// double into a fixed-point number with 20 bits of fraction.
pub(crate) const SHIFTER: f64 = 6_442_450_944.0;

/// Where a grid's samples lie along X or Z.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub(crate) origin: f64,
    pub(crate) per_meter: f64,
}

impl Axis {
    pub(crate) fn new(origin: f64, spacing: f64) -> Self {
        Self { origin, per_meter: 1.0 / spacing }
    }

    /// Returns the index of the quad that contains a coordinate, and the position inside that quad
    /// as a 20-bit fraction.
    #[inline(always)]
    pub(crate) fn locate(&self, meters: f64) -> (i32, i32) {
        let bits = ((meters - self.origin) * self.per_meter + SHIFTER).to_bits();
        ((bits >> FRACTION_BITS) as i32 ^ i32::MIN, bits as i32 & ((1 << FRACTION_BITS) - 1))
    }
}

/// Converts positions in a chunk, which are measured in lattice steps, to quads of a grid along one
/// axis.
#[derive(Clone, Copy)]
pub(crate) struct StepsToGrid {
    /// The chunk's origin, in steps from the world's origin.
    pub(crate) first_step: f64,
    /// The length of one step, in meters.
    pub(crate) step: f64,
    pub(crate) axis: Axis,
}

impl StepsToGrid {
    #[inline(always)]
    pub(crate) fn locate(&self, steps: i32) -> (i32, i32) {
        self.axis.locate((f64::from(steps) + self.first_step) * self.step)
    }
}
