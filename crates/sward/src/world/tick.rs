//! Shares one budget between streaming, the scattered layers' edits, and groups and actors.

use std::time::Duration;

use super::groups::Held;
use super::{RegionId, World};
use crate::base::slab::Slab;
use crate::follow::TransformSource;
use crate::tick::budget::{self, Budget};
use crate::{Error, Groups, Owner, Transform};

/// Streaming's share of a tick that has edits or registrations to see to, in percent.
const STREAMING_SHARE: u32 = 40;
/// Revising a chunk is the longest step that there is, so none starts later than this.
const LAST_CHUNK: u32 = 72;
/// Colliders come last, to see what the tick has done.
const COLLIDERS: u32 = 95;

/// The host's groups and the world's placed groups, for `Follow` to write to during a tick.
struct AllGroups<'a> {
    host: &'a mut dyn Groups,
    placed: &'a mut Slab<Held>,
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

/// # Ticking
impl World {
    /// Does up to a budget's worth of work, and never waits for a worker. It always makes some
    /// progress, however small the budget.
    ///
    /// `seconds` is the game's time, which goes on from a [loaded](Self::load) save's. The wind
    /// advances to it, and what stands where does not depend on it.
    pub fn tick(&mut self, seconds: f64) {
        self.tick_with(seconds, &mut ());
    }

    /// [`tick`](Self::tick), for a world that also [follows](Self::follow_mut) the host's groups.
    pub fn tick_with(&mut self, seconds: f64, groups: &mut impl Groups) {
        self.has_ticked = true;
        if seconds.is_finite() {
            self.seconds = seconds;
        }
        // Without wind, an idle tick reads no clock.
        let mut started = None;
        if let Some(wind) = &mut self.wind {
            started = Some(self.clock.now());
            wind.advance(seconds);
        }
        self.stream.begin(true);
        self.colliders.log.begin(true, |_| {});
        if !self.follow.is_quiet()
            || !self.stream.is_idle()
            || self.has_news()
            || self.has_collider_work()
        {
            self.work(groups, started);
        }
    }

    fn has_collider_work(&self) -> bool {
        self.colliders.has_work(|| self.stream.has_solid_changes())
    }

    /// Makes the colliders due that what has just been done may have changed.
    fn notice_changes(&mut self) {
        if self.colliders.are_wanted() {
            if self.follow.has_changed_placed() {
                self.stream.solid_changes().add_everywhere();
            }
            self.colliders.take_changes(self.stream.solid_changes());
        }
    }

    /// Ends a blocking call.
    fn settle_colliders(&mut self) {
        self.notice_changes();
        while self.look_for_colliders().is_some() {}
    }

    pub(super) fn has_news(&self) -> bool {
        self.cursor.has_changes() || self.follows != self.follow.is_on()
    }

    /// Whether a tick would do anything.
    pub fn has_work(&self) -> bool {
        self.has_news()
            || !self.stream.is_idle()
            || self.follow.has_work()
            || self.has_collider_work()
    }

    fn work(&mut self, groups: &mut dyn Groups, started: Option<Duration>) {
        scope!("sward::tick");
        self.follow.resume_missing(&mut AllGroups { host: groups, placed: &mut self.placed });
        if !self.has_work() {
            self.follow.begin(true);
            return self.follow.end(Duration::ZERO);
        }
        let clock = self.clock.clone();
        let mut budget = Budget::start(&*clock, self.budget());
        if let Some(started) = started {
            budget.count_from(started);
        }
        self.read_journal(true, budget.started());
        let follows = self.follow.oldest().or(self.stream.oldest_edit()).is_some();
        budget.run(budget::TIDYING / 2, || self.follow.tidy_one());
        budget.run(budget::TIDYING, || self.stream.find_edited_one());
        self.stream.stream_within(&mut budget, if follows { STREAMING_SHARE } else { 100 });
        let last_start = if self.stream.oldest_edit().is_some() { LAST_CHUNK } else { budget::ALL };
        budget.run(last_start, || self.follow_one(groups));
        self.stream.end();
        self.notice_changes();
        budget.run(COLLIDERS, || self.look_for_colliders());
        self.follow.end(budget.elapsed());
    }

    /// It also begins follow's list of events, which must have those of the groups that it changes.
    fn read_journal(&mut self, is_tick: bool, now: Duration) {
        let changes = self.cursor.read();
        changes.iter().for_each(|changes| self.stand_on_loaded(changes));
        self.follow.begin(is_tick);
        self.follow.read_journal(now);
        if let Some(changes) = changes {
            self.stream.take_changes(changes, &self.cursor, self.follows, now);
        }
        if std::mem::replace(&mut self.follows, self.follow.is_on()) != self.follows {
            self.stream.replace_edits(self.followed_ground(), now);
        }
    }

    /// Takes one step of whichever work is older.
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

    /// Whether all that viewers and regions ask for is resident, and every change is applied, as
    /// far as the ground is loaded.
    pub fn is_settled(&self) -> bool {
        !self.has_news()
            && self.stream.is_settled()
            && self.follow.is_settled()
            && !self.has_collider_work()
    }

    /// Blocks until the world [is settled](Self::is_settled). This thread works too.
    pub fn settle(&mut self) {
        self.settle_with(&mut ());
    }

    /// [`settle`](Self::settle), for a world that also follows the host's groups.
    pub fn settle_with(&mut self, groups: &mut impl Groups) {
        self.apply_edits();
        self.follow.finish(&mut AllGroups { host: groups, placed: &mut self.placed });
        self.stream.settle();
        self.settle_colliders();
    }

    /// Whether all of a region's ground is loaded, and its chunks are resident and current.
    pub fn is_region_settled(&self, region: RegionId) -> Result<bool, Error> {
        Ok(self.stream.is_settled_for(region.0)?
            && !self.has_news()
            && self.stream.has_ground_for(region.0))
    }

    /// Blocks until a region [is settled](Self::is_region_settled). Its chunks go ahead of all
    /// others, and this thread works too. If some of its ground is not loaded, it does the rest
    /// and returns [`Error::MissingGround`].
    pub fn settle_region(&mut self, region: RegionId) -> Result<(), Error> {
        self.stream.is_settled_for(region.0)?;
        self.apply_edits();
        self.stream.settle_for(region.0)?;
        self.settle_colliders();
        self.stream.has_ground_for(region.0).then_some(()).ok_or(Error::MissingGround)
    }

    /// Begins a blocking call, by bringing every resident chunk in line with the ground.
    fn apply_edits(&mut self) {
        self.stream.begin(false);
        self.colliders.log.begin(false, |_| {});
        self.read_journal(false, self.clock.now());
        while self.stream.find_edited_one().is_some() {}
        while self.stream.revise_one(self.follow.events_with_room()).is_some() {}
    }
}
