//! Updates resident chunks after the ground or the removals have changed, oldest change first.
//!
//! A chunk under an edit is revised on the ticking thread, so that it can follow in the same tick
//! that learns of the edit. A chunk whose authored ground was loaded or unloaded goes back to the
//! workers.

use std::sync::Arc;
use std::time::Duration;

use super::{Chunk, ChunkContent, OutdatedBy, Streamer};
use crate::math::Rect;
use crate::scatter::{ChunkKey, Overlays, Plan};
use crate::tick::{Budget, WorkKind};
use crate::{Error, FollowEvent, Ground, GroundChanges, GroundCursor};

impl Streamer {
    /// Queues the changes that `cursor` has just read. If `follows` is false, it ignores the edits
    /// and takes only what was loaded or unloaded.
    pub(crate) fn take_changes(
        &mut self,
        mut changes: GroundChanges,
        cursor: &GroundCursor,
        follows: bool,
        now: Duration,
    ) {
        if !follows {
            changes.tiles.retain(|change| change.loaded);
            changes.fell_behind = changes.missed_a_load;
            changes.ground = changes.ground.unedited();
        }
        if self.chunks.all.len() > 0 {
            changes.add_to(&mut self.edits.agenda, now);
            self.edits.has_loads |=
                changes.missed_a_load || changes.tiles.iter().any(|change| change.loaded);
        }
        self.recipes.set_ground(changes.ground);
        cursor.hand_back(&mut self.recipes.old_ground);
    }

    /// Switches to a ground that differs from the last one only in its edits, and rechecks every
    /// chunk.
    pub(crate) fn replace_edits(&mut self, ground: Ground, now: Duration) {
        self.recipes.set_ground(ground);
        self.revise_all(now);
    }

    /// Takes a snapshot of changed removals, and queues the given chunks for revision. `identity`
    /// is the [cell identity](Plan::cell_identity) of their layer.
    pub(crate) fn set_removals(
        &mut self,
        overlays: &Overlays,
        identity: u64,
        changed: impl Iterator<Item = ChunkKey>,
        now: Duration,
    ) {
        let is_for = |plan: &Plan| plan.cell_identity == identity;
        let layer = self.recipes.by_layer.iter().find(|(_, recipe)| is_for(&recipe.plan));
        for key in changed {
            if let Some(handle) = layer.and_then(|(layer, _)| self.chunks.find(layer, key))
                && let Some(content) = self.chunks.all.get_mut(handle).and_then(Chunk::content_mut)
                && content.queue_revision()
            {
                self.edits.to_revise.push_back((now, handle));
            }
        }
        self.recipes.set_overlays(overlays, is_for);
    }

    /// Checks that the chunks in a rectangle were grown with all their ground loaded, so that a
    /// query there cannot give a false empty.
    pub(crate) fn check_loaded(&self, rect: &Rect) -> Result<(), Error> {
        match self.recipes.ground.is_loaded_in(rect) {
            false => Err(Error::MissingGround),
            true if self.edits.has_loads => Err(Error::NotResident),
            true => Ok(()),
        }
    }

    pub(super) fn revise_all(&mut self, now: Duration) {
        self.edits.agenda.add(WorkKind::Ground { tile: None, loaded: false }, now);
    }

    /// Returns when the oldest change that has yet to be applied was made.
    pub(crate) fn oldest_edit(&self) -> Option<Duration> {
        self.edits.oldest()
    }

    /// Takes one step in finding the chunks that must be revised, and returns the cost.
    pub(crate) fn find_edited_one(&mut self) -> Option<usize> {
        self.edits.find_one(&mut self.recipes, &mut self.chunks, &mut self.planner)
    }

    /// Revises the chunk that has waited longest, or else continues the search. Returns the cost.
    pub(crate) fn revise_one(&mut self, events: &mut Vec<FollowEvent>) -> Option<usize> {
        let Some((_, handle)) = self.edits.to_revise.pop_front() else {
            return self.find_edited_one();
        };
        let Some(chunk) = self.chunks.all.get_mut(handle) else { return Some(1) };
        if !chunk.content_mut().is_some_and(ChunkContent::begin_revision) {
            return Some(1);
        }
        let Some(content) = chunk.content() else { return Some(1) };
        let Some(recipe) = self.recipes.by_layer.get(chunk.layer) else { return Some(1) };
        scope!("sward::follow::revise");
        let (layer, key) = (chunk.layer, chunk.key);
        let has_same_plan = Arc::ptr_eq(&content.plan, &recipe.plan);
        let revised = chunk.is_grown_by(recipe) && {
            let kernel = self.dispatch.threads.own_kernel();
            kernel.grow(recipe, chunk.key, None);
            self.chunks.revise(handle, recipe, kernel, &mut self.edits.revision, events)
        };
        if !revised {
            // A worker must replace this chunk. Its removals are applied at once anyway, so that a
            // felled tree disappears without delay and gets its event.
            if let Some(removed) = recipe.removed(key).filter(|_| has_same_plan) {
                let kernel = self.dispatch.threads.own_kernel();
                let shown = self.chunks.shown_in(layer, key, false);
                kernel.copy_standing(shown.into_iter().flat_map(|(batches, _)| batches), removed);
                self.chunks.revise(handle, recipe, kernel, &mut self.edits.revision, events);
            }
            self.chunks.outdate(handle, OutdatedBy::Edit);
            self.planner.needs_ranking = true;
        }
        Some(Budget::LONG_STEP)
    }
}
