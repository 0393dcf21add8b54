//! Blends between two numbers.

/// Linear interpolation: `from` where `share` is 0, and `to` where it is 1.
#[inline]
pub(crate) fn lerp([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}

/// From 0 up to `x` = 0 to 1 from `x` = 1, with no kink.
#[inline]
pub(crate) fn smoothstep(x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}
