//! Turns a random draw into the offset of an instance from the center of its cell.

use crate::math::{Ints, Lanes, flush_to_f32, sin_cos};
use crate::rules::Layer;
use crate::scatter::{Lattice, STEP_BITS};

/// A layer's jitter, converted to the steps of its lattice.
#[derive(Clone, Copy)]
pub(crate) struct Jitter {
    nearest: f32,
    per_level: f32,
    steps_in_spacing: [f32; 2],
    odd_column: i32,
}

impl Jitter {
    pub(crate) fn new(layer: &Layer, lattice: &Lattice) -> Self {
        Self {
            nearest: flush_to_f32(layer.jitter[0]),
            per_level: flush_to_f32((layer.jitter[1] - layer.jitter[0]) / 65_535.0),
            steps_in_spacing: lattice.step.map(|step| (layer.spacing / step) as f32),
            odd_column: lattice.hex.into(),
        }
    }

    /// The offset from a cell's center, in steps, for a draw.
    #[inline(always)]
    pub(crate) fn steps<L: Lanes>(self, draw: Ints<L>) -> [Ints<L>; 2] {
        let (along, across) = sin_cos(draw);
        let distance = draw.shift_unsigned(16).to_float() * self.per_level + self.nearest;
        [
            (distance * across * self.steps_in_spacing[0]).round(),
            (distance * along * self.steps_in_spacing[1]).round(),
        ]
    }

    /// Converts an offset from a cell's center into steps from the chunk's origin.
    #[inline(always)]
    pub(crate) fn around<L: Lanes>(
        self,
        [column, row]: [Ints<L>; 2],
        [x, z]: [Ints<L>; 2],
    ) -> [Ints<L>; 2] {
        let half_row = (column & self.odd_column) << (STEP_BITS - 1);
        [(column << STEP_BITS) + x, (row << STEP_BITS) + half_row + z]
    }
}
