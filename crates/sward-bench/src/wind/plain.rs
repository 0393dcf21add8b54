//! The usual way to advance wind: timers, and phases that gain a speed times the frame's length.
//!
//! It fills the same state from the same profile. Its result depends on the frame rate, it cannot
//! jump, and it keeps no previous frame.

use rand::{Rng, SeedableRng, rngs::SmallRng};
use sward::WindProfile;
use sward::shader::StateBlock;

pub(super) struct PlainWind {
    profile: WindProfile,
    random: SmallRng,
    strength: f64,
    angle: f64,
    /// The seconds since the gust began, its strength, and its hold.
    gust: [f64; 3],
    phases: [f64; 4],
    pub(super) state: StateBlock,
}

impl PlainWind {
    pub(super) fn new(profile: WindProfile) -> Self {
        let (gust, phases, state) = Default::default();
        Self {
            profile,
            random: SmallRng::seed_from_u64(1),
            strength: 0.0,
            angle: 0.0,
            gust,
            phases,
            state,
        }
    }

    pub(super) fn advance(&mut self, seconds: f64, strength: f64, angle: f64) {
        let WindProfile { shared, branch1, branch2, ripple, response, gusts, .. } = &self.profile;
        let toward = |from: f64, to: f64, most: f64| from + (to - from).clamp(-most, most);
        self.strength = toward(self.strength, strength, seconds / response.strength);
        self.angle = toward(self.angle, angle, std::f64::consts::PI * seconds / response.direction);
        self.gust[0] += seconds;
        if self.gust[0] > gusts.interval {
            let [peak, hold] = [gusts.strength, gusts.hold]
                .map(|[low, high]| self.random.random_range(low..=high));
            self.gust = [0.0, peak, hold];
        }
        let [age, peak, hold] = self.gust;
        let ramp =
            (age / gusts.rise).min(1.0 - (age - gusts.rise - hold) / gusts.fall).clamp(0.0, 1.0);
        let strength = (self.strength * (1.0 + peak * ramp * ramp * (3.0 - 2.0 * ramp))).min(1.0);

        for (phase, speed) in self.phases.iter_mut().zip([
            &shared.speed,
            &branch1.speed,
            &branch2.speed,
            &ripple.speed,
        ]) {
            *phase += speed.at(strength) * seconds;
        }
        let noise =
            self.phases.map(|phase| [phase, 0.17 * phase, 0.28 * phase].map(|part| part as f32));
        let (state, (sin, cos)) = (&mut self.state, (self.angle as f32).sin_cos());
        (state.direction, state.strength) = ([cos, 0.0, sin], strength as f32);
        let levels = [
            (&mut state.shared, shared),
            (&mut state.branch1, branch1),
            (&mut state.branch2, branch2),
        ];
        for ((block, level), noise_position) in levels.into_iter().zip(noise) {
            block.noise_position = noise_position;
            [block.bend, block.oscillation, block.turbulence, block.flexibility] =
                [&level.bend, &level.oscillation, &level.turbulence, &level.flexibility]
                    .map(|curve| curve.at(strength) as f32);
        }
        state.ripple.noise_position = noise[3];
        [state.ripple.planar, state.ripple.directional, state.ripple.flexibility] =
            [&ripple.planar, &ripple.directional, &ripple.flexibility]
                .map(|curve| curve.at(strength) as f32);
    }
}
