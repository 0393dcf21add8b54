//! The last stage: sink each instance of one mesh, write its 16 bytes, and compute the batch's
//! bounds.

use super::Columns;
use crate::math::{Ints, Lanes, STRIP, load_each, rotation_rows, store_each};
use crate::scatter::{Instance, MeshPlan, Plan};

/// Packs `group` into `instances`. Returns the minimum and maximum corner of the box around every
/// instance's rotated and scaled mesh bounds, relative to the chunk's origin.
#[inline(always)]
pub(super) fn pack<L: Lanes>(
    lanes: L,
    plan: &Plan,
    mesh: &MeshPlan,
    group: &Columns,
    instances: &mut [Instance],
) -> [[f32; 3]; 2] {
    if group.len == 0 {
        return [[0.0; 3]; 2];
    }
    let words = bytemuck::cast_slice_mut(instances);
    let step = [plan.lattice.step[0] as f32, plan.lattice.step[1] as f32];
    let (center, half) = (mesh.center, mesh.half_size);
    let mut lows = [lanes.float(f32::INFINITY); 3];
    let mut highs = [lanes.float(f32::NEG_INFINITY); 3];
    let mut pivots = [[0.0; STRIP]; 3];
    let mut scales = [0.0; STRIP];
    let mut turns = [[0.0; STRIP]; 4];
    for start in (0..group.len).step_by(STRIP) {
        let vectors = (0..STRIP.min(group.len - start)).step_by(L::WIDTH);
        for at in vectors.clone() {
            let packed = group.get(lanes, start + at);
            let (scale, [x, z]) = (packed.scale(plan.scales), packed.steps());
            // Adding zero turns -0 into 0.
            let y = lanes.floats(&group.height, start + at) + scale * mesh.lift + 0.0;
            let record = [packed.x_yaw, packed.z_scale, y.bits(), packed.cell_tilt];
            Ints::store_records(record, words, start + at);
            store_each([x.to_float() * step[0], y, z.to_float() * step[1]], &mut pivots, at);
            // The lanes past the end get a scale of NaN, which the minimum and maximum below
            // ignore.
            let in_use = group.in_use(lanes, start + at);
            in_use.pick(scale, lanes.float(f32::NAN)).store(&mut scales, at);
        }
        for at in vectors.clone() {
            let (sin, cos) = group.get(lanes, start + at).half_yaw();
            store_each([sin, cos], &mut turns, at);
        }
        for at in vectors.clone() {
            let [sin, cos] = load_each(lanes, &turns, at);
            store_each(group.get(lanes, start + at).tilted(sin, cos), &mut turns, at);
        }
        for at in vectors {
            let rows = rotation_rows(load_each(lanes, &turns, at));
            let scale = lanes.floats(&scales, at);
            for axis in 0..3 {
                let ([a, b, c], pivot) = (rows[axis], lanes.floats(&pivots[axis], at));
                let middle = pivot + (a * center[0] + b * center[1] + c * center[2]) * scale;
                let reach = (a.abs() * half[0] + b.abs() * half[1] + c.abs() * half[2]) * scale;
                lows[axis] = (middle - reach).min(lows[axis]);
                highs[axis] = (middle + reach).max(highs[axis]);
            }
        }
    }

    let mut bounds = [[0.0; 3]; 2];
    for axis in 0..3 {
        let (low, high) = (lows[axis].extremes()[0], highs[axis].extremes()[1]);
        let rounding = (low.abs() + high.abs()) * 1e-6 + 1e-4;
        (bounds[0][axis], bounds[1][axis]) = (low - rounding, high + rounding);
    }
    bounds
}
