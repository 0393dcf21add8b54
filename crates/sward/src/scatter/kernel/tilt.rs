//! Tilts an instance toward the ground's normal.

use crate::follow::rule::{self, Lean};
use crate::math::{Floats, Ints, Lanes};
use crate::scatter::{Packed, TILT_ROUNDING, TILT_UNITS};

/// Computes the quaternion that rotates +Y to the normal of a gradient by the shortest arc. Returns
/// its X and Z in tilt units, with their length clamped to `limit`.
#[inline(always)]
pub(super) fn to_normal<L: Lanes>([x, z]: [Floats<L>; 2], limit: f32) -> [Ints<L>; 2] {
    // With n = √(1 + steepness), the quaternion is (-z, 0, x, n + 1) over √(2n(n + 1)).
    let (lanes, steepness) = (x.lanes(), x * x + z * z);
    let n = (steepness + 1.0).sqrt();
    let norm_squared = (n + n) * (n + 1.0);
    let too_far =
        (norm_squared * (limit * limit) + 1e-12).less(steepness * (TILT_UNITS * TILT_UNITS));
    let length = too_far.pick(lanes.float(limit), lanes.float(TILT_UNITS));
    let factor = length / too_far.pick(steepness, norm_squared).sqrt();
    [(-z * factor).round(), (x * factor).round()]
}

/// Rotates an instance's tilt by the change in the ground's normal, and returns the new tilt. The
/// twist about the instance's own axis is left out, so that its yaw stays the same.
#[inline(always)]
pub(super) fn turned<L: Lanes>(
    packed: Packed<L>,
    before: Lean<L>,
    now: Lean<L>,
    limit: f32,
) -> [Ints<L>; 2] {
    let [x, z, w] = packed.lean();
    let lanes = x.lanes();
    let [x, y, z, w] = rule::turned([x, lanes.float(0.0), z, w], rule::turn_between(before, now));
    let factor = lanes.float(TILT_UNITS) / (w * w + y * y).max(lanes.float(1e-6)).sqrt();
    let [x, z] = [(w * x + y * z) * factor, (w * z - x * y) * factor];

    // Rounding must not push a tilt past the limit that it is just within, or past what the bits
    // can store.
    let length = (x * x + z * z).sqrt();
    let most = length.at_most(lanes.float(limit + 0.01));
    let most = most
        .pick(lanes.float((limit - TILT_ROUNDING as f32).max(0.0)), lanes.float(TILT_UNITS - 1.0));
    let factor = most.less(length).pick(most / length, lanes.float(1.0));
    [(x * factor).round(), (z * factor).round()]
}
