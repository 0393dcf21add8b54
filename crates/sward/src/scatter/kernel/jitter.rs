//! Stage 2: draw each cell's position, yaw and scale, already on their lattices.

use super::columns::Candidates;
use crate::scatter::draws::{CellSeed, Purpose};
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
    for at in (0..columns.len).step_by(L::WIDTH) {
        let packed = columns.get(lanes, at);
        let seed = CellSeed([packed.x_yaw, packed.z_scale]);
        let [column, row] = packed.cell();

        let jitter = seed.draw(Purpose::Jitter);
        let (sin, cos) = sin_cos(jitter & 0xffff);
        let distance = jitter.shift_unsigned(16).to_float() * per_level + nearest;
        let x = (column << STEP_BITS) + (distance * cos * steps_in_spacing[0]).round();
        let center = (row << STEP_BITS) + ((column & odd_column) << (STEP_BITS - 1));
        let z = center + (distance * sin * steps_in_spacing[1]).round();

        let pose = seed.draw(Purpose::Pose);
        position_word(x, pose & yaw_mask).store(&mut columns.x_yaw, at);
        position_word(z, pose >> 20).store(&mut columns.z_scale, at);
    }
}
