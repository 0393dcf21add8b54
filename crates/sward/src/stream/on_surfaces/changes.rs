//! Takes over the changes of the surfaces, the overlays and the removals, and finds the cubes that they
//! affect.

use std::sync::Arc;

use super::batches::Reports;
use super::state::{Chore, SurfaceStreamer};
use super::table::{CubeScan, CubeState};
use super::views::SLACK_CELLS;
use crate::base::Handle;
use crate::math::solid::{along, dot};
use crate::math::{Box3, Motion, Rect};
use crate::scatter::{
    CHUNK, CellSet, ChunkKey, CubeRemovals, CubeSearch, Overlays, PosedSurface, SparseGrids,
    SurfaceRecipe, cell_id, split_id,
};

/// The farthest that any point of a box is under one motion from where it is under another.
fn farthest_apart(Box3 { min, max }: Box3, motions: [Option<&Motion>; 2]) -> f64 {
    let gaps = (0..8).map(|corner: usize| {
        let point =
            [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { min[axis] } else { max[axis] });
        let [one, other] = motions.map(|motion| motion.map_or(point, |it| it.forward.apply(point)));
        along(one, other, -1.0)
    });
    gaps.map(|gap| dot(gap, gap)).fold(0.0, f64::max).sqrt()
}

/// # Recording changes
impl SurfaceStreamer {
    /// Keeps a snapshot for the next tick. Returns false if nothing is resident or asked for, and it
    /// has therefore been taken over at once.
    fn set_snapshot(&mut self, overlays: &Overlays) -> bool {
        // The streamer has a copy of the removals, and sharing these would make felling slower.
        let overlays = Overlays { removed: SparseGrids::default(), ..overlays.clone() };
        let is_in_use = self.views.all.len() > 0;
        match is_in_use {
            true => self.next = Some(overlays),
            false => {
                (self.overlays, self.next) = (overlays.into(), None);
                self.searched_at.clear();
            }
        }
        is_in_use
    }

    /// Takes overlays whose keep-outs or paint have changed in an area.
    pub(crate) fn set_overlays_in(&mut self, overlays: &Overlays, area: Rect) {
        if self.set_snapshot(overlays) {
            self.to_review = Some(self.to_review.map_or(area, |known| known.union(&area)));
        }
    }

    /// Takes overlays in which some surfaces have been added, changed, moved or removed.
    pub(crate) fn set_surfaces(&mut self, overlays: &Overlays, changed: &[Handle]) {
        if self.set_snapshot(overlays) {
            self.changed.extend(changed);
        }
    }

    /// Notes that one page of the removals of a layer has changed.
    pub(crate) fn note_removals(&mut self, layer: Handle, page: ChunkKey) {
        let (key, _) = split_id(cell_id(false, page.map(|at| at.wrapping_mul(CHUNK))));
        if let Some(handle) = self.table.find(layer, key)
            && let Some(cube) = self.table.all.get_mut(handle)
        {
            cube.version = cube.version.wrapping_add(1);
            if self.felled.last() != Some(&handle) {
                self.felled.push(handle);
            }
        }
    }
}

/// # Applying them
impl SurfaceStreamer {
    /// Takes over the newest snapshot. The plants of moved surfaces move at once, whatever the budget,
    /// so that they never lag behind.
    pub(crate) fn take_snapshot(&mut self, reports: &mut Reports<'_>) {
        let Some(next) = self.next.take() else { return };
        let before = std::mem::replace(&mut self.overlays, next.into());
        let mut changed = std::mem::take(&mut self.changed);
        changed.sort_unstable();
        changed.dedup();
        for handle in changed {
            let [old, new] = [&before, &self.overlays].map(|it| it.surfaces.get(handle).cloned());
            let motion = |it: &Option<Arc<PosedSurface>>| {
                Some(it.as_ref()?.motion.as_ref().map(Arc::as_ptr))
            };
            if old.is_some() && motion(&old) != motion(&new) {
                self.table.follow_surface(handle, &self.overlays.surfaces, reports);
                match old.as_ref().zip(new.as_ref()) {
                    Some((old, new)) => self.search_around_moved(old, new),
                    None => _ = self.searched_at.remove(&handle),
                }
            }
            let shape = |it: &Option<Arc<PosedSurface>>| {
                it.as_ref().map(|it| (Arc::as_ptr(&it.rest), it.is_hidden))
            };
            if shape(&old) != shape(&new) {
                self.queue_chores(old, new);
            }
        }
    }

