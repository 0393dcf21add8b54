//! Ground edits as patches, which saves and deltas store, and which can be applied to another
//! ground.

use super::{Ground, MISSING, SIDE, SampleEdit, Side, Tiles};
use crate::math::Block;

/// The edits of a rectangle of samples that is at most one tile large. The patches of neighboring
/// tiles share their border, so every quad lies inside one patch.
#[derive(Clone)]
pub(crate) struct EditPatch {
    pub(crate) first: [i32; 2],
    pub(crate) columns: u32,
    /// A hash of the authored heights under the patch, if they were loaded when it was made.
    pub(crate) authored_hash: Option<u32>,
    pub(crate) samples: Vec<PatchSample>,
}

#[derive(Clone, Copy)]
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
    pub(crate) const MOST_COLUMNS: u32 = SIDE as u32;

    pub(crate) fn block(&self) -> Block {
        let columns = self.columns as usize;
        Block { first: self.first, size: [columns, self.samples.len() / columns] }
    }

    pub(super) fn at(&self, sample: [i32; 2]) -> Option<PatchSample> {
        let [column, row] =
            [0, 1].map(|axis| i64::from(sample[axis]) - i64::from(self.first[axis]));
        let index = usize::try_from(row * i64::from(self.columns) + column).ok();
        self.samples.get(index.filter(|_| (0..self.columns.into()).contains(&column))?).copied()
    }
}

/// Whether a sample of a block, or one of its eight neighbors, gets a new height.
fn is_beside_new_heights(samples: &[PatchSample], [columns, rows]: [usize; 2], at: usize) -> bool {
    let around = |place: usize, end: usize| place.saturating_sub(1)..end.min(place + 2);
    around(at / columns, rows).any(|row| {
        let run = &samples[row * columns..][around(at % columns, columns)];
        run.iter().any(|sample| sample.new_height().is_some())
    })
}

impl Ground {
    /// A ground with the same grid and nothing loaded, for storing only edits.
    pub(crate) fn blank(&self) -> Self {
        Self { tiles: Tiles::new(MISSING), ..self.clone() }
    }

    /// A patch that writes every sample of a block, for a delta.
    pub(crate) fn whole_patch(&self, block: Block) -> EditPatch {
        let edits = self.tiles.edits(block).into_iter();
        self.patch(block, edits.map(|edit| PatchSample { edit: Some(edit), rim: None }).collect())
    }

    fn patch(&self, block: Block, samples: Vec<PatchSample>) -> EditPatch {
        let (columns, authored_hash) = (block.size[0] as u32, self.authored_hash(block));
        EditPatch { first: block.first, columns, authored_hash, samples }
    }

    /// The patches that turn the edits of `base` into the edits of this ground. Both must have the
    /// same grid.
    pub(crate) fn patches_over(&self, base: &Self) -> Vec<EditPatch> {
        let mut tiles = [self.edited_tiles(), base.edited_tiles()].concat();
        tiles.sort_unstable_by_key(|tile| [tile.first[1], tile.first[0]]);
        tiles.dedup_by_key(|tile| tile.first);
        let patch = |block: Block| {
            let edits = self.tiles.edits(block);
            let sample = |(&edit, old): (&SampleEdit, SampleEdit)| PatchSample {
                edit: Some(edit).filter(|edit| !edit.is_same_as(old)),
                rim: None,
            };
            let mut samples = Vec::from_iter(edits.iter().zip(base.tiles.edits(block)).map(sample));
            let heights = self.tiles.heights(Side::Authored, block);
            for (at, authored) in heights.into_iter().enumerate() {
                let is_sculpted = samples[at].new_height().is_some();
                if !is_sculpted && is_beside_new_heights(&samples, block.size, at) {
                    samples[at].rim = Some(edits[at].height(authored)).filter(|h| !h.is_nan());
                }
            }
            samples.iter().any(|sample| sample.edit.is_some()).then(|| self.patch(block, samples))
        };
        tiles.iter().filter_map(|tile| patch(tile.samples())).collect()
    }

    /// Whether all of a patch lies on the ground.
    pub(crate) fn holds(&self, patch: &EditPatch) -> bool {
        patch.block().intersection(&self.all_samples()).area() == patch.samples.len()
    }

    /// Applies a patch that was made on the same grid. Any part beyond the ground's edge is
    /// ignored.
    pub(crate) fn apply_patch(&mut self, patch: &EditPatch) {
        self.rewrite(patch.block(), |sample| patch.at(sample)?.edit);
    }

    /// Replaces all edits with those of another ground that has the same grid.
    pub(crate) fn copy_edits(&mut self, other: &Self) {
        for tile in [self.edited_tiles(), other.edited_tiles()].concat() {
            self.edit().commit(tile.samples(), &other.tiles.edits(tile.samples()));
        }
    }

    /// Sets the edit of each sample in a block for which `new` returns one.
    pub(super) fn rewrite(&mut self, block: Block, new: impl Fn([i32; 2]) -> Option<SampleEdit>) {
        let block = block.intersection(&self.all_samples());
        if block.area() > 0 {
            let mut edits = self.tiles.edits(block);
            for (at, edit) in edits.iter_mut().enumerate() {
                *edit = new(block.sample(at)).unwrap_or(*edit);
            }
            self.edit().commit(block, &edits);
        }
    }

    /// Returns the blocks whose edits have changed since the last call. Tracking starts with the
    /// first call.
    pub(crate) fn take_unsent(&mut self) -> Vec<Block> {
        let unsent = self.unsent.replace(Box::default());
        unsent.map_or(Vec::new(), |unsent| unsent.0.into_values().collect())
    }
}
