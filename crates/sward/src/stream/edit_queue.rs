//! The changes of the ground that chunks have yet to follow, and the search for those chunks.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::{ChunkTable, EditState, OutdatedBy, Planner, Recipes};
use crate::base::Handle;
use crate::math::Rect;
use crate::scatter::{ChunkKey, Recipe};
use crate::stream::chunks::revision::Revision;
use crate::tick::{Agenda, Budget, WorkItem, WorkKind};

#[derive(Default)]
pub(super) struct EditQueue {
    /// The changed tiles for which no search has begun.
    pub(super) agenda: Agenda<()>,
    search: Option<ChunkSearch>,
    /// The chunks to revise, oldest first, each with the time of its first change.
    pub(super) to_revise: VecDeque<(Duration, Handle)>,
    pub(super) revision: Revision,
    /// Whether ground has been loaded or unloaded under chunks that the search has yet to find.
    pub(super) has_loads: bool,
}

/// A search for the chunks that one change of the ground affects. It can pause between steps.
struct ChunkSearch {
    area: Rect,
    loaded: bool,
    since: Duration,
    /// The index of the layer whose chunks in the area are being looked up. It is `None` if going
    /// through the whole chunk table is quicker.
    layer: Option<usize>,
    next: u64,
}

impl ChunkSearch {
    /// Looks in the next place, and returns the chunk there if there is one. The outer `None` means
    /// that the search is over.
    fn step(&mut self, recipes: &Recipes, chunks: &ChunkTable) -> Option<Option<Handle>> {
        let at = self.next;
        self.next += 1;
        let Some(index) = self.layer else {
            let chunk = || chunks.all.at(at as usize).map(|(handle, _)| handle);
            return (at < chunks.all.end() as u64).then(chunk);
        };
        let layer =
            recipes.by_layer.at(index).map(|(layer, r)| (layer, chunks_reaching(r, &self.area)));
        let Some((layer, [columns, rows])) = layer.filter(|(_, keys)| at < count(keys)) else {
            (self.layer, self.next) = (Some(index + 1), 0);
            return (index < recipes.by_layer.end()).then_some(None);
        };
        let width = columns.len() as u64;
        let key = [columns.start + (at % width) as i32, rows.start + (at / width) as i32];
        Some(chunks.find(layer, key))
    }
}

impl EditQueue {
    /// Takes one step in finding the affected chunks, and returns the cost. With nothing to find,
    /// it frees a little of the old ground.
    pub(super) fn find_one(
        &mut self,
        recipes: &mut Recipes,
        chunks: &mut ChunkTable,
        planner: &mut Planner,
    ) -> Option<usize> {
        if let Some(cost) = self.agenda.file_one() {
            return Some(cost);
        }
        let Some(search) = &mut self.search else {
            let Some(WorkItem { kind, area, since }) = self.agenda.pop() else {
                return recipes.free_some().then_some(Budget::LONG_STEP);
            };
            let keys = recipes.by_layer.iter().map(|(_, r)| count(&chunks_reaching(r, &area)));
            let by_layer = keys.fold(0, u64::saturating_add) <= chunks.all.end() as u64;
            let loaded = matches!(kind, WorkKind::Ground { loaded: true, .. });
            let layer = by_layer.then_some(0);
            self.search = Some(ChunkSearch { area, loaded, since, layer, next: 0 });
            return Some(recipes.by_layer.len());
        };

        let Some(found) = search.step(recipes, chunks) else {
            self.search = None;
            self.has_loads &= self.agenda.len() > 0;
            return Some(1);
        };
        if let Some(handle) = found
            && let Some(chunk) = chunks.all.get_mut(handle)
            && let Some(recipe) = recipes.by_layer.get(chunk.layer)
            && let key = chunk.key
            && let Some(content) = chunk.content_mut()
            && reaches(recipe, key, &search.area)
        {
            if search.loaded {
                chunks.outdate(handle, OutdatedBy::Load);
                planner.needs_ranking = true;
            } else if (content.edits() != EditState::Unedited || recipe.may_be_edited(key))
                && content.queue_revision()
            {
                self.to_revise.push_back((search.since, handle));
            }
        }
        Some(2)
    }

    pub(super) fn len(&self) -> usize {
        self.agenda.len() + usize::from(self.search.is_some()) + self.to_revise.len()
    }

    pub(super) fn oldest(&self) -> Option<Duration> {
        let to_revise = self.to_revise.front().map(|&(since, _)| since);
        to_revise.or(self.search.as_ref().map(|search| search.since)).or(self.agenda.oldest())
    }
}

/// Returns the columns and rows of the chunks that can have a ground point in an area.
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
