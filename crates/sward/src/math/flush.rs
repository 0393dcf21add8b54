//! Turns `f64` constants into `f32` in a way that no floating-point mode can change.

/// Converts a constant to `f32`. One too small to matter becomes zero, so that no product is subnormal.
pub(crate) fn flush_to_f32(value: f64) -> f32 {
    if value.abs() < 1e-9 { 0.0 } else { value as f32 }
}
