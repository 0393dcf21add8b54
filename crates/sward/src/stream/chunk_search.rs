//! Finds the chunks that a change in one area can affect, in steps that a tick can stop between.

use std::ops::Range;

use super::{ChunkTable, Recipes};
use crate::base::Handle;
use crate::math::Rect;
use crate::scatter::{Footprint, Recipe};

/// Which plants a change affects.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Affects {
    /// Only the plants that stand in the area, as an edit of the ground does.
    Standing,
    /// Also the plants that avoid those or grow near them, and those that read the land there.
    NeighborsToo,
}

pub(super) struct ChunkSearch {
    area: Rect,
    affects: Affects,
    /// The index of the layer whose chunks in the area are being looked up. It is `None` if going
    /// through the whole chunk table is quicker.
    layer: Option<usize>,
    next: u64,
}

fn count([columns, rows]: &[Range<i32>; 2]) -> u64 {
    columns.len() as u64 * rows.len() as u64
}

impl ChunkSearch {
    pub(super) fn new(
        area: Rect,
        affects: Affects,
        recipes: &Recipes,
        chunks: &ChunkTable,
    ) -> Self {
        let search = Self { area, affects, layer: None, next: 0 };
        let keys = recipes.by_layer.iter().map(|(_, recipe)| count(&search.chunks(recipe)));
        let by_layer = keys.fold(0, u64::saturating_add) <= chunks.all.end() as u64;
        Self { layer: by_layer.then_some(0), ..search }
    }

    /// Returns the cells of a layer that the change can affect.
    pub(super) fn cells(&self, recipe: &Recipe) -> Option<Footprint> {
        let plan = &recipe.plan;
        let reach = match self.affects {
            Affects::Standing => recipe.edit_reach(),
            Affects::NeighborsToo => recipe.reach(),
        };
        // One more step allows for rounding.
        let pivots = self.area.padded(reach + plan.lattice.step[1]).intersection(&Rect::WORLD)?;
        Some(Footprint::under(&plan.lattice, &pivots.padded(plan.jitter_reach())))
    }

    /// Returns the columns and rows of the chunks that have such cells.
    fn chunks(&self, recipe: &Recipe) -> [Range<i32>; 2] {
        let cells = self.cells(recipe);
        [0, 1].map(|axis| cells.map_or(0..0, |cells| cells.chunks_along(axis)))
    }

    /// Looks in the next place, and returns the chunk there if there is one. That may lie outside
    /// the area. The outer `None` means that the search is over.
    pub(super) fn step(
        &mut self,
        recipes: &Recipes,
        chunks: &ChunkTable,
    ) -> Option<Option<Handle>> {
        let at = self.next;
        self.next += 1;
        let Some(index) = self.layer else {
            let chunk = || chunks.all.at(at as usize).map(|(handle, _)| handle);
            return (at < chunks.all.end() as u64).then(chunk);
        };
        let layer = recipes.by_layer.at(index).map(|(layer, it)| (layer, self.chunks(it)));
        let Some((layer, [columns, rows])) = layer.filter(|(_, keys)| at < count(keys)) else {
            (self.layer, self.next) = (Some(index + 1), 0);
            return (index < recipes.by_layer.end()).then_some(None);
        };
        let width = columns.len() as u64;
        let key = [columns.start + (at % width) as i32, rows.start + (at / width) as i32];
        Some(chunks.find(layer, key))
    }
}
