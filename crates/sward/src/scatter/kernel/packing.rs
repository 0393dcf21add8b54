//! Stage 6: sink each instance of one mesh, write its 16 bytes, and bound them all.

use super::columns::Columns;
use crate::scatter::instance::{Instance, rotation_rows};
use crate::scatter::plan::{MeshPlan, Plan};
use crate::simd::{Ints, Lanes};

/// Returns the lowest and highest corner of the box around every instance's turned, scaled box,
/// from the chunk's origin.
#[inline(always)]
pub(super) fn pack<L: Lanes>(
    lanes: L,
    plan: &Plan,
    mesh: &MeshPlan,
    group: &Columns,
    instances: &mut [Instance],
) -> [[f32; 3]; 2] {
    let words = bytemuck::cast_slice_mut(instances);
    let step = [plan.lattice.step[0] as f32, plan.lattice.step[1] as f32];
    let (center, half) = (mesh.center, mesh.half_size);
    let mut lows = [lanes.float(f32::INFINITY); 3];
    let mut highs = [lanes.float(f32::NEG_INFINITY); 3];
    for at in (0..group.len).step_by(L::WIDTH) {
        let packed = group.get(lanes, at);
        let scale = packed.scale(plan.scales);
        // Adding zero turns -0 into 0.
        let y = lanes.floats(&group.height, at) + scale * mesh.lift + 0.0;
        Ints::store_records([packed.x_yaw, packed.z_scale, y.bits(), packed.cell_tilt], words, at);

        let [x, z] = packed.steps();
        let pivot = [x.to_float() * step[0], y, z.to_float() * step[1]];
        // A NaN never wins below, which takes the spare lanes out.
        let scale = group.in_use(lanes, at).pick(scale, lanes.float(f32::NAN));
        let rows = rotation_rows(packed.rotation());
        for axis in 0..3 {
            let [a, b, c] = rows[axis];
            let middle = pivot[axis] + (a * center[0] + b * center[1] + c * center[2]) * scale;
            let reach = (a.abs() * half[0] + b.abs() * half[1] + c.abs() * half[2]) * scale;
            lows[axis] = (middle - reach).min(lows[axis]);
            highs[axis] = (middle + reach).max(highs[axis]);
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
