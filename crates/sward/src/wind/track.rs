//! The eased strength, the heading and four phases of one mesh, or of the air, through time.
//!
//! Phases are wrapping integers, so a long quiet stretch is one multiplication, with exactly the
//! result of taking its steps one by one.

use super::easing::{Eased, Easing};
use super::gusts::{AMOUNT_BITS, Schedule};
use super::time::{Instant, STEP, STEP_SECONDS};
use crate::Gusts;
use crate::Response;
use crate::math::lerp;
use crate::math::trig::nearest_whole;

/// What the phases count.
pub(super) trait Pace {
    /// How much each phase grows in a second, at a strength and a heading.
    fn speeds(&self, strength: f64, heading: f64) -> [f32; 4];
}

/// The wind that a track eases toward.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) strength: f64,
    /// In turns from +X toward +Z, from -0.5 to 0.5.
    pub(super) heading: f64,
}

/// A track where one step ends and the next begins.
#[derive(Clone, Copy, Default)]
pub(super) struct Knot {
    pub(super) strength: Eased,
    pub(super) heading: Eased,
    /// With 32 bits of fraction.
    pub(super) phases: [u64; 4],
}

/// One step of a track. A command that comes in it shapes only the steps after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Stretch {
    pub(super) step: i64,
    pub(super) ends: [Knot; 2],
}

/// A track at one instant.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// With the gust.
    pub(super) strength: f64,
    pub(super) heading: f64,
    pub(super) phases: [u64; 4],
}

#[derive(Clone)]
pub(super) struct Track {
    aim: Aim,
    /// The step of the last command. With the aim, it decides all the others.
    anchor: Stretch,
    /// The last step that was asked about.
    latest: Stretch,
    strength_easing: Easing,
    heading_easing: Easing,
    gusts: Schedule,
}

/// The same angle, within half a turn of zero. An exact half turn is positive.
#[inline]
fn wrapped(turns: f64) -> f64 {
    let within = turns - nearest_whole(turns);
    if within == -0.5 { 0.5 } else { within }
}

impl Knot {
    fn at_rest(Aim { strength, heading }: Aim, phases: [u64; 4]) -> Self {
        Self { strength: Eased::at_rest(strength), heading: Eased::at_rest(heading), phases }
    }

    #[inline]
    fn rests_at(&self, aim: Aim) -> bool {
        self.strength == Eased::at_rest(aim.strength) && self.heading == Eased::at_rest(aim.heading)
    }
}

impl Track {
    /// A track that goes on from an anchor.
    pub(super) fn new(
        seed: u64,
        response: &Response,
        gusts: &Gusts,
        aim: Aim,
        anchor: Stretch,
    ) -> Self {
        Self {
            aim,
            anchor,
            latest: anchor,
            strength_easing: Easing::new(1.0, response.strength),
            heading_easing: Easing::new(0.5, response.direction),
            gusts: Schedule::new(seed, gusts),
        }
    }

    /// Starts over at a step, as if a steady wind had blown from step 0, when it had `phases`.
    pub(super) fn begin(&mut self, step: i64, steady: Aim, phases: [u64; 4], pace: &impl Pace) {
        let first = self.coast(Knot::at_rest(steady, phases), [0, step], pace);
        self.anchor = Stretch { step, ends: [first, self.next(first, step, pace)] };
        self.latest = self.anchor;
    }

    pub(super) fn aim(&self) -> Aim {
        self.aim
    }

    pub(super) fn anchor(&self) -> Stretch {
        self.anchor
    }

    /// Takes a new aim during a step.
    pub(super) fn set_aim(&mut self, step: i64, aim: Aim, pace: &impl Pace) {
        if step != self.anchor.step {
            self.seek(step, pace);
            self.anchor = self.latest;
        } else if step != self.latest.step {
            self.latest = self.anchor;
        }
        self.aim = aim;
    }

    /// Is at its aim at once. The phases go on.
    pub(super) fn preroll(&mut self, step: i64, pace: &impl Pace) {
        self.seek(step, pace);
        self.latest.ends = self.latest.ends.map(|knot| Knot::at_rest(self.aim, knot.phases));
        self.anchor = self.latest;
    }

    /// Runs the phases from one step to another, under the knot's own wind. In a gust, the speeds
    /// go in a straight line toward those of the strongest.
    #[inline]
    fn coast(&mut self, mut knot: Knot, [from, to]: [i64; 2], pace: &impl Pace) -> Knot {
        let (strength, heading) = (knot.strength.value, knot.heading.value);
        let steady = pace.speeds(strength, heading);
        let peak = pace.speeds(self.gusts.peak(strength), heading);
        let before = self.gusts.amount(from * STEP);
        let blown = self.gusts.amount(to * STEP).wrapping_sub(before);
        let per_step = |speed: f32, bits: u32| {
            (speed * ((1u64 << bits) as f64 * STEP_SECONDS) as f32) as i64 as u64
        };
        for (index, phase) in knot.phases.iter_mut().enumerate() {
            let gained =
                per_step(peak[index] - steady[index], 32 - AMOUNT_BITS).wrapping_mul(blown);
            let run = per_step(steady[index], 32).wrapping_mul((to - from) as u64);
            *phase = phase.wrapping_add(run).wrapping_add(gained);
        }
        knot
    }

    #[inline]
    fn next(&mut self, mut knot: Knot, step: i64, pace: &impl Pace) -> Knot {
        let Aim { strength, heading } = self.aim;
        knot.strength =
            self.strength_easing.step(knot.strength, strength, strength - knot.strength.value);
        knot.strength.value = knot.strength.value.clamp(0.0, 1.0);
        knot.heading =
            self.heading_easing.step(knot.heading, heading, wrapped(heading - knot.heading.value));
        if knot.heading.rate != 0.0 {
            knot.heading.value = wrapped(knot.heading.value);
        }
        self.coast(knot, [step, step + 1], pace)
    }

    #[inline]
    fn seek(&mut self, step: i64, pace: &impl Pace) {
        if step != self.latest.step {
            self.go_to(step, pace);
        }
    }

    fn go_to(&mut self, step: i64, pace: &impl Pace) {
        if step < self.anchor.step {
            // What came before the last command is forgotten, so the wind is as that found it.
            let Stretch { step: from, ends: [found, _] } = self.anchor;
            let ends = [step, step + 1].map(|to| self.coast(found, [from, to], pace));
            self.latest = Stretch { step, ends };
            return;
        }
        if !(self.anchor.step..=step).contains(&self.latest.step) {
            self.latest = self.anchor;
        }
        while self.latest.step < step {
            let (mut at, mut knot) = (self.latest.step + 1, self.latest.ends[1]);
            if at < step && knot.rests_at(self.aim) {
                (at, knot) = (step, self.coast(knot, [at, step], pace));
            }
            self.latest = Stretch { step: at, ends: [knot, self.next(knot, at, pace)] };
        }
    }

    #[inline]
    pub(super) fn read(&mut self, time: Instant, pace: &impl Pace) -> Reading {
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
