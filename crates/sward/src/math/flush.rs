//! Converts `f64` constants to `f32` so that the result does not depend on the CPU's flush-to-zero
//! mode.

/// Converts a constant to `f32`, and flushes it to zero if it is too small to matter. Products of
/// such constants are never subnormal, and so are the same whether or not the host flushes
/// subnormals.
pub(crate) fn flush_to_f32(value: f64) -> f32 {
    if value.abs() < 1e-9 { 0.0 } else { value as f32 }
}
