//! Picks the packed instances that are near a line segment on the ground, with SIMD.

use crate::Instance;
use crate::math::{Bools, Ints, Lanes, MAX_WIDTH, Rect};
use crate::scatter::instance::Packed;
use crate::scatter::{ChunkKey, Lattice};

/// Everything within a radius of a line segment on the ground. With equal ends, it is a circle.
#[derive(Clone, Copy)]
pub(crate) struct SearchArea {
    pub(crate) ends: [[f64; 2]; 2],
    pub(crate) radius: f64,
}

impl SearchArea {
    pub(crate) fn around([x, _, z]: [f64; 3], radius: f64) -> Self {
        Self { ends: [[x, z]; 2], radius }
    }

    pub(crate) fn bounds(&self, more: f64) -> Rect {
        Rect::around(self.ends).padded(self.radius + more)
    }

    /// Visits each of a chunk's instances whose pivot is within `more` meters of the area, and
    /// perhaps a few more.
    #[inline(always)]
    pub(super) fn scan<L: Lanes>(
        &self,
        lanes: L,
        lattice: &Lattice,
        key: ChunkKey,
        more: f64,
        instances: &[Instance],
        mut visit: impl FnMut(Instance),
    ) {
        let [start, end] = self.ends;
        let step = [lattice.step[0] as f32, lattice.step[1] as f32];
        let from = [
            (start[0] - lattice.meters(key, 0, 0)) as f32,
            (start[1] - lattice.meters(key, 1, 0)) as f32,
        ];
        let line = [(end[0] - start[0]) as f32, (end[1] - start[1]) as f32];
        let per_squared = 1.0 / (line[0] * line[0] + line[1] * line[1]).max(1e-12);
        let rounding =
            1e-5 * (from[0].abs() + from[1].abs() + line[0].abs() + line[1].abs()) + 1e-4;
        let reach = (self.radius + more) as f32 * 1.0001 + rounding;

        let (whole, rest) = instances.split_at(instances.len() - instances.len() % L::WIDTH);
        let mut near = [0; MAX_WIDTH];
        let ends = |axis: usize| {
            let (start, end) = (from[axis], from[axis] + line[axis]);
            [start.min(end) - reach, start.max(end) + reach].map(|meters| meters / step[axis])
        };
        let filter = BoxFilter::new(lanes, [ends(0), ends(1)]);
        let groups =
            (0..whole.len()).step_by(MAX_WIDTH).map(|at| at..whole.len().min(at + MAX_WIDTH));
        for group in groups {
            if !filter.may_contain(lanes, &whole[group.clone()]) {
                continue;
            }
            for at in group.step_by(L::WIDTH) {
                let [x, z, _, cell] = lanes.records(bytemuck::cast_slice(whole), at);
                let [x, z] =
                    Packed { x_yaw: x.bits(), z_scale: z.bits(), cell_tilt: cell.bits() }.steps();
                let (x, z) = (x.to_float() * step[0] - from[0], z.to_float() * step[1] - from[1]);
                let share = ((x * line[0] + z * line[1]) * per_squared)
                    .max(lanes.float(0.0))
                    .min(lanes.float(1.0));
                let (x, z) = (x - share * line[0], z - share * line[1]);
                let is_near = (x * x + z * z).at_most(lanes.float(reach * reach));
                if is_near.any() {
                    lanes.counting(at).store_kept(is_near, &mut near, 0);
                    near[..is_near.count()].iter().for_each(|&slot| visit(whole[slot as usize]));
                }
            }
        }
        if !rest.is_empty() {
            self.scan_singly(lattice, key, more, rest, &mut visit);
        }
    }

    #[inline(never)]
    fn scan_singly(
        &self,
        lattice: &Lattice,
        key: ChunkKey,
        more: f64,
        instances: &[Instance],
        visit: &mut dyn FnMut(Instance),
    ) {
        self.scan(crate::math::simd::Scalar, lattice, key, more, instances, visit);
    }
}

/// Rejects whole groups of instances by a bounding box test on their packed words, as they lie in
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
    fn may_contain(&self, lanes: L, group: &[Instance]) -> bool {
        let Ok(words) = <&[i32; 4 * MAX_WIDTH]>::try_from(bytemuck::cast_slice(group)) else {
            return true;
        };
        let mut passes = lanes.all(false);
        for at in (0..words.len()).step_by(L::WIDTH) {
            passes = passes | ((lanes.ints(words, at) << 12) + self.shift).less(self.past_highest);
        }
        L::WIDTH < 4 || (passes & self.lanes_of[0]).any() && (passes & self.lanes_of[1]).any()
    }
}
