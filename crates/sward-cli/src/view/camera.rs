//! Flying and walking, and going between the screen and the world.

use eframe::egui::{InputState, Key, Pos2, Rect, Vec2};
use glam::{DVec3, Vec3Swizzles};
use sward::{Ground, limits};
use sward_render::View;

use super::picking::Ray;

const EYE_HEIGHT: f64 = 1.7;
/// How far the pointer reaches.
const REACH: f64 = 5000.0;

pub(super) struct Camera {
    pub(super) view: View,
    pub(super) walks: bool,
    /// Where the picture is in the window.
    pub(super) rect: Rect,
}

impl Camera {
    pub(super) fn position(&self) -> DVec3 {
        self.view.camera.into()
    }

    pub(super) fn feet(&self) -> Option<DVec3> {
        self.walks.then(|| self.position() - DVec3::Y * EYE_HEIGHT)
    }

    /// `turn` is the pointer's drag, and `keys` are there unless a panel has the keyboard.
    pub(super) fn steer(
        &mut self,
        ground: &Ground,
        turn: Vec2,
        keys: Option<&InputState>,
        seconds: f64,
    ) {
        let [right, _, forward] = self.view.axes().map(DVec3::from);
        let height = |at: DVec3| ground.sample(at.xz().into()).map(|below| f64::from(below.height));
        let mut position = self.position();
        if let Some(input) = keys.filter(|input| !input.modifiers.command) {
            let held =
                |plus, minus| f64::from(input.key_down(plus)) - f64::from(input.key_down(minus));
            let ahead = if self.walks { DVec3::Y.cross(right) } else { forward };
            let way = ahead * held(Key::W, Key::S)
                + right * held(Key::D, Key::A)
                + DVec3::Y * held(Key::E, Key::Q);
            // The higher it flies, the faster.
            let speed = if self.walks {
                3.0
            } else {
                8.0 + 0.8 * height(position).map_or(40.0, |below| (position.y - below).abs())
            };
            let hurry = if input.modifiers.shift { 4.0 } else { 1.0 };
            position += way.normalize_or_zero() * speed * seconds * hurry;
        }
        position =
            position.clamp(DVec3::splat(-limits::COORDINATE), DVec3::splat(limits::COORDINATE));
        position.y = height(position).map_or(position.y, |below| {
            if self.walks { below + EYE_HEIGHT } else { position.y.max(below + 0.3) }
        });

        let around = (-right.z).atan2(right.x) + std::f64::consts::PI - 0.004 * f64::from(turn.x);
        let above =
            (forward.y.clamp(-1.0, 1.0).asin() - 0.004 * f64::from(turn.y)).clamp(-1.55, 1.55);
        let forward =
            DVec3::new(around.sin() * above.cos(), above.sin(), around.cos() * above.cos());
        (self.view.camera, self.view.look_at) =
            (position.into(), (position + 100.0 * forward).into());
    }

    /// How many points long a meter looks from a meter away.
    fn focal_length(&self) -> f64 {
        0.5 * f64::from(self.rect.height()) / (self.view.field_of_view.to_radians() / 2.0).tan()
    }

    pub(super) fn ray(&self, pointer: Pos2) -> DVec3 {
        let ([right, up, forward], offset) =
            (self.view.axes().map(DVec3::from), pointer - self.rect.center());
        (forward * self.focal_length() + right * f64::from(offset.x) - up * f64::from(offset.y))
            .normalize()
    }

    pub(super) fn project(&self, point: DVec3) -> Option<Pos2> {
        let [x, y, depth] =
            self.view.axes().map(|axis| DVec3::from(axis).dot(point - self.position()));
        (depth > 0.3).then(|| {
            self.rect.center()
                + Vec2::new(x as f32, -y as f32) * (self.focal_length() / depth) as f32
        })
    }

    /// Where the ground at `[x, z]` is on the screen.
    pub(super) fn project_ground(&self, ground: &Ground, [x, z]: [f64; 2]) -> Option<Pos2> {
        self.project(DVec3::new(x, ground.sample([x, z])?.height.into(), z))
    }

    /// The ray through a point of the screen.
    pub(super) fn cast(&self, ground: &Ground, pointer: Pos2) -> Ray {
        let way = self.ray(pointer);
        Ray { camera: self.position(), way, ground: self.pick(ground, way) }
    }

    /// Where a ray from the camera first meets the ground. A hole is met where it was cut.
    fn pick(&self, ground: &Ground, way: DVec3) -> Option<DVec3> {
        let unedited = ground.unedited();
        let is_under = |meters: f64| {
            let at = self.position() + way * meters;
            let below = ground.sample(at.xz().into()).or_else(|| unedited.sample(at.xz().into()));
            below.is_some_and(|below| f64::from(below.height) >= at.y)
        };
        let mut steps = std::iter::successors(Some([0.0, 0.1]), |&[_, far]| {
            (far < REACH).then_some([far, far * 1.01 + 0.1])
        });
        let halve = |[near, far]: [f64; 2], _| {
            let middle = near.midpoint(far);
            if is_under(middle) { [near, middle] } else { [middle, far] }
        };
        Some(self.position() + way * (0..16).fold(steps.find(|&[_, far]| is_under(far))?, halve)[1])
    }
}

#[test]
fn a_point_that_is_picked_lies_on_the_ground_under_the_pointer() {
    let mut ground = Ground::flat(Default::default(), 3.0).unwrap();
    ground.edit().raise([5.0, -20.0], 15.0, 4.0).unwrap();
    let rect = Rect::from_min_size(Pos2::new(200.0, 0.0), Vec2::new(800.0, 600.0));
    let mut camera =
        Camera { view: View::new([0.0, 20.0, 0.0], [4.0, 0.0, -25.0]), walks: false, rect };
    let before = camera.view.axes();
    camera.steer(&ground, Vec2::ZERO, None, 0.1);
    assert!(DVec3::from(before[2]).distance(camera.view.axes()[2].into()) < 1e-9);
    let pointer = Pos2::new(650.0, 340.0);
    let point = camera.pick(&ground, camera.ray(pointer)).unwrap();
    let height = f64::from(ground.sample(point.xz().into()).unwrap().height);
    assert!(point.y > 4.0 && (point.y - height).abs() < 1e-3);
    assert!(camera.project(point).unwrap().distance(pointer) < 0.01);
    assert!(camera.pick(&ground, DVec3::Y).is_none());
}
