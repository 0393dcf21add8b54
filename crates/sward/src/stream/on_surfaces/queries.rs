//! Finds the resident instances on surfaces that are near a box.

use super::state::SurfaceStreamer;
use crate::math::Box3;
use crate::scatter::{
    CellSet, CubeRemovals, CubeSearch, Plan, PosedSurface, SpaceLattice, SparseGrids,
    SurfaceInstance, Volume, split_id,
};
use crate::{Batch, Error, Instance, Layers};

/// One query.
pub(crate) struct SurfaceQuery<'q> {
    pub(crate) bounds: Box3,
    pub(crate) layers: &'q Layers,
    /// Whether it fails at a cube that is not resident, and does not skip it.
    pub(crate) needs_all: bool,
    /// A removal counts at once, although the batch is not revised until the next tick.
    pub(crate) removed: &'q SparseGrids<CellSet>,
}

impl SurfaceStreamer {
    /// Visits each shown instance whose solid reaches into a finite box, and perhaps a few more.
    pub(crate) fn near<'a>(
        &'a self,
        query: &SurfaceQuery<'_>,
        visit: &mut dyn FnMut(Batch<'a>, Instance),
    ) -> Result<(), Error> {
        let mut is_missing = false;
        for (layer, plan) in self.plans(query.layers) {
            let volume = Volume { core: query.bounds, radius: plan.surface_plan().reach };
            let mut surfaces = Vec::new();
            self.overlays.surfaces.now_in(volume.rect(), |it| {
                surfaces.extend((plan.layer.grows_on(it.name()) && !it.is_hidden).then_some(it));
            });
            for surface in surfaces {
                for key in
                    CubeSearch::new(surface.clone(), plan.surface_plan().lattice, volume).keys()
                {
                    match self
                        .table
                        .content(layer, key)
                        .filter(|it| surface.serial <= it.last_serial)
                    {
                        // It was grown by older rules, which the query does not select.
                        Some(content) if !query.layers.contains(&content.plan.layer) => {
                            is_missing = true
                        }
                        Some(content) => self.search_cube(
                            query,
                            (surface, &content.plan),
                            &content.batches,
                            visit,
                        ),
                        None => is_missing = true,
                    }
                    if is_missing && query.needs_all {
                        return Err(Error::NotResident);
                    }
                }
            }
        }
        Ok(())
    }

    fn search_cube<'a>(
        &'a self,
        query: &SurfaceQuery<'_>,
        (surface, plan): (&PosedSurface, &'a Plan),
        batches: &'a [crate::base::Handle],
        visit: &mut dyn FnMut(Batch<'a>, Instance),
    ) {
        let on = plan.surface_plan();
        let Box3 { min, max } = surface.at_rest(&query.bounds).padded(on.reach);
        for batch in self.batches_at(batches).filter(|batch| batch.frame.surface == surface.handle)
        {
            let corner = SpaceLattice::first_steps(batch.frame.key);
            let steps @ [low, high] = [min, max]
                .map(|at| [0, 1, 2].map(|axis| (at[axis] / on.lattice.step - corner[axis]) as i32));
            if !batch.may_have_steps_in(steps) {
                continue;
            }
            let removals = match self.felled.is_empty() {
                true => CubeRemovals::default(),
                false => CubeRemovals::of(query.removed, plan, batch.frame.key),
            };
            for &instance in batch.shown() {
                let own = SurfaceInstance::of(instance).steps();
                if (0..3).fold(true, |all, at| all & (low[at] <= own[at]) & (own[at] <= high[at]))
                    && !removals.has_instance(instance)
                {
                    visit(batch.view(plan), instance);
                }
            }
        }
    }

    /// Returns the instance with an id, if a layer shows it or a player has removed it.
    pub(crate) fn with_id(
        &self,
        layer: &str,
        id: u64,
    ) -> Result<Option<(Batch<'_>, Instance)>, Error> {
        let Some((layer, plan)) = self.plan_of(layer) else { return Ok(None) };
        let (key, local) = split_id(id);
        let content = self.table.content(layer, key);
        let found = content.and_then(|content| {
            self.batches_at(&content.batches).find_map(|batch| {
                let instance =
                    batch.all().iter().find(|&&it| SurfaceInstance::of(it).local().0 == local.0)?;
                Some((batch.view(&content.plan), *instance))
            })
        });
        let (hits, mut is_known) = (plan.surface_plan().lattice.hits_in([key; 2]), true);
        if found.is_none() {
            self.overlays.surfaces.at_rest_in(&hits, |surface| {
                let is_grown = content.is_some_and(|content| surface.serial <= content.last_serial);
                is_known &= is_grown
                    || !plan.layer.grows_on(surface.name())
                    || !surface.rest.may_touch(&hits);
            });
        }
        if is_known { Ok(found) } else { Err(Error::NotResident) }
    }
}
