//! The jitter stage: draw each cell's position, yaw and scale, directly as the integers that an
//! instance stores.

use super::Candidates;
use crate::math::{Lanes, four_times, twice};
use crate::scatter::{Plan, Purpose, position_word};

#[inline(always)]
pub(super) fn place<L: Lanes>(lanes: L, plan: &Plan, candidates: &mut Candidates) {
    let (jitter, yaw_mask) = (plan.jitter, if plan.layer.rotate { -1 } else { 0 });
    // The two position words store the draws until the second loop replaces them.
    let (unrolled, lanes) = (four_times(lanes), twice(lanes));
    for at in candidates.columns.vectors(unrolled) {
        let seed = candidates.seed(unrolled, at);
        seed.draw(Purpose::Jitter).store(&mut candidates.columns.x_yaw, at);
        seed.draw(Purpose::Pose).store(&mut candidates.columns.z_scale, at);
    }
    let columns = &mut candidates.columns;
    for at in columns.vectors(lanes) {
        let offset = jitter.steps(lanes.ints(&columns.x_yaw, at));
        let [x, z] = jitter.around(columns.get(lanes, at).cell(), offset);
        let pose = lanes.ints(&columns.z_scale, at);
        position_word(x, pose & yaw_mask).store(&mut columns.x_yaw, at);
        position_word(z, pose >> 20).store(&mut columns.z_scale, at);
    }
}
