//! How a ground is laid out, and which heights it accepts.

use super::Surface;
use crate::base::Check;
use crate::limits;

/// The layout of a ground: where its samples are, and the shape of the surface between them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundDef {
    /// The distance in meters between samples, along X and Z. Default: 1.
    pub spacing: [f64; 2],
    /// The world X and Z of the first sample. Columns run along +X, rows along +Z.
    pub origin: [f64; 2],
    /// How the surface is interpolated inside each quad of four samples.
    pub surface: Surface,
}

impl Default for GroundDef {
    fn default() -> Self {
        Self { spacing: [1.0; 2], origin: [0.0; 2], surface: Surface::default() }
    }
}

pub(super) const HEIGHTS: [f64; 2] = [-limits::HEIGHT, limits::HEIGHT];

/// Flushes a height within a micrometer of zero to zero. This keeps arithmetic away from subnormal
/// numbers, which some hosts flush and others do not.
pub(super) fn stored(height: f32) -> f32 {
    if height.abs() < 1e-6 { 0.0 } else { height }
}

pub(super) fn check() -> Check {
    let mut check = Check::default();
    check.about("ground", "ground");
    check
}
