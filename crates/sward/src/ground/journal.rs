//! Tells any number of readers which tiles have changed.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::free_queue::FreeQueue;
use crate::math::grid::Block;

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
    pub(super) fn samples(&self) -> Block {
        Block { first: self.first, size: self.size.map(|side| side as usize) }
    }
}

/// The log that a ground and its cursors share. `S` is the type of a snapshot, which is `Ground`.
pub(super) struct Journal<S> {
    /// How many entries there have ever been.
    pub(super) end: AtomicU64,
    pub(super) state: Mutex<JournalState<S>>,
}

pub(super) struct JournalState<S> {
    pub(super) latest: S,
    /// The last entries before `end`.
    pub(super) entries: VecDeque<TileChange>,
    /// By tile, the entries that no cursor has read, into which another change can be merged.
    pub(super) unread: FxHashMap<[i32; 2], u64>,
    /// One more than the last entry that told of loading.
    pub(super) loads_end: u64,
    /// For the next change to free.
    pub(super) handed_back: Vec<FreeQueue>,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A ground's link to its journal. The cursors own that, so with none an edit records nothing.
pub(super) struct JournalLink<S>(pub(super) Mutex<Weak<Journal<S>>>);

impl<S> Default for JournalLink<S> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
