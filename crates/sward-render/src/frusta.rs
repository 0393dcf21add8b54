//! What the camera and each shadow cascade see, measured from the camera.

use glam::{DVec3, Mat4, Vec3, Vec4};

use crate::View;
use crate::view::axes_along;

pub(crate) const CASCADES: usize = 4;
/// The camera's comes first.
pub(crate) const VIEWS: usize = 1 + CASCADES;
pub(crate) const NEAR: f32 = 0.05;
/// How far toward the sun a caster may be. A low sun throws a hill's shadow a long way.
const CASTER_REACH: f32 = 3000.0;

/// The meters after which the noise and the cover repeat.
const PERIOD: f64 = 16_384.0;

/// A position within one period, which is small enough for an `f32`.
pub(crate) fn wrapped([x, y, z]: [f64; 3]) -> DVec3 {
    DVec3::new(x.rem_euclid(PERIOD), y, z.rem_euclid(PERIOD))
}

pub(crate) struct Frusta {
    pub(crate) camera: DVec3,
    /// To the picture's right edge and to its top at a depth of 1, and into it.
    pub(crate) axes: [Vec3; 3],
    pub(crate) view_projection: [Mat4; VIEWS],
    /// Facing inward.
    pub(crate) planes: [[Vec4; 5]; VIEWS],
    pub(crate) cascade_ends: [f32; CASCADES],
    pub(crate) cascade_texels: [f32; CASCADES],
    /// How many pixels long a meter looks from a meter away, times the view's detail.
    pub(crate) pixels: f32,
}

impl Frusta {
    pub(crate) fn new(view: &View, [width, height]: [u32; 2], shadow_size: u32) -> Self {
        let [right, up, forward] = view.axes().map(|axis| DVec3::from(axis).as_vec3());
        let tall = (view.field_of_view.to_radians() / 2.0).tan() as f32;
        let wide = tall * width as f32 / height as f32;
        // Depth runs from 1 at the near plane to 0 infinitely far away, which floats resolve best.
        let mut rows = [[
            (right / wide).extend(0.0),
            (up / tall).extend(0.0),
            Vec4::W * NEAR,
            forward.extend(0.0),
        ]; VIEWS];

        let cascade_ends =
            [0.008, 0.035, 0.17, 1.0].map(|share| share * view.shadow_distance as f32);
        let (light, mut cascade_texels) = (axes_along(view.toward_sun()), [0.0; CASCADES]);
        for (index, &end) in cascade_ends.iter().enumerate() {
            // A sphere around the slice, moved in whole texels, keeps shadows from crawling.
            let spread = wide * wide + tall * tall;
            let middle = (0.5 * end * (1.0 + spread)).min(end);
            let radius = 1.01 * (end - middle).hypot(end * spread.sqrt());
            let texel = 2.0 * radius / shadow_size as f32;
            let row = |axis: DVec3| {
                let (eye, texel) = (wrapped(view.camera).dot(axis), f64::from(texel));
                let center =
                    ((eye + axis.dot((forward * middle).into())) / texel).round() * texel - eye;
                axis.as_vec3().extend(-center as f32) / radius
            };
            let depth = (row(light[2]) + Vec4::W) * radius / (2.0 * radius + CASTER_REACH);
            (rows[index + 1], cascade_texels[index]) =
                ([row(light[0]), row(light[1]), depth, Vec4::W], texel);
        }
        let planes = |[x, y, z, w]: [Vec4; 4]| {
            // The camera has no far plane, and a cascade no near one.
            let last = if w == Vec4::W { z } else { w };
            [w + x, w - x, w + y, w - y, last].map(|plane| plane / plane.truncate().length())
        };
        Self {
            camera: view.camera.into(),
            axes: [right * wide, up * tall, forward],
            view_projection: rows.map(|[x, y, z, w]| Mat4::from_cols(x, y, z, w).transpose()),
            planes: rows.map(planes),
            cascade_ends,
            cascade_texels,
            pixels: 0.5 * height as f32 / tall * view.detail as f32,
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
