//! Keeps track of which instances must be stood on the ground again.
//!
//! The instances of rows, and of groups that stand on the ground, are handled in *runs* of a few
//! neighbors. A run becomes due when its row changes, or when ground near it is loaded or unloaded.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::base::Handle;
use crate::math::{FixedRect, IndexEntry, Rect, SpatialIndex};
use crate::{GroundChanges, PlacedId};

/// While many runs are due, those within this many meters of a viewer go first.
const NEAR_A_VIEWER: f64 = 250.0;
/// That is looked into once in this many ticks, for a few viewers and a limited number of runs.
const TICKS_BETWEEN_LOOKS: u32 = 8;
const MOST_VIEWERS: usize = 4;
const MOST_NEAR_RUNS: usize = 128;

/// What a run's instances belong to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum RunOwner {
    Row(Handle),
    Placed(PlacedId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RunKey {
    pub(crate) owner: RunOwner,
    /// In a row it is the run's first id, and in a placed group its index.
    pub(crate) number: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RunState {
    /// It is in the queue.
    Due,
    /// Each of its instances that can stand does.
    Standing,
    /// Some of its instances wait for their ground to be loaded.
    LacksGround,
}

struct RunEntry {
    /// It contains all the ground that its instances read, and their solids.
    area: FixedRect,
    state: RunState,
}

#[derive(Default)]
pub(crate) struct Runs {
    all: FxHashMap<RunKey, RunEntry>,
    index: SpatialIndex<RunKey>,
    /// It may also have runs that are done or gone.
    queue: VecDeque<RunKey>,
    /// The areas of loaded or unloaded ground whose runs are not due yet, each with how far the
    /// search for them has come.
    loads: VecDeque<(FixedRect, IndexEntry<RunKey>)>,
    ticks_until_look: u32,
}

impl Runs {
    #[inline]
    pub(crate) fn has_work(&self) -> bool {
        !self.queue.is_empty() || !self.loads.is_empty()
    }

    /// Adds a run or gives it another area, and makes it due.
    pub(crate) fn set(&mut self, key: RunKey, area: &Rect) {
        let area = FixedRect::around(area);
        match self.all.get_mut(&key) {
            Some(run) => _ = self.index.shift(key, &std::mem::replace(&mut run.area, area), &area),
            None => {
                self.all.insert(key, RunEntry { area, state: RunState::Standing });
                self.index.insert(key, &area);
            }
        }
        self.make_due(key);
    }

    pub(crate) fn make_due(&mut self, key: RunKey) {
        if let Some(run) = self.all.get_mut(&key).filter(|run| run.state != RunState::Due) {
            run.state = RunState::Due;
            self.queue.push_back(key);
        }
    }

    pub(crate) fn remove(&mut self, key: RunKey) {
        self.all.remove(&key).into_iter().for_each(|run| self.index.remove(key, &run.area));
    }

    /// Records how a run has turned out. With `None`, it no longer exists.
    pub(crate) fn finish(&mut self, key: RunKey, state: Option<RunState>) {
        match self.all.get_mut(&key).zip(state) {
            Some((run, state)) => run.state = state,
            None => self.remove(key),
        }
    }

    pub(crate) fn note_loads(&mut self, changes: &GroundChanges) {
        if self.all.is_empty() {
            return;
        }
        let loaded = changes.tiles.iter().filter(|tile| tile.loaded);
        let areas = loaded.map(|tile| changes.ground.reach_of(tile));
        let areas = areas.chain(changes.missed_a_load.then_some(Rect::WORLD));
        self.loads.extend(areas.map(|area| (FixedRect::around(&area), SpatialIndex::START)));
    }

    /// Takes one step of the search for the runs on loaded ground, and returns the cost.
    pub(crate) fn search_one(&mut self) -> Option<usize> {
        let (area, last) = self.loads.pop_front()?;
        if let Some(next @ (_, _, key)) = self.index.after(last, &area) {
            self.loads.push_front((area, next));
            key.filter(|key| self.touches(*key, &area)).inspect(|&key| self.make_due(key));
        }
        Some(2)
    }

    fn touches(&self, key: RunKey, area: &FixedRect) -> bool {
        self.all.get(&key).is_some_and(|run| run.area.intersection(area).is_some())
    }

    /// Takes a run from the queue. It may not be [due](Self::is_due) any more.
    pub(crate) fn pop(&mut self) -> Option<RunKey> {
        let key = self.queue.pop_front();
        if self.queue.is_empty() {
            self.ticks_until_look = 0;
        }
        key
    }

    pub(crate) fn is_due(&self, key: RunKey) -> bool {
        self.all.get(&key).is_some_and(|run| run.state == RunState::Due)
    }

    /// Lists the runs that touch a rectangle.
    pub(crate) fn near<'a>(&'a self, rect: &Rect) -> impl Iterator<Item = RunKey> + use<'a> {
        let area = FixedRect::around(rect);
        self.index.near(area).filter(move |&key| self.touches(key, &area))
    }

    /// Lists those of them that may lack an instance that they should have.
    pub(crate) fn unfinished_near(&self, rect: &Rect) -> impl Iterator<Item = RunKey> {
        let near = (!self.all.is_empty()).then(|| self.near(rect)).into_iter().flatten();
        near.filter(|key| !self.loads.is_empty() || self.all[key].state != RunState::Standing)
    }

    /// Moves the due runs near some viewers to the front of a long queue, nearest first.
    pub(crate) fn hurry_near(&mut self, viewers: impl Iterator<Item = [f64; 2]>) {
        if self.queue.len() < MOST_NEAR_RUNS {
            return;
        } else if let Some(fewer) = self.ticks_until_look.checked_sub(1) {
            return self.ticks_until_look = fewer;
        }
        self.ticks_until_look = TICKS_BETWEEN_LOOKS;
        let mut near = Vec::new();
        for viewer in viewers.take(MOST_VIEWERS) {
            let runs = self.near(&Rect::point(viewer).padded(NEAR_A_VIEWER)).take(MOST_NEAR_RUNS);
            let distance = |key: RunKey| self.all[&key].area.rect().distance_squared(viewer);
            near.extend(runs.filter(|&key| self.is_due(key)).map(|key| (distance(key), key)));
        }
        near.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        near.into_iter().for_each(|(_, key)| self.queue.push_front(key));
    }

    /// Panics unless the index is that of the runs, and every due run is in the queue.
    pub(crate) fn check_invariants(&self) {
        let (mut index, queued) = (SpatialIndex::default(), Vec::from_iter(&self.queue));
        let queued = rustc_hash::FxHashSet::from_iter(queued);
        for (key, run) in &self.all {
            index.insert(*key, &run.area);
            assert!(run.state != RunState::Due || queued.contains(key), "a due run is not queued");
        }
        assert!(self.index == index, "the index of runs differs from a rebuilt one");
    }
}
