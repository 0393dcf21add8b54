//! Local wind: fans, downdrafts, vortices and blasts.

use std::collections::BTreeMap;

use super::{Micros, Push, check_direction, seconds};
use crate::base::Check;
use crate::limits;
use crate::math::smoothstep;

/// The time over which a source fades in or out.
const FADE: Micros = 500_000;
/// How long a blast shakes each plant, in seconds.
const PULSE: f64 = 1.2;
/// How fast a blast's ring spreads, in meters a second. It is slow enough for a player to see.
const RING_SPEED: f64 = 60.0;

/// A local wind, such as a fan, which blows until it is removed.
///
/// A source acts around a line segment that starts at `position` and runs along `direction`. Its
/// effect fades smoothly to nothing at `radius` from that line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindSource {
    /// The shape of the flow.
    pub kind: WindSourceKind,
    /// The world position at which the line starts.
    pub position: [f64; 3],
    /// The direction of the line. It may have any length but zero.
    pub direction: [f64; 3],
    /// The length of the line, in meters.
    pub reach: f64,
    /// How far from the line the source acts, in meters.
    pub radius: f64,
    /// The approximate top speed of the flow, in meters a second. A negative speed reverses the
    /// flow.
    pub speed: f64,
}

/// The shape of a [`WindSource`]'s flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WindSourceKind {
    /// Blows along the line, and weakens to nothing at the line's end.
    Fan,
    /// Like `Fan`, but also spreads away from the line, as the air under a rotor does.
    Downdraft,
    /// Circles the line, counterclockwise as seen from the line's end. It also blows a little
    /// inward and along the line.
    Vortex,
}

impl WindSource {
    /// A jet of air.
    pub fn fan(
        position: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        radius: f64,
        speed: f64,
    ) -> Self {
        Self { kind: WindSourceKind::Fan, position, direction, reach, radius, speed }
    }

    /// The downwash of a rotor, which acts up to `reach` meters below `position`.
    pub fn downdraft(position: [f64; 3], reach: f64, radius: f64, speed: f64) -> Self {
        let fan = Self::fan(position, [0.0, -1.0, 0.0], reach, radius, speed);
        Self { kind: WindSourceKind::Downdraft, ..fan }
    }

    /// An upright whirlwind whose base is at `position`.
    pub fn vortex(position: [f64; 3], height: f64, radius: f64, speed: f64) -> Self {
        let fan = Self::fan(position, [0.0, 1.0, 0.0], height, radius, speed);
        Self { kind: WindSourceKind::Vortex, ..fan }
    }

    pub(super) fn check(&self, check: &mut Check) {
        let Self { position, radius, speed, .. } = *self;
        Blast { position, radius, speed }.check(check);
        check_direction(&self.direction, check);
        check.numbers("reach", &[self.reach], [0.0, limits::SPACING[1]]);
    }

    fn push(&self, level: f64) -> Push {
        let (flow, at_end) = match self.kind {
            WindSourceKind::Fan => ([1.0, 0.0, 0.0], 0.0),
            WindSourceKind::Downdraft => ([0.5, 1.1, 0.0], 0.0),
            WindSourceKind::Vortex => ([0.25, -0.25, 1.15], 1.0),
        };
        let (flow, weights) = (flow.map(|share| share * self.speed), [level, level * at_end]);
        Push::new(self.position, self.radius, flow, weights).along(self.direction, self.reach)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Blast {
    pub(super) position: [f64; 3],
    pub(super) radius: f64,
    pub(super) speed: f64,
}

impl Blast {
    pub(super) fn check(&self, check: &mut Check) {
        check.coordinates("position", &self.position);
        check.numbers("radius", &[self.radius], limits::SPACING);
        check.numbers("speed", &[self.speed], [-1000.0, 1000.0]);
    }

    fn seconds_to_rim(&self) -> f64 {
        self.radius / RING_SPEED
    }

    fn push(&self, age: f64) -> Push {
        let push = Push::new(self.position, self.radius, [0.0, 1.25 * self.speed, 0.0], [1.0; 2]);
        push.pulsing([age / PULSE, self.seconds_to_rim() / PULSE])
    }
}

/// A source that has been started.
#[derive(Clone, Copy)]
pub(super) struct Started {
    pub(super) source: WindSource,
    pub(super) since: Micros,
    /// `changed` is the time of the source's last command. `excess` is how much faster it blew at
    /// that time than the command asked for.
    pub(super) changed: Micros,
    pub(super) excess: f64,
}

/// How much of a fade that began at `since` has passed, from 0 to 1.
fn faded(since: Micros, time: Micros) -> f64 {
    (seconds(time - since) / seconds(FADE)).clamp(0.0, 1.0)
}

impl Started {
    fn speed(&self, time: Micros) -> f64 {
        // The easing is fastest at its start, so that it keeps up with a speed that is set in every
        // frame.
        let left = 1.0 - faded(self.changed, time);
        self.source.speed + self.excess * left * left
    }

    fn push(&self, time: Micros, level: f64) -> Push {
        WindSource { speed: self.speed(time), ..self.source }
            .push(level * smoothstep(faded(self.since, time)))
    }
}

/// All the local sources and blasts.
#[derive(Clone, Default)]
pub(super) struct Sources {
    pub(super) blowing: BTreeMap<u64, Started>,
    /// Sources that are fading out, each with the time of its removal.
    pub(super) stopping: Vec<(Micros, Started)>,
    pub(super) last_removal: Micros,
    pub(super) blasts: Vec<(Micros, Blast)>,
}

impl Sources {
    /// The earliest time that a late command for `key` may have, and still give the same result as
    /// if it had come on time.
    pub(super) fn earliest_time(&self, key: u64) -> Micros {
        self.blowing.get(&key).map_or(self.last_removal, |started| started.changed)
    }

    pub(super) fn set(&mut self, at: Micros, key: u64, source: Option<WindSource>) {
        let Some(source) = source else {
            self.last_removal = self.last_removal.max(at);
            return self.stopping.extend(self.blowing.remove(&key).map(|started| (at, started)));
        };
        let old = self.blowing.get(&key);
        let (since, speed) =
            old.map_or((at, source.speed), |old| (old.since.min(at), old.speed(at)));
        let excess = crate::math::flush::flush_to_f32(speed - source.speed).into();
        self.blowing.insert(key, Started { source, since, changed: at, excess });
    }

    /// Appends the pushes of all sources and blasts at `time`, and drops those that have ended.
    pub(super) fn read(&mut self, time: Micros, pushes: &mut Vec<Push>) {
        self.stopping.retain(|(removed, _)| time - removed < FADE);
        self.blasts.retain(|(at, blast)| seconds(time - at) < PULSE + blast.seconds_to_rim());
        pushes.extend(self.blowing.values().map(|started| started.push(time, 1.0)));
        for (removed, started) in &self.stopping {
            pushes.push(started.push(time, 1.0 - smoothstep(faded(*removed, time))));
        }
        pushes.extend(self.blasts.iter().map(|(at, blast)| blast.push(seconds(time - at))));
    }
}
