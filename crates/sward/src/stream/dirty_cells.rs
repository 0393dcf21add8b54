//! A queue of the cells that must be revised, grouped by chunk, oldest first.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::base::Handle;
use crate::scatter::CellSet;

/// One step revises at most this many cells, which keeps it short with any rules.
const CELLS_PER_STEP: i32 = 256;

#[derive(Default)]
pub(super) struct DirtyCells {
    /// Each chunk with the time of its first change. A chunk that changes while it is being revised
    /// is listed again, so that it cannot keep the others waiting.
    order: VecDeque<(Duration, Handle)>,
    /// The cells of the chunks whose revision has not begun. It is a tree because growing a hash map
    /// would stall a tick.
    waiting: BTreeMap<Handle, CellSet>,
    /// The cells that the first chunk has left, if its revision has begun.
    begun: Option<CellSet>,
}

impl DirtyCells {
    pub(super) fn add(&mut self, chunk: Handle, cells: &CellSet, now: Duration) {
        match self.waiting.entry(chunk) {
            Entry::Occupied(mut known) => *known.get_mut() = known.get().union(cells),
            Entry::Vacant(_) if cells.is_empty() => {}
            Entry::Vacant(new) => {
                new.insert(*cells);
                self.order.push_back((now, chunk));
            }
        }
    }

    /// Takes the cells for one step. They lie close together, in the chunk that has waited longest.
    pub(super) fn pop(&mut self) -> Option<(Handle, CellSet)> {
        let &(_, chunk) = self.order.front()?;
        let cells = self.begun.or_else(|| self.waiting.remove(&chunk))?;
        let step = cells.first_rows(CELLS_PER_STEP);
        self.begun = Some(cells.difference(&step)).filter(|rest| !rest.is_empty());
        if self.begun.is_none() {
            self.order.pop_front();
        }
        Some((chunk, step))
    }

    /// Returns the cells that one chunk has in the queue.
    pub(super) fn of(&self, chunk: Handle) -> CellSet {
        let is_first = self.order.front().is_some_and(|&(_, first)| first == chunk);
        let begun = self.begun.filter(|_| is_first).unwrap_or_default();
        self.waiting.get(&chunk).map_or(begun, |cells| cells.union(&begun))
    }

    /// Returns the number of chunks.
    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    pub(super) fn oldest(&self) -> Option<Duration> {
        self.order.front().map(|&(since, _)| since)
    }
}
