//! Shares the tiles of fields between chunks, layers and threads.
//!
//! The cache itself keeps no tile alive. Each chunk holds the *slots* of the tiles that it has read, so
//! a tile is freed with the last chunk near it. A slot has one version of its tile, which is made again
//! when the land under it has changed.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use rustc_hash::FxHashMap;

use super::making::Land;
use super::spec::FieldLayout;
use super::steps::Steps;
use super::tile::FieldTile;

/// A preview has no resident chunks, so its cache holds its latest tiles, up to this many bytes. That is
/// enough for two rows of tiles across the largest ground.
const PREVIEW_BYTES: usize = 128 << 20;

/// The id of a field's layout, and the key of one of its tiles.
type TileName = (u64, [i32; 2]);

#[derive(Default)]
struct Slots {
    by_name: FxHashMap<TileName, Weak<Slot>>,
    /// The names of freed slots are dropped when there are this many names.
    prune_at: usize,
    /// The slots that the cache holds itself, oldest first, each with the most bytes that it can take.
    latest: VecDeque<(Arc<Slot>, usize)>,
    latest_bytes: usize,
}

/// The fields of one world, or of one preview.
#[derive(Default)]
pub(crate) struct FieldCache {
    slots: RwLock<Slots>,
    /// The most bytes that it holds itself.
    room: usize,
    bytes: Arc<AtomicUsize>,
}

impl FieldCache {
    pub(crate) fn for_preview() -> Arc<Self> {
        Arc::new(Self { room: PREVIEW_BYTES, ..Self::default() })
    }

    /// The memory of all its tiles.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    fn slot(&self, name: TileName, most_bytes: usize, patience: Patience) -> Option<Arc<Slot>> {
        let find = |slots: &Slots| slots.by_name.get(&name)?.upgrade();
        if let Some(slot) = find(&*patience.read(&self.slots)?) {
            return Some(slot);
        }
        let mut slots = match patience {
            Patience::Waits => self.slots.write().unwrap_or_else(PoisonError::into_inner),
            Patience::GivesUp => self.slots.try_write().ok()?,
        };
        if let Some(slot) = find(&slots) {
            return Some(slot);
        }
        let (ready, making) = Default::default();
        let slot = Arc::new(Slot { ready, making, bytes: self.bytes.clone() });
        slots.by_name.insert(name, Arc::downgrade(&slot));
        if slots.by_name.len() >= slots.prune_at {
            slots.by_name.retain(|_, slot| slot.strong_count() > 0);
            slots.prune_at = 2 * slots.by_name.len() + 16;
        }
        slots.latest.push_back((slot.clone(), most_bytes));
        slots.latest_bytes += most_bytes;
        while slots.latest_bytes > self.room {
            slots.latest_bytes -= slots.latest.pop_front().map_or(0, |(_, bytes)| bytes);
        }
        Some(slot)
    }
}

struct ReadyTile {
    tile: Arc<FieldTile>,
    /// The [inputs](Land::inputs) that it was made from.
    inputs: u64,
    /// The [stamp](Land::stamp) of a snapshot that is known to have those inputs.
    stamp: Option<[u64; 2]>,
}

struct UnfinishedTile {
    steps: Steps<FieldTile>,
    inputs: u64,
}

struct Slot {
    ready: RwLock<Option<ReadyTile>>,
    /// A worker keeps this locked while it makes the tile, so that no other does so too.
    making: Mutex<Option<UnfinishedTile>>,
    bytes: Arc<AtomicUsize>,
}

impl Slot {
    fn tile(
        &self,
        land: Land<'_>,
        layout: &FieldLayout,
        key: [i32; 2],
        patience: Patience,
    ) -> Option<Arc<FieldTile>> {
        let stamp = land.stamp(layout);
        let find = |fits: &dyn Fn(&ReadyTile) -> bool| {
            Some(patience.read(&self.ready)?.as_ref().filter(|ready| fits(ready))?.tile.clone())
        };
        if let Some(tile) = find(&|ready| stamp.is_some() && ready.stamp == stamp) {
            return Some(tile);
        }
        let inputs = land.inputs(layout, key);
        if let Some(tile) = find(&|ready| ready.inputs == inputs) {
            if let Ok(mut ready) = self.ready.try_write() {
                ready.iter_mut().filter(|it| it.inputs == inputs).for_each(|it| it.stamp = stamp);
            }
            return Some(tile);
        }

        let mut making = match patience {
            Patience::Waits => self.making.lock().unwrap_or_else(PoisonError::into_inner),
            Patience::GivesUp => self.making.try_lock().ok()?,
        };
        if let Some(tile) = find(&|ready| ready.inputs == inputs) {
            return Some(tile);
        }
        if making.as_ref().is_none_or(|unfinished| unfinished.inputs != inputs) {
            *making = Some(UnfinishedTile { steps: land.make(*layout, key), inputs });
        }
        scope!("sward::scatter::field");
        (patience == Patience::Waits)
            .then(|| std::iter::repeat_with(|| self.step(&mut making)).flatten().next())?
    }

