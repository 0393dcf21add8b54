//! What the camera and each shadow cascade see, measured from the camera.

use glam::{DMat4, DVec2, DVec3, Mat4, Vec3, Vec4};

use crate::camera::Camera;
use crate::view::axes_along;

pub(crate) const CASCADES: usize = 4;
/// The camera's comes first.
pub(crate) const VIEWS: usize = 1 + CASCADES;
/// How far toward the sun a caster may be. A low sun throws a hill's shadow a long way.
const CASTER_REACH: f64 = 3000.0;

/// The meters after which the noise and the cover repeat.
const PERIOD: f64 = 16_384.0;

/// A position within one period, which is small enough for an `f32`.
pub(crate) fn wrapped([x, y, z]: [f64; 3]) -> DVec3 {
    DVec3::new(x.rem_euclid(PERIOD), y, z.rem_euclid(PERIOD))
}

pub(crate) struct Frusta {
    pub(crate) camera: DVec3,
    pub(crate) view_projection: [Mat4; VIEWS],
    /// Facing inward.
    pub(crate) planes: [[Vec4; 5]; VIEWS],
    pub(crate) cascade_ends: [f32; CASCADES],
    pub(crate) cascade_texels: [f32; CASCADES],
}

/// The center and the radius of a sphere around what a camera sees between two distances.
fn sphere_around(camera: &Camera, distances: [f64; 2]) -> (DVec3, f64) {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(DVec2::from);
    let [near, far] = distances.map(|meters| corners.map(|at| camera.corner_at(at, meters)));
    let [from, to] = [near, far].map(|all| all.iter().sum::<DVec3>() / 4.0);
    let widths = far[0].distance_squared(to) - near[0].distance_squared(from);
    let center = from.lerp(to, (0.5 + 0.5 * widths / from.distance_squared(to)).clamp(0.0, 1.0));
    let radius = near.iter().chain(&far).map(|at| at.distance(center)).fold(0.0, f64::max);
    // Rounded up, so that the rounding of a turning camera never changes the size of a texel.
    (center, (((1.01 * radius).log2() * 32.0).ceil() / 32.0).exp2())
}

impl Frusta {
    pub(crate) fn new(camera: &Camera, sun: DVec3, shadow_distance: f64, shadow_size: u32) -> Self {
        let slices = match camera.is_orthographic() {
            true => {
                let [near, far] = camera.orthographic_range();
                let each = (far - near).min(shadow_distance) / CASCADES as f64;
                [0.0, 1.0, 2.0, 3.0].map(|at| [at - 0.3, at + 1.0].map(|end| near + each * end))
            }
            false => [0.008, 0.035, 0.17, 1.0].map(|share| [0.0, share * shadow_distance]),
        };
        let jittered = DMat4::from_translation(camera.jitter.extend(0.0)) * camera.projection;
        let (mut matrices, mut cascade_texels) = ([jittered; VIEWS], [0.0; CASCADES]);
        for (index, slice) in slices.into_iter().enumerate() {
            // A sphere around the slice, moved in whole texels, keeps shadows from crawling.
            let (center, radius) = sphere_around(camera, slice);
            let texel = 2.0 * radius / f64::from(shadow_size);
            let [x, y, z] = axes_along(sun).map(|axis| {
                let eye = wrapped(camera.position.into()).dot(axis);
                axis.extend(eye - ((eye + axis.dot(center)) / texel).round() * texel) / radius
            });
            let depth = (z + glam::DVec4::W) * radius / (2.0 * radius + CASTER_REACH);
            matrices[index + 1] = DMat4::from_cols(x, y, depth, glam::DVec4::W).transpose();
            cascade_texels[index] = texel as f32;
        }
        let planes = |matrix: DMat4| {
            let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
            // A perspective camera needs no far plane, and a cascade no near one.
            let last = if w.truncate() == DVec3::ZERO { z } else { w };
            [w + x, w - x, w + y, w - y, last].map(|it| (it / it.truncate().length()).as_vec4())
        };
        Self {
            camera: camera.position,
            view_projection: matrices.map(|matrix| matrix.as_mat4()),
            planes: matrices.map(planes),
            cascade_ends: slices.map(|[_, end]| end as f32),
            cascade_texels,
        }
    }

    /// A bit for each view that may see some of a box.
    pub(crate) fn views_of(&self, [low, high]: [Vec3; 2]) -> u32 {
        let is_inside = |plane: &Vec4| {
            plane.dot(Vec3::select(plane.truncate().cmpge(Vec3::ZERO), high, low).extend(1.0))
                >= 0.0
        };
        self.planes
            .iter()
            .rev()
            .fold(0, |views, planes| views << 1 | u32::from(planes.iter().all(is_inside)))
    }
}
