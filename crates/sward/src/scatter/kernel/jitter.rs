//! Stage 2: draw each cell's position, yaw and scale, already on their lattices.

use super::columns::Candidates;
use crate::math::flush::flush_to_f32;
use crate::math::grid::{STRIP, load_each, store_each};
use crate::math::simd::{Floats, Ints, Lanes};
use crate::math::trig::sin_cos;
use crate::rules::Layer;
use crate::scatter::draws::Purpose;
use crate::scatter::instance::position_word;
use crate::scatter::lattice::{Lattice, STEP_BITS};
use crate::scatter::plan::Plan;

/// A layer's jitter, worked out for its lattice.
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

    /// The steps from a cell's center that a draw stands for.
    #[inline(always)]
    pub(crate) fn steps<L: Lanes>(self, draw: Ints<L>) -> [Ints<L>; 2] {
        let (sin, cos) = sin_cos(draw);
        self.toward(draw, [cos, sin])
    }

    #[inline(always)]
    fn toward<L: Lanes>(self, draw: Ints<L>, [across, along]: [Floats<L>; 2]) -> [Ints<L>; 2] {
        let distance = draw.shift_unsigned(16).to_float() * self.per_level + self.nearest;
        [
            (distance * across * self.steps_in_spacing[0]).round(),
            (distance * along * self.steps_in_spacing[1]).round(),
        ]
    }

    /// Those steps from the chunk's origin instead.
    #[inline(always)]
    pub(crate) fn around<L: Lanes>(
        self,
        [column, row]: [Ints<L>; 2],
        [x, z]: [Ints<L>; 2],
    ) -> [Ints<L>; 2] {
        [
            (column << STEP_BITS) + x,
            (row << STEP_BITS) + ((column & self.odd_column) << (STEP_BITS - 1)) + z,
        ]
    }
}

#[inline(always)]
pub(super) fn place<L: Lanes>(lanes: L, plan: &Plan, candidates: &mut Candidates) {
    let (jitter, columns) = (plan.jitter, &mut candidates.columns);
    let yaw_mask = if plan.layer.rotate { -1 } else { 0 };
    let (mut jitters, mut poses) = ([0; STRIP], [0; STRIP]);
    let mut directions = [[0.0; STRIP]; 2];
    for start in (0..columns.len).step_by(STRIP) {
        let vectors = (0..STRIP.min(columns.len - start)).step_by(L::WIDTH);
        for at in vectors.clone() {
            let seed = columns.seed(lanes, start + at);
            seed.draw(Purpose::Jitter).store(&mut jitters, at);
            seed.draw(Purpose::Pose).store(&mut poses, at);
        }
        for at in vectors.clone() {
            let (sin, cos) = sin_cos(lanes.ints(&jitters, at));
            store_each([cos, sin], &mut directions, at);
        }
        for at in vectors {
            let offset = jitter.toward(lanes.ints(&jitters, at), load_each(lanes, &directions, at));
            let [x, z] = jitter.around(columns.get(lanes, start + at).cell(), offset);
            let pose = lanes.ints(&poses, at);
            position_word(x, pose & yaw_mask).store(&mut columns.x_yaw, start + at);
            position_word(z, pose >> 20).store(&mut columns.z_scale, start + at);
        }
    }
}
