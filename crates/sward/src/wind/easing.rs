//! Eases a value by accelerating toward its target and braking to stop on it.
//!
//! The value has momentum, and there is no timer. A new target, even one in every frame, therefore
//! neither jerks the value nor restarts the easing.

use super::STEP_SECONDS;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Eased {
    pub(super) value: f64,
    /// The change in the last step.
    pub(super) rate: f64,
}

/// The limits on an eased value's rate and acceleration, for each step.
#[derive(Clone, Copy)]
pub(super) struct Easing {
    acceleration: f64,
    top_rate: f64,
}

impl Eased {
    pub(super) fn at_rest(value: f64) -> Self {
        Self { value, rate: 0.0 }
    }
}

impl Easing {
    /// An easing that covers `distance` in `seconds`, starting and ending at rest.
    pub(super) fn new(distance: f64, seconds: f64) -> Self {
        let steps = (seconds / STEP_SECONDS).max(2.0);
        Self { acceleration: 4.0 * distance / (steps * steps), top_rate: 2.0 * distance / steps }
    }

    /// Takes one step toward `target`. `ahead` is the signed distance to it, which the caller wraps
    /// for an angle.
    #[inline]
    pub(super) fn step(self, Eased { value, rate }: Eased, target: f64, ahead: f64) -> Eased {
        let Self { acceleration: a, top_rate } = self;
        if ahead.abs() <= a && rate.abs() <= 2.0 * a {
            return Eased::at_rest(target);
        }
        // This is the rate from which braking in every later step stops exactly on the target.
        let stopping = (a * (0.25 * a + 2.0 * ahead.abs())).sqrt() - 0.5 * a;
        let rate = stopping.copysign(ahead).clamp(rate - a, rate + a).clamp(-top_rate, top_rate);
        Eased { value: value + rate, rate }
    }
}
