//! A queue of work for later ticks, oldest first. Requests for the same work are merged into one.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::math::Rect;

/// The most requests that may wait to be merged. Beyond that, it is less work to recheck the whole
/// world.
const MOST_UNFILED: usize = 1 << 14;

/// What must be done. `K` is for the kinds of work that only the queue's owner knows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WorkKind<K> {
    /// The ground has changed in one tile, or anywhere if `tile` is `None`. `loaded` says whether
    /// authored ground was loaded or unloaded.
    Ground {
        tile: Option<[i32; 2]>,
        loaded: bool,
    },
    Other(K),
}

/// One request for work in an area.
#[derive(Clone, Copy)]
pub(crate) struct WorkItem<K> {
    pub(crate) kind: WorkKind<K>,
    pub(crate) area: Rect,
    /// When the work was first requested.
    pub(crate) since: Duration,
}

pub(crate) struct Agenda<K> {
    /// Requests that have not been merged yet. All the tiles of a map can arrive at once, so even
    /// merging is done within the budget.
    unfiled: VecDeque<WorkItem<K>>,
    order: VecDeque<(Duration, WorkKind<K>)>,
    /// The area of each queued kind of work. It is a tree because growing a hash map would stall a
    /// tick.
    areas: BTreeMap<WorkKind<K>, Rect>,
}

impl<K> Default for Agenda<K> {
    fn default() -> Self {
        Self { unfiled: VecDeque::new(), order: VecDeque::new(), areas: BTreeMap::new() }
    }
}

impl<K: Copy + Ord> Agenda<K> {
    pub(crate) fn len(&self) -> usize {
        self.unfiled.len() + self.order.len()
    }

    pub(crate) fn oldest(&self) -> Option<Duration> {
        let unfiled = self.unfiled.front().map(|item| item.since);
        unfiled.into_iter().chain(self.order.front().map(|&(since, _)| since)).min()
    }

    /// Requests work that is not limited to an area.
    pub(crate) fn add(&mut self, kind: WorkKind<K>, now: Duration) {
        self.file(WorkItem { kind, area: Rect::WORLD, since: now });
    }

    /// Queues requests, to be merged with the rest later. Returns false, and queues nothing, if
    /// there are too many.
    pub(crate) fn add_all(&mut self, entries: impl ExactSizeIterator<Item = WorkItem<K>>) -> bool {
        let fits = self.unfiled.len() + entries.len() <= MOST_UNFILED;
        if fits {
            self.unfiled.extend(entries);
        }
        fits
    }

    /// Merges one waiting request into the queue. Returns the cost in budget units, or `None` if no
    /// request was waiting.
    pub(crate) fn file_one(&mut self) -> Option<usize> {
        let item = self.unfiled.pop_front()?;
        self.file(item);
        Some(1)
    }

    fn file(&mut self, WorkItem { kind, area, since }: WorkItem<K>) {
        match self.areas.entry(kind) {
            Entry::Occupied(mut known) => *known.get_mut() = known.get().union(&area),
            Entry::Vacant(new) => {
                new.insert(area);
                self.order.push_back((since, kind));
            }
        }
    }

    pub(crate) fn pop(&mut self) -> Option<WorkItem<K>> {
        let Some((since, kind)) = self.order.pop_front() else { return self.unfiled.pop_front() };
        Some(WorkItem { kind, area: self.areas.remove(&kind)?, since })
    }
}
