//! Divides a large world into squares, each with its own origin, so that 32-bit positions stay precise.

/// The width of a square in meters. Measured from its middle, a 32-bit position is exact to 0.5 mm.
const SQUARE: f64 = 16_384.0;

pub(super) fn square_of([x, _, z]: [f64; 3]) -> [i64; 2] {
    [x, z].map(|meters| (meters / SQUARE).round() as i64)
}

pub(super) fn middle_of([x, z]: [i64; 2]) -> [f64; 3] {
    [x as f64 * SQUARE, 0.0, z as f64 * SQUARE]
}
