//! The wind at one instance. This is the CPU version of `sward_air` and `sward_push`.

use super::noise::wave;
use super::vector::Vector;
use crate::shader::{FrontsBlock, PushBlock, place_of};

#[derive(Clone, Copy, Default)]
pub(in crate::wind) struct InstanceAir {
    /// The factor by which the fronts multiply the wind.
    pub(in crate::wind) load: f32,
    /// The velocity from local sources, in meters a second.
    pub(in crate::wind) velocity: Vector,
    height: f32,
    /// The weighted sum of the directions in which benders push, and the sum of the weights.
    pub(super) aside: (Vector, f32),
    /// How far benders press the plant down, and how far it has swung back past upright.
    pub(super) press: [f32; 2],
}

impl InstanceAir {
    #[inline]
    pub(in crate::wind) fn new(fronts: &FrontsBlock, position: [f64; 3], height: f32) -> Self {
        let [x, z] = place_of(position);
        let mut load = 1.0;
        let all = fronts.0.iter().flat_map(|waves| (0..4).map(move |lane| (waves, lane)));
        for (waves, lane) in all {
            let across = waves.along_x[lane].wrapping_mul(x);
            let along = across.wrapping_add(waves.along_z[lane].wrapping_mul(z));
            let turns = along.wrapping_add(waves.phase[lane]) as f32 / 4_294_967_296.0;
            let size = waves.per_meter[lane] * (3.0 * height);
            load += wave(turns) * (waves.amplitude[lane] / (1.0 + size * size));
        }
        Self { load, height, ..Self::default() }
    }

    /// Adds one push, whose position must be relative to the instance.
    #[inline]
    pub(in crate::wind) fn pushed(mut self, push: &PushBlock) -> Self {
        let (axis, [x, y, z]) = (Vector(push.axis), push.position);
        let offset = Vector([-x, y.clamp(0.0, self.height) - y, -z]);
        let along = offset.dot(axis).clamp(0.0, push.span);
        let away = (offset - axis * along) * (1.0 / push.radius);
        let squared = away.dot(away);
        if squared >= 1.0 {
            return self;
        }
        let outward = away * (1.0 / (squared + 0.01).sqrt());
        let flow =
            axis * push.flow[0] + outward * push.flow[1] + axis.cross(outward) * push.flow[2];
        let ([first, last], progress) = (push.weights, along / (push.span + 0.01 * push.radius));
        let mut weight = (first + (last - first) * progress) * ((1.0 - squared) * (1.0 - squared));
        if push.share > 0.0 {
            let say = weight * weight * push.share;
            self.aside = (self.aside.0 + flow * say, self.aside.1 + say);
            self.press = [self.press[0].max(weight) + 0.0, self.press[1].max(-weight) + 0.0];
            return self;
        }
        if push.pulse[1] > 0.0 {
            let age = (push.pulse[0] - push.pulse[1] * squared.sqrt()).clamp(0.0, 1.0);
            let envelope = (8.0 * age).min(1.0) * (1.0 - age) * (1.0 - age);
            weight *= -1.37 * wave(1.5 * age) * envelope;
        }
        self.velocity = self.velocity + flow * weight;
        self
    }
}
