//! Arithmetic that gives the same bits on every CPU: SIMD, trigonometry, grids and shapes.

pub(crate) mod axes;
pub(crate) mod flush;
pub(crate) mod grid;
pub(crate) mod grid_axis;
pub(crate) mod interpolation;
pub(crate) mod mixing;
pub(crate) mod outline;
pub(crate) mod quaternion;
pub(crate) mod rect;
pub(crate) mod simd;
pub(crate) mod solid;
pub(crate) mod transform;
pub(crate) mod trig;
