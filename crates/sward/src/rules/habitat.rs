//! The keys that make a layer look natural: soft edges, clumps, masks, and distances to other layers.

use super::keys::{ANGLE, SHARE, keys};
use super::land::REACH;
use crate::{NameKind, limits};

keys! {
    /// An entry of a layer's `avoid` or `near`.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Neighbor as "a neighbor (such as { layer = \"oaks\", distance = 3 })" {
        /// The name or the key of a layer, or the name of a placed group, a row or a surface.
        pub layer: String => required().refers_to(NameKind::Layer),
        /// The horizontal distance between the pivots of two instances, in meters. For a placed group
        /// or a row it is measured from the outline of each instance's solid, so 0 is that outline.
        pub distance: f64 => required().meters([0.0, limits::SPACING[1]]).slider(0.0, 50.0),
    }
}

impl Neighbor {
    /// Creates an entry for a layer, a placed group or a row, with a distance in meters.
    pub fn new(layer: impl Into<String>, distance: f64) -> Self {
        Self { layer: layer.into(), distance }
    }
}

keys! {
    /// The widths of a layer's soft edges. The density rises from nothing at each end of a range to
    /// full at this distance inside it. An end that no ground can pass, such as a slope of 0, stays
    /// full. A width of 0 gives a hard edge.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Soft: Default {
        /// The degrees inside each end of `slope` over which the density rises to full.
        pub slope: f64 = 0.0 => degrees(ANGLE),
        /// The meters inside each end of `altitude` over which the density rises to full.
        pub altitude: f64 = 0.0 => meters([0.0, 2.0 * limits::HEIGHT]).slider(0.0, 200.0),
        /// The part of the noise inside each end of `biome` over which the density rises to full.
        pub biome: f64 = 0.0 => within(SHARE),
        /// The degrees inside each end of `aspect` over which the density rises to full.
        pub aspect: f64 = 0.0 => degrees([0.0, 180.0]),
        /// The meters inside each end of `depth` over which the density rises to full.
        pub depth: f64 = 0.0 => meters([0.0, 2.0 * limits::HEIGHT]).slider(0.0, 5.0),
        /// The meters inside each end of `from_water` over which the density rises to full.
        pub from_water: f64 = 0.0 => meters(REACH).slider(0.0, 100.0),
        /// The meters inside each end of `relief` over which the density rises to full.
        pub relief: f64 = 0.0 => meters([0.0, 2.0 * limits::HEIGHT]).slider(0.0, 20.0),
        /// The meters inside the `distance` of `cliff_foot` over which the density rises to full.
        pub cliff_foot: f64 = 0.0 => meters(REACH).slider(0.0, 50.0),
    }
}

keys! {
    /// Patches in which a layer grows. They have soft edges, and the layer does not grow between them.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Clumps {
        /// The width of a typical clump in meters, when the clumps cover half of the land.
        pub size: f64 => required().meters(limits::BIOME_SIZE).slider(1.0, 200.0),
        /// The share of the land that the clumps cover. Lowering it removes instances and moves none.
        pub cover: f64 = 0.5 => within(SHARE),
    }
}

impl Clumps {
    /// Creates clumps with a width in meters, which cover a share of the land.
    pub fn new(size: f64, cover: f64) -> Self {
        Self { size, cover }
    }
}

keys! {
    /// One of the masks by which a layer multiplies its density.
    #[derive(Clone, Debug, PartialEq)]
    pub struct MaskFactor as "a mask (such as { name = \"wet\", invert = true })" {
        /// The name of one of the world's masks.
        pub name: String => short_form().refers_to(NameKind::Mask),
        /// The values of the mask that count as 0 and as 1. Values beyond them are clamped.
        pub range: [f64; 2] = [0.0, 1.0] => within(SHARE),
        /// Whether the factor is turned over after `range`, so that the layer grows where the mask is
        /// dark.
        pub invert: bool = false,
    }
}

impl MaskFactor {
    /// Uses a mask's values as they are.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), range: SHARE, invert: false }
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.range == SHARE && !self.invert
    }
}