    /// Has the views near a surface searched again, once it has moved far enough.
    fn search_around_moved(&mut self, old: &PosedSurface, new: &PosedSurface) {
        let then = self.searched_at.entry(new.handle).or_insert_with(|| old.motion.clone());
        let meters = farthest_apart(new.rest.bounds, [then.as_deref(), new.motion.as_deref()]);
        let plans = self.plans.iter().filter(|(_, plan)| plan.layer.grows_on(new.name()));
        let plans =
            Vec::from_iter(plans.map(|(layer, plan)| (layer, plan.surface_plan().lattice.cell())));
        if plans.is_empty() {
            self.searched_at.remove(&new.handle);
            return;
        }
        // A view may have been searched at any place on the way, and so up to twice as far away.
        if plans.iter().all(|(_, cell)| 2.0 * meters <= SLACK_CELLS * cell) {
            return;
        }
        then.clone_from(&new.motion);
        for ((layer, _), bounds) in plans.iter().flat_map(|plan| {
            [old, new].map(|it| (plan, it.bounds_now().padded(SLACK_CELLS * plan.1)))
        }) {
            let near = Vec::from_iter(self.views.touching(*layer, bounds));
            near.into_iter().for_each(|(view, _)| self.views.queue_search(view));
        }
    }

    fn queue_chores(&mut self, old: Option<Arc<PosedSurface>>, new: Option<Arc<PosedSurface>>) {
        for (layer, plan) in self.plans.iter() {
            let on = plan.surface_plan();
            let matters = |it: &&Arc<PosedSurface>| {
                plan.layer.grows_on(it.name()) && !it.rest.bounds.is_empty()
            };
            let both = [&old, &new].into_iter().flatten().filter(matters);
            let mut boxes = Vec::from_iter(both.map(|it| it.rest.bounds.padded(on.influence())));
            if let [old, new] = boxes[..]
                && on.lattice.chunks_in(&old) == on.lattice.chunks_in(&new)
            {
                boxes = vec![old.union(&new)];
            }
            let chore = |it| Chore::Outdate(CubeScan::new(layer, on.lattice.chunks_in(&it)), it);
            self.chores.extend(boxes.into_iter().map(chore));
            if let Some(new) = new.as_ref().filter(matters) {
                let gain = |(view, volume)| {
                    Chore::Gain(view, CubeSearch::new(new.clone(), on.lattice, volume))
                };
                self.chores.extend(self.views.touching(layer, new.bounds_now()).map(gain));
            }
        }
    }

    /// Applies the removals of one cube, and returns the cost.
    pub(crate) fn fell_one(
        &mut self,
        removed: &SparseGrids<CellSet>,
        reports: &mut Reports<'_>,
    ) -> Option<usize> {
        let handle = self.felled.pop()?;
        let cube = self.table.all.get(handle);
        let removals = cube.and_then(|cube| {
            Some(CubeRemovals::of(removed, &cube.content.as_ref()?.plan, cube.key))
        });
        Some(
            2 + removals
                .map_or(0, |removals| self.table.apply_removals(handle, &removals, reports))
                / 16,
        )
    }

    /// Takes one step in finding which cubes are needed and which are out of date. Returns the cost.
    pub(super) fn plan_one(&mut self, reports: &mut Reports<'_>) -> Option<usize> {
        if let Some(chore) = self.chores.front_mut() {
            let cost = match chore {
                Chore::Gain(view, search) => self.views.gain_one(*view, search, &mut self.table),
                Chore::Outdate(scan, stale) => scan.step(&self.table).map(|cube| {
                    cube.inspect(|&cube| self.table.outdate(cube, Some(*stale)));
                    2
                }),
            };
            return cost.or_else(|| self.chores.pop_front().map(|_| 1));
        }
        // Either kind of work can come in every frame, so they take turns.
        let searched =
            self.views.search_one(&self.plans, &self.overlays.surfaces, &mut self.table, reports);
        [searched, self.review_one(reports)].into_iter().flatten().reduce(|a, b| a + b)
    }

    /// Compares one cube with the rules, the keep-outs and the paint. Returns the cost.
    fn review_one(&mut self, reports: &mut Reports<'_>) -> Option<usize> {
        let Some(scan) = self.reviews.last_mut() else {
            let area = self.to_review.take()?;
            for (layer, plan) in self.plans.iter() {
                let bounds = Box3::column(area.padded(plan.crown_reach));
                self.reviews
                    .push(CubeScan::new(layer, plan.surface_plan().lattice.chunks_in(&bounds)));
            }
            return Some(1);
        };
        let Some(found) = scan.step(&self.table) else { return self.reviews.pop().map(|_| 1) };
        let Some((handle, cube)) = found.and_then(|at| Some((at, self.table.all.get(at)?))) else {
            return Some(2);
        };
        let Some(plan) = self.plans.get(cube.layer) else { return Some(2) };
        let recipe = SurfaceRecipe { plan, overlays: &self.overlays, simd: self.simd };
        let content = cube.content.as_ref().filter(|_| cube.state == CubeState::Current);
        match content.is_some_and(|content| content.fingerprint == recipe.fingerprint(cube.key)) {
            true => self.table.restyle(handle, plan, reports),
            false => self.table.outdate(handle, None),
        }
        Some(8)
    }
}
