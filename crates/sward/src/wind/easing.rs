//! A value that speeds up toward its target and brakes onto it.
//!
//! It has momentum and no timer. So a new target, even one every frame, neither jerks it nor
//! starts it over.

use super::time::STEP_SECONDS;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Eased {
    pub(super) value: f64,
    /// What the last step added.
    pub(super) rate: f64,
}

/// How quickly a rate may change.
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
    /// It covers `distance` in `seconds`, from rest to rest.
    pub(super) fn new(distance: f64, seconds: f64) -> Self {
        let steps = (seconds / STEP_SECONDS).max(2.0);
        Self { acceleration: 4.0 * distance / (steps * steps), top_rate: 2.0 * distance / steps }
    }

    /// One step toward a target that is `ahead` of the value.
    #[inline]
    pub(super) fn step(self, Eased { value, rate }: Eased, target: f64, ahead: f64) -> Eased {
        let Self { acceleration: a, top_rate } = self;
        if ahead.abs() <= a && rate.abs() <= 2.0 * a {
            return Eased::at_rest(target);
        }
        // From this rate, braking at every later step ends on the target.
        let stopping = (a * (0.25 * a + 2.0 * ahead.abs())).sqrt() - 0.5 * a;
        let rate = stopping.copysign(ahead).clamp(rate - a, rate + a).clamp(-top_rate, top_rate);
        Eased { value: value + rate, rate }
    }
}
