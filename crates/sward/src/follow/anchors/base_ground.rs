//! The ground that one instance was put on.

use crate::ground::Side;
use crate::{Ground, limits};

/// A height over a hole is stored multiplied by this. The product is exact and outside the range of
/// real heights, so the flag needs no extra bytes in the millions of anchors that a group may have.
const OVER_A_HOLE: f32 = (1u128 << 100) as f32;
/// Stands in for a height of zero over a hole, since multiplying zero would not mark it.
const NEARLY_ZERO: f32 = 1e-15;

/// The height and the two gradients of the ground under a pivot, as the bits of three `f32`s. The
/// height is NaN where there was no ground at all. Over a hole that an edit has cut, the values are
/// those that the ground has once the hole is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BaseGround(pub(crate) [u32; 3]);

impl BaseGround {
    pub(crate) const NO_GROUND: Self = Self([f32::NAN.to_bits(), 0, 0]);

    fn on(footing: [f32; 3]) -> Self {
        if footing[0].is_nan() { Self::NO_GROUND } else { Self(footing.map(f32::to_bits)) }
    }

    fn over_a_hole([height, x, z]: [f32; 3]) -> Self {
        let height = if height.abs() <= NEARLY_ZERO { NEARLY_ZERO } else { height };
        Self::on([height * OVER_A_HOLE, x, z])
    }

    /// Reads the authored ground at a point, if it is loaded.
    pub(crate) fn authored(ground: &Ground, point: [f64; 2]) -> Option<Self> {
        Some(Self::on(ground.footing(Side::Authored, point)?.get()))
    }

    /// Reads the current ground at a point, if it is loaded.
    pub(crate) fn current(ground: &Ground, point: [f64; 2]) -> Option<Self> {
        match Self::on(ground.footing(Side::Current, point)?.get()) {
            Self::NO_GROUND => Some(Self::over_a_hole(ground.mended_footing(point)?.get())),
            solid => Some(solid),
        }
    }

    #[inline(always)]
    pub(crate) fn is_over_a_hole(self) -> bool {
        f32::from_bits(self.0[0]).abs() > 1e6
    }

    #[inline(always)]
    fn footing(self) -> [f32; 3] {
        let [stored, x, z] = self.0.map(f32::from_bits);
        match self.is_over_a_hole() {
            true if stored == NEARLY_ZERO * OVER_A_HOLE => [0.0, x, z],
            true => [stored / OVER_A_HOLE, x, z],
            false => [stored, x, z],
        }
    }

    pub(crate) fn height(self) -> f32 {
        self.footing()[0]
    }

    /// Returns the ground that the follow rule starts from, given the ground's current height. An
    /// instance that was put over a hole stays as it was put for as long as the hole is there.
    #[inline(always)]
    pub(crate) fn before(self, height_now: f32) -> [f32; 3] {
        let is_as_put = self.is_over_a_hole() && height_now.is_nan();
        if is_as_put { Self::NO_GROUND } else { self }.footing()
    }

    /// Says whether a real ground could have these values.
    pub(crate) fn is_valid(self) -> bool {
        let [height, x, z] = self.footing();
        let steepest = (4.0 * limits::HEIGHT / limits::SPACING[0]) as f32;
        self == Self::NO_GROUND
            || (height.abs() <= limits::HEIGHT as f32 + 1.0 && x.abs() + z.abs() <= 2.0 * steepest)
    }
}
