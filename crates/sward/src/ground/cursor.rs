//! Cursors, through which any number of readers learn which tiles of a ground have changed.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::journal::{Journal, JournalState, locked};
use super::{FreeQueue, Ground, TileChange, Touched};
use crate::tick::agenda::{Agenda, WorkItem, WorkKind};

/// What has happened to the ground since a cursor last read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroundChanges {
    /// A snapshot of the ground that has all these changes, and no later ones.
    pub ground: Ground,
    /// The tiles that changed, oldest first. A tile may be listed more than once.
    pub tiles: Vec<TileChange>,
    /// True if the cursor missed more changes than the journal remembers. `tiles` is then empty,
    /// and you must reread everything from `ground`. Later reads continue from that snapshot.
    pub fell_behind: bool,
    /// Whether the changes that the cursor missed include loading or unloading.
    pub(crate) missed_a_load: bool,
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

impl Ground {
    /// Creates a cursor, which reads the changes made to this ground from now on. Use one to keep a
    /// physics engine or a navmesh up to date, and drop it when you are done. A clone of the ground
    /// has its own journal, so the cursor does not see changes to clones.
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

    /// The number of cursors that exist for this ground.
    pub fn cursor_count(&self) -> usize {
        locked(&self.journal.0).strong_count()
    }

    /// Adds a finished change to the journal, so that cursors see all of it at once.
    pub(super) fn publish(&self, touched: Touched, loaded: bool) {
        let Some(journal) = locked(&self.journal.0).upgrade() else { return };
        let mut guard = locked(&journal.state);
        let state = &mut *guard;
        let mut end = journal.end.load(Ordering::Relaxed);
        for (tile, samples) in touched {
            let Some(change) = self.tile_change(tile, samples, loaded) else { continue };
            let number = *state.unread.entry(tile).or_insert(end);
            if number == end {
                state.entries.push_back(change);
                end += 1;
            } else {
                let at = state.entries.len() - (end - number) as usize;
                let old = &mut state.entries[at];
                let both = samples.union(&old.samples());
                *old = self.tile_change(tile, both, loaded || old.loaded).unwrap_or(change);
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
        let earlier = std::mem::replace(&mut state.latest, self.clone());
        let outdated = (earlier, std::mem::take(&mut state.handed_back));
        journal.end.store(end, Ordering::Release);
        // Unlock first: freeing old tiles can be slow, and a reader may be waiting in a tick.
        drop(guard);
        drop(outdated);
    }
}

/// One reader's position in a ground's journal of changes. Get one from [`Ground::cursor`]. It can
/// be used on any thread, and a clone continues from the same position.
#[derive(Clone)]
pub struct GroundCursor {
    journal: Arc<Journal<Ground>>,
    next: u64,
}

impl GroundCursor {
    /// Whether [`read`](Self::read) would return any changes. This costs one atomic load.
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

    /// Passes old snapshots to the thread that edits, for it to free, if they pile up faster than
    /// ticks can free them.
    pub(crate) fn hand_back(&self, free_queue: &mut FreeQueue) {
        if free_queue.snapshots > 4 && !free_queue.is_empty() {
            locked(&self.journal.state).handed_back.push(std::mem::take(free_queue));
        }
    }

    /// A snapshot of the latest ground. It may have changes that this cursor has not read yet.
    pub fn ground(&self) -> Ground {
        locked(&self.journal.state).latest.clone()
    }
}

impl std::fmt::Debug for GroundCursor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GroundCursor").field("has_changes", &self.has_changes()).finish()
    }
}

impl FreeQueue {
    /// Takes a snapshot that its reader no longer needs.
    pub(crate) fn add(&mut self, snapshot: Ground) {
        self.add_tiles(snapshot.tiles);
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
