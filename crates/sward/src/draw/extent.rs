//! How much room some instances take.

use crate::math::axes::Axes;

/// The box around the pivots of some instances, and their greatest scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Extent {
    /// The lowest and the highest corner of the box.
    pub pivots: [[f64; 3]; 2],
    /// No instance has a greater scale along any axis.
    pub max_scale: f32,
}

impl Extent {
    pub(super) const EMPTY: Self =
        Self { pivots: [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]], max_scale: 0.0 };

    /// A box that holds the instances, if no vertex is farther than `reach` from its pivot at
    /// scale 1.
    #[inline]
    pub fn padded(&self, reach: f64) -> [[f64; 3]; 2] {
        let ([low, high], padding) = (self.pivots, reach * f64::from(self.max_scale));
        [low.map(|side| side - padding), high.map(|side| side + padding)]
    }

    #[inline]
    pub(super) fn of_one(position: [f64; 3], scale: [f32; 3]) -> Self {
        let max_scale = scale[0].abs().max(scale[1].abs()).max(scale[2].abs());
        Self { pivots: [position; 2], max_scale }
    }

    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        let ([low, high], [from, to]) = (self.pivots, other.pivots);
        let low = [0, 1, 2].map(|axis| low[axis].min(from[axis]));
        let high = [0, 1, 2].map(|axis| high[axis].max(to[axis]));
        Self { pivots: [low, high], max_scale: self.max_scale.max(other.max_scale) }
    }

    /// The longer of the box's two horizontal sides.
    pub(super) fn width(&self) -> f64 {
        let [low, high] = self.pivots;
        (high[0] - low[0]).max(high[2] - low[2])
    }

    /// The distance from a point to the nearest point of the box.
    #[inline]
    pub(super) fn nearest(&self, point: [f64; 3]) -> f64 {
        let [low, high] = self.pivots;
        length([0, 1, 2].map(|at| (low[at] - point[at]).max(point[at] - high[at]).max(0.0)))
    }

    /// The distance from a point to the farthest corner of the box.
    pub(super) fn farthest(&self, point: [f64; 3]) -> f64 {
        let [low, high] = self.pivots;
        length([0, 1, 2].map(|at| (point[at] - low[at]).max(high[at] - point[at])))
    }

    #[inline]
    pub(super) fn in_axes(self, axes: Axes) -> Self {
        if axes == Axes::Sward {
            return self;
        }
        let corner = |point| Self { pivots: [axes.apply_to_point(point); 2], ..self };
        corner(self.pivots[0]).union(corner(self.pivots[1]))
    }
}

#[inline]
pub(super) fn length([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}
