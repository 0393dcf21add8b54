//! The oscillation that every level of motion uses, and the phases that make instances differ.

use super::vector::Vector;
use crate::shader::PLACE_BITS;

/// A fast approximation of minus the sine of an angle in turns. It never exceeds ±1.
#[inline]
pub(super) fn wave(turns: f32) -> f32 {
    let t = turns - turns.floor() - 0.5;
    t * (1.0 - 4.0 * (t * t)) * (5.96 - 10.217 * (t * t))
}

/// Oscillates along the vector `along`, and sideways and vertically by the size of `off`. The main
/// phase is delayed by `lag` half turns.
#[inline]
pub(super) fn stir(along: Vector, off: Vector, Vector([x, y, z]): Vector, lag: f32) -> Vector {
    let [a, b, c, d] = [0.0, y, -z, z - y].map(|beat| wave(x - 0.5 * lag + beat));
    let (across, up) = (0.25 * c - 0.15 * b + 0.6 * d, 0.6 * b - 0.4 * c);
    along * (0.62 * a + 0.22 * b + 0.16 * c)
        + Vector([-off.0[2] * across, off.length() * up, off.0[0] * across])
}

/// Three random phases for the instance at a position, each from 0 to 3 turns.
#[inline]
pub(super) fn own_phase([x, z]: [u32; 2]) -> Vector {
    const CELL: u32 = 1 << (PLACE_BITS - 1);
    let sides = |place: u32| {
        let upper = (place % CELL) as f32 / CELL as f32;
        [(place / CELL, 1.0 - upper), (place.wrapping_add(CELL) / CELL, upper)]
    };
    let mut sum = Vector::default();
    for (row, row_share) in sides(z) {
        for (column, share) in sides(x) {
            let hash = column.wrapping_mul(0x9e37_79b1).wrapping_add(row.wrapping_mul(0x85eb_ca77));
            let hash = (hash ^ (hash >> 16)).wrapping_mul(0x7feb_352d);
            let hash = (hash ^ (hash >> 15)).wrapping_mul(0x846c_a68b);
            sum =
                sum + Vector([0, 10, 20].map(|shift| (hash << shift) as f32)) * (share * row_share);
        }
    }
    sum * (3.0 / 4_294_967_296.0)
}
