//! Benders, such as characters, push grass aside and leave a trail along which it springs back.
//!
//! Plants have no state. Instead, a bender records its position at regular times. The line between
//! two such marks presses plants down, and presses less as the marks get older.

use std::collections::BTreeMap;

use super::{Micros, Push, micros, seconds};
use crate::base::Check;
use crate::limits;
use crate::math::{smoothstep, unit_vector};

/// The recovery time is divided into this many gaps between marks.
const GAPS: i64 = 8;
/// A new bender fades in over this time.
const ARRIVAL: Micros = 150_000;
/// A bender that moves faster than this many meters a second counts as teleported.
const TOP_SPEED: f64 = 60.0;

/// Something that pushes plants aside as it moves through them, such as a character or a wheel.
/// Each mesh's [`trample`](crate::WindProfile::trample) sets how far its plants yield.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bender {
    /// The world position of its feet.
    pub position: [f64; 3],
    /// The bender moves plants within this many meters, and flattens those within half of that.
    pub radius: f64,
    /// The seconds that a plant takes to come to rest after the bender has left it. Default: 1.5.
    pub recovery: f64,
}

impl Bender {
    /// Creates a bender with the default recovery time.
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

/// A time, and where a bender was at that time.
pub(super) type TrailMark = (Micros, [f64; 3]);

/// A bender, and the path that it has taken.
#[derive(Clone)]
pub(super) struct Trail {
    pub(super) bender: Bender,
    pub(super) since: Micros,
    /// The time of the bender's last command.
    pub(super) moved: Micros,
    /// Where the bender was before that command, newest first.
    pub(super) marks: [TrailMark; GAPS as usize + 1],
}

/// How far a plant is pressed down. `age` is the time since the bender left it, as a fraction of
/// the recovery time. The plant stays down for one gap, rises, swings a little past upright, and
/// settles.
fn pressed(age: f64) -> f64 {
    let x = ((age * GAPS as f64 - 1.0) / (GAPS - 1) as f64).clamp(0.0, 1.0);
    (1.0 - x) * (1.0 - x * x) * unit_vector(0.75 * x * (0.5 + 0.5 * x))[0]
}

/// The vector from one point to another, and its length.
fn between(from: [f64; 3], to: [f64; 3]) -> ([f64; 3], f64) {
    let line = [0, 1, 2].map(|axis| to[axis] - from[axis]);
    (line, line.iter().map(|part| part * part).sum::<f64>().sqrt())
}

impl Trail {
    /// Whether the bender could have walked to `position` by `time`. At most 0.2 s count as
    /// walking, because it may have stood still for most of a long wait.
    fn can_reach(&self, position: [f64; 3], time: Micros) -> bool {
        let most = self.bender.radius + TOP_SPEED * seconds(time - self.moved).min(0.2);
        self.moved <= time && between(self.bender.position, position).1 <= most
    }
    fn new(at: Micros, bender: Bender) -> Self {
        Self { bender, since: at, moved: at, marks: [(at, bender.position); _] }
    }

    /// Adds the marks that are due before `time`, at the position of the bender's last command.
    fn stay_until(&mut self, time: Micros) {
        let gap = self.bender.gap();
        let last = (time - 1).div_euclid(gap);
        for due in ((self.moved - 1).div_euclid(gap) + 1).max(last - GAPS)..=last {
            self.marks.rotate_right(1);
            self.marks[0] = (due * gap, self.bender.position);
        }
        self.moved = time;
    }

    /// Appends a push for each piece of the trail, from the bender back to its oldest mark.
    fn read(&self, time: Micros, pushes: &mut Vec<Push>) {
        let mut newer = (self.moved, self.bender.position);
        let mut marks = self.marks.iter().copied().peekable();
        while let Some(mut older) = marks.next() {
            // Marks at which the bender stood still are merged into one piece.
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
        let push = if length < 1e-9 {
            Push::new(newer.1, radius, [0.0, 1.0, 0.0], [weights[1]; 2])
        } else {
            // Plants fall in the direction of travel as well as to the side.
            let flow = [0.7 * (length / radius).min(1.0), 1.0, 0.0];
            Push::new(older.1, radius, flow, weights).along(line, length)
        };
        pushes.push(push.bending(share));
    }
}

#[derive(Clone, Default)]
pub(super) struct Benders {
    pub(super) present: BTreeMap<u64, Trail>,
    /// The trails of benders that were removed or teleported.
    pub(super) left: Vec<Trail>,
    pub(super) last_removal: Micros,
}

impl Benders {
    /// The earliest time that a late command for `key` may have, and still give the same result as
    /// if it had come on time.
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

    /// Appends the pushes of all trails at `time`, and drops the trails that have recovered.
    pub(super) fn read(&mut self, time: Micros, pushes: &mut Vec<Push>) {
        self.left.retain(|trail| seconds(time - trail.moved) < trail.bender.recovery);
        for mut trail in self.present.values().cloned() {
            trail.stay_until(time);
            trail.read(time, pushes);
        }
        self.left.iter().for_each(|trail| trail.read(time, pushes));
    }
}
