//! Finds the resident instances of a layer that are near a line on the ground.

use super::Stream;
use crate::rect::Rect;
use crate::scatter::instance::Packed;
use crate::scatter::lattice::{ChunkKey, Lattice};
use crate::scatter::recipe::Recipe;
use crate::scatter::site::Cells;
use crate::simd::{Lanes, MAX_WIDTH, vectorized, with_lanes};
use crate::slab::Handle;
use crate::{Batch, Error, Instance};

/// All within a radius of a line on the ground, which may have no length.
#[derive(Clone, Copy)]
pub(crate) struct Swath {
    pub(crate) ends: [[f64; 2]; 2],
    pub(crate) radius: f64,
}

impl Swath {
    pub(crate) fn around([x, _, z]: [f64; 3], radius: f64) -> Self {
        Self { ends: [[x, z]; 2], radius }
    }

    pub(crate) fn bounds(&self, more: f64) -> Rect {
        Rect::around(self.ends).padded(self.radius + more)
    }

    /// Visits at least the instances of a chunk whose pivots are within `more` meters of it.
    #[inline(always)]
    fn scan<L: Lanes>(
        &self,
        lanes: L,
        (lattice, key): (&Lattice, ChunkKey),
        more: f64,
        instances: &[Instance],
        mut visit: impl FnMut(Instance),
    ) {
        let [start, end] = self.ends;
        let step = [lattice.step[0] as f32, lattice.step[1] as f32];
        let from = [
            (start[0] - lattice.meters(key, 0, 0)) as f32,
            (start[1] - lattice.meters(key, 1, 0)) as f32,
        ];
        let line = [(end[0] - start[0]) as f32, (end[1] - start[1]) as f32];
        let per_squared = 1.0 / (line[0] * line[0] + line[1] * line[1]).max(1e-12);
        let rounding =
            1e-5 * (from[0].abs() + from[1].abs() + line[0].abs() + line[1].abs()) + 1e-4;
        let reach = (self.radius + more) as f32 * 1.0001 + rounding;

        let (whole, rest) = instances.split_at(instances.len() - instances.len() % L::WIDTH);
        let mut near = [0; MAX_WIDTH];
        for at in (0..whole.len()).step_by(L::WIDTH) {
            let [x, z, _, cell] = lanes.records(bytemuck::cast_slice(whole), at);
            let [x, z] =
                Packed { x_yaw: x.bits(), z_scale: z.bits(), cell_tilt: cell.bits() }.steps();
            let (x, z) = (x.to_float() * step[0] - from[0], z.to_float() * step[1] - from[1]);
            let share = ((x * line[0] + z * line[1]) * per_squared)
                .max(lanes.float(0.0))
                .min(lanes.float(1.0));
            let (x, z) = (x - share * line[0], z - share * line[1]);
            let is_near = (x * x + z * z).at_most(lanes.float(reach * reach));
            if is_near.any() {
                lanes.counting(at).store_kept(is_near, &mut near, 0);
                near[..is_near.count()].iter().for_each(|&slot| visit(whole[slot as usize]));
            }
        }
        if !rest.is_empty() {
            self.scan_singly((lattice, key), more, rest, &mut visit);
        }
    }

    #[inline(never)]
    fn scan_singly(
        &self,
        chunk: (&Lattice, ChunkKey),
        more: f64,
        instances: &[Instance],
        visit: &mut dyn FnMut(Instance),
    ) {
        self.scan(crate::simd::Scalar, chunk, more, instances, visit);
    }
}

impl Stream {
    /// Visits at least the shown instances of a layer whose solids reach into a swath. With
    /// `needs_all`, it ends in an error at a chunk that is not resident.
    pub(crate) fn near<'a>(
        &'a self,
        (layer, recipe): (Handle, &Recipe),
        swath: &Swath,
        needs_all: bool,
        visit: &mut dyn FnMut(Batch<'a>, Instance),
    ) -> Result<(), Error> {
        let plan = &recipe.plan;
        let Some(pivots) = swath.bounds(plan.solid_reach).intersection(&Rect::WORLD) else {
            return Ok(());
        };
        for key in recipe.cells_in(&pivots).into_iter().flat_map(|cells| cells.chunks(plan.lattice))
        {
            let Some(batches) = self.chunks.shown_in(layer, key) else {
                if needs_all {
                    return Err(Error::NotResident);
                }
                continue;
            };
            // A removal counts at once, though the batch hears of it in the next tick.
            let removed = recipe.removed(key);
            for batch in batches {
                let (chunk, more) = ((&plan.lattice, key), batch.solid_reach());
                let mut found = |instance: Instance| {
                    if !removed.is_some_and(|cells| cells.has(instance.cell_index())) {
                        visit(batch, instance);
                    }
                };
                with_lanes!(recipe.simd, lanes => vectorized!(lanes, swath.scan(lanes, chunk, more, batch.instances(), &mut found)));
            }
        }
        Ok(())
    }

    /// What one cell of a layer shows.
    pub(crate) fn in_cell(
        &self,
        (layer, recipe): (Handle, &Recipe),
        cell: [i32; 2],
    ) -> Result<Option<(Batch<'_>, Instance)>, Error> {
        let ((key, number), pivot) = (Cells::place(cell), Rect::point(recipe.plan.pivot(cell)));
        let is_removed = recipe.removed(key).is_some_and(|cells| cells.has(number));
        if is_removed
            || Rect::WORLD
                .intersection(&pivot)
                .and_then(|pivot| recipe.ground.clip(&pivot))
                .is_none()
        {
            return Ok(None);
        }
        let mut batches = self.chunks.shown_in(layer, key).ok_or(Error::NotResident)?;
        Ok(batches.find_map(|batch| {
            Some((
                batch,
                *batch.instances().iter().find(|instance| instance.cell_index() == number)?,
            ))
        }))
    }
}
