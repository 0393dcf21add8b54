//! The camera and the sun of a whole picture.

use glam::DVec3;

use crate::{Error, Light};

pub(crate) const ANYWHERE: [f64; 2] =
    [-1.1 * sward::limits::COORDINATE, 1.1 * sward::limits::COORDINATE];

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
    /// The distance at which haze hides about two thirds, near the ground. Default: 15,000.
    pub visibility: f64,
    /// How far from the camera shadows are drawn. Default: 2,000.
    pub shadow_distance: f64,
    /// A factor on the distances at which plants turn coarser. Default: 1.
    pub detail: f64,
    /// Whether hills are made up beyond the ground's edge, so that the picture has a horizon.
    /// Default: true.
    pub has_backdrop: bool,
}

impl View {
    /// With a low sun.
    pub fn new(camera: [f64; 3], look_at: [f64; 3]) -> Self {
        Self {
            camera,
            look_at,
            field_of_view: 50.0,
            sun: [240.0, 18.0],
            visibility: 15_000.0,
            shadow_distance: 2000.0,
            detail: 1.0,
            has_backdrop: true,
        }
    }

    /// Whether it can be drawn.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("camera", &self.camera, ANYWHERE)?;
        check_range("look_at", &self.look_at, ANYWHERE)?;
        check_range("field_of_view", &[self.field_of_view], [1.0, 150.0])?;
        check_range("sun", &self.sun[..1], [-360.0, 360.0])?;
        check_range("sun", &self.sun[1..], [-90.0, 90.0])?;
        check_distances(self.visibility, self.shadow_distance, self.detail)?;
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

    pub(crate) fn light(&self) -> Light {
        let [around, above] = self.sun.map(f64::to_radians);
        Light::daylight([around.sin() * above.cos(), above.sin(), around.cos() * above.cos()])
    }

    /// A factor on all light. The eye adapts a little to a low sun.
    pub(crate) fn exposure(&self) -> f32 {
        1.0 + 0.55 * (1.0 - self.sun[1] as f32 / 50.0).clamp(0.0, 0.85)
    }
}

pub(crate) fn check_range(name: &str, values: &[f64], [low, high]: [f64; 2]) -> Result<(), Error> {
    values.iter().find(|value| !(low..=high).contains(*value)).map_or(Ok(()), |value| {
        let cause = format!("the view's `{name}` holds {value}, but must be from {low} to {high}");
        Err(Error::Invalid(cause))
    })
}

pub(crate) fn check_distances(visibility: f64, shadows: f64, detail: f64) -> Result<(), Error> {
    check_range("visibility", &[visibility], [1.0, f64::INFINITY])?;
    check_range("shadow_distance", &[shadows], [1.0, 100_000.0])?;
    check_range("detail", &[detail], [0.01, 100.0])
}

pub(crate) fn axes_along(way: DVec3) -> [DVec3; 3] {
    let forward = way.normalize();
    let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
    [right, right.cross(forward), forward]
}
