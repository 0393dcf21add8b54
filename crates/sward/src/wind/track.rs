//! A track: the eased strength, the heading and four phases of one mesh, or of the air, as
//! functions of time.
//!
//! Phases are wrapping integers. A long period with no easing can therefore be skipped with one
//! multiplication, which gives exactly the same result as taking its steps one by one.

use super::easing::{Eased, Easing};
use super::gusts::{AMOUNT_BITS, Schedule};
use super::{Instant, STEP, STEP_SECONDS};
use crate::math::{lerp, nearest_whole};
use crate::{Gusts, Response};

/// Says how fast a track's four phases run.
pub(super) trait PhaseSpeeds {
    /// How much each phase grows in a second, at a strength and a heading.
    fn speeds(&self, strength: f64, heading: f64) -> [f32; 4];
}

/// The wind that a track eases toward.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) strength: f64,
    /// The direction in turns from +X toward +Z, from -0.5 to 0.5.
    pub(super) heading: f64,
}

/// The state of a track at the boundary between two steps.
#[derive(Clone, Copy, Default)]
pub(super) struct Keyframe {
    pub(super) strength: Eased,
    pub(super) heading: Eased,
    /// Fixed-point numbers with 32 bits of fraction.
    pub(super) phases: [u64; 4],
}

/// One step of a track, with the state at both its ends. A command that arrives during a step only
/// affects the steps after it.
#[derive(Clone, Copy, Default)]
pub(super) struct TrackStep {
    pub(super) step: i64,
    pub(super) ends: [Keyframe; 2],
}

/// The values of a track at one instant.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The strength, including any gust.
    pub(super) strength: f64,
    pub(super) heading: f64,
    pub(super) phases: [u64; 4],
}

#[derive(Clone)]
pub(super) struct Track {
    target: Target,
    /// The step of the last command. Every other step is computed from this one and the target.
    anchor: TrackStep,
    /// A cache of the step that was last read.
    latest: TrackStep,
    strength_easing: Easing,
    heading_easing: Easing,
    gusts: Schedule,
}

/// Wraps an angle to within half a turn of zero. An exact half turn becomes positive.
#[inline]
fn wrapped(turns: f64) -> f64 {
    let within = turns - nearest_whole(turns);
    if within == -0.5 { 0.5 } else { within }
}

impl Keyframe {
    fn at_rest(Target { strength, heading }: Target, phases: [u64; 4]) -> Self {
        Self { strength: Eased::at_rest(strength), heading: Eased::at_rest(heading), phases }
    }

    #[inline]
    fn rests_at(&self, target: Target) -> bool {
        self.strength == Eased::at_rest(target.strength)
            && self.heading == Eased::at_rest(target.heading)
    }
}

impl Track {
    /// Creates a track that continues from `anchor`.
    pub(super) fn new(
        seed: u64,
        response: &Response,
        gusts: &Gusts,
        target: Target,
        anchor: TrackStep,
    ) -> Self {
        let strength_easing = Easing::new(1.0, response.strength);
        let heading_easing = Easing::new(0.5, response.direction);
        let gusts = Schedule::new(seed, gusts);
        Self { target, anchor, latest: anchor, strength_easing, heading_easing, gusts }
    }

    /// Restarts the track at `step`, as if the wind `steady` had blown since step 0, and the phases
    /// had started there as `phases`.
    pub(super) fn begin(
        &mut self,
        step: i64,
        steady: Target,
        phases: [u64; 4],
        pace: &impl PhaseSpeeds,
    ) {
        let first = self.coast(Keyframe::at_rest(steady, phases), 0, step, pace);
        self.anchor = TrackStep { step, ends: [first, self.next(first, step, pace)] };
        self.latest = self.anchor;
    }

    pub(super) fn target(&self) -> Target {
        self.target
    }

    pub(super) fn anchor(&self) -> TrackStep {
        self.anchor
    }

    /// Changes the target during a step.
    pub(super) fn set_target(&mut self, step: i64, target: Target, pace: &impl PhaseSpeeds) {
        if step != self.anchor.step {
            self.seek(step, pace);
            self.anchor = self.latest;
        } else if step != self.latest.step {
            self.latest = self.anchor;
        }
        self.target = target;
    }

