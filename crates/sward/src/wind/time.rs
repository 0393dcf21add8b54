//! The wind's time, which is in whole microseconds and is divided into fixed steps.

use crate::math::nearest_whole;

pub(super) type Micros = i64;

/// The fixed time step. Easing and phases are computed at these steps and interpolated linearly
/// between them, so they do not depend on the frame rate.
pub(super) const STEP: Micros = 31_250;
pub(super) const STEP_SECONDS: f64 = seconds(STEP);

pub(super) fn micros(seconds: f64) -> Micros {
    let whole = seconds as i64;
    whole * 1_000_000 + nearest_whole((seconds - whole as f64) * 1e6) as i64
}

pub(super) const fn seconds(micros: Micros) -> f64 {
    micros as f64 * 1e-6
}

/// A time, with the step that it is in.
#[derive(Clone, Copy)]
pub(super) struct Instant {
    pub(super) micros: Micros,
    pub(super) step: i64,
    /// The fraction of that step that has passed.
    pub(super) share: f64,
}

impl Instant {
    pub(super) fn at(micros: Micros) -> Self {
        let share = micros.rem_euclid(STEP) as f64 / STEP as f64;
        Self { micros, step: micros.div_euclid(STEP), share }
    }
}
