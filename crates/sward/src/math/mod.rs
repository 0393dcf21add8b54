//! Arithmetic that gives the same bits on every CPU: SIMD, trigonometry, grids and shapes.

pub(crate) mod grid;
pub(crate) mod mixing;
pub(crate) mod narrowing;
pub(crate) mod quaternion;
pub(crate) mod rect;
pub(crate) mod simd;
pub(crate) mod solid;
pub(crate) mod transform;
pub(crate) mod trig;
