//! Work that waits for a tick, oldest first. What is asked for twice is done once.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::math::rect::Rect;

/// Past this many changes that are not merged yet, looking at everything is the lesser work.
const MOST_UNFILED: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WorkKind<K> {
    /// The ground has changed in a tile, or with `None` anywhere.
    Ground {
        tile: Option<[i32; 2]>,
        loaded: bool,
    },
    Other(K),
}

#[derive(Clone, Copy)]
pub(crate) struct WorkItem<K> {
    pub(crate) kind: WorkKind<K>,
    pub(crate) area: Rect,
    /// When it was first asked for.
    pub(crate) since: Duration,
}

pub(crate) struct Agenda<K> {
    /// A whole map's tiles can come at once, so even merging them is done within the budget.
    unfiled: VecDeque<WorkItem<K>>,
    order: VecDeque<(Duration, WorkKind<K>)>,
    /// A tree, since a hash map that grows would stall a tick.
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

    /// Asks for something that is not limited to an area.
    pub(crate) fn add(&mut self, kind: WorkKind<K>, now: Duration) {
        self.file(WorkItem { kind, area: Rect::WORLD, since: now });
    }

    /// Queues entries to be merged with the rest later. Returns false, and queues nothing, if there
    /// are too many.
    pub(crate) fn add_all(&mut self, entries: impl ExactSizeIterator<Item = WorkItem<K>>) -> bool {
        let fits = self.unfiled.len() + entries.len() <= MOST_UNFILED;
        if fits {
            self.unfiled.extend(entries);
        }
        fits
    }

    /// Merges one change into the rest, and returns the cost.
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
