//! Frees discarded snapshots of the ground a few tiles at a time.

use super::pages::UnfreedPages;
use super::{EditedTile, Tile, Tiles};

/// Discarded snapshots that wait to be freed. After an edit of the whole map, freeing one snapshot
/// at once would take many times a tick's budget.
#[derive(Default)]
pub(crate) struct FreeQueue {
    authored: UnfreedPages<Tile>,
    edited: UnfreedPages<EditedTile>,
    /// How many snapshots have been added since the queue was last empty.
    pub(super) snapshots: usize,
}

impl FreeQueue {
    pub(crate) fn is_empty(&self) -> bool {
        self.authored.is_empty() && self.edited.is_empty()
    }

    pub(super) fn add_tiles(&mut self, tiles: Tiles) {
        self.snapshots = if self.is_empty() { 1 } else { self.snapshots + 1 };
        self.authored.add(tiles.authored);
        self.edited.add(tiles.edited);
    }

    /// Frees a few tiles. Returns false if there was nothing left to free.
    pub(crate) fn free_some(&mut self) -> bool {
        self.edited.free_some() || self.authored.free_some()
    }
}
