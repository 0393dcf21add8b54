//! The wind of this frame and of the last one that was drawn, which motion vectors need.

use bytemuck::Zeroable;
use glam::{DVec3, Mat4, Vec3, Vec3Swizzles};
use sward::shader::{FrontsBlock, GiveBlock, PushBlock, StateBlock};
use sward::{Wind, World};

/// What one frame's plants were moved and seen by.
pub(super) struct Moment {
    pub(super) camera: DVec3,
    pub(super) projection: Mat4,
    pub(super) fronts: FrontsBlock,
    /// Measured from its camera.
    pub(super) pushes: Vec<PushBlock>,
    /// For each model.
    pub(super) meshes: Vec<Blown>,
}

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Blown {
    pub(super) state: StateBlock,
    pub(super) give: GiveBlock,
    pub(super) bound: f32,
}

impl Moment {
    /// `model_of` finds a mesh's place among `count` models.
    pub(super) fn new(
        world: &World,
        (camera, projection): (DVec3, Mat4),
        count: usize,
        model_of: impl Fn(&str) -> Option<usize>,
    ) -> Self {
        let (fronts, meshes) = (FrontsBlock::zeroed(), vec![Blown::zeroed(); count]);
        let mut moment = Self { camera, projection, fronts, pushes: Vec::new(), meshes };
        let Some(frame) = world.wind().map(Wind::frame) else { return moment };
        (moment.fronts, moment.pushes) = (*frame.fronts(), frame.pushes(camera.into()).collect());
        for (name, &state, &give) in frame.meshes() {
            if let Some(index) = model_of(name) {
                moment.meshes[index] = Blown { state, give, bound: frame.bound(name) };
            }
        }
        moment
    }
}

/// The wind along X and Z without its gust fronts, as a mean over places that are far apart.
pub(crate) fn breeze(wind: &Wind) -> [f32; 2] {
    const PLACES: u8 = 32;
    let at = |index: u8| {
        let (sin, cos) = (2.4 * f64::from(index)).sin_cos();
        let place = DVec3::new(cos, 0.0, sin) * 37.0 * f64::from(index) + DVec3::Y * 9000.0;
        Vec3::from(wind.wind_at(place.into()).unwrap_or_default())
    };
    ((0..PLACES).map(at).sum::<Vec3>().xz() / f32::from(PLACES)).into()
}
