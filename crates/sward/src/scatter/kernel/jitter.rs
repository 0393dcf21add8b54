//! Stage 2: draw each cell's position, yaw and scale, already on their lattices.

use super::columns::Candidates;
use crate::grid::{STRIP, load_each, store_each};
use crate::scatter::draws::Purpose;
use crate::scatter::instance::position_word;
use crate::scatter::lattice::STEP_BITS;
use crate::scatter::plan::{Plan, narrowed};
use crate::simd::Lanes;
use crate::trig::sin_cos;

#[inline(always)]
pub(super) fn place<L: Lanes>(lanes: L, plan: &Plan, candidates: &mut Candidates) {
    let (layer, columns) = (&plan.layer, &mut candidates.columns);
    let nearest = narrowed(layer.jitter[0]);
    let per_level = narrowed((layer.jitter[1] - layer.jitter[0]) / 65_535.0);
    let steps_in_spacing = plan.lattice.step.map(|step| (layer.spacing / step) as f32);
    let odd_column = i32::from(plan.lattice.hex);
    let yaw_mask = if layer.rotate { -1 } else { 0 };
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
            let [column, row] = columns.get(lanes, start + at).cell();
            let [across, along] = load_each(lanes, &directions, at);
            let distance =
                lanes.ints(&jitters, at).shift_unsigned(16).to_float() * per_level + nearest;
            let x = (column << STEP_BITS) + (distance * across * steps_in_spacing[0]).round();
            let center = (row << STEP_BITS) + ((column & odd_column) << (STEP_BITS - 1));
            let z = center + (distance * along * steps_in_spacing[1]).round();
            let pose = lanes.ints(&poses, at);
            position_word(x, pose & yaw_mask).store(&mut columns.x_yaw, start + at);
            position_word(z, pose >> 20).store(&mut columns.z_scale, start + at);
        }
    }
}
