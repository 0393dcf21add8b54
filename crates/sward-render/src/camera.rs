//! Any camera: in perspective or orthographic, rolled or off center, with its depth running either way.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec4Swizzles};

use crate::View;
use crate::view::axes_along;

/// Of the renderer's own camera.
pub(crate) const NEAR: f32 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Camera {
    pub(crate) position: DVec3,
    /// From an offset from the camera, to clip space. It has no jitter.
    pub(crate) projection: DMat4,
    /// In clip space.
    pub(crate) jitter: DVec2,
    pub(crate) size: [u32; 2],
}

impl Camera {
    pub(crate) fn of(view: &View, size @ [width, height]: [u32; 2]) -> Self {
        let [right, up, forward] = axes_along(DVec3::from(view.look_at) - DVec3::from(view.camera));
        let tall = (view.field_of_view.to_radians() / 2.0).tan();
        let wide = tall * f64::from(width) / f64::from(height);
        // Depth runs from 1 at the near plane to 0 infinitely far away, which floats resolve best.
        let [x, y, w] = [right / wide, up / tall, forward].map(|row| row.extend(0.0));
        let projection = DMat4::from_cols(x, y, DVec4::W * f64::from(NEAR), w).transpose();
        Self { position: view.camera.into(), projection, jitter: DVec2::ZERO, size }
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        self.projection.row(3).xyz() == DVec3::ZERO
    }

    fn unproject(&self, corner: DVec2, depth: f64) -> DVec3 {
        self.projection.inverse().project_point3(corner.extend(depth))
    }

    /// Whether nearer things have a greater depth.
    pub(crate) fn is_reversed(&self) -> bool {
        let [low, high] = [0.25, 0.75].map(|depth| self.unproject(DVec2::ZERO, depth));
        // An orthographic camera may see as far behind as ahead. It is then taken as right-handed.
        match (low.length() - high.length()).abs() < 1e-6 * low.distance(high) {
            true => self.right_handed_forward().dot(low - high) > 0.0,
            false => low.length() > high.length(),
        }
    }

    fn right_handed_forward(&self) -> DVec3 {
        self.projection.row(1).xyz().cross(self.projection.row(0).xyz())
    }

    /// The unit direction in which the distance from the camera's plane grows.
    pub(crate) fn forward(&self) -> DVec3 {
        match self.is_orthographic() {
            true => self.projection.row(2).xyz() * if self.is_reversed() { -1.0 } else { 1.0 },
            false => self.projection.row(3).xyz(),
        }
        .normalize()
    }

    /// Whether it shows the world's counterclockwise triangles as clockwise.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.right_handed_forward().dot(self.forward()) < 0.0
    }

    /// The point that a corner of the picture shows, at some meters ahead of the camera's plane.
    pub(crate) fn corner_at(&self, corner: DVec2, meters: f64) -> DVec3 {
        let [x, y, w] = [0, 1, 3].map(|row| self.projection.row(row));
        let [across, down] = [x - w * corner.x, y - w * corner.y];
        let planes = DMat3::from_cols(across.xyz(), down.xyz(), self.forward()).transpose();
        planes.inverse() * DVec3::new(-across.w, -down.w, meters)
    }

    /// The meters ahead of the camera's plane at which an orthographic view starts and ends.
    pub(crate) fn orthographic_range(&self) -> [f64; 2] {
        let [a, b] = [0.0, 1.0].map(|depth| self.unproject(DVec2::ZERO, depth).dot(self.forward()));
        [a.min(b), a.max(b)]
    }

    /// How many pixels a meter covers: from a meter away in perspective, and in an orthographic view.
    pub(crate) fn lens(&self) -> DVec2 {
        let [bottom, top] = [-1.0, 1.0].map(|y| self.corner_at(DVec2::Y * y, 1.0));
        f64::from(self.size[1]) / bottom.distance(top)
            * if self.is_orthographic() { DVec2::Y } else { DVec2::X }
    }
}
