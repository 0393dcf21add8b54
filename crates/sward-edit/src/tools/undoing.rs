//! Strokes, undo and redo.

use std::mem::{swap, take};

use crate::document::Document;
use crate::state::{Splice, Step, TILE, differing};
use crate::{Error, Level};

/// What a sculpted tile keeps alive, which is one or more of the ground's own larger tiles.
const SCULPTED_TILE_BYTES: usize = 17_000;

/// # Strokes, undo and redo
///
/// Each edit is one undo step. To make several edits one step, such as all those of a drag, put them
/// between [`begin_stroke`](Self::begin_stroke) and [`end_stroke`](Self::end_stroke). The history
/// reaches back past a save.
impl Level {
    /// Starts a stroke, unless one is under way.
    pub fn begin_stroke(&mut self) {
        self.step();
    }

    /// Ends the stroke, if there is one. Returns whether it changed anything.
    pub fn end_stroke(&mut self) -> bool {
        if let Some(before) = self.stroke.as_ref().and_then(|stroke| stroke.step.heights.clone()) {
            self.carry_instances(&before);
        }
        let Some(mut step) = self.stroke.take().map(|stroke| stroke.step) else { return false };
        step.text.take_if(|text| *text == self.document.text);
        step.heights.take_if(|heights| heights.is_same(&self.terrain.now));
        step.paint.retain(|name, tiles| self.canvases[name].tiles != *tiles);
        step.bytes = self.bytes_of(&step);
        let is_a_change = !step.is_empty();
        if is_a_change {
            self.history.record(step);
        }
        is_a_change
    }

    fn bytes_of(&self, step: &Step) -> usize {
        let sculpted = step.heights.iter().map(|old| old.changes_from(&self.terrain.now).len());
        let painted = step.paint.iter().map(|(name, tiles)| {
            let changed = differing(tiles, &self.canvases[name].tiles).len();
            changed * 2 * (TILE * TILE) as usize + tiles.len() * 32
        });
        step.text.as_ref().map_or(0, |text| text.len())
            + sculpted.sum::<usize>() * SCULPTED_TILE_BYTES
            + painted.sum::<usize>()
            + step.splices.len() * size_of::<(String, Splice)>()
    }

    /// Runs an edit within the stroke that is under way, or else as a stroke of its own.
    pub(crate) fn in_stroke<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        let is_alone = self.stroke.is_none();
        self.begin_stroke();
        let result = edit(self);
        if is_alone {
            self.end_stroke();
        }
        result
    }

    fn has_begun_to_change(&self) -> bool {
        self.stroke.as_ref().is_some_and(|stroke| !stroke.step.is_empty())
    }

    /// Says whether the level differs from its files, as far as its history tells.
    pub fn is_unsaved(&self) -> bool {
        !self.history.is_saved() || self.has_begun_to_change()
    }

    /// Says whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.history.done.is_empty() || self.has_begun_to_change()
    }

    /// Says whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.history.undone.is_empty() && !self.has_begun_to_change()
    }

    /// Ends the stroke, and takes back the last step. Returns false if there is none.
    pub fn undo(&mut self) -> Result<bool, Error> {
        self.end_stroke();
        let Some(mut step) = self.history.done.pop_back() else { return Ok(false) };
        let result = self.exchange(&mut step);
        if result.is_ok() { &mut self.history.undone } else { &mut self.history.done }
            .push_back(step);
        result.map(|()| true)
    }

    /// Does again the step that was last undone. Returns false if there is none, or if there has been
    /// an edit since.
    pub fn redo(&mut self) -> Result<bool, Error> {
        self.end_stroke();
        let Some(mut step) = self.history.undone.pop_back() else { return Ok(false) };
        let result = self.exchange(&mut step);
        if result.is_ok() { &mut self.history.done } else { &mut self.history.undone }
            .push_back(step);
        result.map(|()| true)
    }

    fn exchange(&mut self, step: &mut Step) -> Result<(), Error> {
        if let Some(text) = &mut step.text {
            let current = self.document.text.clone();
            self.install(Document::parse(text.clone())?)?;
            *text = current;
        }
        self.revision += 1;
        step.heights.iter_mut().for_each(|heights| swap(heights, &mut self.terrain.now));
        for (name, canvas) in &mut self.canvases {
            step.paint.get_mut(name).into_iter().for_each(|tiles| swap(tiles, &mut canvas.tiles));
        }
        let splices = take(&mut step.splices).into_iter().rev().filter_map(|(name, splice)| {
            let back = self.groups.get_mut(&name)?.splice(splice, self.revision);
            Some((name, back))
        });
        step.splices = splices.collect();
        self.history.cross(step);
        Ok(())
    }
}
