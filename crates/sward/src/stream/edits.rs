//! Brings resident chunks in line with a ground that has changed, oldest change first.
//!
//! A chunk under an edit is grown again on the ticking thread, so that it follows in the very
//! tick that learns of the edit. One whose authored ground has changed goes back to the workers.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::Stream;
use super::chunks::Chunks;
use super::live_rules::LiveRules;
use super::revision::Revision;
use super::state::{Chunk, ChunkContent, EditState, OutdatedBy};
use crate::base::slab::Handle;
use crate::math::rect::Rect;
use crate::scatter::lattice::ChunkKey;
use crate::scatter::overlays::Overlays;
use crate::scatter::plan::Plan;
use crate::scatter::recipe::Recipe;
use crate::tick::agenda::{Agenda, WorkItem, WorkKind};
use crate::tick::budget::Budget;
use crate::{Error, FollowEvent, Ground, GroundChanges, GroundCursor};

#[derive(Default)]
pub(super) struct Edits {
    agenda: Agenda<()>,
    marking: Option<Marking>,
    /// The slots to revise, each with the time of its first change.
    stale: VecDeque<(Duration, Handle)>,
    revision: Revision,
    /// Whether a loading is among the changes whose slots have yet to be found.
    has_loads: bool,
}

/// The search for the slots that one change reaches.
struct Marking {
    area: Rect,
    loaded: bool,
    since: Duration,
    /// By layer, unless the area has more chunks than there are slots to go through.
    layer: Option<usize>,
    next: u64,
}

impl Marking {
    /// Looks in one place, and gives the slot there if there is one. `None` at the end.
    fn step(&mut self, live: &LiveRules, chunks: &Chunks) -> Option<Option<Handle>> {
        let at = self.next;
        self.next += 1;
        let Some(index) = self.layer else {
            let slot = || chunks.slots.at(at as usize).map(|(handle, _)| handle);
            return (at < chunks.slots.end() as u64).then(slot);
        };
        let layer =
            live.recipes.at(index).map(|(layer, r)| (layer, chunks_reaching(r, &self.area)));
        let Some((layer, [columns, rows])) = layer.filter(|(_, keys)| at < count(keys)) else {
            (self.layer, self.next) = (Some(index + 1), 0);
            return (index < live.recipes.end()).then_some(None);
        };
        let width = columns.len() as u64;
        let key = [columns.start + (at % width) as i32, rows.start + (at / width) as i32];
        Some(chunks.find(layer, key))
    }
}

impl Edits {
    pub(super) fn len(&self) -> usize {
        self.agenda.len() + usize::from(self.marking.is_some()) + self.stale.len()
    }

    pub(super) fn oldest(&self) -> Option<Duration> {
        let stale = self.stale.front().map(|&(since, _)| since);
        stale.or(self.marking.as_ref().map(|marking| marking.since)).or(self.agenda.oldest())
    }
}

/// The chunk columns and rows that can have a ground point in an area.
fn chunks_reaching(recipe: &Recipe, area: &Rect) -> [Range<i32>; 2] {
    let near = area.padded(recipe.plan.foot_reach()).intersection(&Rect::WORLD);
    let cells = near.and_then(|near| recipe.cells_in(&near));
    [0, 1].map(|axis| cells.map_or(0..0, |cells| cells.chunks_along(axis)))
}

fn reaches(recipe: &Recipe, key: ChunkKey, area: &Rect) -> bool {
    recipe.plan.pivot_rect(key).padded(recipe.plan.foot_reach()).touches(area)
}

fn count([columns, rows]: &[Range<i32>; 2]) -> u64 {
    columns.len() as u64 * rows.len() as u64
}

