//! The grounding stages: find an instance's height from its 4 or 8 ground points, or from its foot.

use super::{Columns, places};
use crate::ground::GroundReader;
use crate::math::{
    Lanes, Probes, STRIP, StepsToGrid, load_each, rotation_rows, sin_cos, store_each,
    strip_vectors, twice,
};
use crate::scatter::{MeshPlan, Plan};

/// The positions of a strip of instances on the ground's grid, with each one's yaw and scale.
pub(super) struct StripPoses {
    pivots: Probes,
    turns: [[f32; STRIP]; 2],
    per_meter: [f32; 2],
    count: usize,
}

impl StripPoses {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { pivots: Probes::new(), turns: [[0.0; STRIP]; 2], per_meter: [0.0; 2], count: 0 }
    }

    #[inline(always)]
    pub(super) fn take<L: Lanes>(
        &mut self,
        lanes: L,
        plan: &Plan,
        onto: &[StepsToGrid; 2],
        group: &Columns,
        start: usize,
    ) {
        self.per_meter = [onto[0].axis.per_meter as f32, onto[1].axis.per_meter as f32];
        self.count = STRIP.min(group.len - start);
        let (onto, scales) = (*onto, plan.scales);
        for at in strip_vectors(lanes, self.count) {
            self.pivots.set(at, places(group.get(lanes, start + at), &onto));
        }
        for at in strip_vectors(lanes, self.count) {
            let packed = group.get(lanes, start + at);
            let ((sin, cos), scale) = (sin_cos(packed.yaw()), packed.scale(scales));
            store_each([sin * scale, cos * scale], &mut self.turns, at);
        }
    }

    #[inline(always)]
    pub(super) fn fetch_pivots<L: Lanes>(&self, lanes: L, reader: &mut GroundReader<'_>) {
        reader.fetch_all(
            lanes,
            self.count,
            #[inline(always)]
            |at| self.pivots.places(lanes, at),
        );
    }

    /// Fetches the ground under one ground point of each instance.
    #[inline(always)]
    pub(super) fn fetch_point<L: Lanes>(
        &self,
        lanes: L,
        [x, z]: [f32; 2],
        reader: &mut GroundReader<'_>,
    ) {
        let per_meter = self.per_meter;
        reader.fetch_all(
            lanes,
            self.count,
            #[inline(always)]
            |at| {
                let [sin, cos] = load_each(lanes, &self.turns, at);
                let [across, along] = self.pivots.places(lanes, at);
                let across = across.moved((cos * x + sin * z) * per_meter[0]);
                [across, along.moved((cos * z - sin * x) * per_meter[1])]
            },
        );
    }
}

/// Sets each height to the lowest ground under the instance's ground points. Drops the instances
/// that have no ground under one of the points.
#[inline(always)]
pub(super) fn lowest<L: Lanes>(
    lanes: L,
    plan: &Plan,
    mesh: &MeshPlan,
    onto: &[StepsToGrid; 2],
    group: &mut Columns,
    reader: &mut GroundReader<'_>,
) {
    let (single, lanes, mut poses) = (lanes, twice(lanes), StripPoses::new());
    // A point with no ground counts as infinitely low, which marks its instance to be dropped.
    let (no_ground, mut lacks_ground) = (lanes.float(f32::NEG_INFINITY), false);
    for (start, count) in group.strips() {
        poses.take(lanes, plan, onto, group, start);
        let mut heights = [f32::INFINITY; STRIP];
        for &point in &mesh.ground_points {
            poses.fetch_point(lanes, point, reader);
            reader.for_each(
                lanes,
                count,
                #[inline(always)]
                |at, surface| {
                    let height = surface.present.pick(surface.height, no_ground);
                    height.min(lanes.floats(&heights, at)).store(&mut heights, at);
                },
            );
        }
        for at in strip_vectors(lanes, count) {
            let height = lanes.floats(&heights, at);
            height.store(&mut group.height, start + at);
            lacks_ground |= (height.at_most(no_ground) & group.in_use(lanes, start + at)).any();
        }
    }
    if lacks_ground {
        drop_groundless(single, group);
    }
}

#[inline(always)]
fn drop_groundless<L: Lanes>(lanes: L, group: &mut Columns) {
    let mut len = 0;
    for at in group.vectors(lanes) {
        let height = lanes.floats(&group.height, at);
        let keep = lanes.float(f32::NEG_INFINITY).less(height) & group.in_use(lanes, at);
        group.put(len, group.get(lanes, at), keep);
        group.put_heights(len, height, keep);
        len += keep.count();
    }
    group.len = len;
}

/// Sets each height to the highest one at which no point of the foot's rim is above the ground,
/// given the instance's yaw and tilt. Where a point of the rim has no ground, the slope from the
/// opposite point to the middle is extrapolated. No instance is dropped.
#[inline(always)]
pub(super) fn lower_foot<L: Lanes>(
    lanes: L,
    plan: &Plan,
    rim: &[[f32; 3]; 8],
    onto: &[StepsToGrid; 2],
    group: &mut Columns,
    reader: &mut GroundReader<'_>,
) {
    let (mut poses, nowhere) = (StripPoses::new(), lanes.float(f32::INFINITY));
    let (mut matrices, mut rises) = ([[[0.0; STRIP]; 3]; 3], [0.0; STRIP]);
    let middle = [0, 1, 2].map(|axis| 0.5 * (rim[0][axis] + rim[3][axis]));
    let mut heights = [[0.0; STRIP]; 9];
    for (start, count) in group.strips() {
        let vectors = strip_vectors(lanes, count);
        poses.take(lanes, plan, onto, group, start);
        for at in vectors.clone() {
            let packed = group.get(lanes, start + at);
            let (rows, scale) = (rotation_rows(packed.rotation()), packed.scale(plan.scales));
            for axis in 0..3 {
                let [a, b, c] = rows[axis];
                store_each([a * scale, b * scale, c * scale], &mut matrices[axis], at);
            }
        }

        for (&[x, y, z], heights) in rim.iter().chain([&middle]).zip(&mut heights) {
            for at in vectors.clone() {
                let mut offset = [lanes.float(0.0); 3];
                for axis in 0..3 {
                    let [a, b, c] = load_each(lanes, &matrices[axis], at);
                    offset[axis] = a * x + b * y + c * z;
                }
                let [across, along] = poses.pivots.places(lanes, at);
                let across = across.moved(offset[0] * poses.per_meter[0]);
                reader.set(at, [across, along.moved(offset[2] * poses.per_meter[1])]);
                offset[1].store(&mut rises, at);
            }
            reader.fetch(lanes, count);
            for at in vectors.clone() {
                let surface = reader.get(lanes, at);
                let height = surface.height - lanes.floats(&rises, at);
                surface.present.pick(height, nowhere).store(heights, at);
            }
        }

        // If no point of the rim has ground, the bottom of the foot goes where the pivot would be.
        for at in vectors {
            let in_middle = lanes.floats(&heights[8], at);
            let (mut lowest, scale) = (nowhere, group.get(lanes, start + at).scale(plan.scales));
            for corner in 0..8 {
                let own = lanes.floats(&heights[corner], at);
                let opposite = lanes.floats(&heights[corner ^ 3], at);
                let continued =
                    opposite.less(nowhere).pick(in_middle + in_middle - opposite, nowhere);
                lowest = lowest.min(own.less(nowhere).pick(own, continued));
            }
            let on_pivot = lanes.floats(&group.height, start + at) - scale * rim[0][1];
            lowest.less(nowhere).pick(lowest, on_pivot).store(&mut group.height, start + at);
        }
    }
}
