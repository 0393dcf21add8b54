//! An instance before it has a height.

use crate::math::Rect;
use crate::rules::length;
use crate::scatter::stance::{NoFooting, Stance, at_height, height_at};
use crate::{Ground, Transform, limits};

/// All of an instance that does not depend on the ground.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    /// The index of its mesh among those of its row.
    pub(crate) mesh: usize,
    /// Where it would stand on level ground, except for its height.
    pub(crate) transform: Transform,
    pub(super) piece: Option<Piece>,
}

/// How a stretched piece lies between its two joints.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) joints: [[f64; 2]; 2],
    /// How far its pivot is from the first joint to the second, as a share.
    pub(super) pivot: f64,
    /// How far its pivot is above the line between the ground at its joints.
    pub(super) lift: f64,
}

/// Converts a part of a quaternion, which is never left subnormal.
fn part(value: f64) -> f32 {
    if value.abs() < 1e-9 { 0.0 } else { value as f32 }
}

/// The sine and cosine of half the angle that has this sine and cosine.
fn halved(sin: f64, cos: f64) -> [f64; 2] {
    let half = if cos >= 0.0 { [sin, 1.0 + cos] } else { [1.0 - cos, sin] };
    half.map(|value| value / length([[0.0; 2], half]))
}

/// The upright rotation that points +Z in a direction of length 1.
pub(super) fn facing([x, z]: [f64; 2]) -> [f32; 4] {
    let [sin, cos] = halved(x, z);
    [0.0, part(sin), 0.0, part(cos)]
}

impl Spot {
    /// Makes the spot of an instance of a placed group.
    pub(crate) fn at(transform: Transform) -> Self {
        Self { mesh: 0, transform, piece: None }
    }

    /// A rectangle around all that it touches, given the stance of its mesh.
    pub(crate) fn bounds(&self, stance: &Stance) -> Rect {
        Rect::point(self.transform.on_plane()).padded(stance.reach(self.transform.largest_scale()))
    }

    /// Stands it on the authored ground.
    pub(crate) fn stand(&self, stance: &Stance, ground: &Ground) -> Result<Transform, NoFooting> {
        let Some(Piece { joints, pivot, lift }) = self.piece else {
            return stance.stand(&self.transform, ground);
        };
        let (first, second) = (height_at(ground, joints[0])?, height_at(ground, joints[1])?);
        let (level, rise) = (length(joints), second - first);
        let sloped = length([[0.0; 2], [level, rise]]);
        let mut transform = at_height(self.transform, first + pivot * rise + lift);
        let [sin, cos] = halved(-rise / sloped, level / sloped);
        let [_, yaw_sin, _, yaw_cos] = transform.rotation.map(f64::from);
        transform.rotation =
            [yaw_cos * sin, yaw_sin * cos, -yaw_sin * sin, yaw_cos * cos].map(part);
        let stretched = f64::from(transform.scale[2]) * sloped / level;
        transform.scale[2] = stretched.min(limits::SCALE[1]) as f32;
        Ok(transform)
    }
}
