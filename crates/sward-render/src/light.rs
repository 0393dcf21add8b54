//! The light that a frame is drawn in.

use glam::{DVec3, Vec3};

/// The sun and the light from all around. Each color is linear, and is what that light alone makes of
/// a matte white surface that faces it. That is an illuminance in lux, times your exposure, over π.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The direction from the world to the sun. Its length does not matter.
    pub toward_sun: [f64; 3],
    /// The sun's color.
    pub sun: [f32; 3],
    /// The light from above.
    pub sky: [f32; 3],
    /// The light from below.
    pub ground: [f32; 3],
}

impl Light {
    /// The clear day that the renderer draws its own pictures in, with the sun in some direction.
    pub fn daylight(toward_sun: [f64; 3]) -> Self {
        const LAND: Vec3 = Vec3::new(0.13, 0.15, 0.07);
        let up = DVec3::from(toward_sun).normalize_or_zero().y as f32;
        // The lower the sun, the more air it has come through, and the more blue that has scattered.
        let clear = (Vec3::new(-0.03, -0.085, -0.2) / (up.max(0.0) + 0.06)).exp();
        let sun = clear * 2.25 * (up * 30.0 + 0.5).clamp(0.0, 1.0);
        let day = ((up + 0.15) / 0.35).clamp(0.0, 1.0);
        let sky = Vec3::new(0.36, 0.45, 0.6) * day * day * (3.0 - 2.0 * day) + 0.03 * sun;
        let ground = LAND * (sun * up.max(0.0) + sky);
        Self { toward_sun, sun: sun.into(), sky: sky.into(), ground: ground.into() }
    }

    pub(crate) fn direction(&self) -> DVec3 {
        DVec3::from(self.toward_sun).normalize()
    }
}
