//! An axis-aligned rectangle on the XZ plane. It includes its edges.

use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub(crate) min: [f64; 2],
    pub(crate) max: [f64; 2],
}

impl Rect {
    /// The area in which instances may stand. Some tests exclude a rectangle's upper edges, and the
    /// extra micrometer keeps the limit itself inside for them.
    pub(crate) const WORLD: Self =
        Self { min: [-limits::COORDINATE; 2], max: [limits::COORDINATE + 1e-6; 2] };

    pub(crate) fn around(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let nothing = Self { min: [f64::INFINITY; 2], max: [f64::NEG_INFINITY; 2] };
        points.into_iter().fold(nothing, |rect, point| rect.union(&Self::point(point)))
    }

    pub(crate) fn point(point: [f64; 2]) -> Self {
        Self { min: point, max: point }
    }

    /// Converts from `[x0, z0, x1, z1]`, which is how the public API writes a rectangle.
    pub(crate) fn from_sides([x0, z0, x1, z1]: [f64; 4]) -> Self {
        Self { min: [x0, z0], max: [x1, z1] }
    }

    pub(crate) fn sides(&self) -> [f64; 4] {
        [self.min[0], self.min[1], self.max[0], self.max[1]]
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        self.touches(other).then(|| Self {
            min: [0, 1].map(|axis| self.min[axis].max(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].min(other.max[axis])),
        })
    }

    pub(crate) fn touches(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub(crate) fn padded(&self, by: f64) -> Self {
        Self { min: self.min.map(|low| low - by), max: self.max.map(|high| high + by) }
    }

    pub(crate) fn center(&self) -> [f64; 2] {
        [0, 1].map(|axis| 0.5 * (self.min[axis] + self.max[axis]))
    }

    /// The squared distance from a point to the rectangle, which is zero for a point inside.
    pub(crate) fn distance_squared(&self, point: [f64; 2]) -> f64 {
        let (x, z) = (self.gap(0, point[0]), self.gap(1, point[1]));
        x * x + z * z
    }

    /// How far a coordinate is outside the rectangle along one axis, or zero if it is inside.
    pub(crate) fn gap(&self, axis: usize, at: f64) -> f64 {
        (self.min[axis] - at).max(at - self.max[axis]).max(0.0)
    }
}
