//! The removals and the changes of the ground that chunks have yet to follow, and the search for
//! the cells under those changes.

use std::time::Duration;

use super::chunk_search::{Affects, ChunkSearch};
use super::dirty_cells::DirtyCells;
use super::{ChunkTable, EditState, OutdatedBy, Planner, Recipes};
use crate::Simd;
use crate::scatter::CellSet;
use crate::stream::chunks::revision::Revision;
use crate::tick::{Agenda, Budget, WorkItem, WorkKind};

pub(super) struct EditQueue {
    /// The changed tiles for which no search has begun.
    pub(super) agenda: Agenda<()>,
    search: Option<GroundSearch>,
    /// The cells that the search has found.
    pub(super) on_edited_ground: DirtyCells,
    /// The cells that were removed or brought back. They have a queue of their own, so that they
    /// need not wait for a large edit.
    pub(super) removals: DirtyCells,
    pub(super) revision: Revision,
    /// Whether ground has been loaded or unloaded under chunks that the search has yet to find.
    pub(super) has_loads: bool,
}

/// A search for the chunks that one change of the ground affects.
struct GroundSearch {
    chunks: ChunkSearch,
    loaded: bool,
    since: Duration,
}

impl EditQueue {
    pub(super) fn new(simd: Simd) -> Self {
        let (agenda, search, on_edited_ground, removals, has_loads) = Default::default();
        Self {
            agenda,
            search,
            on_edited_ground,
            removals,
            revision: Revision::new(simd),
            has_loads,
        }
    }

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
            let loaded = matches!(kind, WorkKind::Ground { loaded: true, .. });
            let affects = if loaded { Affects::NeighborsToo } else { Affects::Standing };
            let chunks = ChunkSearch::new(area, affects, recipes, chunks);
            self.search = Some(GroundSearch { chunks, loaded, since });
            return Some(recipes.by_layer.len());
        };

        let Some(found) = search.chunks.step(recipes, chunks) else {
            self.search = None;
            self.has_loads &= self.agenda.len() > 0;
            return Some(1);
        };
        if let Some(handle) = found
            && let Some(chunk) = chunks.all.get(handle)
            && let Some(recipe) = recipes.by_layer.get(chunk.layer)
            && let Some(content) = chunk.content()
            && let Some(cells) = search.chunks.cells(recipe)
            && let cells = CellSet::between(chunk.key, cells.corners())
            && !cells.is_empty()
        {
            if search.loaded {
                chunks.outdate(handle, OutdatedBy::Load);
                planner.needs_ranking = true;
            } else if content.edits() != EditState::Unedited || recipe.may_be_edited(chunk.key) {
                self.on_edited_ground.add(handle, &cells, search.since);
            }
        }
        Some(2)
    }

    pub(super) fn len(&self) -> usize {
        let chunks = self.on_edited_ground.len() + self.removals.len();
        self.agenda.len() + usize::from(self.search.is_some()) + chunks
    }

    pub(super) fn oldest(&self) -> Option<Duration> {
        let searched = self.search.as_ref().map(|search| search.since);
        let edit = self.on_edited_ground.oldest().or(searched).or(self.agenda.oldest());
        edit.into_iter().chain(self.removals.oldest()).min()
    }
}
