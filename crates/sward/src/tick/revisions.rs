//! Change counters for the items of a list, so that any number of readers can each find out what
//! has changed since they last looked, however long ago that was.

use crate::base::first_generation;

/// A counter for each item, by index, which goes up whenever the item changes.
pub(crate) struct Revisions {
    /// Tells this list from every other.
    identity: u32,
    total: u64,
    counters: Vec<u32>,
}

impl Default for Revisions {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Revisions {
    /// A new list, all of whose items are news to every reader.
    pub(crate) fn new(items: usize) -> Self {
        Self { identity: first_generation(), total: 1, counters: vec![1; items] }
    }

    /// Allocates ahead, so that a tick does not have to.
    pub(crate) fn make_room(&mut self, items: usize) {
        self.counters.reserve(items.saturating_sub(self.counters.len()));
    }

    /// Notes that an item has been added, changed or removed.
    #[inline]
    pub(crate) fn touch(&mut self, index: usize) {
        if index >= self.counters.len() {
            self.counters.resize(index + 1, 0);
        }
        self.counters[index] = self.counters[index].wrapping_add(1);
        self.total += 1;
    }
}

/// One reader's copy of the counters.
#[derive(Default)]
pub(crate) struct SeenRevisions {
    identity: Option<u32>,
    total: u64,
    counters: Vec<u32>,
}

impl SeenRevisions {
    /// Whether the last call of [`catch_up`](Self::catch_up) was for this list.
    pub(crate) fn follows(&self, list: &Revisions) -> bool {
        self.identity == Some(list.identity)
    }

    /// Whether [`catch_up`](Self::catch_up) may have anything to report.
    pub(crate) fn is_behind(&self, list: &Revisions) -> bool {
        !self.follows(list) || self.total != list.total
    }

    /// Reports the index of each item that has changed since the last call. For another list than
    /// last time, that is all of its items.
    pub(crate) fn catch_up(&mut self, list: &Revisions, mut changed: impl FnMut(usize)) {
        const RUN: usize = 64;
        if !self.follows(list) {
            *self = Self { identity: Some(list.identity), ..Self::default() };
        }
        if std::mem::replace(&mut self.total, list.total) == list.total {
            return;
        }
        self.counters.resize(list.counters.len(), 0);
        let runs = self.counters.chunks_mut(RUN).zip(list.counters.chunks(RUN)).enumerate();
        for (run, (seen, now)) in runs.filter(|(_, (seen, now))| seen != now) {
            (0..now.len()).filter(|&at| seen[at] != now[at]).for_each(|at| changed(RUN * run + at));
            seen.copy_from_slice(now);
        }
    }
}
