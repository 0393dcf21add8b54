//! Finds the resident instances of a layer that are near a line on the ground.

use crate::base::Handle;
use crate::math::{Lanes, Rect, vectorized, with_lanes};
use crate::scatter::{CHUNK, CellSet, ChunkKey, Footprint, Recipe};
use crate::stream::{InstanceOrder, SearchArea, Streamer};
use crate::{Batch, Error, Instance};

/// Returns the slices of a batch that can contain some cells. The instances must be in the kernel's
/// order: blocks of 8 by 8 cells, row after row.
fn runs_in(cells: Footprint, key: ChunkKey, all: &[Instance]) -> impl Iterator<Item = &[Instance]> {
    let [first, last] = cells.corners().map(|corner| {
        [0, 1].map(|axis| (corner[axis] - key[axis] * CHUNK).clamp(0, CHUNK - 1) as usize / 8)
    });
    let block =
        |instance: &Instance| instance.cell_index() / 256 * 4 + instance.cell_index() / 8 % 4;
    (first[1]..=last[1]).map(move |row| {
        let rest = &all[all.partition_point(|instance| block(instance) < 4 * row + first[0])..];
        let most = &rest[..rest.len().min(64 * (last[0] - first[0] + 1))];
        &most[..most.partition_point(|instance| block(instance) <= 4 * row + last[0])]
    })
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
        let (plan, lattice) = (&recipe.plan, &recipe.plan.lattice);
        let Some(pivots) = area.bounds(plan.solid_reach).intersection(&Rect::WORLD) else {
            return Ok(());
        };
        let Some(cells) = recipe.cells_in(&pivots) else { return Ok(()) };
        // A very large area spans more chunks than exist, and then it is quicker to go through the
        // table.
        let [columns, rows] = [0, 1].map(|axis| cells.chunks_along(axis));
        let is_wide =
            !needs_all && columns.len().saturating_mul(rows.len()) > self.chunks.all.end();
        let slots = is_wide.then(|| self.chunks.all.iter()).into_iter().flatten();
        let keys = slots.filter(|(_, chunk)| chunk.layer == layer).map(|(_, chunk)| chunk.key);
        let keys = keys.filter(|key| columns.contains(&key[0]) && rows.contains(&key[1]));
        for key in (!is_wide).then(|| cells.chunks(plan.lattice)).into_iter().flatten().chain(keys)
        {
            let Some((batches, order)) = self.chunks.shown_in(layer, key, needs_all) else {
                if needs_all {
                    return Err(Error::NotResident);
                }
                continue;
            };
            // A removal counts at once, although the batch is not revised until the next tick.
            let removed = recipe.removed(key);
            for batch in batches {
                let more = batch.solid_reach();
                let mut found = |instance: Instance| {
                    if !removed.is_some_and(|cells| cells.has(instance.cell_index())) {
                        visit(batch, instance);
                    }
                };
                let mut scan = |run: &[Instance]| {
                    with_lanes!(recipe.simd, lanes => {
                        vectorized!(lanes, area.scan(lanes, lattice, key, more, run, &mut found))
                    })
                };
                match order {
                    InstanceOrder::ByBlock => runs_in(cells, key, batch.instances()).for_each(scan),
                    InstanceOrder::Shuffled => scan(batch.instances()),
                }
            }
        }
        Ok(())
    }

    /// Returns the instance that one cell of a layer shows, if there is one.
    pub(crate) fn in_cell(
        &self,
        layer: Handle,
        recipe: &Recipe,
        cell: [i32; 2],
    ) -> Result<Option<(Batch<'_>, Instance)>, Error> {
        let ((key, number), pivot) = (CellSet::place(cell), Rect::point(recipe.plan.pivot(cell)));
        let is_removed = recipe.removed(key).is_some_and(|cells| cells.has(number));
        let on_ground = Rect::WORLD.intersection(&pivot).and_then(|at| recipe.ground.clip(&at));
        if is_removed || on_ground.is_none() {
            return Ok(None);
        }
        let (mut batches, _) = self.chunks.shown_in(layer, key, true).ok_or(Error::NotResident)?;
        let is_in_cell = |instance: &&Instance| instance.cell_index() == number;
        Ok(batches.find_map(|batch| Some((batch, *batch.instances().iter().find(is_in_cell)?))))
    }
}
