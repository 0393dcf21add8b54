//! Characters that push grass aside, and the trails along which it springs back.
//!
//! No plant remembers anything. A bender leaves marks at regular times, and the line between two
//! marks presses less as they age.

use std::collections::BTreeMap;

use super::push::Push;
use super::time::{Micros, micros, seconds};
use crate::base::check::Check;
use crate::limits;
use crate::math::interpolation::smoothstep;
use crate::math::trig::unit_vector;

/// How many gaps between marks make up the time of recovery.
const GAPS: i64 = 8;
/// A bender that appears presses fully after this time.
const ARRIVAL: Micros = 150_000;
/// A bender that is faster than this, in meters a second, has been teleported.
const TOP_SPEED: f64 = 60.0;

/// Something that pushes plants aside, as far as their [`trample`](crate::WindProfile::trample)
/// lets it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bender {
    /// Where its feet are, in the world.
    pub position: [f64; 3],
    /// It moves the plants within this many meters, and flattens those within half of that.
    pub radius: f64,
    /// The seconds until a plant that it has left is still again. Default: 1.5.
    pub recovery: f64,
}

impl Bender {
    /// With the default recovery.
    pub fn new(position: [f64; 3], radius: f64) -> Self {
        Self { position, radius, recovery: 1.5 }
    }

    pub(super) fn check(&self, check: &mut Check) {
        check.coordinates("position", &self.position);
        check.numbers("radius", &[self.radius], limits::SPACING);
        check.numbers("recovery", &[self.recovery], [0.1, 600.0]);
    }

    fn gap(&self) -> Micros {
        micros(self.recovery) / GAPS
    }
}

/// Where a bender was at a time.
pub(super) type TrailMark = (Micros, [f64; 3]);

#[derive(Clone)]
pub(super) struct Trail {
    pub(super) bender: Bender,
    pub(super) since: Micros,
    /// The time of its last command.
    pub(super) moved: Micros,
    /// From before that, newest first.
    pub(super) marks: [TrailMark; GAPS as usize + 1],
}

/// How far a plant is pressed, at a share of the recovery time after it was let go. It holds for
/// a gap, rises, swings a little past upright, and settles.
fn pressed(age: f64) -> f64 {
    let x = ((age * GAPS as f64 - 1.0) / (GAPS - 1) as f64).clamp(0.0, 1.0);
    (1.0 - x) * (1.0 - x * x) * unit_vector(0.75 * x * (0.5 + 0.5 * x))[0]
}

/// The way from one point to another, and its length.
fn between(from: [f64; 3], to: [f64; 3]) -> ([f64; 3], f64) {
    let line = [0, 1, 2].map(|axis| to[axis] - from[axis]);
    (line, line.iter().map(|part| part * part).sum::<f64>().sqrt())
}

impl Trail {
    /// Whether it could walk to a point by a time. It may have stood still for most of a long wait.
    fn can_reach(&self, position: [f64; 3], time: Micros) -> bool {
        let most = self.bender.radius + TOP_SPEED * seconds(time - self.moved).min(0.2);
        self.moved <= time && between(self.bender.position, position).1 <= most
    }
    fn new(at: Micros, bender: Bender) -> Self {
        Self { bender, since: at, moved: at, marks: [(at, bender.position); _] }
    }

    /// Leaves the marks that are due before a time, where it has stood since its last command.
    fn stay_until(&mut self, time: Micros) {
        let gap = self.bender.gap();
        let last = (time - 1).div_euclid(gap);
        for due in ((self.moved - 1).div_euclid(gap) + 1).max(last - GAPS)..=last {
            self.marks.rotate_right(1);
            self.marks[0] = (due * gap, self.bender.position);
        }
        self.moved = time;
    }

    /// Adds its pieces, from its head to its oldest mark.
    fn read(&self, time: Micros, pushes: &mut Vec<Push>) {
        let mut newer = (self.moved, self.bender.position);
        let mut marks = self.marks.iter().copied().peekable();
        while let Some(mut older) = marks.next() {
            // Standing still is one piece, however long it lasted.
            while let Some(same) = marks.next_if(|mark| mark.1 == older.1 && older.1 == newer.1) {
                older = same;
            }
            self.add_piece(older, newer, time, pushes);
            newer = older;
        }
    }

    fn add_piece(&self, older: TrailMark, newer: TrailMark, time: Micros, pushes: &mut Vec<Push>) {
        let Bender { radius, recovery, .. } = self.bender;
        let ages = [older.0, newer.0].map(|then| (seconds(time - then) / recovery).clamp(0.0, 1.0));
        let share = ages[0] - ages[1];
        if share <= 0.0 {
            return;
        }
        let arrived = smoothstep(seconds(time - self.since) / seconds(ARRIVAL));
        let weights = ages.map(|age| arrived * pressed(age));
        let (line, length) = between(older.1, newer.1);
        if length < 1e-9 {
            pushes
                .push(Push::new(newer.1, radius, [0.0, 1.0, 0.0], [weights[1]; 2]).bending(share));
        } else {
            // Plants fall the way that it went, as well as aside.
            let flow = [0.7 * (length / radius).min(1.0), 1.0, 0.0];
            pushes
                .push(Push::new(older.1, radius, flow, weights).along(line, length).bending(share));
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Benders {
    pub(super) present: BTreeMap<u64, Trail>,
    /// The trails of those that were removed or teleported.
    pub(super) left: Vec<Trail>,
    pub(super) last_removal: Micros,
}

impl Benders {
    /// A command for a key that is dated before this would not end as if it had come on time.
    pub(super) fn earliest_time(&self, key: u64) -> Micros {
        self.present.get(&key).map_or(self.last_removal, |trail| trail.moved)
    }

    pub(super) fn set(&mut self, at: Micros, key: u64, bender: Option<Bender>) {
        let old = match (bender, self.present.get_mut(&key)) {
            (Some(bender), Some(trail)) if trail.can_reach(bender.position, at) => {
                trail.stay_until(at);
                return trail.bender = bender;
            }
            (Some(bender), _) => self.present.insert(key, Trail::new(at, bender)),
            (None, _) => {
                self.last_removal = self.last_removal.max(at);
                self.present.remove(&key)
            }
        };
        if let Some(mut trail) = old {
            trail.stay_until(at);
            self.left.push(trail);
        }
    }

    /// Adds what presses at a time, and forgets the trails that have recovered.
    pub(super) fn read(&mut self, time: Micros, pushes: &mut Vec<Push>) {
        self.left.retain(|trail| seconds(time - trail.moved) < trail.bender.recovery);
        for mut trail in self.present.values().cloned() {
            trail.stay_until(time);
            trail.read(time, pushes);
        }
        self.left.iter().for_each(|trail| trail.read(time, pushes));
    }
}
