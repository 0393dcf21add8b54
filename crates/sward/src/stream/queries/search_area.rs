//! Picks the packed instances that are near a line segment on the ground, with SIMD.

use crate::Instance;
use crate::math::{Bools, Ints, Lanes, Rect};
use crate::scatter::instance::Packed;
use crate::scatter::{ChunkKey, Lattice};
use crate::stream::chunks::block_masks::{RUN, Runs};

/// Everything within a radius of a line segment on the ground. With equal ends, it is a circle.
#[derive(Clone, Copy)]
pub(crate) struct SearchArea {
    pub(crate) ends: [[f64; 2]; 2],
    pub(crate) radius: f64,
    /// The lowest and the highest Y. Only the layers on surfaces use these.
    pub(crate) heights: [f64; 2],
}

impl SearchArea {
    pub(crate) fn around([x, y, z]: [f64; 3], radius: f64) -> Self {
        Self { ends: [[x, z]; 2], radius, heights: [y - radius, y + radius] }
    }

    pub(crate) fn bounds(&self, more: f64) -> Rect {
        Rect::around(self.ends).padded(self.radius + more)
    }

    /// Converts the area to a chunk's coordinates, and widens it by `more` meters.
    #[inline]
    pub(super) fn in_chunk(&self, lattice: &Lattice, key: ChunkKey, more: f64) -> AreaInChunk {
        let [start, end] = self.ends;
        let from = [0, 1].map(|axis| (start[axis] - lattice.meters(key, axis, 0)) as f32);
        let line = [0, 1].map(|axis| (end[axis] - start[axis]) as f32);
        let rounding =
            1e-5 * (from[0].abs() + from[1].abs() + line[0].abs() + line[1].abs()) + 1e-4;
        let reach = (self.radius + more) as f32 * 1.0001 + rounding;
        AreaInChunk { from, line, reach, step: lattice.step.map(|meters| meters as f32) }
    }
}

/// A search area in meters from a chunk's origin.
pub(super) struct AreaInChunk {
    from: [f32; 2],
    /// The vector from the segment's start to its end.
    line: [f32; 2],
    reach: f32,
    /// The meters in one step of a packed position.
    step: [f32; 2],
}

impl AreaInChunk {
    /// Calls `visit` with the index of each instance in some runs whose pivot is in the area, and
    /// perhaps with a few more, which may be past the end.
    #[inline(always)]
    pub(super) fn scan<L: Lanes>(
        &self,
        lanes: L,
        instances: &[Instance],
        runs: Runs,
        mut visit: impl FnMut(usize),
    ) {
        let Self { from, line, reach, step } = *self;
        let per_squared = 1.0 / (line[0] * line[0] + line[1] * line[1]).max(1e-12);
        let ends = |axis: usize| {
            let (start, end) = (from[axis], from[axis] + line[axis]);
            [(start.min(end) - reach) / step[axis], (start.max(end) + reach) / step[axis]]
        };
        let filter = BoxFilter::new(lanes, [ends(0), ends(1)]);
        let mut near = [0; RUN];
        for run in runs {
            // The last run is moved back until it is whole, or padded if that is not possible.
            let (start, mut padded) = (run.min(instances.len().saturating_sub(RUN)), None);
            let whole = instances[start..].first_chunk().unwrap_or_else(|| {
                let padded = padded.insert([instances[0]; RUN]);
                padded[..instances.len()].copy_from_slice(instances);
                padded
            });
            let words: &[i32; 4 * RUN] = bytemuck::cast_ref::<[Instance; RUN], _>(whole);
            if !filter.may_contain(lanes, words) {
                continue;
            }
            for at in (0..RUN).step_by(L::WIDTH) {
                let [x, z, _, cell] = lanes.records(words, at);
                let [x, z] =
                    Packed { x_yaw: x.bits(), z_scale: z.bits(), cell_tilt: cell.bits() }.steps();
                let (x, z) = (x.to_float() * step[0] - from[0], z.to_float() * step[1] - from[1]);
                let share = ((x * line[0] + z * line[1]) * per_squared)
                    .max(lanes.float(0.0))
                    .min(lanes.float(1.0));
                let (x, z) = (x - share * line[0], z - share * line[1]);
                let indices = lanes.counting(start + at);
                let is_near = (x * x + z * z).at_most(lanes.float(reach * reach))
                    & !indices.less(lanes.int(run as i32));
                if is_near.any() {
                    indices.store_kept(is_near, &mut near, 0);
                    near[..is_near.count()].iter().for_each(|&index| visit(index as usize));
                }
            }
        }
    }
}

/// Rejects whole runs of instances by a bounding box test on their packed words, as they lie in
/// memory. That is several times faster than first gathering the X and Z words into vectors.
struct BoxFilter<L: Lanes> {
    /// Which lanes contain X words, and which contain Z words.
    lanes_of: [Bools<L>; 2],
    /// Adding this to a position maps the box's lowest value to `i32::MIN`, so that one comparison
    /// tests both ends.
    shift: Ints<L>,
    past_highest: Ints<L>,
}

impl<L: Lanes> BoxFilter<L> {
    /// `ranges` is the lowest and highest X, and then Z, in the steps of a packed position.
    #[inline(always)]
    fn new(lanes: L, ranges: [[f32; 2]; 2]) -> Self {
        const MOST: f32 = (1 << 19) as f32 - 2.0;
        let in_top_bits = |steps: f32, more: i32| (steps.clamp(-MOST, MOST) as i32 + more) << 12;
        let [x, z] = ranges.map(|[low, high]| {
            let shift = i32::MIN.wrapping_sub(in_top_bits(low, -1));
            [shift, in_top_bits(high, 1).wrapping_add(shift) + 1]
        });
        let word = lanes.counting(0) & 3;
        let lanes_of = [word.equals(0), word.equals(1)];
        let shift = lanes_of[0].pick_ints(lanes.int(x[0]), lanes.int(z[0]));
        let past_highest = lanes_of[0].pick_ints(lanes.int(x[1]), lanes.int(z[1]));
        Self { lanes_of, shift, past_highest }
    }

    #[inline(always)]
    fn may_contain(&self, lanes: L, words: &[i32; 4 * RUN]) -> bool {
        let mut passes = lanes.all(false);
        for at in (0..words.len()).step_by(L::WIDTH) {
            passes = passes | ((lanes.ints(words, at) << 12) + self.shift).less(self.past_highest);
        }
        L::WIDTH < 4 || (passes & self.lanes_of[0]).any() && (passes & self.lanes_of[1]).any()
    }
}
