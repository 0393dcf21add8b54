//! The removals and the changes of the ground that chunks have yet to follow, and the search for
//! the cells under those changes.

use std::ops::Range;
use std::time::Duration;

use super::dirty_cells::DirtyCells;
use super::{ChunkTable, EditState, OutdatedBy, Planner, Recipes};
use crate::Simd;
use crate::base::Handle;
use crate::math::Rect;
use crate::scatter::{CellSet, Footprint, Recipe};
use crate::stream::chunks::revision::Revision;
use crate::tick::{Agenda, Budget, WorkItem, WorkKind};

pub(super) struct EditQueue {
    /// The changed tiles for which no search has begun.
    pub(super) agenda: Agenda<()>,
    search: Option<ChunkSearch>,
    /// The cells that the search has found.
    pub(super) on_edited_ground: DirtyCells,
    /// The cells that were removed or brought back. They have a queue of their own, so that they
    /// need not wait for a large edit.
    pub(super) removals: DirtyCells,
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
    /// Returns the cells of a layer that the change can affect. Loading also affects the plants that
    /// avoid or seek those on the new ground, but an edit only affects those that stand on it.
    fn cells(&self, recipe: &Recipe) -> Option<Footprint> {
        let plan = &recipe.plan;
        let reach = if self.loaded { plan.foot_reach() } else { 1.001 * plan.ground_reach };
        recipe.cells_in(&self.area.padded(reach).intersection(&Rect::WORLD)?)
    }

    /// Returns the columns and rows of the chunks that have such cells.
    fn chunks(&self, recipe: &Recipe) -> [Range<i32>; 2] {
        let cells = self.cells(recipe);
        [0, 1].map(|axis| cells.map_or(0..0, |cells| cells.chunks_along(axis)))
    }

    /// Looks in the next place, and returns the chunk there if there is one. The outer `None` means
    /// that the search is over.
    fn step(&mut self, recipes: &Recipes, chunks: &ChunkTable) -> Option<Option<Handle>> {
        let at = self.next;
        self.next += 1;
        let Some(index) = self.layer else {
            let chunk = || chunks.all.at(at as usize).map(|(handle, _)| handle);
            return (at < chunks.all.end() as u64).then(chunk);
        };
        let layer = recipes.by_layer.at(index).map(|(layer, r)| (layer, self.chunks(r)));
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
            let search = ChunkSearch { area, loaded, since, layer: None, next: 0 };
            let keys = recipes.by_layer.iter().map(|(_, recipe)| count(&search.chunks(recipe)));
            let by_layer = keys.fold(0, u64::saturating_add) <= chunks.all.end() as u64;
            self.search = Some(ChunkSearch { layer: by_layer.then_some(0), ..search });
            return Some(recipes.by_layer.len());
        };

        let Some(found) = search.step(recipes, chunks) else {
            self.search = None;
            self.has_loads &= self.agenda.len() > 0;
            return Some(1);
        };
        if let Some(handle) = found
            && let Some(chunk) = chunks.all.get(handle)
            && let Some(recipe) = recipes.by_layer.get(chunk.layer)
            && let Some(content) = chunk.content()
            && let Some(cells) = search.cells(recipe)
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

fn count([columns, rows]: &[Range<i32>; 2]) -> u64 {
    columns.len() as u64 * rows.len() as u64
}
