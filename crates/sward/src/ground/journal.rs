//! The journal: a bounded log of the tiles that have changed. `cursor.rs` writes and reads it.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::FreeQueue;
use crate::math::Block;

pub(super) const DEFAULT_CAPACITY: usize = 4096;

/// The part of one tile that has changed. A tile is 64 by 64 quads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileChange {
    /// The tile's column and row. Multiply them by 64 to get its first sample.
    pub tile: [i32; 2],
    /// The column and row of the first sample of the dirty rectangle, which contains every sample
    /// that changed. A sample on the border between tiles is reported for each of those tiles.
    pub first: [i32; 2],
    /// The number of columns and rows in the dirty rectangle.
    pub size: [u32; 2],
    /// The world rectangle `[x0, z0, x1, z1]` around this tile's quads that touch a dirty sample.
    pub area: [f64; 4],
    /// True if authored ground was loaded or unloaded here, and false if there were only edits.
    pub loaded: bool,
}

impl TileChange {
    pub(super) fn samples(&self) -> Block {
        Block { first: self.first, size: self.size.map(|side| side as usize) }
    }
}

/// The log that a ground and its cursors share. `S` is the type of a snapshot, which is `Ground`.
pub(super) struct Journal<S> {
    /// The number of entries that have ever been added. Cursors check it without taking the lock.
    pub(super) end: AtomicU64,
    pub(super) state: Mutex<JournalState<S>>,
}

/// The part of a journal that is behind its lock.
pub(super) struct JournalState<S> {
    pub(super) latest: S,
    /// The most recent entries. The last one has the number `end - 1`.
    pub(super) entries: VecDeque<TileChange>,
    /// For each tile, the number of its entry that no cursor has read yet. Further changes of that
    /// tile are merged into the entry.
    pub(super) unread: FxHashMap<[i32; 2], u64>,
    /// One more than the number of the last entry that reports loading or unloading.
    pub(super) loads_end: u64,
    /// Old snapshots from readers, which the next edit frees.
    pub(super) handed_back: Vec<FreeQueue>,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A ground's weak reference to its journal. The cursors own the journal, so edits record nothing
/// while there is no cursor.
pub(super) struct JournalLink<S>(pub(super) Mutex<Weak<Journal<S>>>);

impl<S> Default for JournalLink<S> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
