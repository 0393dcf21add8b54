//! Stage 5, for a mesh with 4 or 8 ground points: find the lowest ground under its box.

use super::columns::{Columns, load_each, store_each};
use super::filters::places;
use crate::grid::{Probes, STRIP, StepsToGrid};
use crate::ground::Reader;
use crate::scatter::plan::{MeshPlan, Plan};
use crate::simd::Lanes;
use crate::trig::sin_cos;

/// Replaces each height, and drops the instances that lack ground under a point.
#[inline(always)]
pub(super) fn lowest<L: Lanes>(
    lanes: L,
    plan: &Plan,
    mesh: &MeshPlan,
    onto: &[StepsToGrid; 2],
    group: &mut Columns,
    reader: &mut Reader<'_>,
) {
    let per_meter = [onto[0].axis.per_meter as f32, onto[1].axis.per_meter as f32];
    let mut pivots = Probes::new();
    let mut turns = [[0.0; STRIP]; 2];
    let mut len = 0;
    for start in (0..group.len).step_by(STRIP) {
        let count = STRIP.min(group.len - start);
        for at in (0..count).step_by(L::WIDTH) {
            pivots.set(at, places(group.get(lanes, start + at), onto));
        }
        for at in (0..count).step_by(L::WIDTH) {
            let packed = group.get(lanes, start + at);
            let ((sin, cos), scale) = (sin_cos(packed.yaw()), packed.scale(plan.scales));
            store_each([sin * scale, cos * scale], &mut turns, at);
        }

        // A point with no ground counts as endlessly low, and so marks its instance.
        let (mut heights, no_ground) = ([f32::INFINITY; STRIP], lanes.float(f32::NEG_INFINITY));
        for &[x, z] in &mesh.feet {
            for at in (0..count).step_by(L::WIDTH) {
                let [sin, cos] = load_each(lanes, &turns, at);
                let [across, along] = pivots.places(lanes, at);
                let across = across.moved((cos * x + sin * z) * per_meter[0]);
                reader.set(at, [across, along.moved((cos * z - sin * x) * per_meter[1])]);
            }
            reader.fetch(lanes, count);
            for at in (0..count).step_by(L::WIDTH) {
                let patch = reader.get(lanes, at);
                let height = patch.present.pick(patch.height, no_ground);
                height.min(lanes.floats(&heights, at)).store(&mut heights, at);
            }
        }

        for at in (0..count).step_by(L::WIDTH) {
            let height = lanes.floats(&heights, at);
            let keep = no_ground.less(height) & group.in_use(lanes, start + at);
            group.put(len, group.get(lanes, start + at), keep);
            group.put_heights(len, height, keep);
            len += keep.count();
        }
    }
    group.len = len;
}
