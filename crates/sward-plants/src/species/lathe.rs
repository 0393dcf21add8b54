//! Round shapes, of which logs, mushrooms and moss are made.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use crate::sketch::{Hold, Point, Sketch};

/// An outline that is turned around an axis.
pub(super) struct Lathe<'a> {
    pub(super) foot: Vec3,
    pub(super) axis: Vec3,
    /// Each ring's radius, and its distance along the axis. The outside is to the right of this line.
    pub(super) outline: &'a [Vec2],
    pub(super) sides: usize,
}

impl Lathe<'_> {
    /// `finish` gets each point with the index of its ring. The point's U is its share of a turn.
    pub(super) fn draw(
        &self,
        sketch: &mut Sketch,
        material: usize,
        finish: impl Fn(Point, usize) -> Point,
    ) {
        let Self { foot, axis, outline, sides } = *self;
        let point = |index: usize| {
            let (ring, side) = (index / (sides + 1), index % (sides + 1));
            let turn = Quat::from_axis_angle(axis, (side % sides) as f32 * TAU / sides as f32);
            let (out, own) = (turn * axis.any_orthonormal_vector(), outline[ring]);
            let along =
                outline[(ring + 1).min(outline.len() - 1)] - outline[ring.saturating_sub(1)];
            let normal = (out * along.y - axis * along.x).normalize();
            let point = Point::new(foot + out * own.x + axis * own.y, normal, Hold::default());
            finish(Point { uv: Vec2::new(side as f32 / sides as f32, own.y), ..point }, ring)
        };
        sketch.sheet(material, sides + 1, (0..outline.len() * (sides + 1)).map(point));
    }
}
