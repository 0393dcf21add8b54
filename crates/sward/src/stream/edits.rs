//! Updates resident chunks after the ground or the removals have changed, oldest change first.
//!
//! The cells under an edit are revised on the ticking thread, so that they can follow in the same
//! tick that learns of the edit. A chunk whose authored ground was loaded or unloaded goes back to
//! the workers.

use std::sync::Arc;
use std::time::Duration;

use super::chunks::revision::Regrowth;
use super::{Chunk, EditState, OutdatedBy, Streamer};
use crate::base::Handle;
use crate::ground::TILE;
use crate::math::Rect;
use crate::scatter::{CellSet, ChunkKey, Overlays, Plan, Recipe, Trim};
use crate::tick::{Budget, WorkItem, WorkKind};
use crate::{Error, FollowEvent, Ground, GroundChanges, GroundCursor, Layers};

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

    /// Copies the removals of the given chunks, and queues the cells that differ for revision.
    /// `identity` is the [cell identity](Plan::cell_identity) of their layer.
    pub(crate) fn set_removals(
        &mut self,
        overlays: &Overlays,
        identity: u64,
        changed: impl Iterator<Item = ChunkKey>,
        now: Duration,
    ) {
        let Some(grid) = overlays.removed.grid(identity) else { return };
        // After a change of the seed, the layer may still have chunks of its old identity.
        let is_for =
            |plan: &Plan| plan.cell_identity == identity || *plan.layer.key() == *grid.name;
        let layer = self.recipes.by_layer.iter().find(|(_, recipe)| is_for(&recipe.plan));
        let (layer, copy) = (layer.map(|(layer, _)| layer), &mut self.recipes.removed);
        let on_surfaces = self.on_surfaces.plans(&Layers::All).find(|(_, plan)| is_for(plan));
        let on_surfaces = on_surfaces.map(|(layer, _)| layer);
        for key in changed {
            on_surfaces.inspect(|&layer| self.on_surfaces.note_removals(layer, key));
            let [old, new] = [copy.get(identity, key), grid.get(key)].map(|it| it.copied());
            copy.set_shared(identity, &grid.name, key, grid.shared(key).cloned());
            if let Some(handle) = layer.and_then(|layer| self.chunks.find(layer, key))
                && self.chunks.all.get(handle).is_some_and(|chunk| chunk.content().is_some())
            {
                let cells = old.unwrap_or_default().symmetric_difference(&new.unwrap_or_default());
                self.edits.removals.add(handle, &cells, now);
            }
        }
    }

    /// Checks that the chunks in a rectangle were grown with all their ground loaded, so that a
    /// query there cannot give a false empty.
    pub(crate) fn check_loaded(&self, rect: &Rect) -> Result<(), Error> {
        let lacks_a_bed =
            |(_, recipe): (_, &Arc<Recipe>)| recipe.overlays.water.lacks_ground_in(rect);
        match self.recipes.ground.is_loaded_in(rect)
            && !self.recipes.by_layer.iter().take(1).any(lacks_a_bed)
        {
            false => Err(Error::MissingGround),
            true if self.edits.has_loads => Err(Error::NotResident),
            true => Ok(()),
        }
    }

    /// Takes a snapshot of overlays whose water has changed in an area. Later ticks regrow the chunks that
    /// it reaches, and hide or restore the instances on edited ground there.
    pub(crate) fn set_water(&mut self, overlays: &Overlays, area: Rect, now: Duration) {
        self.set_overlays_in(overlays, area);
        let kind = WorkKind::Ground { tile: None, loaded: false };
        if self.recipes.ground.has_edits()
            && !self.edits.agenda.add_all([WorkItem { kind, area, since: now }].into_iter())
        {
            self.revise_all(now);
        }
    }

    /// Has later ticks check which chunks around some newly loaded or unloaded ground are reached by
    /// water. That is decided by the range of heights in whole tiles.
    pub(crate) fn review_water_around(&mut self, loaded: Rect) {
        let [across, along] = self.recipes.ground.def().spacing;
        self.planner.review(loaded.padded(f64::from(TILE + 1) * across.max(along)));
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

    /// Revises some cells of the chunk that has waited longest, or else continues the search.
    /// Returns the cost.
    pub(crate) fn revise_one(&mut self, events: &mut Vec<FollowEvent>) -> Option<usize> {
        match (self.edits.removals.oldest(), self.edits.on_edited_ground.oldest()) {
            (None, None) => self.find_edited_one(),
            (Some(removal), edit) if edit.is_none_or(|edit| removal <= edit) => {
                self.apply_one_removal(events)
            }
            _ => {
                let (handle, cells) = self.edits.on_edited_ground.pop()?;
                Some(self.grow_cells(handle, &cells, events))
            }
        }
    }

    /// Revises some cells whose instances were removed or brought back, and returns the cost.
    pub(crate) fn apply_one_removal(&mut self, events: &mut Vec<FollowEvent>) -> Option<usize> {
        let (handle, cells) = self.edits.removals.pop()?;
        let Some(chunk) = self.chunks.all.get(handle) else { return Some(1) };
        let Some(content) = chunk.content() else { return Some(1) };
        scope!("sward::follow::remove");
        let removed = self.recipes.removed_in(&content.plan, chunk.key);
        let removed = removed.map_or_else(CellSet::default, |all| all.intersection(&cells));

        // Removing needs no recipe, so it works even in a chunk that a worker must replace.
        let mut cost = 4;
        if let Some(buffer) = content.buffer.as_ref().filter(|_| !removed.is_empty()) {
            self.edits.revision.remove(buffer, &removed);
            cost += self.edits.revision.apply(&mut self.chunks, handle, events);
        }
        if removed != cells {
            cost += self.grow_cells(handle, &cells.difference(&removed), events);
        }
        Some(cost)
    }

    /// Grows some cells of a chunk again and revises them, or sends the chunk back to the workers
    /// if that is not possible. Returns the cost.
    fn grow_cells(
        &mut self,
        handle: Handle,
        cells: &CellSet,
        events: &mut Vec<FollowEvent>,
    ) -> usize {
        if self.chunks.all.get(handle).and_then(Chunk::content).is_none() {
            return 1;
        }
        scope!("sward::follow::revise");
        if let Some(edits) = self.prepare_regrowth(handle, cells) {
            self.edits.revision.apply(&mut self.chunks, handle, events);
            let content = self.chunks.all.get_mut(handle).and_then(Chunk::content_mut);
            content.into_iter().for_each(|content| content.raise_edits(edits));
        } else {
            self.chunks.outdate(handle, OutdatedBy::Edit);
            self.planner.needs_ranking = true;
        }
        Budget::LONG_STEP
    }

    /// Grows the cells, and prepares their revision. Returns how edits have affected them, or
    /// `None` if the rules or the authored ground are not those that the chunk was grown from, or
    /// if a field must be made again.
    fn prepare_regrowth(&mut self, handle: Handle, cells: &CellSet) -> Option<EditState> {
        let chunk = self.chunks.all.get(handle)?;
        let recipe = self.recipes.by_layer.get(chunk.layer).filter(|it| chunk.is_grown_by(it))?;
        let (content, plan, key) = (chunk.content()?, &*recipe.plan, chunk.key);
        let refit = self.recipes.for_refitting(chunk.layer, content.edits());
        let kernel = self.dispatch.threads.own_kernel();
        let [first, last] = cells.corners()?;
        let trim = Trim::Cells([0, 1].map(|axis| [first[axis], last[axis] + 1]));
        kernel.grow(refit.as_deref().unwrap_or(recipe), key, Some(trim));
        drop(kernel.fields.take_holds());
        if kernel.fields.is_incomplete() {
            return None;
        }

        let removed = self.recipes.removed_in(plan, key).map(|cells| &**cells);
        let regrowth = Regrowth { kernel, is_refit: refit.is_some(), plan, removed };
        let fits = self.edits.revision.take_grown(content.buffer.as_deref(), cells, regrowth);
        fits.then(|| EditState::of(kernel, recipe))
    }
}
