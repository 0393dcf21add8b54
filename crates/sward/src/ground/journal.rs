//! Tells any number of readers which tiles have changed.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::Ground;
use super::tile::{SIDE, TILE};
use super::tiles::{FreeQueue, Touched};
use crate::math::grid::Block;
use crate::math::rect::Rect;
use crate::tick::agenda::{Agenda, WorkItem, WorkKind};

pub(super) const DEFAULT_CAPACITY: usize = 4096;

/// The part of one tile that has changed. A tile is 64 by 64 quads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileChange {
    /// The tile's column and row. Its first sample is at 64 times these.
    pub tile: [i32; 2],
    /// The column and row of the first sample of a rectangle that holds all that changed. A sample
    /// on the border between tiles is reported for each.
    pub first: [i32; 2],
    /// That rectangle's columns and rows.
    pub size: [u32; 2],
    /// The world's `[x0, z0, x1, z1]` around the tile's quads that touch those samples.
    pub area: [f64; 4],
    /// Whether authored ground was loaded or unloaded here. If not, there were only edits.
    pub loaded: bool,
}

impl TileChange {
    /// `None` for a tile beyond the ground's edge, which only repeats the samples on that edge.
    pub(super) fn new(
        ground: &Ground,
        tile: [i32; 2],
        samples: Block,
        loaded: bool,
    ) -> Option<Self> {
        let own = Block { first: tile.map(|at| at * TILE), size: [SIDE; 2] }
            .intersection(&ground.all_samples());
        let Block { first, size } = samples.intersection(&own);
        let around = Block { first: first.map(|at| at - 1), size: size.map(|side| side + 2) }
            .intersection(&own);
        let last = [0, 1].map(|axis| around.end(axis) as i32 - 1);
        let [min, max] = [around.first, last].map(|sample| ground.position_of(sample));
        let area = Rect { min, max }.sides();
        let size = size.map(|side| side as u32);
        own.size.iter().all(|&side| side > 1).then_some(Self { tile, first, size, area, loaded })
    }

    pub(super) fn samples(&self) -> Block {
        Block { first: self.first, size: self.size.map(|side| side as usize) }
    }
}

/// What has happened to the ground since a cursor last read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroundChanges {
    /// A snapshot with all these changes in it, and no later one.
    pub ground: Ground,
    /// Oldest first. A tile may come more than once.
    pub tiles: Vec<TileChange>,
    /// The journal no longer holds all that this cursor missed, and `tiles` is empty. Take
    /// everything from `ground` anew; later reads go on from there.
    pub fell_behind: bool,
    /// Whether loading or unloading is among what was missed.
    pub(crate) missed_a_load: bool,
}

struct Journal {
    /// How many entries there have ever been.
    end: AtomicU64,
    state: Mutex<JournalState>,
}

struct JournalState {
    latest: Ground,
    /// The last entries before `end`.
    entries: VecDeque<TileChange>,
    /// By tile, the entries that no cursor has read, into which another change can be merged.
    unread: FxHashMap<[i32; 2], u64>,
    /// One more than the last entry that told of loading.
    loads_end: u64,
    /// For the next change to free.
    handed_back: Vec<FreeQueue>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A ground's link to its journal. The cursors own that, so with none an edit records nothing.
#[derive(Default)]
pub(super) struct JournalLink(Mutex<Weak<Journal>>);

impl Ground {
    /// A new reader of the changes that are made to this ground from now on. Dropping it releases
    /// it. A clone of the ground has a journal of its own.
    ///
    /// ```
    /// let mut ground = sward::Ground::flat(Default::default(), 0.0)?;
    /// let mut physics = ground.cursor();
    /// ground.edit().raise([10.0, 10.0], 4.0, -1.5)?;
    ///
    /// let changes = physics.read().unwrap();
    /// assert_eq!(changes.tiles[0].area, [6.0, 6.0, 14.0, 14.0]);
    /// assert_eq!(changes.ground.sample([10.0, 10.0]).unwrap().height, -1.5);
    /// assert!(physics.read().is_none());
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn cursor(&self) -> GroundCursor {
        let mut link = locked(&self.journal.0);
        let journal = link.upgrade().unwrap_or_else(|| {
            let (entries, unread, handed_back) = Default::default();
            let state =
                JournalState { latest: self.clone(), entries, unread, loads_end: 0, handed_back };
            Arc::new(Journal { end: AtomicU64::new(0), state: Mutex::new(state) })
        });
        *link = Arc::downgrade(&journal);
        locked(&journal.state).unread.clear();
        GroundCursor { next: journal.end.load(Ordering::Acquire), journal }
    }

    /// How many cursors are reading its changes.
    pub fn cursor_count(&self) -> usize {
        locked(&self.journal.0).strong_count()
    }

