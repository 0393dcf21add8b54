//! An axis-aligned box in three dimensions. It includes its faces.

use super::rect::Rect;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Box3 {
    pub(crate) min: [f64; 3],
    pub(crate) max: [f64; 3],
}

impl Box3 {
    /// It touches nothing, and its union with any box is that box.
    pub(crate) const NOTHING: Self = Self { min: [f64::INFINITY; 3], max: [f64::NEG_INFINITY; 3] };

    pub(crate) fn point(point: [f64; 3]) -> Self {
        Self { min: point, max: point }
    }

    /// Everything above and below a rectangle, from one height to another.
    pub(crate) fn over(Rect { min, max }: Rect, [low, high]: [f64; 2]) -> Self {
        Self { min: [min[0], low, min[1]], max: [max[0], high, max[1]] }
    }

    /// Everything above and below a rectangle.
    pub(crate) fn column(rect: Rect) -> Self {
        Self::over(rect, [f64::NEG_INFINITY, f64::INFINITY])
    }

    /// The box as it is seen from above.
    pub(crate) fn rect(&self) -> Rect {
        Rect { min: [self.min[0], self.min[2]], max: [self.max[0], self.max[2]] }
    }

    pub(crate) fn is_empty(&self) -> bool {
        (0..3).any(|axis| self.min[axis] > self.max[axis])
    }

    #[inline]
    pub(crate) fn center(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| 0.5 * (self.min[axis] + self.max[axis]))
    }

    #[inline]
    pub(crate) fn half_size(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| 0.5 * (self.max[axis] - self.min[axis]))
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self {
            min: [0, 1, 2].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1, 2].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        let both = Self {
            min: [0, 1, 2].map(|axis| self.min[axis].max(other.min[axis])),
            max: [0, 1, 2].map(|axis| self.max[axis].min(other.max[axis])),
        };
        (!both.is_empty()).then_some(both)
    }

    #[inline]
    pub(crate) fn touches(&self, other: &Self) -> bool {
        (0..3).fold(true, |all, at| {
            all & (self.min[at] <= other.max[at]) & (other.min[at] <= self.max[at])
        })
    }

    pub(crate) fn padded(&self, by: f64) -> Self {
        Self { min: self.min.map(|low| low - by), max: self.max.map(|high| high + by) }
    }

    /// The squared distance between the nearest points of two boxes.
    pub(crate) fn distance_squared(&self, other: &Self) -> f64 {
        let gap = |at: usize| (self.min[at] - other.max[at]).max(other.min[at] - self.max[at]);
        [0, 1, 2].map(|axis| gap(axis).max(0.0)).iter().map(|gap| gap * gap).sum()
    }
}
