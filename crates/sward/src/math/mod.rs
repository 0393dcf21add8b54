//! Arithmetic that gives the same bits on every CPU: SIMD, trigonometry, grids and shapes.

pub(crate) mod axes;
pub(crate) mod flush;
pub(crate) mod grid;
pub(crate) mod mixing;
pub(crate) mod outline;
pub(crate) mod quaternion;
pub(crate) mod rect;
pub(crate) mod simd;
pub(crate) mod solid;
pub(crate) mod transform;
pub(crate) mod trig;

#[inline]
pub(crate) fn lerp([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}
