//! The editor's calls apart from the brushes: loading, writing rectangles, undo and redo.

use std::ops::Range;

use super::def::{HEIGHTS, check, stored};
use super::history::{History, Step};
use super::{Ground, GroundDef, HOLE, MISSING, SampleEdit, Side, new_stamp};
use crate::base::Check;
use crate::math::Block;
use crate::{Error, limits};

/// Loads and edits a [`Ground`]. Get one from [`Ground::edit`].
///
/// Each call is atomic: readers see all of its changes or none. A call that returns an error
/// changes nothing.
///
/// ```
/// let mut ground = sward::Ground::flat(Default::default(), 10.0)?;
/// ground.edit().set_undo_cap(1 << 20);
/// ground.edit().raise([0.0, 0.0], 4.0, -1.5)?;
/// assert_eq!(ground.sample([1.0, 1.0]).unwrap().height, 8.5);
/// assert!(ground.edit().undo());
/// assert_eq!(ground.sample([1.0, 1.0]).unwrap().height, 10.0);
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Debug)]
pub struct GroundEditor<'a> {
    pub(super) ground: &'a mut Ground,
}

impl Ground {
    /// Creates a heightfield. `heights` is in meters, and has rows of `columns` values each.
    pub fn from_heights(def: GroundDef, columns: u32, heights: &[f32]) -> Result<Self, Error> {
        let rows = heights.len().div_ceil(columns.max(1) as usize);
        let mut ground = Self::empty(def, [columns, rows.try_into().unwrap_or(u32::MAX)])?;
        ground.edit().load_heights([0, 0], columns, heights)?;
        Ok(ground)
    }

    /// Returns an editor, with which you can load or edit this ground.
    pub fn edit(&mut self) -> GroundEditor<'_> {
        GroundEditor { ground: self }
    }
}

/// # Authored ground
///
/// These calls set the ground as the level was made. Loading is not an edit: it cannot be undone,
/// and existing edits stay on top of whatever is loaded. So always load the level's original
/// heights, and never heights that your engine has edited since.
impl GroundEditor<'_> {
    /// Loads a rectangle of authored heights. `heights` has rows of `columns` values each, and
    /// `first` is the `[column, row]` of its first sample.
    pub fn load_heights(
        &mut self,
        first: [i32; 2],
        columns: u32,
        heights: &[f32],
    ) -> Result<(), Error> {
        let block = self.block_of_heights(first, columns, heights)?;
        self.load_rows(block, heights);
        Ok(())
    }

    /// Like [`load_heights`](Self::load_heights), but a NaN marks a hole, as in the result of
    /// [`Ground::heights`].
    pub fn load_heights_and_holes(
        &mut self,
        first: [i32; 2],
        columns: u32,
        heights: &[f32],
    ) -> Result<(), Error> {
        let block = self.block_unless(first, columns, heights, is_too_far)?;
        self.load_rows(block, heights);
        Ok(())
    }

    /// Loads a rectangle of authored holes. `size` is its `[columns, rows]` in samples.
    pub fn load_holes(&mut self, first: [i32; 2], size: [u32; 2]) -> Result<(), Error> {
        let block = self.blank_block(first, size)?;
        self.load(block, |_, new| new.fill(HOLE));
        Ok(())
    }

    /// Unloads a rectangle of authored samples, but keeps their edits. Until they are loaded again,
    /// nothing is scattered on their quads, and placed instances there stay as they are.
    pub fn unload(&mut self, first: [i32; 2], size: [u32; 2]) -> Result<(), Error> {
        let block = self.blank_block(first, size)?;
        self.load(block, |_, new| new.fill(MISSING));
        Ok(())
    }

    fn load_rows(&mut self, block: Block, heights: &[f32]) {
        self.load(
            block,
            #[inline(always)]
            |run, new| {
                for (new, &height) in new.iter_mut().zip(&heights[run]) {
                    *new = if height.is_nan() { HOLE } else { stored(height) };
                }
            },
        );
    }

    fn load(&mut self, block: Block, fill: impl Fn(Range<usize>, &mut [f32])) {
        let touched = self.ground.tiles.load(block, fill);
        self.ground.stamp = new_stamp();
        self.ground.publish(touched, true);
    }

    /// Validates a rectangle for which no heights are passed. On endless ground even such a
    /// rectangle takes memory, so it has the same size limit as a brush.
    fn blank_block(&self, first: [i32; 2], size: [u32; 2]) -> Result<Block, Error> {
        let mut check = check();
        if self.ground.size.is_none() {
            check.numbers("size", &size.map(f64::from), [0.0, limits::BRUSH_SAMPLES.into()]);
        }
        check.finish()?;
        self.ground.block(first, size.map(|side| side as usize), check)
    }

    fn block_of_heights(
        &self,
        first: [i32; 2],
        columns: u32,
        heights: &[f32],
    ) -> Result<Block, Error> {
        self.block_unless(first, columns, heights, |height| height.is_nan() | is_too_far(height))
    }

    fn block_unless(
        &self,
        first: [i32; 2],
        columns: u32,
        heights: &[f32],
        is_wrong: impl Fn(&f32) -> bool,
    ) -> Result<Block, Error> {
        let mut check = check();
        let size = rows_of(columns, "heights", heights.len(), &mut check);
        // A loop that cannot stop early compiles to SIMD, so the search runs only after that.
        if heights.iter().fold(false, |any, height| any | is_wrong(height))
            && let Some(index) = heights.iter().position(is_wrong)
        {
            let column = i64::from(first[0]) + (index % size[0]) as i64;
            let row = i64::from(first[1]) + (index / size[0]) as i64;
            let (height, [low, high]) = (heights[index], HEIGHTS);
            let place = format!("the height at column {column}, row {row}");
            check
                .error("heights", format!("{place} is {height}, but must be from {low} to {high}"));
        }
        self.ground.block(first, size, check)
    }
}