    /// Takes one step of making the tile, and returns the tile if that was the last.
    fn step(&self, making: &mut Option<UnfinishedTile>) -> Option<Arc<FieldTile>> {
        // A panic must not leave steps behind that cannot go on.
        let mut unfinished = making.take()?;
        let Some(tile) = unfinished.steps.step().map(Arc::new) else {
            *making = Some(unfinished);
            return None;
        };
        self.bytes.fetch_add(tile.bytes(), Ordering::Relaxed);
        self.replace(Some(ReadyTile {
            tile: tile.clone(),
            inputs: unfinished.inputs,
            stamp: None,
        }));
        Some(tile)
    }

    fn replace(&self, new: Option<ReadyTile>) {
        let old = std::mem::replace(
            &mut *self.ready.write().unwrap_or_else(PoisonError::into_inner),
            new,
        );
        self.bytes.fetch_sub(old.map_or(0, |old| old.tile.bytes()), Ordering::Relaxed);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.replace(None);
    }
}

/// What a kernel does about a tile that is not ready.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Patience {
    /// It makes the tile, or waits for the thread that is making it.
    #[default]
    Waits,
    /// It leaves its chunk incomplete, as it must in a tick.
    GivesUp,
}

impl Patience {
    fn read<T>(self, lock: &RwLock<T>) -> Option<std::sync::RwLockReadGuard<'_, T>> {
        match self {
            Self::Waits => Some(lock.read().unwrap_or_else(PoisonError::into_inner)),
            Self::GivesUp => lock.try_read().ok(),
        }
    }
}

/// Keeps some tiles in memory.
#[derive(Default)]
pub(crate) struct FieldHolds(Vec<Arc<Slot>>);

impl FieldHolds {
    pub(crate) fn add(&mut self, more: Self) {
        let new = Vec::from_iter(more.0.into_iter().filter(|slot| !self.has(slot)));
        self.0.extend(new);
    }

    fn has(&self, slot: &Arc<Slot>) -> bool {
        self.0.iter().any(|own| Arc::ptr_eq(own, slot))
    }

    /// Takes one step of making a tile that a kernel has given up on, and says whether there was one.
    pub(crate) fn step(&self) -> bool {
        self.0.iter().any(|slot| {
            let making = slot.making.try_lock().ok().filter(|making| making.is_some());
            making.map(|mut making| slot.step(&mut making)).is_some()
        })
    }
}

/// One kernel's way to the tiles, and those that it has asked for while growing its last chunk.
#[derive(Default)]
pub(crate) struct FieldAccess {
    pub(crate) patience: Patience,
    holds: FieldHolds,
    found: Vec<(TileName, Arc<FieldTile>)>,
    is_incomplete: bool,
}

impl FieldAccess {
    /// Forgets the last chunk.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.holds.0.clear();
        self.found.clear();
        self.is_incomplete = false;
    }

    /// Whether it has given up on a tile, so that the last chunk is wrong.
    pub(crate) fn is_incomplete(&self) -> bool {
        self.is_incomplete
    }

    pub(crate) fn take_holds(&mut self) -> FieldHolds {
        self.found.clear();
        std::mem::take(&mut self.holds)
    }

    /// Returns a tile, or `None` if it gives up on it.
    pub(super) fn tile(
        &mut self,
        cache: &FieldCache,
        land: Land<'_>,
        layout: &FieldLayout,
        key: [i32; 2],
    ) -> Option<Arc<FieldTile>> {
        let name = (layout.id, key);
        if let Some((_, tile)) = self.found.iter().rfind(|(known, _)| *known == name) {
            return Some(tile.clone());
        }
        let slot = cache.slot(name, 2 * layout.tile_side.pow(2), self.patience);
        let tile = slot.as_ref().and_then(|slot| slot.tile(land, layout, key, self.patience));
        let slot = slot.filter(|slot| !self.holds.has(slot));
        self.holds.0.extend(slot);
        self.found.extend(tile.clone().map(|tile| (name, tile)));
        self.is_incomplete |= tile.is_none();
        tile
    }
}
