//! The round brush that paints and sculpts.

use glam::DVec2;

use crate::error::{Error, check_point, check_within};
use crate::limits::BRUSH_RADIUS;
use crate::state::{Block, TileKey};

/// A round brush.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// In meters.
    pub radius: f64,
    /// How much it does at its center, from 0 to 1. Default: 1.
    pub strength: f64,
    /// The outer share of the radius over which it fades to nothing. 0 gives a hard edge, and 1 fades
    /// all the way from the center. Default: 0.5.
    pub falloff: f64,
}

impl Brush {
    /// Creates a brush of full strength, which fades over the outer half of its radius.
    pub fn new(radius: f64) -> Self {
        Self { radius, strength: 1.0, falloff: 0.5 }
    }

    /// Returns how much it does at a distance from its center, from 0 to its strength.
    ///
    /// ```
    /// let brush = sward_edit::Brush::new(8.0);
    /// assert_eq!([3.0, 6.0, 8.0].map(|meters| brush.weight(meters)), [1.0, 0.5, 0.0]);
    /// ```
    pub fn weight(&self, distance: f64) -> f64 {
        if distance >= self.radius {
            return 0.0;
        }
        let inward = ((self.radius - distance) / (self.radius * self.falloff)).min(1.0);
        self.strength * inward * inward * (3.0 - 2.0 * inward)
    }
}

/// A brush that is dragged along a straight line over a grid.
pub(crate) struct Sweep {
    brush: Brush,
    ends: [DVec2; 2],
    origin: [f64; 2],
    spacing: [f64; 2],
}

impl Sweep {
    pub(crate) fn new(
        mut brush: Brush,
        line: [[f64; 2]; 2],
        origin: [f64; 2],
        spacing: [f64; 2],
    ) -> Result<Self, Error> {
        let widest = BRUSH_RADIUS * spacing[0].min(spacing[1]);
        check_within("the brush's radius", brush.radius, [0.001, widest])?;
        check_within("the brush's strength", brush.strength, [0.0, 1.0])?;
        check_within("the brush's falloff", brush.falloff, [0.0, 1.0])?;
        line.into_iter().try_for_each(check_point)?;
        // A smaller brush could fall between the points of the grid, and do nothing.
        (brush.radius, brush.falloff) =
            (brush.radius.max(spacing[0].max(spacing[1])), brush.falloff.abs());
        Ok(Self { brush, ends: line.map(DVec2::from), origin, spacing })
    }

    /// The points of the grid that it may touch.
    pub(crate) fn block(&self) -> Block {
        let [from, to] = self.ends;
        let (low, high) = (from.min(to) - self.brush.radius, from.max(to) + self.brush.radius);
        Block::around([low.x, low.y, high.x, high.y], self.origin, self.spacing)
    }

    fn distance(&self, point: DVec2) -> f64 {
        let [from, to] = self.ends;
        let share = (point - from).dot(to - from) / (to - from).length_squared().max(1e-18);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    }

    /// The tiles of a block that it may touch, each with the block's part in it.
    pub(crate) fn tiles(&self, block: Block) -> impl Iterator<Item = (TileKey, Block)> {
        block.tiles().filter(|(_, part)| {
            let [x0, z0, x1, z1] = part.rect(self.origin, self.spacing);
            let (low, high) = (DVec2::new(x0, z0), DVec2::new(x1, z1));
            self.distance(low.midpoint(high)) <= self.brush.radius + low.distance(high) / 2.0
        })
    }

    pub(crate) fn weight(&self, point: [i32; 2]) -> f64 {
        let at = DVec2::from(self.origin)
            + DVec2::from(point.map(f64::from)) * DVec2::from(self.spacing);
        self.brush.weight(self.distance(at))
    }
}
