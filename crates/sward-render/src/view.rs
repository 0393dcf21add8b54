//! The camera and the light.

use glam::{DVec3, Vec3};

use crate::Error;

/// How a frame is seen. Distances are meters and angles degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Where the camera is, in the world.
    pub camera: [f64; 3],
    /// What is in the middle of the picture.
    pub look_at: [f64; 3],
    /// From the picture's top to its bottom. Default: 50.
    pub field_of_view: f64,
    /// The sun's direction from +Z toward +X, and its angle above the level. Default: `[240, 18]`.
    pub sun: [f64; 2],
    /// The distance at which haze hides about two thirds. Default: 9,000.
    pub visibility: f64,
    /// How far from the camera shadows are drawn. Default: 2,000.
    pub shadow_distance: f64,
    /// A factor on the distances at which plants turn coarser. Default: 1.
    pub detail: f64,
}

impl View {
    /// With a low sun.
    pub fn new(camera: [f64; 3], look_at: [f64; 3]) -> Self {
        Self {
            camera,
            look_at,
            field_of_view: 50.0,
            sun: [240.0, 18.0],
            visibility: 9000.0,
            shadow_distance: 2000.0,
            detail: 1.0,
        }
    }

    /// Whether it can be drawn.
    pub fn validate(&self) -> Result<(), Error> {
        let anywhere = [-1.1 * sward::limits::COORDINATE, 1.1 * sward::limits::COORDINATE];
        for (name, values, [low, high]) in [
            ("camera", &self.camera[..], anywhere),
            ("look_at", &self.look_at, anywhere),
            ("field_of_view", &[self.field_of_view], [1.0, 150.0]),
            ("sun", &self.sun[..1], [-360.0, 360.0]),
            ("sun", &self.sun[1..], [-90.0, 90.0]),
            ("visibility", &[self.visibility], [1.0, f64::INFINITY]),
            ("shadow_distance", &[self.shadow_distance], [1.0, 100_000.0]),
            ("detail", &[self.detail], [0.01, 100.0]),
        ] {
            if let Some(value) = values.iter().find(|value| !(low..=high).contains(*value)) {
                return Err(Error::Invalid(format!(
                    "the view's `{name}` holds {value}, but must be from {low} to {high}"
                )));
            }
        }
        match DVec3::from(self.look_at).distance(self.camera.into()) < 1e-6 {
            true => Err(Error::Invalid(
                "the camera is at the very point that it should look at".to_owned(),
            )),
            false => Ok(()),
        }
    }

    /// The unit directions to the picture's right, to its top, and into it.
    pub fn axes(&self) -> [[f64; 3]; 3] {
        axes_along(DVec3::from(self.look_at) - DVec3::from(self.camera)).map(DVec3::into)
    }

    pub(crate) fn toward_sun(&self) -> DVec3 {
        let [around, above] = self.sun.map(f64::to_radians);
        DVec3::new(around.sin() * above.cos(), above.sin(), around.cos() * above.cos())
    }

    /// The lower the sun, the more air it has come through, and the more blue that has scattered.
    pub(crate) fn sunlight(&self) -> Vec3 {
        let up = self.toward_sun().y as f32;
        (Vec3::new(-0.03, -0.095, -0.21) / (up.max(0.0) + 0.06)).exp()
            * 4.2
            * (up * 30.0 + 0.5).clamp(0.0, 1.0)
    }
}

pub(crate) fn axes_along(way: DVec3) -> [DVec3; 3] {
    let forward = way.normalize();
    let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
    [right, right.cross(forward), forward]
}