impl Stream {
    /// Takes the ground's changes. With `follows` off, its edits are left out.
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
        if self.chunks.slots.len() > 0 {
            changes.add_to(&mut self.edits.agenda, now);
            self.edits.has_loads |=
                changes.missed_a_load || changes.tiles.iter().any(|change| change.loaded);
        }
        self.live.set_ground(changes.ground);
        cursor.hand_back(&mut self.live.old_ground);
    }

    /// Takes a ground that differs from the last in its edits alone.
    pub(crate) fn take_other_edits(&mut self, ground: Ground, now: Duration) {
        self.live.set_ground(ground);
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
        let layer = self.live.recipes.iter().find(|(_, recipe)| is_for(&recipe.plan));
        for key in changed {
            if let Some(handle) = layer.and_then(|(layer, _)| self.chunks.find(layer, key))
                && let Some(content) =
                    self.chunks.slots.get_mut(handle).and_then(Chunk::content_mut)
                && content.queue_revision()
            {
                self.edits.stale.push_back((now, handle));
            }
        }
        self.live.set_overlays(overlays, is_for);
    }

    /// Checks that the chunks in a rectangle were grown with all their ground loaded, so that a
    /// query there cannot give a false empty.
    pub(crate) fn check_loaded(&self, rect: &Rect) -> Result<(), Error> {
        match self.live.ground.is_loaded_in(rect) {
            false => Err(Error::MissingGround),
            true if self.edits.has_loads => Err(Error::NotResident),
            true => Ok(()),
        }
    }

    pub(super) fn revise_all(&mut self, now: Duration) {
        self.edits.agenda.add(WorkKind::Ground { tile: None, loaded: false }, now);
    }

    /// When the oldest change that is not yet applied came.
    pub(crate) fn oldest_edit(&self) -> Option<Duration> {
        self.edits.oldest()
    }

    /// Takes one step in finding the stale slots, or frees a little. Returns the cost.
    pub(crate) fn mark_one(&mut self) -> Option<usize> {
        let Self { edits, chunks, live, planner, .. } = self;
        if let Some(cost) = edits.agenda.file_one() {
            return Some(cost);
        }
        let Some(marking) = &mut edits.marking else {
            let Some(WorkItem { kind, area, since }) = edits.agenda.pop() else {
                return live.free_some().then_some(Budget::LONG_STEP);
            };
            let keys = live.recipes.iter().map(|(_, r)| count(&chunks_reaching(r, &area)));
            let by_layer = keys.fold(0, u64::saturating_add) <= chunks.slots.end() as u64;
            let loaded = matches!(kind, WorkKind::Ground { loaded: true, .. });
            let layer = by_layer.then_some(0);
            edits.marking = Some(Marking { area, loaded, since, layer, next: 0 });
            return Some(live.recipes.len());
        };

        let Some(found) = marking.step(live, chunks) else {
            edits.marking = None;
            edits.has_loads &= edits.agenda.len() > 0;
            return Some(1);
        };
        if let Some(handle) = found
            && let Some(slot) = chunks.slots.get_mut(handle)
            && let Some(recipe) = live.recipes.get(slot.layer)
            && let key = slot.key
            && let Some(content) = slot.content_mut()
            && reaches(recipe, key, &marking.area)
        {
            if marking.loaded {
                chunks.outdate(handle, OutdatedBy::Load);
                planner.rank_due = true;
            } else if (content.edits() != EditState::Unedited || recipe.may_be_edited(key))
                && content.queue_revision()
            {
                edits.stale.push_back((marking.since, handle));
            }
        }
        Some(2)
    }

    /// Revises the slot that has been stale for longest, or goes on marking. Returns the cost.
    pub(crate) fn revise_one(&mut self, events: &mut Vec<FollowEvent>) -> Option<usize> {
        let Some((_, handle)) = self.edits.stale.pop_front() else { return self.mark_one() };
        let Some(slot) = self.chunks.slots.get_mut(handle) else { return Some(1) };
        if !slot.content_mut().is_some_and(ChunkContent::begin_revision) {
            return Some(1);
        }
        let (Some(content), Some(recipe)) = (slot.content(), self.live.recipes.get(slot.layer))
        else {
            return Some(1);
        };
        scope!("sward::follow::revise");
        let (layer, key, has_same_plan) =
            (slot.layer, slot.key, Arc::ptr_eq(&content.plan, &recipe.plan));
        let revised = slot.is_grown_by(recipe) && {
            let kernel = self.dispatch.crew.own_kernel();
            kernel.grow(recipe, slot.key, None);
            self.chunks.revise(handle, (recipe, kernel), &mut self.edits.revision, events)
        };
        if !revised {
            // What is felled must not wait for the chunk that replaces this one, or go untold.
            if let Some(removed) = recipe.removed(key).filter(|_| has_same_plan) {
                let (kernel, shown) =
                    (self.dispatch.crew.own_kernel(), self.chunks.shown_in(layer, key, false));
                kernel.copy_standing(shown.into_iter().flat_map(|(batches, _)| batches), removed);
                self.chunks.revise(handle, (recipe, kernel), &mut self.edits.revision, events);
            }
            self.chunks.outdate(handle, OutdatedBy::Edit);
            self.planner.rank_due = true;
        }
        Some(Budget::LONG_STEP)
    }
}
