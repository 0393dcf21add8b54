//! The steps of a tick. It shares one budget between streaming, revising edited chunks, following
//! groups and actors, and colliders.

use std::time::Duration;

use super::OwnedGroup;
use crate::base::{Handle, Slab};
use crate::follow::TransformSource;
use crate::tick::Budget;
use crate::tick::budget;
use crate::{GroundChanges, Groups, Owner, Transform, World};

/// The percentage of the budget that streaming gets in a tick that also has edits or registrations.
const STREAMING_SHARE: u32 = 40;
/// The percentage that standing rows and groups on the ground gets in a tick that has other work.
const STANDING_SHARE: u32 = 25;
/// Colliders are updated last, so that they see what the tick has done. If viewers are waiting for
/// theirs, streaming and following stop at this percentage.
const BESIDE_COLLIDERS: u32 = 65;

/// The host's groups and the world's placed groups, for `Follow` to write to during a tick.
pub(super) struct AllGroups<'a> {
    pub(super) host: &'a mut dyn Groups,
    pub(super) placed: &'a mut Slab<OwnedGroup>,
}

impl TransformSource for AllGroups<'_> {
    fn transforms_of(&mut self, owner: Owner) -> Option<&mut [Transform]> {
        match owner {
            Owner::Group(key) => self.host.transforms(key),
            Owner::Placed(id) => Some(&mut self.placed.get_mut(id.0)?.transforms),
            _ => None,
        }
    }
}

impl World {
    pub(super) fn has_ground_changes(&self) -> bool {
        self.cursor.has_changes() || self.follows != self.follow.is_on()
    }

    /// The body of a tick that may have something to do. `started` is when the tick began, if the
    /// clock has been read already.
    pub(super) fn work(&mut self, groups: &mut dyn Groups, started: Option<Duration>) {
        scope!("sward::tick");
        self.follow.resume_missing(&mut AllGroups { host: groups, placed: &mut self.placed });
        if !self.has_work() {
            self.follow.begin(true);
            return self.follow.end(Duration::ZERO);
        }
        let clock = self.clock.clone();
        let mut budget = Budget::start(&*clock, self.budget_left());
        if let Some(started) = started {
            budget.count_from(started);
        }
        let changes = self.take_loads();
        if self.runs.has_work() {
            let is_alone =
                changes.is_none() && self.stream.is_idle() && self.follow.oldest().is_none();
            self.runs.hurry_near(self.stream.watched_points());
            budget
                .run(if is_alone { BESIDE_COLLIDERS } else { STANDING_SHARE }, || self.stand_one());
        }
        self.read_journal(changes, true, budget.started());
        let follows = self.follow.oldest().or(self.stream.oldest_edit()).is_some();
        budget.run(budget::TIDYING / 2, || self.follow.tidy_one());
        budget
            .run(budget::TIDYING, || self.stream.apply_one_removal(self.follow.events_with_room()));
        budget.run(budget::TIDYING, || self.stream.find_edited_one());
        let collides = self.has_collider_work();
        let share = if follows {
            STREAMING_SHARE
        } else if collides {
            BESIDE_COLLIDERS
        } else {
            100
        };
        budget.run(budget::TIDYING, || self.carry_one_rider());
        self.stream.stream_surfaces(&mut budget, share, self.follow.events_with_room());
        self.stream.stream_within(&mut budget, share);
        let last_start = if collides { BESIDE_COLLIDERS } else { budget::ALL };
        budget.run(last_start, || self.follow_one(groups));
        budget.run(budget::ALL, || self.carry_one_rider());
        self.stream.catch_up_with_surfaces(self.follow.events_with_room());
        self.stream.end();
        self.note_solid_changes();
        budget.run(budget::ALL, || self.queue_one_change());
        budget.run(budget::ALL, || self.update_one_viewer());
        self.follow.end(budget.elapsed());
    }

    /// Reads the ground's new changes, and tells the placed groups and rows where it was loaded.
    fn take_loads(&mut self) -> Option<GroundChanges> {
        let changes = self.cursor.read()?;
        self.adjust_to_loaded_ground(&changes);
        self.adjust_water_to(&changes);
        self.runs.note_loads(&changes);
        Some(changes)
    }

    /// Passes the ground's new changes to `Follow` and the streamer. It first begins the list of
    /// follow events, which then includes what this call has done to the placed groups so far.
    fn read_journal(&mut self, changes: Option<GroundChanges>, is_tick: bool, now: Duration) {
        self.follow.begin(is_tick);
        self.follow.read_journal(now);
        if let Some(changes) = changes {
            self.stream.take_changes(changes, &self.cursor, self.follows, now);
        }
        if std::mem::replace(&mut self.follows, self.follow.is_on()) != self.follows {
            self.stream.replace_edits(self.followed_ground(), now);
        }
    }

    /// Takes one step of following groups and actors, or of revising chunks, whichever has waited
    /// longer. Returns the cost.
    fn follow_one(&mut self, groups: &mut dyn Groups) -> Option<usize> {
        match (self.follow.oldest(), self.stream.oldest_edit()) {
            (Some(placed), scattered) if scattered.is_none_or(|since| placed <= since) => {
                self.follow.step(&mut AllGroups { host: groups, placed: &mut self.placed })
            }
            _ => self
                .stream
                .revise_one(self.follow.events_with_room())
                .or_else(|| self.follow.tidy_one()),
        }
    }

    /// Blocks until the chunks on surfaces that one watcher needs are current, or all of them.
    pub(super) fn settle_surfaces(&mut self, watcher: Option<Handle>) {
        while self.carry_one_rider().is_some() {}
        self.stream.settle_surfaces(watcher, self.follow.events_with_room());
    }

    /// Begins a blocking call, by applying every waiting edit to the resident chunks.
    pub(super) fn apply_edits(&mut self) {
        self.stream.begin(false);
        self.colliders.table.log.begin(false, |_| {});
        let changes = self.take_loads();
        while self.stand_one().is_some() {}
        self.read_journal(changes, false, self.clock.now());
        while self.stream.find_edited_one().is_some() {}
        while self.stream.revise_one(self.follow.events_with_room()).is_some() {}
    }
}
