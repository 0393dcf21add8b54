//! Where a level's shapes are on the screen.

use eframe::egui::Pos2;
use glam::{DVec2, Vec3Swizzles};
use sward::Ground;
use sward_edit::{Level, Shape, ShapeId};

use crate::view::camera::Camera;

/// How near the pointer must be to a point or a line, in points of the screen.
const NEAR: f32 = 9.0;
/// Shapes that are farther than these meters are neither shown nor picked.
const SIGHT: f64 = 1500.0;

/// Whether a shape is too small to have a visible outline, as that of a deleted instance is.
pub(super) fn is_dot(shape: &Shape) -> bool {
    matches!(shape.points[..], [a, b] if DVec2::from(a).distance(b.into()) < 0.25)
}

/// The points that can be dragged.
pub(super) fn handles(shape: &Shape) -> &[[f64; 2]] {
    if is_dot(shape) { &shape.points[..1] } else { &shape.points }
}

/// The shapes that are near the camera, with the selected one first.
pub(super) fn in_sight<'a>(
    level: &'a Level,
    camera: &Camera,
    selected: Option<ShapeId>,
) -> Vec<&'a Shape> {
    let eye = camera.position().xz();
    let is_near = |shape: &&Shape| {
        let points = || shape.points.iter().map(|&point| DVec2::from(point));
        let bounds = points().reduce(DVec2::min).zip(points().reduce(DVec2::max));
        bounds.is_some_and(|(low, high)| eye.clamp(low, high).distance(eye) < SIGHT)
    };
    let mut shapes = Vec::from_iter(level.shapes().iter().filter(is_near));
    shapes.sort_by_key(|shape| Some(shape.id) != selected);
    shapes
}

/// Finds the point that is under the pointer, and where that is on the screen.
pub(super) fn handle_at(
    shapes: &[&Shape],
    camera: &Camera,
    ground: &Ground,
    pointer: Pos2,
) -> Option<(ShapeId, usize, Pos2)> {
    shapes.iter().find_map(|shape| {
        let seen = handles(shape).iter().enumerate();
        let seen = seen
            .filter_map(|(index, &at)| Some((shape.id, index, camera.project_ground(ground, at)?)));
        let near = seen.filter(|(.., at)| at.distance(pointer) <= NEAR);
        near.min_by(|a, b| a.2.distance(pointer).total_cmp(&b.2.distance(pointer)))
    })
}

/// Finds the stretch of a line that is under the pointer, which is over `under` on the ground.
pub(super) fn span_at(
    shapes: &[&Shape],
    camera: &Camera,
    ground: &Ground,
    (pointer, under): (Pos2, DVec2),
) -> Option<(ShapeId, usize)> {
    let is_near = |pair: &[[f64; 2]]| {
        let [from, to] = [pair[0], pair[1]].map(DVec2::from);
        let share = (under - from).dot(to - from) / (to - from).length_squared().max(1e-12);
        let nearest = camera.project_ground(ground, from.lerp(to, share.clamp(0.0, 1.0)).into());
        nearest.is_some_and(|at| at.distance(pointer) <= NEAR)
    };
    shapes.iter().filter(|shape| !is_dot(shape)).find_map(|shape| {
        Some((shape.id, shape.spans().iter().position(|span| span.windows(2).any(is_near))?))
    })
}
