//! Finds the resident instances of a layer that are near a line on the ground.

use crate::base::Handle;
use crate::math::{Lanes, Rect, vectorized, with_lanes};
use crate::scatter::{CHUNK, CellSet, ChunkKey, Plan, Recipe};
use crate::stream::chunks::block_masks::{RUN, Runs};
use crate::stream::{Buffer, ChunkContent, SearchArea, Streamer};
use crate::{Batch, Error, Instance};

const CHUNKS_AT_ONCE: usize = 4;

/// A search of one layer.
struct LayerSearch<'a> {
    area: &'a SearchArea,
    recipe: &'a Recipe,
    /// The first and the last world column and row in which it can find anything.
    corners: [[i32; 2]; 2],
}

/// The runs of one chunk that a search must read.
#[derive(Clone, Copy)]
struct ChunkRuns<'a> {
    key: ChunkKey,
    plan: &'a Plan,
    buffer: &'a Buffer,
    runs: Runs,
}

impl LayerSearch<'_> {
    /// Returns `None` if the chunk has nothing near the area.
    #[inline]
    fn runs_of<'a>(&self, key: ChunkKey, content: &'a ChunkContent) -> Option<ChunkRuns<'a>> {
        let buffer = content.buffer.as_deref()?;
        let within =
            self.corners.map(|[column, row]| [column - key[0] * CHUNK, row - key[1] * CHUNK]);
        let runs = buffer.runs_in(within);
        (!runs.is_empty()).then_some(ChunkRuns { key, plan: &content.plan, buffer, runs })
    }
}

impl Streamer {
    /// Visits each shown instance of a layer whose solid reaches into an area, and perhaps a few
    /// more. With `needs_all`, it fails at a chunk that is not resident.
    pub(crate) fn near<'a>(
        &'a self,
        layer: Handle,
        recipe: &Recipe,
        area: &SearchArea,
        needs_all: bool,
        visit: &mut dyn FnMut(Batch<'a>, Instance),
    ) -> Result<(), Error> {
        let pivots = area.bounds(recipe.plan.solid_reach).intersection(&Rect::WORLD);
        let Some(cells) = pivots.and_then(|pivots| recipe.cells_in(&pivots)) else { return Ok(()) };
        let search = LayerSearch { area, recipe, corners: cells.corners() };
        let [columns, rows] = [0, 1].map(|axis| cells.chunks_along(axis));

        // A very large area spans more chunks than exist, and then it is quicker to go through the
        // table.
        if !needs_all && columns.len().saturating_mul(rows.len()) > self.chunks.all.end() {
            for (_, chunk) in self.chunks.all.iter().filter(|(_, chunk)| chunk.layer == layer) {
                let is_inside = columns.contains(&chunk.key[0]) && rows.contains(&chunk.key[1]);
                let content = chunk.content().filter(|_| is_inside);
                if let Some(chunk) = content.and_then(|content| search.runs_of(chunk.key, content))
                {
                    self.search_chunk(&search, chunk, visit);
                }
            }
            return Ok(());
        }
        // Several chunks are looked up before any is searched, so that their cache misses overlap.
        let mut keys =
            columns.flat_map(|column| rows.clone().map(move |row| [column, row])).peekable();
        while keys.peek().is_some() {
            let mut found = [None; CHUNKS_AT_ONCE];
            for (entry, key) in found.iter_mut().zip(&mut keys) {
                let content = self.chunks.shown_in(layer, key, needs_all);
                if needs_all && content.is_none() {
                    return Err(Error::NotResident);
                }
                *entry = content.and_then(|content| search.runs_of(key, content));
            }
            found.into_iter().flatten().for_each(|chunk| self.search_chunk(&search, chunk, visit));
        }
        Ok(())
    }

    fn search_chunk<'a>(
        &self,
        LayerSearch { area, recipe, .. }: &LayerSearch<'_>,
        ChunkRuns { key, plan, buffer, runs }: ChunkRuns<'a>,
        visit: &mut dyn FnMut(Batch<'a>, Instance),
    ) {
        // A removal counts at once, although the batch is not revised until the next tick.
        let is_behind = self.edits.removals.len() > 0;
        let removed = is_behind.then(|| self.recipes.removed_in(&recipe.plan, key)).flatten();
        for span in &buffer.spans {
            let runs = runs.overlapping(span.shown());
            if runs.is_empty() {
                continue;
            }
            let batch = Batch::new(plan, key, span, &buffer.instances);
            let local = area.in_chunk(&recipe.plan.lattice, key, batch.solid_reach());
            let found = |index: usize| {
                if span.shown().contains(&index)
                    && let instance = buffer.instances[index]
                    && !removed.is_some_and(|cells| cells.has(instance.cell_index()))
                {
                    visit(batch, instance);
                }
            };
            with_lanes!(recipe.simd, lanes => {
                vectorized!(lanes, local.scan(lanes, &buffer.instances, runs, found))
            });
        }
    }

    /// Returns the instance that one cell of a layer shows, if there is one.
    pub(crate) fn in_cell(
        &self,
        layer: Handle,
        recipe: &Recipe,
        cell: [i32; 2],
    ) -> Result<Option<(Batch<'_>, Instance)>, Error> {
        let ((key, number), pivot) = (CellSet::place(cell), Rect::point(recipe.plan.pivot(cell)));
        let is_removed =
            self.recipes.removed_in(&recipe.plan, key).is_some_and(|cells| cells.has(number));
        let on_ground = Rect::WORLD.intersection(&pivot).and_then(|at| recipe.ground.clip(&at));
        if is_removed || on_ground.is_none() {
            return Ok(None);
        }
        let content = self.chunks.shown_in(layer, key, true).ok_or(Error::NotResident)?;
        let Some(buffer) = &content.buffer else { return Ok(None) };
        let runs = buffer.runs_in([cell.map(|at| at.rem_euclid(CHUNK)); 2]);
        let mut indices = runs.flat_map(|start| start..buffer.instances.len().min(start + RUN));
        let index = indices.find(|&index| buffer.instances[index].cell_index() == number);
        Ok(index.and_then(|index| {
            let span = buffer.spans.iter().find(|span| span.shown().contains(&index))?;
            Some((Batch::new(&content.plan, key, span, &buffer.instances), buffer.instances[index]))
        }))
    }
}