    /// Jumps to the target without easing. The phases continue.
    pub(super) fn preroll(&mut self, step: i64, pace: &impl PhaseSpeeds) {
        self.seek(step, pace);
        self.latest.ends =
            self.latest.ends.map(|keyframe| Keyframe::at_rest(self.target, keyframe.phases));
        self.anchor = self.latest;
    }

    /// Advances the phases from step `from` to step `to`, with the keyframe's strength and heading
    /// held constant. During a gust, the speeds are interpolated linearly toward those of the
    /// strongest gust.
    #[inline]
    fn coast(
        &mut self,
        mut keyframe: Keyframe,
        from: i64,
        to: i64,
        pace: &impl PhaseSpeeds,
    ) -> Keyframe {
        let (strength, heading) = (keyframe.strength.value, keyframe.heading.value);
        let steady = pace.speeds(strength, heading);
        let peak = pace.speeds(self.gusts.peak(strength), heading);
        let before = self.gusts.amount(from * STEP);
        let blown = self.gusts.amount(to * STEP).wrapping_sub(before);
        let per_step = |speed: f32, bits: u32| {
            (speed * ((1u64 << bits) as f64 * STEP_SECONDS) as f32) as i64 as u64
        };
        for (index, phase) in keyframe.phases.iter_mut().enumerate() {
            let gained =
                per_step(peak[index] - steady[index], 32 - AMOUNT_BITS).wrapping_mul(blown);
            let run = per_step(steady[index], 32).wrapping_mul((to - from) as u64);
            *phase = phase.wrapping_add(run).wrapping_add(gained);
        }
        keyframe
    }

    #[inline]
    fn next(&mut self, mut keyframe: Keyframe, step: i64, pace: &impl PhaseSpeeds) -> Keyframe {
        let Target { strength, heading } = self.target;
        let ahead = strength - keyframe.strength.value;
        keyframe.strength = self.strength_easing.step(keyframe.strength, strength, ahead);
        keyframe.strength.value = keyframe.strength.value.clamp(0.0, 1.0);
        let ahead = wrapped(heading - keyframe.heading.value);
        keyframe.heading = self.heading_easing.step(keyframe.heading, heading, ahead);
        if keyframe.heading.rate != 0.0 {
            keyframe.heading.value = wrapped(keyframe.heading.value);
        }
        self.coast(keyframe, step, step + 1, pace)
    }

    #[inline]
    fn seek(&mut self, step: i64, pace: &impl PhaseSpeeds) {
        if step != self.latest.step {
            self.go_to(step, pace);
        }
    }

    fn go_to(&mut self, step: i64, pace: &impl PhaseSpeeds) {
        if step < self.anchor.step {
            // The history before the last command is not stored, so extend the wind of that moment
            // backward.
            let TrackStep { step: from, ends: [found, _] } = self.anchor;
            let ends = [step, step + 1].map(|to| self.coast(found, from, to, pace));
            self.latest = TrackStep { step, ends };
            return;
        }
        if !(self.anchor.step..=step).contains(&self.latest.step) {
            self.latest = self.anchor;
        }
        while self.latest.step < step {
            let (mut at, mut keyframe) = (self.latest.step + 1, self.latest.ends[1]);
            if at < step && keyframe.rests_at(self.target) {
                (at, keyframe) = (step, self.coast(keyframe, at, step, pace));
            }
            self.latest = TrackStep { step: at, ends: [keyframe, self.next(keyframe, at, pace)] };
        }
    }

    #[inline]
    pub(super) fn read(&mut self, time: Instant, pace: &impl PhaseSpeeds) -> Reading {
        self.seek(time.step, pace);
        let [from, to] = &self.latest.ends;
        let steady = lerp([from.strength.value, to.strength.value], time.share);
        let phase = |index: usize| {
            let grown = to.phases[index].wrapping_sub(from.phases[index]) as i64;
            from.phases[index].wrapping_add((grown as f64 * time.share) as i64 as u64)
        };
        Reading {
            heading: from.heading.value
                + wrapped(to.heading.value - from.heading.value) * time.share,
            phases: [phase(0), phase(1), phase(2), phase(3)],
            strength: lerp([steady, self.gusts.peak(steady)], self.gusts.level(time.micros)),
        }
    }
}
