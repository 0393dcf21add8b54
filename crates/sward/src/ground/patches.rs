//! Ground edits as patches, which saves and deltas store, and which can be applied to another
//! ground.

use super::{EditedTile, Ground, MISSING, SIDE, SampleEdit, TILE, TileChange, Tiles};
use crate::math::Block;

/// The edits of a rectangle of samples that is at most one tile large. The patches of neighboring
/// tiles share their border, so every quad lies inside one patch.
#[derive(Clone)]
pub(crate) struct EditPatch {
    pub(crate) block: Block,
    /// A hash of the authored heights under the patch, if they were loaded when it was made.
    pub(crate) authored_hash: Option<u32>,
    /// The samples that have an edit or a rim height, row by row, each with its index in the block.
    pub(crate) samples: Vec<(u16, PatchSample)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PatchSample {
    /// `None` if the patch does not change this sample.
    pub(crate) edit: Option<SampleEdit>,
    /// The sample's height, if it gets no new height but a neighbor does. With it, resampling does
    /// not need the authored ground, which a machine may not have loaded.
    pub(crate) rim: Option<f32>,
}

impl PatchSample {
    pub(crate) fn new_height(self) -> Option<f32> {
        self.edit?.new_height()
    }
}

impl EditPatch {
    pub(crate) const MOST_COLUMNS: usize = SIDE;

    /// Lists each edit, with its column and row counted from the patch's first sample.
    pub(crate) fn edits(&self) -> impl Iterator<Item = ([usize; 2], SampleEdit)> {
        let columns = self.block.size[0] as u16;
        let place = move |at: u16| [at % columns, at / columns].map(usize::from);
        self.samples.iter().filter_map(move |&(at, sample)| Some((place(at), sample.edit?)))
    }

    /// Every sample of the block, row by row.
    pub(super) fn expanded(&self) -> Vec<PatchSample> {
        let mut all = vec![PatchSample::default(); self.block.area()];
        self.samples.iter().for_each(|&(at, sample)| all[usize::from(at)] = sample);
        all
    }

    /// Makes the patch remove the edit of every sample that it has no edit for.
    pub(crate) fn reset_the_rest(&mut self) {
        let reset =
            |one: PatchSample| PatchSample { edit: one.edit.or(Some(SampleEdit::NONE)), ..one };
        self.samples = (0..).zip(self.expanded().into_iter().map(reset)).collect();
    }

    /// The smallest block around the patch's edits, if it has any.
    fn edited_block(&self) -> Option<Block> {
        let at = |(place, _): ([usize; 2], _)| Block {
            first: [0, 1].map(|axis| self.block.first[axis].saturating_add(place[axis] as i32)),
            size: [1; 2],
        };
        self.edits().map(at).reduce(|all, one| all.union(&one))
    }
}

/// A set of the samples of one tile: for each row, one bit for each column.
type TileBits = [u128; SIDE];

/// The samples of a tile whose edits differ between two grounds.
struct TileDifference {
    changed: TileBits,
    /// The changed samples that get a new height.
    sculpted: TileBits,
}

impl TileDifference {
    fn between(old: &EditedTile, new: &EditedTile) -> Self {
        let (mut changed, mut sculpted) = ([0; SIDE], [0; SIDE]);
        for row in 0..SIDE {
            let spans = [old, new].map(|tile| tile.columns(row)).into_iter();
            let spans = spans.filter(|columns| !columns.is_empty());
            let Some(columns) = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) else {
                continue;
            };
            let (old, new) = (old.edits_of_row(row), new.edits_of_row(row));
            for column in columns.filter(|&column| !new[column].is_same_as(old[column])) {
                changed[row] |= 1 << column;
                sculpted[row] |= u128::from(new[column].new_height().is_some()) << column;
            }
        }
        Self { changed, sculpted }
    }

    /// The samples of a row that get no new height, although one of their eight neighbors does.
    fn rim(&self, row: usize) -> u128 {
        let near = &self.sculpted[row.saturating_sub(1)..SIDE.min(row + 2)];
        let near = near.iter().fold(0, |all, bits| all | bits);
        (near << 1 | near | near >> 1) & !self.sculpted[row]
    }
}

impl Ground {
    /// A ground with the same grid and nothing loaded, for storing only edits.
    pub(crate) fn blank(&self) -> Self {
        Self { tiles: Tiles::new(MISSING), ..self.clone() }
    }

    /// Patches that write every sample of some blocks, for a delta.
    pub(crate) fn whole_patches(&self, blocks: Vec<Block>) -> Vec<EditPatch> {
        self.with_hashes(blocks.into_iter().map(|block| {
            let edits = self.tiles.edits(block).into_iter();
            let samples = edits.map(|edit| PatchSample { edit: Some(edit), rim: None });
            EditPatch { block, authored_hash: None, samples: (0..).zip(samples).collect() }
        }))
    }

