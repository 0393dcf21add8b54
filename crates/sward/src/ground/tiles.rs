//! All the tiles of a ground: the authored ones, and the edited ones that override them.

use std::sync::Arc;

use super::pages::{Pages, TileKey};
use super::tile::overwrite;
use super::{EditedTile, HOLE, NO_HEIGHTS, Overlap, SIDE, SampleEdit, TILE, Tile, is_missing};
use crate::base::Hash;
use crate::math::Block;

/// Selects the authored ground, or the current ground with its edits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Authored,
    Current,
}

/// For each tile that changed, a block around its changed samples.
pub(super) type Touched = Vec<(TileKey, Block)>;

#[derive(Clone)]
pub(super) struct Tiles {
    pub(super) authored: Pages<Tile>,
    pub(super) edited: Pages<EditedTile>,
    /// The tile that is read wherever none is stored. All its heights are equal.
    blank: Arc<Tile>,
}

fn joined(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Tiles {
    pub(super) fn new(elsewhere: f32) -> Self {
        let blank = Arc::new(Tile::level(elsewhere));
        Self { authored: Pages::new(), edited: Pages::new(), blank }
    }

    pub(super) fn without_edits(&self) -> Self {
        Self { edited: Pages::new(), ..self.clone() }
    }

    pub(super) fn blank(&self) -> &Tile {
        &self.blank
    }

    fn elsewhere(&self) -> f32 {
        self.blank.heights[0]
    }

    pub(super) fn tile(&self, side: Side, key: TileKey) -> &Tile {
        let edited = if side == Side::Current { self.edited.get(key) } else { None };
        edited.map(|tile| &tile.current).or_else(|| self.authored.get(key)).unwrap_or(&self.blank)
    }

    /// Sets the authored height of each sample in a block, from its index in the block. Existing
    /// edits stay on top.
    pub(super) fn load(&mut self, block: Block, height: impl Fn(usize) -> f32) -> Touched {
        let (width, elsewhere) = (block.size[0], self.elsewhere());
        let load_tile = |overlap: Overlap| {
            let tile = self.authored.get_mut(overlap.tile, || Tile::level(elsewhere));
            let changed = overlap.change(width, |in_tile, in_block| {
                let new = &mut [0.0; SIDE][..in_tile.len()];
                new.iter_mut().zip(in_block).for_each(|(new, index)| *new = height(index));
                overwrite(&mut tile.heights[in_tile], new)
            });
            tile.range = tile.exact_range();
            tile.is_whole =
                !tile.heights.iter().fold(false, |any, &height| any | is_missing(height));
            if self.edited.get(overlap.tile).is_some() {
                let edited = self.edited.get_mut(overlap.tile, || EditedTile::new(tile.clone()));
                for (run, _) in overlap.rows(width) {
                    let edits = &mut [SampleEdit::NONE; SIDE][..run.len()];
                    edited.get(run.clone(), edits);
                    edited.set(run.clone(), edits, &tile.heights[run]);
                }
            }
            if tile.heights.iter().all(|height| height.to_bits() == elsewhere.to_bits()) {
                self.authored.remove(overlap.tile);
            }
            Some((overlap.tile, changed?))
        };
        Overlap::to_write(block).filter_map(load_tile).collect()
    }

    /// Replaces the edits of a block. An edited tile that has no edits left is dropped.
    pub(super) fn set_edits(&mut self, block: Block, edits: &[SampleEdit]) -> Touched {
        let width = block.size[0];
        let edit_tile = |overlap: Overlap| {
            let mut new = overlap.rows(width).flat_map(|(_, in_block)| &edits[in_block]);
            if self.edited.get(overlap.tile).is_none() && new.all(|edit| edit.is_none()) {
                return None;
            }
            let authored = self.authored.get(overlap.tile).unwrap_or(&self.blank);
            let blank = || EditedTile::new(authored.clone());
            let tile = self.edited.get_mut(overlap.tile, blank);
            let changed = overlap.change(width, |run, in_block| {
                tile.set(run.clone(), &edits[in_block], &authored.heights[run])
            });
            if tile.edited_samples == 0 {
                self.edited.remove(overlap.tile);
            }
            Some((overlap.tile, changed?))
        };
        Overlap::to_write(block).filter_map(edit_tile).collect()
    }

    pub(super) fn edits(&self, block: Block) -> Vec<SampleEdit> {
        let mut edits = vec![SampleEdit::NONE; block.area()];
        for overlap in Overlap::to_read(block) {
            let Some(tile) = self.edited.get(overlap.tile) else { continue };
            for (in_tile, in_block) in overlap.rows(block.size[0]) {
                tile.get(in_tile, &mut edits[in_block]);
            }
        }
        edits
    }

    #[inline(always)]
    pub(super) fn read(&self, side: Side, block: Block, heights: &mut [f32]) {
        for overlap in Overlap::to_read(block) {
            let tile = self.tile(side, overlap.tile);
            for (in_tile, in_block) in overlap.rows(block.size[0]) {
                heights[in_block].copy_from_slice(&tile.heights[in_tile]);
            }
        }
    }

    pub(super) fn heights(&self, side: Side, block: Block) -> Vec<f32> {
        let mut heights = vec![0.0; block.area()];
        self.read(side, block, &mut heights);
        heights
    }

    pub(super) fn has_edits(&self) -> bool {
        !self.edited.is_empty()
    }

    pub(super) fn has_edits_in(&self, block: Block) -> bool {
        Overlap::to_read(block).any(|overlap| self.edited.get(overlap.tile).is_some())
    }

    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        self.authored.is_shared_with(&other.authored) && self.edited.is_shared_with(&other.edited)
    }

    pub(super) fn shares(&self, other: &Self, block: Block) -> bool {
        Overlap::to_read(block).all(|Overlap { tile, .. }| {
            self.authored.shares(&other.authored, tile) && self.edited.shares(&other.edited, tile)
        })
    }

    pub(super) fn is_loaded(&self, block: Block) -> bool {
        let lacks = |overlap: Overlap| {
            let Tile { heights, is_whole, .. } = self.tile(Side::Authored, overlap.tile);
            let mut rows = overlap.rows(block.size[0]);
            !is_whole && rows.any(|(in_tile, _)| heights[in_tile].iter().any(|&h| is_missing(h)))
        };
        if is_missing(self.elsewhere()) {
            return !Overlap::to_read(block).any(lacks);
        }
        // A block of endless ground can span far more tiles than are stored, so go through the
        // stored ones.
        let whole = |key: TileKey| Block { first: key.map(|at| at * TILE), size: [SIDE - 1; 2] };
        let parts = self.authored.iter().map(|(key, _)| whole(key).intersection(&block));
        !parts.flat_map(Overlap::to_read).any(lacks)
    }

    /// Conservative bounds on the heights in a block. The low end is above the high end if there
    /// are none.
    pub(super) fn range_in(&self, side: Side, block: Block) -> [f32; 2] {
        let ranges = Overlap::to_read(block).map(|overlap| self.tile(side, overlap.tile).range);
        ranges.fold(NO_HEIGHTS, joined)
    }

    /// The lowest and the highest current height. The low end is above the high end if there are
    /// none.
    pub(super) fn range(&self) -> [f32; 2] {
        let unedited = self.authored.iter().filter(|&(key, _)| self.edited.get(key).is_none());
        let edited = self.edited.iter().map(|(_, tile)| tile.current.exact_range());
        let ranges = unedited.map(|(_, tile)| tile.range).chain(edited);
        ranges.fold(self.blank.range, joined)
    }

    /// Hashes the authored heights. The result does not depend on which tiles happen to be stored.
    pub(super) fn hash(&self, hash: Hash) -> Hash {
        let bits = |height: &f32| u64::from(if height.is_nan() { HOLE } else { *height }.to_bits());
        let blank = bits(&self.elsewhere());
        let tiles =
            self.authored.iter().filter(|(_, tile)| tile.heights.iter().any(|h| bits(h) != blank));
        hash.word(blank).unordered(tiles.map(|([column, row], tile)| {
            let start = Hash::new().word(column as u64).word(row as u64);
            tile.heights.iter().map(bits).fold(start, Hash::word).finish()
        }))
    }

    pub(super) fn quads(&self, side: Side) -> Quads<'_> {
        Quads { tiles: self, side, recent: [([i32::MAX; 2], self.blank()); 4] }
    }
}

/// Fetches single quads, with a small cache of tiles.
pub(super) struct Quads<'a> {
    tiles: &'a Tiles,
    side: Side,
    /// Any two by two tiles fit in the cache, so points around a tile's corner do not evict one
    /// another.
    recent: [(TileKey, &'a Tile); 4],
}

impl Quads<'_> {
    /// The near and the far pair of a quad's corners.
    #[inline(always)]
    pub(super) fn get(&mut self, column: i32, row: i32) -> [[f32; 2]; 2] {
        let key = [column.div_euclid(TILE), row.div_euclid(TILE)];
        let recent = &mut self.recent[((key[0] & 1) + 2 * (key[1] & 1)) as usize];
        if recent.0 != key {
            *recent = (key, self.tiles.tile(self.side, key));
        }
        recent.1.quad(row.rem_euclid(TILE) as usize * SIDE + column.rem_euclid(TILE) as usize)
    }
}