fn rows_of(columns: u32, key: &str, count: usize, check: &mut Check) -> [usize; 2] {
    let width = columns.max(1) as usize;
    if columns == 0 || !count.is_multiple_of(width) {
        check.error(key, format!("{count} {key} do not make rows of {columns}"));
    }
    [width, count / width]
}

fn is_too_far(height: &f32) -> bool {
    height.abs() > limits::HEIGHT as f32
}

/// # Mirroring an engine's terrain
///
/// Use these calls to copy changes from your engine's terrain into Sward. Heights and holes are
/// written separately, as engines store them. You may write both where the ground is not loaded.
impl GroundEditor<'_> {
    /// Edits the heights of a rectangle. `heights` has rows of `columns` values each, and `first`
    /// is the `[column, row]` of its first sample. A sample that is cut out stays cut out.
    pub fn write_heights(
        &mut self,
        first: [i32; 2],
        columns: u32,
        heights: &[f32],
    ) -> Result<(), Error> {
        let block = self.block_of_heights(first, columns, heights)?;
        let authored = self.ground.tiles.heights(Side::Authored, block);
        let mut edits = self.ground.tiles.edits(block);
        for ((edit, &height), authored) in edits.iter_mut().zip(heights).zip(authored) {
            edit.set_height(stored(height), authored);
        }
        self.commit(block, &edits);
        Ok(())
    }

    /// Edits the holes of a rectangle: `true` cuts a sample out, and `false` fills it in again.
    pub fn write_holes(
        &mut self,
        first: [i32; 2],
        columns: u32,
        holes: &[bool],
    ) -> Result<(), Error> {
        let mut check = check();
        let size = rows_of(columns, "holes", holes.len(), &mut check);
        let block = self.ground.block(first, size, check)?;
        let mut edits = self.ground.tiles.edits(block);
        edits.iter_mut().zip(holes).for_each(|(edit, &cut)| edit.cut = cut);
        self.commit(block, &edits);
        Ok(())
    }

    /// Replaces the edits of a rectangle with those that [`Ground::edits`] returned for another
    /// ground.
    pub fn write_edits(
        &mut self,
        first: [i32; 2],
        columns: u32,
        edits: &[SampleEdit],
    ) -> Result<(), Error> {
        let heights: Vec<_> = edits.iter().map(|edit| edit.height(0.0)).collect();
        let block = self.block_of_heights(first, columns, &heights)?;
        self.commit(block, edits);
        Ok(())
    }

    pub(super) fn commit(&mut self, block: Block, edits: &[SampleEdit]) {
        let Ground { tiles, history, .. } = self.ground;
        if history.is_on() {
            history.record(Step { block, edits: tiles.edits(block) });
        }
        self.set_edits(block, edits);
    }

    fn set_edits(&mut self, block: Block, edits: &[SampleEdit]) {
        let Ground { tiles, unsent, .. } = self.ground;
        unsent.iter_mut().for_each(|unsent| unsent.note(block, &tiles.edits(block), edits));
        let touched = tiles.set_edits(block, edits);
        self.ground.publish(touched, false);
    }
}

/// # Undo, and the journal
impl GroundEditor<'_> {
    /// Sets how many bytes the undo history may use. The oldest steps are dropped when it is full.
    /// A step takes 8 bytes for each sample in its bounding rectangle. The default is 0, which
    /// turns undo off.
    pub fn set_undo_cap(&mut self, bytes: usize) {
        self.ground.history.set_cap(bytes);
    }

    /// Undoes the last brush or `write_` call exactly, even if that call changed nothing. Returns
    /// false if there is nothing to undo.
    #[must_use]
    pub fn undo(&mut self) -> bool {
        self.swap(History::back)
    }

    /// Redoes the last step that was undone. Returns false if there is none, or if there has been
    /// an edit since.
    #[must_use]
    pub fn redo(&mut self) -> bool {
        self.swap(History::forward)
    }

    fn swap(&mut self, next: fn(&mut History) -> Option<&mut Step>) -> bool {
        let Ground { tiles, history, .. } = self.ground;
        let Some(Step { block, edits }) = next(history) else { return false };
        let (block, restored) = (*block, std::mem::replace(edits, tiles.edits(*block)));
        self.set_edits(block, &restored);
        true
    }

    /// Sets how many changed tiles the journal remembers, at about 100 bytes each. A cursor that
    /// misses more than that [falls behind](super::GroundChanges::fell_behind). The default is
    /// 4096.
    pub fn set_journal_capacity(&mut self, tiles: usize) {
        self.ground.journal_capacity = tiles;
    }
}
