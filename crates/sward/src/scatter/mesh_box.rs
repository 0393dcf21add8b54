//! The boxes of a mesh's packed instances. The kernel and the streamer both measure with these, so a
//! batch's bounds have the same bits whether it was grown or changed.

use super::{Instance, MeshPlan, Packed, Plan, Scales};
use crate::Simd;
use crate::math::{Floats, Lanes, MAX_WIDTH, rotation_rows, vectorized, with_lanes};

/// The minimum and the maximum corner of a box.
pub(crate) type BoxCorners = [[f32; 3]; 2];

pub(super) const NOTHING: BoxCorners = [[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]];

/// A mesh's box, and the constants for unpacking its instances.
#[derive(Clone, Copy)]
pub(crate) struct MeshBox {
    step: [f32; 2],
    pub(super) scales: Scales,
    pub(super) center: [f32; 3],
    pub(super) half: [f32; 3],
}

/// What a batch's box gets on both ends of one axis, for rounding.
#[inline(always)]
pub(crate) fn margin(low: f32, high: f32) -> f32 {
    (low.abs() + high.abs()) * 1e-6 + 1e-4
}

#[inline(always)]
pub(crate) fn with_margin([mut low, mut high]: BoxCorners) -> BoxCorners {
    for (low, high) in low.iter_mut().zip(&mut high) {
        let rounding = margin(*low, *high);
        (*low, *high) = (*low - rounding, *high + rounding);
    }
    [low, high]
}

impl MeshBox {
    #[inline(always)]
    pub(crate) fn new(plan: &Plan, mesh: &MeshPlan) -> Self {
        let step = plan.lattice.step.map(|meters| meters as f32);
        Self { step, scales: plan.scales, center: mesh.center, half: mesh.half_size }
    }

    /// An instance's X and Z in meters from the chunk's origin.
    #[inline(always)]
    pub(super) fn pivot<L: Lanes>(self, packed: Packed<L>) -> [Floats<L>; 2] {
        // Shifting the steps to the top of the word multiplies them by 4096, and drops the rest.
        let (x, z) = ((packed.x_yaw << 12).to_float(), (packed.z_scale << 12).to_float());
        [x * (self.step[0] / 4096.0), z * (self.step[1] / 4096.0)]
    }

    /// The box around the mesh's box, once that is scaled, rotated and moved.
    #[inline(always)]
    pub(super) fn corners<L: Lanes>(
        self,
        pivot: [Floats<L>; 3],
        rotation: [Floats<L>; 4],
        scale: Floats<L>,
    ) -> [[Floats<L>; 3]; 2] {
        let (Self { center, half, .. }, mut corners) = (self, [pivot; 2]);
        for (axis, [a, b, c]) in rotation_rows(rotation).into_iter().enumerate() {
            let middle = pivot[axis] + (a * center[0] + b * center[1] + c * center[2]) * scale;
            let reach = (a.abs() * half[0] + b.abs() * half[1] + c.abs() * half[2]) * scale;
            (corners[0][axis], corners[1][axis]) = (middle - reach, middle + reach);
        }
        corners
    }

    /// The box around all of some instances, without a margin.
    pub(crate) fn extent(self, simd: Simd, instances: &[Instance]) -> BoxCorners {
        with_lanes!(simd, lanes => vectorized!(lanes, self.extent_with(lanes, instances)))
    }

    #[inline(always)]
    fn extent_with<L: Lanes>(self, lanes: L, instances: &[Instance]) -> BoxCorners {
        let mut bounds = LaneBounds::new(lanes, NOTHING);
        let mut padded;
        for mut vector in instances.chunks(L::WIDTH) {
            if vector.len() < L::WIDTH {
                padded = [vector[0]; MAX_WIDTH];
                padded[..vector.len()].copy_from_slice(vector);
                vector = &padded;
            }
            let [x, z, y, cell] = lanes.records(bytemuck::cast_slice(vector), 0);
            let packed = Packed { x_yaw: x.bits(), z_scale: z.bits(), cell_tilt: cell.bits() };
            let [x, z] = self.pivot(packed);
            bounds.add(self.corners([x, y, z], packed.rotation(), packed.scale(self.scales)));
        }
        bounds.merged()
    }
}

/// A separate box in each lane.
pub(super) struct LaneBounds<L: Lanes>([[Floats<L>; 3]; 2]);

impl<L: Lanes> LaneBounds<L> {
    #[inline(always)]
    pub(super) fn new(lanes: L, [low, high]: BoxCorners) -> Self {
        Self([
            [lanes.float(low[0]), lanes.float(low[1]), lanes.float(low[2])],
            [lanes.float(high[0]), lanes.float(high[1]), lanes.float(high[2])],
        ])
    }

    #[inline(always)]
    pub(super) fn add(&mut self, [low, high]: [[Floats<L>; 3]; 2]) {
        for axis in 0..3 {
            self.0[0][axis] = low[axis].min(self.0[0][axis]);
            self.0[1][axis] = high[axis].max(self.0[1][axis]);
        }
    }

    #[inline(always)]
    pub(super) fn merged(self) -> BoxCorners {
        let (Self([lows, highs]), [mut low, mut high]) = (self, NOTHING);
        for axis in 0..3 {
            (low[axis], high[axis]) = (lows[axis].extremes()[0], highs[axis].extremes()[1]);
        }
        [low, high]
    }
}
