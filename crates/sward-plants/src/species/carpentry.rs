//! Flat faces and beams, of which the fence and the hut are built.

use glam::{Vec2, Vec3};

use crate::sketch::{Hold, Point, Sketch};

/// What a face is made of.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    pub(super) material: usize,
    pub(super) color: Vec3,
    /// The meters after which its texture repeats.
    pub(super) repeat: f32,
}

impl Finish {
    pub(super) fn shaded(self, factor: f32) -> Self {
        Self { color: self.color * factor, ..self }
    }
}

/// Adds a triangle or a quad. Seen from the front, the corners are the bottom left, the bottom
/// right, and then the top ones from the left. The texture stands upright on the bottom edge.
pub(super) fn face(sketch: &mut Sketch, finish: Finish, corners: &[Vec3]) {
    let right = (corners[1] - corners[0]).normalize();
    let normal = right.cross(corners[2] - corners[0]).normalize();
    let point = |&at: &Vec3| Point {
        uv: Vec2::new(at.dot(right), at.dot(right.cross(normal))) / finish.repeat,
        color: finish.color,
        ..Point::new(at, normal, Hold::default())
    };
    sketch.sheet(finish.material, 2, corners.iter().map(point));
}

/// Adds a parallelogram that reaches `right` and `up` from its center, and as far the other way.
pub(super) fn panel(sketch: &mut Sketch, finish: Finish, center: Vec3, [right, up]: [Vec3; 2]) {
    face(sketch, finish, &[-right - up, right - up, up - right, right + up].map(|by| center + by));
}

/// Adds a box with no bottom. Its half sizes are right-handed: to the right, up, and to the front.
pub(super) fn block(sketch: &mut Sketch, finish: Finish, center: Vec3, half: [Vec3; 3]) {
    let [right, up, front] = half;
    for (out, across) in [(front, right), (right, -front), (-front, -right), (-right, front)] {
        panel(sketch, finish, center + out, [across, up]);
    }
    panel(sketch, finish, center + up, [right, -front]);
}
