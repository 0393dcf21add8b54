//! Computes a batch's bounding box from its packed instances, with the same bits that the kernel
//! gives when it grows them.

use crate::math::{Lanes, MAX_WIDTH, rotation_rows, vectorized, with_lanes};
use crate::scatter::Plan;
use crate::scatter::instance::Packed;
use crate::{Instance, Simd};

/// The minimum and the maximum corner of a box, relative to a chunk's origin.
pub(super) type Bounds = [[f32; 3]; 2];

/// Measures the instances of one mesh of a layer.
#[derive(Clone, Copy)]
pub(super) struct MeshRuler<'a> {
    pub(super) plan: &'a Plan,
    pub(super) mesh: usize,
    pub(super) simd: Simd,
}

/// The margin that a box gets on both ends of one axis, for rounding.
fn margin(low: f32, high: f32) -> f32 {
    (low.abs() + high.abs()) * 1e-6 + 1e-4
}

impl MeshRuler<'_> {
    /// Returns the bounds of a batch that shows these instances.
    pub(super) fn bounds(self, shown: &[Instance]) -> Bounds {
        if shown.is_empty() {
            return Bounds::default();
        }
        let [low, high] = self.extent(shown);
        let margins = [0, 1, 2].map(|axis| margin(low[axis], high[axis]));
        [[0, 1, 2].map(|i| low[i] - margins[i]), [0, 1, 2].map(|i| high[i] + margins[i])]
    }

    /// Says whether some instances stay clear of every side of a batch's bounds. If so, adding or
    /// removing them leaves those bounds as they are.
    pub(super) fn are_inside(self, instances: &[Instance], [min, max]: Bounds) -> bool {
        let [low, high] = self.extent(instances);
        (0..3).all(|axis| {
            let clearance = 2.0 * margin(min[axis], max[axis]);
            min[axis] + clearance < low[axis] && high[axis] < max[axis] - clearance
        })
    }

    /// Returns the box around the instances' rotated and scaled mesh bounds, without a margin.
    fn extent(self, instances: &[Instance]) -> Bounds {
        with_lanes!(self.simd, lanes => vectorized!(lanes, self.extent_with(lanes, instances)))
    }

    #[inline(always)]
    fn extent_with<L: Lanes>(self, lanes: L, instances: &[Instance]) -> Bounds {
        let (plan, mesh) = (self.plan, &self.plan.meshes[self.mesh]);
        let (center, half) = (mesh.center, mesh.half_size);
        let step = [plan.lattice.step[0] as f32, plan.lattice.step[1] as f32];
        let mut lows = [lanes.float(f32::INFINITY); 3];
        let mut highs = [lanes.float(f32::NEG_INFINITY); 3];
        let mut padded;
        for mut vector in instances.chunks(L::WIDTH) {
            if vector.len() < L::WIDTH {
                padded = [vector[0]; MAX_WIDTH];
                padded[..vector.len()].copy_from_slice(vector);
                vector = &padded;
            }
            let [x, z, y, cell] = lanes.records(bytemuck::cast_slice(vector), 0);
            let packed = Packed { x_yaw: x.bits(), z_scale: z.bits(), cell_tilt: cell.bits() };
            let (scale, [x, z]) = (packed.scale(plan.scales), packed.steps());
            let pivot = [x.to_float() * step[0], y, z.to_float() * step[1]];
            let rows = rotation_rows(packed.rotation());
            for axis in 0..3 {
                let [a, b, c] = rows[axis];
                let middle = pivot[axis] + (a * center[0] + b * center[1] + c * center[2]) * scale;
                let reach = (a.abs() * half[0] + b.abs() * half[1] + c.abs() * half[2]) * scale;
                lows[axis] = (middle - reach).min(lows[axis]);
                highs[axis] = (middle + reach).max(highs[axis]);
            }
        }
        let mut extent = Bounds::default();
        for axis in 0..3 {
            extent[0][axis] = lows[axis].extremes()[0];
            extent[1][axis] = highs[axis].extremes()[1];
        }
        extent
    }
}