    /// Shows a finished change to the cursors, all of it at once.
    pub(super) fn publish(&self, touched: Touched, loaded: bool) {
        let Some(journal) = locked(&self.journal.0).upgrade() else { return };
        let mut guard = locked(&journal.state);
        let state = &mut *guard;
        let mut end = journal.end.load(Ordering::Relaxed);
        for (tile, samples) in touched {
            let Some(change) = TileChange::new(self, tile, samples, loaded) else { continue };
            let number = *state.unread.entry(tile).or_insert(end);
            if number == end {
                state.entries.push_back(change);
                end += 1;
            } else {
                let at = state.entries.len() - (end - number) as usize;
                let old = &mut state.entries[at];
                let both = samples.union(&old.samples());
                *old = TileChange::new(self, tile, both, loaded || old.loaded).unwrap_or(change);
            }
            if loaded {
                state.loads_end = state.loads_end.max(number + 1);
            }
            while state.entries.len() > self.journal_capacity {
                let number = end - state.entries.len() as u64;
                let Some(TileChange { tile, .. }) = state.entries.pop_front() else { break };
                if state.unread.get(&tile) == Some(&number) {
                    state.unread.remove(&tile);
                }
            }
        }
        let outdated = (
            std::mem::replace(&mut state.latest, self.clone()),
            std::mem::take(&mut state.handed_back),
        );
        journal.end.store(end, Ordering::Release);
        // Freeing its tiles can take long, and a reader may be in a tick.
        drop(guard);
        drop(outdated);
    }
}

/// One reader's place in a ground's change journal. It may live on any thread, and a clone reads
/// on from the same place.
#[derive(Clone)]
pub struct GroundCursor {
    journal: Arc<Journal>,
    next: u64,
}

impl GroundCursor {
    /// Whether [`read`](Self::read) has anything to tell. One atomic load.
    #[inline]
    pub fn has_changes(&self) -> bool {
        self.journal.end.load(Ordering::Acquire) != self.next
    }

    /// The changes since the last read, if there are any.
    pub fn read(&mut self) -> Option<GroundChanges> {
        if !self.has_changes() {
            return None;
        }
        let mut state = locked(&self.journal.state);
        let end = self.journal.end.load(Ordering::Relaxed);
        let first = usize::try_from(end - self.next).ok();
        let first = first.and_then(|count| state.entries.len().checked_sub(count));
        let changes = GroundChanges {
            ground: state.latest.clone(),
            tiles: first.map_or(Vec::new(), |at| state.entries.range(at..).copied().collect()),
            fell_behind: first.is_none(),
            missed_a_load: first.is_none() && state.loads_end > self.next,
        };
        state.unread.clear();
        self.next = end;
        Some(changes)
    }

    /// Leaves old snapshots for the editor to free, if they come faster than ticks can.
    pub(crate) fn hand_back(&self, free_queue: &mut FreeQueue) {
        if free_queue.snapshots > 4 && !free_queue.is_empty() {
            locked(&self.journal.state).handed_back.push(std::mem::take(free_queue));
        }
    }

    /// A snapshot of the ground as it is now, which may be ahead of what has been read.
    pub fn ground(&self) -> Ground {
        locked(&self.journal.state).latest.clone()
    }
}

impl std::fmt::Debug for GroundCursor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GroundCursor").field("has_changes", &self.has_changes()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_that_fell_behind_knows_exactly_whether_it_missed_a_load() {
        let mut ground = Ground::flat(Default::default(), 0.0).unwrap();
        ground.edit().set_journal_capacity(2);
        let before = ground.cursor();
        ground.edit().load_heights([9, 9], 1, &[1.0]).unwrap();
        let after = ground.cursor();
        for column in 1..=3 {
            ground.edit().write_heights([64 * column + 9, 9], 1, &[1.0]).unwrap();
        }
        let reads = [before, after].map(|mut cursor| cursor.read().unwrap());
        assert_eq!(
            reads.map(|changes| (changes.fell_behind, changes.missed_a_load)),
            [(true, true), (true, false)]
        );
    }
}

impl GroundChanges {
    /// Queues the changed tiles as work, or the whole ground if too much has changed.
    pub(crate) fn add_to<K: Copy + Ord>(&self, agenda: &mut Agenda<K>, now: Duration) {
        let tiles = self.tiles.iter().map(|change| WorkItem {
            kind: WorkKind::Ground { tile: Some(change.tile), loaded: change.loaded },
            area: self.ground.reach_of(change),
            since: now,
        });
        if self.fell_behind || !agenda.add_all(tiles) {
            let loaded = self.missed_a_load || self.tiles.iter().any(|tile| tile.loaded);
            agenda.add(WorkKind::Ground { tile: None, loaded }, now);
        }
    }
}
