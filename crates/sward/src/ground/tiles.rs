//! All the tiles of a ground: the authored ones, and the edited ones that override them.

use std::ops::Range;
use std::sync::Arc;

use super::pages::{Pages, TileKey};
use super::tile::{MISSING, SAMPLES, count_missing, differing, joined, new_stamp, range_of};
use super::{
    EditedTile, HOLE, NO_HEIGHTS, Overlap, SIDE, SampleEdit, TILE, Tile, TileView, is_missing,
};
use crate::Simd;
use crate::base::Hash;
use crate::math::{Block, Lanes, vectorized, with_lanes};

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

/// Whether a block spans more tiles than a chunk has cells. Looking at each of them is then slow.
pub(super) fn is_vast(block: Block) -> bool {
    block.size.iter().any(|&side| side > 2048)
}

/// Loads the part of a block that lies in one tile, and returns a block around what has changed.
#[inline(always)]
fn load_part(
    tile: &mut Tile,
    part: &Overlap,
    width: usize,
    fill: &impl Fn(Range<usize>, &mut [f32]),
) -> Option<Block> {
    // A heightmap is usually loaded row by row into empty tiles, which is worth a shortcut.
    let run = part.indices();
    let was_empty =
        tile.missing == SAMPLES || count_missing(&tile.heights[run.clone()]) == run.len();
    let mut old = [MISSING; SIDE];
    let changed = part.change(
        width,
        #[inline(always)]
        |in_tile, in_block| {
            let (old, new) = (&mut old[..in_tile.len()], &mut tile.heights[in_tile]);
            if !was_empty {
                old.copy_from_slice(new);
            }
            fill(in_block, new);
            differing(old, new)
        },
    );
    if was_empty {
        tile.summarize_new(run)
    } else {
        tile.summarize()
    }
    changed
}

impl Tiles {
    pub(super) fn new(elsewhere: f32) -> Self {
        let blank = Arc::new(Tile::level(elsewhere));
        Self { authored: Pages::new(), edited: Pages::new(), blank }
    }

    pub(super) fn without_edits(&self) -> Self {
        Self { edited: Pages::new(), ..self.clone() }
    }

