//! Fixed-point positions and rectangles on the ground plane, which keep records small.

use super::rect::Rect;

/// A world X and Z in 128ths of a meter. That fits the whole world in 32 bits for each axis.
pub(crate) type FixedPoint = [i32; 2];
const PER_METER: f64 = 128.0;

#[inline(always)]
pub(crate) fn point_at([x, z]: [f64; 2]) -> FixedPoint {
    // Doubles near 1.5 · 2⁵² are one apart, so the sum's low bits are the nearest integer.
    let nearest = |meters: f64| (meters * PER_METER + 6_755_399_441_055_744.0).to_bits() as i32;
    [nearest(x), nearest(z)]
}

/// A rectangle of fixed points, including its edges.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct FixedRect {
    pub(crate) min: FixedPoint,
    pub(crate) max: FixedPoint,
}

impl FixedRect {
    /// Returns the smallest one that contains every position of `rect` that is within the world's
    /// limits.
    pub(crate) fn around(rect: &Rect) -> Self {
        let held = |meters: f64| meters.clamp(Rect::WORLD.min[0], Rect::WORLD.max[0]);
        Self { min: point_at(rect.min.map(held)), max: point_at(rect.max.map(held)) }
    }

    /// Returns a rectangle in meters that contains every position that rounds to one of its points.
    pub(crate) fn rect(&self) -> Rect {
        let meters = |point: FixedPoint| point.map(|at| f64::from(at) / PER_METER);
        Rect { min: meters(self.min), max: meters(self.max) }.padded(1.0 / PER_METER)
    }

    #[inline(always)]
    pub(crate) fn contains(&self, [x, z]: FixedPoint) -> bool {
        (self.min[0] <= x) & (x <= self.max[0]) & (self.min[1] <= z) & (z <= self.max[1])
    }

    pub(crate) fn side(&self, axis: usize) -> u32 {
        self.max[axis].abs_diff(self.min[axis])
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let min = [0, 1].map(|axis| self.min[axis].min(other.min[axis]));
        Self { min, max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])) }
    }

    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].min(other.max[axis]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some(Self { min, max })
    }
}
