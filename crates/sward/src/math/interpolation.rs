//! Blends between two numbers.

/// Linear interpolation: `from` where `share` is 0, and `to` where it is 1.
#[inline]
pub(crate) fn lerp([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}

/// A smooth ramp from 0 where `x` is 0 or less, to 1 where `x` is 1 or more.
#[inline]
pub(crate) fn smoothstep(x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}
