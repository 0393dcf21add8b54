//! The last stage: compute the bounding box of one mesh's instances.
//!
//! Rotating the mesh's box for an instance costs as much as several other stages together, and only
//! the instances near a face of the batch's box can move that face. So the stage first finds a box
//! that is certainly inside the result, and then rotates only the instances that may reach out of
//! it. The result has the same bits as if every instance had been rotated.

use super::ROOM;
use crate::math::{Floats, Lanes, STRIP, load_each, store_each, strip_vectors, vectors};
use crate::scatter::mesh_box::{BoxCorners, LaneBounds, MeshBox, NOTHING, with_margin};
use crate::scatter::{CHUNK_CELLS, Instance, MeshPlan, Packed, Plan, TILT_UNITS};

/// Where the instances that were packed last are, before they are rotated.
#[repr(C, align(64))]
pub(super) struct Extents {
    /// Each instance's X, Z, bottom, top and scale.
    each: [[f32; ROOM]; 5],
    /// The indices of the instances that have to be rotated.
    outermost: [i32; ROOM],
    /// The box around the pivots along X and Z, and around the untilted instances along Y.
    upright: BoxCorners,
    /// The sine of half the greatest angle of tilt.
    most_tilt: f32,
}

/// Fills [`Extents`] during the packing stage, which has already unpacked most of what they need.
pub(super) struct ExtentRecorder<'a, L: Lanes> {
    extents: &'a mut Extents,
    shape: MeshBox,
    upright: LaneBounds<L>,
    most_tilt_squared: Floats<L>,
}

impl<L: Lanes> ExtentRecorder<'_, L> {
    /// Every lane must have one of the batch's instances.
    #[inline(always)]
    pub(super) fn add(&mut self, at: usize, packed: Packed<L>, y: Floats<L>) {
        let MeshBox { scales, center, half, .. } = self.shape;
        let (scale, [x, z]) = (packed.scale(scales), self.shape.pivot(packed));
        let (middle, reach) = (y + scale * center[1], scale * half[1]);
        let (bottom, top) = (middle - reach, middle + reach);
        self.upright.add([[x, bottom, z], [x, top, z]]);
        store_each([x, z, bottom, top, scale], &mut self.extents.each, at);

        let [x, z] = packed.tilt();
        let (x, z) = (x.to_float(), z.to_float());
        self.most_tilt_squared = (x * x + z * z).max(self.most_tilt_squared);
    }

    #[inline(always)]
    pub(super) fn finish(self) {
        self.extents.upright = self.upright.merged();
        self.extents.most_tilt = self.most_tilt_squared.extremes()[1].sqrt() / TILT_UNITS;
    }
}

impl Extents {
    pub(super) fn new() -> Self {
        Self { each: [[0.0; ROOM]; 5], outermost: [0; ROOM], upright: NOTHING, most_tilt: 0.0 }
    }

    #[inline(always)]
    pub(super) fn record<L: Lanes>(
        &mut self,
        lanes: L,
        plan: &Plan,
        mesh: &MeshPlan,
    ) -> ExtentRecorder<'_, L> {
        let (shape, upright) = (MeshBox::new(plan, mesh), LaneBounds::new(lanes, NOTHING));
        ExtentRecorder { extents: self, shape, upright, most_tilt_squared: lanes.float(0.0) }
    }

    /// Returns the box around the rotated and scaled mesh bounds of the instances that were
    /// recorded last, relative to the chunk's origin.
    #[inline(always)]
    pub(super) fn bounds<L: Lanes>(
        &mut self,
        lanes: L,
        plan: &Plan,
        mesh: &MeshPlan,
        instances: &[Instance],
    ) -> BoxCorners {
        if instances.is_empty() {
            return [[0.0; 3]; 2];
        }
        let shape = MeshBox::new(plan, mesh);
        let estimate = Estimate::new(shape, self.upright, self.most_tilt);
        let count = self.find_outermost(lanes, &estimate, instances.len());
        let mut bounds = LaneBounds::new(lanes, estimate.inner);
        for start in (0..count).step_by(STRIP) {
            rotate(lanes, shape, instances, &self.outermost[start..], count - start, &mut bounds);
        }
        with_margin(bounds.merged())
    }

    /// Lists the instances that may reach out of the estimate's inner box, and returns how many
    /// there are. The list is padded to a whole vector with the first instance.
    #[inline(always)]
    fn find_outermost<L: Lanes>(&mut self, lanes: L, estimate: &Estimate, len: usize) -> usize {
        let Estimate { inner: [low, high], reach, tilt_shift } = *estimate;
        let middle = [0, 2].map(|axis| 0.5 * (low[axis] + high[axis]));
        let half = [0, 2].map(|axis| 0.5 * (high[axis] - low[axis]));
        let mut count = 0;
        for at in vectors::<L, CHUNK_CELLS>(len) {
            let [x, z, bottom, top, scale] = load_each(lanes, &self.each, at);
            let to_side = (lanes.float(half[0]) - (x - middle[0]).abs())
                .min(lanes.float(half[1]) - (z - middle[1]).abs());
            let to_end = (bottom - low[1]).min(lanes.float(high[1]) - top);
            let is_outer = to_side.less(scale * reach) | to_end.less(scale * tilt_shift);
            lanes.counting(at).store_kept(is_outer, &mut self.outermost, count % CHUNK_CELLS);
            count += is_outer.count();
        }
        while count > 0 && self.outermost[count - 1] as usize >= len {
            count -= 1;
        }
        lanes.int(0).store(&mut self.outermost, count);
        count
    }
}

