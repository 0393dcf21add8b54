//! The jitter stage: draw each cell's position, yaw and scale, directly as the integers that an
//! instance stores.

use super::Candidates;
use crate::math::{Lanes, STRIP, load_each, sin_cos, store_each};
use crate::scatter::{Plan, Purpose, position_word};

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