    pub(super) fn blank(&self) -> TileView<'_> {
        TileView::of(&self.blank.heights)
    }

    fn elsewhere(&self) -> f32 {
        self.blank.heights[0]
    }

    #[inline]
    pub(super) fn authored_tile(&self, key: TileKey) -> &Tile {
        self.authored.get(key).unwrap_or(&self.blank)
    }

    #[inline]
    fn edited_tile(&self, side: Side, key: TileKey) -> Option<&EditedTile> {
        if side == Side::Current { self.edited.get(key) } else { None }
    }

    pub(super) fn edits_of(&self, key: TileKey) -> &EditedTile {
        self.edited.get(key).unwrap_or(EditedTile::NONE)
    }

    /// The authored or the current heights of a tile.
    #[inline]
    pub(super) fn tile(&self, side: Side, key: TileKey) -> TileView<'_> {
        let edited = self.edited_tile(side, key);
        match edited.and_then(EditedTile::all_heights) {
            Some(heights) => TileView::of(heights),
            None => TileView { heights: &self.authored_tile(key).heights, spans: edited },
        }
    }

    /// Sets the authored heights of a block. `fill` must write the heights for a range of indices
    /// in the block. Existing edits stay on top.
    pub(super) fn load(
        &mut self,
        block: Block,
        fill: impl Fn(Range<usize>, &mut [f32]),
    ) -> Touched {
        let (width, elsewhere) = (block.size[0], self.elsewhere());
        let simd = Simd::best().for_short_bursts();
        let load_tile = |overlap: Overlap| {
            let tile = self.authored.get_mut(overlap.tile, || self.blank.clone());
            let changed = with_lanes!(simd, lanes => {
                vectorized!(lanes, load_part(tile, &overlap, width, &fill))
            });
            changed.inspect(|_| tile.version = new_stamp());
            if self.edited.get(overlap.tile).is_some() {
                let edited = self.edited.get_mut(overlap.tile, || EditedTile::NONE.clone().into());
                overlap.rows(width).for_each(|(run, _)| edited.rebase(run, &tile.heights));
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
            let new_rows = || overlap.rows(width).map(|(run, in_block)| (run, &edits[in_block]));
            let has_edits = new_rows().flat_map(|(_, edits)| edits).any(|edit| !edit.is_none());
            if !has_edits && self.edited.get(overlap.tile).is_none() {
                return None;
            }
            let authored = &self.authored.get(overlap.tile).unwrap_or(&self.blank).heights;
            let tile = self.edited.get_mut(overlap.tile, || EditedTile::NONE.clone().into());
            tile.make_room(new_rows(), authored);
            let changed =
                overlap.change(width, |run, in_block| tile.set(run, &edits[in_block], authored));
            tile.version = new_stamp();
            if tile.is_empty() {
                self.edited.remove(overlap.tile);
            }
            Some((overlap.tile, changed?))
        };
        Overlap::to_write(block).filter_map(edit_tile).collect()
    }

    /// Replaces all edits with those of other tiles that have the same authored heights.
    pub(super) fn replace_edits(&mut self, new: Self) -> Touched {
        let old = std::mem::replace(self, new);
        let mut keys = Vec::from_iter(old.edited.iter().chain(self.edited.iter()).map(|one| one.0));
        keys.sort_unstable_by_key(|&[column, row]| [row, column]);
        keys.dedup();
        keys.into_iter().filter_map(|key| Some((key, self.difference(&old, key)?))).collect()
    }

    /// The smallest block around the samples of a tile whose current heights differ in `other`,
    /// which must have the same authored heights.
    fn difference(&self, other: &Self, key: TileKey) -> Option<Block> {
        let edited = [self, other].map(|tiles| tiles.edits_of(key));
        let views = [self, other].map(|tiles| tiles.tile(Side::Current, key));
        let [mut own, mut others] = [[0.0; SIDE]; 2];
        Overlap::whole(key).change(SIDE, |run, _| {
            if edited.iter().all(|tile| tile.columns(run.start / SIDE).is_empty()) {
                return None;
            }
            views[0].read(run.clone(), &mut own);
            views[1].read(run, &mut others);
            differing(&own, &others)
        })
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
            if let Some(spans) = tile.spans {
                spans.overlay(&overlap, block.size[0], heights);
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

    /// Whether any tile under a block has an edit, inside the block or not.
    pub(super) fn has_edited_tile_under(&self, block: Block) -> bool {
        Overlap::to_read(block).any(|overlap| self.edited.get(overlap.tile).is_some())
    }

    /// Whether a block may have edits. If this is false, it certainly has none.
    pub(super) fn may_have_edits_in(&self, block: Block) -> bool {
        Overlap::to_read(block)
            .any(|overlap| self.edited.get(overlap.tile).is_some_and(|tile| tile.meets(&overlap)))
    }

    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        self.authored.is_shared_with(&other.authored) && self.edited.is_shared_with(&other.edited)
    }

    pub(super) fn shares(&self, other: &Self, block: Block) -> bool {
        Overlap::to_read(block).all(|Overlap { tile, .. }| {
            self.authored.shares(&other.authored, tile) && self.edited.shares(&other.edited, tile)
        })
    }

    pub(super) fn version_of(&self, side: Side, block: Block) -> u64 {
        let hash = Overlap::to_read(block).fold(Hash::new(), |hash, Overlap { tile, .. }| {
            let edited = self.edited_tile(side, tile).map_or(0, |edited| edited.version);
            hash.word(self.authored_tile(tile).version).word(edited)
        });
        hash.finish()
    }

    pub(super) fn is_loaded(&self, block: Block) -> bool {
        let lacks = |overlap: Overlap| {
            let Tile { heights, missing, .. } = self.authored_tile(overlap.tile);
            let mut rows = overlap.rows(block.size[0]);
            *missing > 0 && rows.any(|(in_tile, _)| heights[in_tile].iter().any(|&h| is_missing(h)))
        };
        if is_missing(self.elsewhere()) || !is_vast(block) {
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
        let ranges = Overlap::to_read(block).map(|Overlap { tile, .. }| {
            let edited = self.edited_tile(side, tile).map_or(NO_HEIGHTS, |edited| edited.range);
            joined(self.authored_tile(tile).range, edited)
        });
        ranges.fold(NO_HEIGHTS, joined)
    }

    /// The lowest and the highest current height. The low end is above the high end if there are
    /// none.
    pub(super) fn range(&self) -> [f32; 2] {
        let unedited = self.authored.iter().filter(|&(key, _)| self.edited.get(key).is_none());
        let edited = self.edited.iter().map(|(key, _)| {
            let (tile, mut row) = (self.tile(Side::Current, key), [0.0; SIDE]);
            Overlap::whole(key).rows(SIDE).fold(NO_HEIGHTS, |range, (run, _)| {
                tile.read(run, &mut row);
                joined(range, range_of(&row))
            })
        });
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
    recent: [(TileKey, TileView<'a>); 4],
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
        recent.1.quad(column.rem_euclid(TILE) as usize, row.rem_euclid(TILE) as usize)
    }
}
