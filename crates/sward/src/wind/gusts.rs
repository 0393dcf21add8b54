//! The schedule of gusts, and the integral of their level over time.
//!
//! Each interval has one gust, and four intervals make a round. Within a round, each random
//! strength `u` is paired with `1 - u`, and so is each length. Every round therefore has the same
//! integral. The integral up to any time takes one multiplication, although the schedule never
//! repeats.

use super::{Micros, STEP_SECONDS, micros, seconds};
use crate::Gusts;
use crate::base::Hash;
use crate::math::{lerp, smoothstep};

/// An amount is an integral of the gust level over time. Its unit is one step at the level of the
/// strongest gust, and it has this many bits of fraction.
pub(super) const AMOUNT_BITS: u32 = 12;

#[derive(Clone)]
pub(super) struct Schedule {
    seed: Hash,
    interval: Micros,
    /// The most that a gust adds, as a fraction of the strength.
    most: f64,
    /// The weakest gust, as a fraction of `most`.
    weakest: f64,
    hold: [f64; 2],
    rise: f64,
    fall: f64,
    /// The reciprocals of `rise` and `fall`.
    per_second: [f64; 2],
    /// A cache of the gust that was last looked up.
    gust: Gust,
}

#[derive(Clone, Copy, Default)]
struct Gust {
    interval_start: Micros,
    /// `rises` and `falls` are the seconds into the interval at which the gust starts to rise and
    /// to fall.
    rises: f64,
    falls: f64,
    level: f64,
    amount_before: u64,
}

fn amount(level_seconds: f64) -> u64 {
    (level_seconds * (f64::from(1 << AMOUNT_BITS) / STEP_SECONDS)) as i64 as u64
}

impl Schedule {
    pub(super) fn new(seed: u64, gusts: &Gusts) -> Self {
        let Gusts { interval, strength: [least, most], hold, rise, fall } = *gusts;
        let seed = Hash::new().word(seed).text("gusts");
        let (most, weakest) = if most < 1e-9 { (0.0, 0.0) } else { (most, least / most) };
        let (interval, gust) = (micros(interval), Gust::default());
        let per_second = [1.0 / rise, 1.0 / fall];
        let schedule = Self { seed, interval, most, weakest, hold, rise, fall, per_second, gust };
        Self { gust: schedule.gust_of(0), ..schedule }
    }

    /// What a strength becomes in the strongest gust.
    #[inline]
    pub(super) fn peak(&self, strength: f64) -> f64 {
        (strength + strength * self.most).min(1.0)
    }

    #[inline(never)]
    fn gust_of(&self, index: i64) -> Gust {
        let (round, turn) = (index >> 2, index as u64 & 3);
        let draws = self.seed.word(round as u64);
        let [u, v, start] = [0, 1, 2 + turn].map(|purpose| draws.word(purpose).share());
        let level_and_hold = |u, v| (lerp([self.weakest, 1.0], u), lerp(self.hold, v));
        let of_turn = |turn: u64| {
            let pair = [(u, v), (1.0 - u, v), (u, 1.0 - v), (1.0 - u, 1.0 - v)];
            // Shuffle the four: start at any of them, and go on with a stride of 1 or 3.
            let (u, v) =
                pair[((draws.finish() >> 2 & 3) + turn * (draws.finish() & 2 | 1)) as usize % 4];
            level_and_hold(u, v)
        };
        let blown = |(level, hold): (f64, f64)| level * (hold + 0.5 * (self.rise + self.fall));
        let rounds = amount(4.0 * blown(level_and_hold(0.5, 0.5))).wrapping_mul(round as u64);
        let earlier = (0..turn).fold(0.0, |sum, earlier| sum + blown(of_turn(earlier)));
        let (level, hold) = of_turn(turn);
        let rises = start * (seconds(self.interval) - (self.rise + hold + self.fall));
        let (interval_start, falls) = (index * self.interval, rises + self.rise + hold);
        let amount_before = rounds.wrapping_add(amount(earlier));
        Gust { interval_start, rises, falls, level, amount_before }
    }

    /// Looks up the gust for `time`. Returns the seconds since it began to rise, and since it began
    /// to fall.
    #[inline]
    fn seek(&mut self, time: Micros) -> [f64; 2] {
        if !(0..self.interval).contains(&(time - self.gust.interval_start)) {
            self.gust = self.gust_of(time.div_euclid(self.interval));
        }
        let into = seconds(time - self.gust.interval_start);
        [into - self.gust.rises, into - self.gust.falls]
    }

    /// The gust level, from 0 between gusts to 1 in the strongest gust.
    #[inline]
    pub(super) fn level(&mut self, time: Micros) -> f64 {
        let ([rising, falling], [per_rise, per_fall]) = (self.seek(time), self.per_second);
        self.gust.level * (smoothstep(rising * per_rise) - smoothstep(falling * per_fall))
    }

    /// The integral of the level since time 0, wrapping.
    #[inline]
    pub(super) fn amount(&mut self, time: Micros) -> u64 {
        let under_ramp = |since: f64, length: f64, per_second: f64| match since * per_second {
            ..0.0 => 0.0,
            x @ ..1.0 => since * (x * x) * (1.0 - 0.5 * x),
            _ => since - 0.5 * length,
        };
        let ([rising, falling], [per_rise, per_fall]) = (self.seek(time), self.per_second);
        let blown =
            under_ramp(rising, self.rise, per_rise) - under_ramp(falling, self.fall, per_fall);
        self.gust.amount_before.wrapping_add(amount(self.gust.level * blown))
    }
}

#[test]
fn the_amount_is_the_sum_of_the_levels() {
    let mut schedule = Schedule::new(5, &Gusts::default());
    let (start, mut sum) = (-300_000_000, 0.0);
    let before = schedule.amount(start);
    for time in (start..900_000_000).step_by(10_000) {
        let blown = schedule.amount(time).wrapping_sub(before) as f64 / amount(1.0) as f64;
        assert!((blown - sum).abs() < 1e-3, "{blown}, not {sum}, at {time}");
        sum += 0.01 * schedule.level(time + 5000);
    }
    assert!(sum > 200.0);
}