/// What is known about a batch's box before any instance is rotated.
struct Estimate {
    /// Each face of the batch's box is at least as far out as the same face of this one.
    inner: BoxCorners,
    /// The farthest that an instance at scale 1 extends from its pivot along X or Z.
    reach: f32,
    /// The most that its tilt moves the top or the bottom of an instance at scale 1.
    tilt_shift: f32,
}

impl Estimate {
    #[inline(always)]
    fn new(shape: MeshBox, [low, high]: BoxCorners, tilt: f32) -> Self {
        let length = |[x, y, z]: [f32; 3]| (x * x + y * y + z * z).sqrt();
        let [x, tall, z] = [0, 1, 2].map(|axis| shape.center[axis].abs() + shape.half[axis]);
        let (wide, radius, sine) =
            (length([x, 0.0, z]), length([x, tall, z]), (2.0 * tilt).min(1.0));
        let reach = (wide + tall * sine).min(radius);
        let tilt_shift = wide * sine + tall * 2.0 * tilt * tilt;
        // A pivot may be outside its mesh's box, by this much.
        let gap =
            length([0, 1, 2].map(|axis| (shape.center[axis].abs() - shape.half[axis]).max(0.0)));

        // This is many times the error of the `f32` arithmetic here and in `rotate` together.
        let greatest = shape.scales.range[1];
        let error =
            |axis: usize| 2e-5 * (low[axis].abs() + high[axis].abs() + radius * greatest + 1.0);
        // Without tilt, the recorder has computed exactly the heights that `rotate` would.
        let height_loss = if tilt > 0.0 { tilt_shift * greatest + error(1) } else { 0.0 };
        let loss = [gap * greatest + error(0), height_loss, gap * greatest + error(2)];
        let inner = [[0, 1, 2].map(|a| low[a] + loss[a]), [0, 1, 2].map(|a| high[a] - loss[a])];
        Self { inner, reach, tilt_shift }
    }
}

/// Widens `bounds` to contain the instances with the first `count` of `indices`, up to a strip
/// of them.
#[inline(always)]
fn rotate<L: Lanes>(
    lanes: L,
    shape: MeshBox,
    instances: &[Instance],
    indices: &[i32],
    count: usize,
    bounds: &mut LaneBounds<L>,
) {
    let vectors = strip_vectors(lanes, count.min(STRIP));
    let (mut turns, mut poses) = ([[0.0; STRIP]; 4], [[0.0; STRIP]; 4]);
    for at in vectors.clone() {
        let indices = &indices[at..at + L::WIDTH];
        let words = lanes.gather(|lane| bytemuck::cast_ref(&instances[indices[lane] as usize]));
        let packed =
            Packed { x_yaw: words[0].bits(), z_scale: words[1].bits(), cell_tilt: words[3].bits() };
        let [x, z] = shape.pivot(packed);
        store_each([x, words[2], z, packed.scale(shape.scales)], &mut poses, at);
        store_each(packed.rotation(), &mut turns, at);
    }
    for at in vectors {
        let [x, y, z, scale] = load_each(lanes, &poses, at);
        bounds.add(shape.corners([x, y, z], load_each(lanes, &turns, at), scale));
    }
}
