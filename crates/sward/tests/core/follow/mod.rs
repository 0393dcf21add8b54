//! Following the ground.

mod actors_and_levels;
mod anchors;
mod complaints;
mod edges;
mod groups;
mod layers;
mod rule;
mod scheduling;

use std::time::Duration;

use sward::*;

use crate::fixtures::stepping_clock;

/// A `Follow` without a world, with the ground and the groups that its host owns.
struct Host {
    ground: Ground,
    groups: Vec<Vec<Transform>>,
    follow: Follow,
}

impl Host {
    /// Each group is tracked under its index, and settled.
    fn new(ground: Ground, groups: Vec<Vec<Transform>>, def: &GroupDef) -> Self {
        let mut follow_def = FollowDef::default();
        (follow_def.clock, follow_def.budget) = (stepping_clock(), Duration::from_micros(500));
        let mut host = Self { follow: Follow::new(ground.cursor(), follow_def), ground, groups };
        for (key, transforms) in (0..).zip(&host.groups) {
            host.follow.track(key, transforms, def).unwrap();
        }
        host.settle();
        host
    }

    fn tick(&mut self) -> Vec<FollowEvent> {
        self.follow.tick(&mut self.groups);
        // Some tests change the transforms without saying so, so those are left out.
        self.follow.check_invariants(&mut ());
        self.follow.events().to_vec()
    }

    /// Ticks until there is no work, and returns the events of all those ticks.
    fn settle(&mut self) -> Vec<FollowEvent> {
        let mut events = self.tick();
        while self.follow.has_work() {
            events.extend(self.tick());
        }
        events
    }

    /// Returns a group's shown instances, sorted by id.
    fn shown(&self, key: usize) -> Vec<Transform> {
        let mut shown = self.groups[key][..self.follow.group(key as u64).unwrap().shown()].to_vec();
        shown.sort_by_key(|transform| transform.id);
        shown
    }
}

/// One instance on each whole meter of a square from zero, `above` the height 0.
fn rows(side: u64, above: f64) -> Vec<Transform> {
    let at = |id: u64| Transform::new(id, [(id % side) as f64, above, (id / side) as f64]);
    (0..side * side).map(|id| at(id).with_yaw(id as f64 * 37.0)).collect()
}

fn group_def(change: impl FnOnce(&mut FollowRule)) -> GroupDef {
    let mut def = GroupDef::default();
    change(&mut def.rule);
    def
}

/// The id and the reason of each instance that was hidden or restored, by id.
fn flips(events: &[FollowEvent]) -> Vec<(u64, Reason)> {
    let flip = |event: &FollowEvent| match *event {
        FollowEvent::Hidden { transform, reason, .. }
        | FollowEvent::Restored { transform, reason, .. } => Some((transform.id, reason)),
        _ => None,
    };
    let mut flips: Vec<_> = events.iter().filter_map(flip).collect();
    flips.sort_by_key(|&(id, _)| id);
    flips
}

/// What the events say has moved, where it stands now.
fn moves(events: &[FollowEvent]) -> Vec<(Owner, Transform)> {
    let moved = |event: &FollowEvent| match *event {
        FollowEvent::Moved { owner, transform, .. } => Some((owner, transform)),
        _ => None,
    };
    events.iter().filter_map(moved).collect()
}

/// A plane through zero that rises by some degrees along X, from -32 to 32.
fn slope(degrees: f64) -> Vec<f32> {
    (0..65 * 65).map(|at| (f64::from(at % 65 - 32) * degrees.to_radians().tan()) as f32).collect()
}

/// Degrees between a rotation's up and the vertical.
fn tilt(rotation: [f32; 4]) -> f64 {
    let [x, y, z] = crate::fixtures::turned(rotation, [0.0, 1.0, 0.0]);
    x.hypot(z).atan2(y).to_degrees()
}
