//! The keys by which a layer reads the shape of the land around a place.

use super::keys::{ANGLE, ANY_SLANT, keys};
use crate::limits;

/// The limits of a distance within which a rule reads the ground.
pub(super) const REACH: [f64; 2] = [0.0, limits::REACH];
const SOME_REACH: [f64; 2] = [limits::SPACING[0], limits::REACH];
pub(super) const ANY_NUMBER: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

keys! {
    /// Chooses ridges or hollows, by how far the ground stands above its surroundings.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Relief {
        /// The meters by which the ground stands above the mean height within `radius`. Ridges are
        /// positive, and hollows are negative. An end may be infinite.
        pub range: [f64; 2] => required().meters(ANY_NUMBER).slider(-30.0, 30.0),
        /// The radius of the circle in which the mean is taken, in meters.
        pub radius: f64 = 50.0 => required().meters(SOME_REACH).slider(2.0, 200.0),
    }
}

impl Relief {
    /// Chooses ground whose height above the mean within `radius` meters is in a range.
    pub fn new(range: [f64; 2], radius: f64) -> Self {
        Self { range, radius }
    }
}

keys! {
    /// Chooses the gentler ground below cliffs, where fallen rocks lie.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct CliffFoot {
        /// Ground that is at least this steep is a cliff, in degrees. The layer grows only on gentler
        /// ground.
        pub slope: f64 = 45.0 => required().degrees([1.0, 89.0]),
        /// The farthest that the layer grows from a cliff that is higher than it, in meters.
        pub distance: f64 = 10.0 => required().meters(SOME_REACH).slider(1.0, 100.0),
    }
}

impl CliffFoot {
    /// Chooses ground within `distance` meters of higher ground that is at least `slope` degrees steep.
    pub fn new(slope: f64, distance: f64) -> Self {
        Self { slope, distance }
    }
}

keys! {
    /// A layer's `slope` and `slope_radius` as one key.
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct SlopeKey {
        /// The gentlest and the steepest slope, in degrees. The ground goes up to 90. A surface goes up
        /// to 180, which is a ceiling.
        pub range: [f64; 2] = ANGLE => short_form().degrees(ANY_SLANT).slider(0.0, 90.0),
        /// The radius in meters over which the slope is averaged, which rough or terraced ground
        /// needs. With 0, it is the slope right under the instance.
        pub radius: f64 = 0.0 => meters(REACH).slider(0.0, 100.0),
    }
}

keys! {
    /// A layer's `aspect` and `aspect_radius` as one key.
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct AspectKey {
        /// The compass degrees from the first number clockwise to the second.
        pub range: [f64; 2] = [0.0, 360.0] => short_form().sector(),
        /// The radius in meters over which the slope's direction is averaged, which rough or
        /// terraced ground needs. With 0, it is that of the slope right under the instance.
        pub radius: f64 = 0.0 => meters(REACH).slider(0.0, 100.0),
    }
}