    /// The patches that turn the edits of `base` into the edits of this ground. Both must have the
    /// same grid.
    pub(crate) fn patches_over(&self, base: &Self) -> Vec<EditPatch> {
        let mut tiles = [self.edited_tiles(), base.edited_tiles()].concat();
        tiles.sort_unstable_by_key(|tile| [tile.first[1], tile.first[0]]);
        tiles.dedup_by_key(|tile| tile.first);
        let patches = tiles.iter().map(|tile| self.patch_over(base, tile));
        self.with_hashes(patches.filter(|patch| patch.edits().next().is_some()))
    }

    /// The patch of one tile, still without its hash.
    fn patch_over(&self, base: &Self, tile: &TileChange) -> EditPatch {
        let [old, new] = [base, self].map(|ground| ground.tiles.edits_of(tile.tile));
        let (block, difference) = (tile.samples(), TileDifference::between(old, new));
        let [left, top] = [0, 1].map(|axis| (block.first[axis] - tile.tile[axis] * TILE) as usize);
        let (authored, mut samples) = (&self.tiles.authored_tile(tile.tile).heights, Vec::new());
        for row in top..top + block.size[1] {
            let (changed, rim) = (difference.changed[row], difference.rim(row));
            if changed | rim == 0 {
                continue;
            }
            let (columns, edits) = (left..left + block.size[0], new.edits_of_row(row));
            for column in columns.filter(|column| (changed | rim) >> column & 1 != 0) {
                let edit = edits[column];
                let height = edit.height(authored[row * SIDE + column]);
                let sample = PatchSample {
                    edit: Some(edit).filter(|_| changed >> column & 1 != 0),
                    rim: Some(height).filter(|height| rim >> column & 1 != 0 && !height.is_nan()),
                };
                if sample.edit.is_some() || sample.rim.is_some() {
                    samples.push((((row - top) * block.size[0] + column - left) as u16, sample));
                }
            }
        }
        EditPatch { block, authored_hash: None, samples }
    }

    fn with_hashes(&self, patches: impl Iterator<Item = EditPatch>) -> Vec<EditPatch> {
        let mut patches = Vec::from_iter(patches);
        let hashes = self.authored_hashes(&Vec::from_iter(patches.iter().map(|patch| patch.block)));
        patches.iter_mut().zip(hashes).for_each(|(patch, hash)| patch.authored_hash = hash);
        patches
    }

    /// Whether all of a patch lies on the ground.
    pub(crate) fn holds(&self, patch: &EditPatch) -> bool {
        patch.block.intersection(&self.all_samples()).area() == patch.block.area()
    }

    /// Lists the patches under which the authored heights have changed since they were made. The
    /// patches must be on this ground's grid.
    pub(crate) fn on_other_heights<'a>(&self, patches: &'a [EditPatch]) -> Vec<&'a EditPatch> {
        let can_tell = |patch: &&EditPatch| patch.authored_hash.is_some() && self.holds(patch);
        let patches = Vec::from_iter(patches.iter().filter(can_tell));
        let hashes = self.authored_hashes(&Vec::from_iter(patches.iter().map(|patch| patch.block)));
        let differs =
            |(patch, now): &(&EditPatch, Option<u32>)| now.is_some() && *now != patch.authored_hash;
        patches.into_iter().zip(hashes).filter(differs).map(|(patch, _)| patch).collect()
    }

    /// Applies a patch that was made on the same grid. Any part beyond the ground's edge is
    /// ignored.
    pub(crate) fn apply_patch(&mut self, patch: &EditPatch) {
        let block = patch.edited_block().map(|block| block.intersection(&self.all_samples()));
        let Some(block) = block.filter(|block| block.area() > 0) else { return };
        let skipped = [0, 1].map(|axis| block.first[axis].abs_diff(patch.block.first[axis]));
        let mut edits = self.tiles.edits(block);
        for (place, edit) in patch.edits() {
            let [column, row] = [0, 1].map(|axis| place[axis].wrapping_sub(skipped[axis] as usize));
            if column < block.size[0] && row < block.size[1] {
                edits[row * block.size[0] + column] = edit;
            }
        }
        self.edit().commit(block, &edits);
    }

    /// A snapshot of this ground with the edits of another, which must have the same grid.
    pub(crate) fn with_edits_of(&self, other: &Self) -> Self {
        let mut copy = self.unedited();
        for tile in other.edited_tiles() {
            copy.edit().commit(tile.samples(), &other.tiles.edits(tile.samples()));
        }
        copy
    }

    /// Replaces all edits in one step with those of a snapshot of the same authored ground, and
    /// clears the undo history. The change is not recorded for a delta.
    pub(crate) fn replace_edits(&mut self, snapshot: Self) {
        debug_assert_eq!(self.stamp, snapshot.stamp, "the authored grounds must be the same");
        let touched = self.tiles.replace_edits(snapshot.tiles);
        self.history.forget();
        self.publish(touched, false);
    }

    /// Returns blocks that cover the edits that have changed since the last call. Tracking starts
    /// with the first call.
    pub(crate) fn take_unsent(&mut self) -> Vec<Block> {
        std::mem::take(&mut **self.unsent.get_or_insert_default()).into_blocks()
    }
}
