//! Sends the jobs of cubes to the workers and takes in their results, within a budget in a tick, or
//! until done in a blocking call.

use std::cmp::Reverse;

use super::batches::Reports;
use super::state::SurfaceStreamer;
use super::table::CubeState;
use crate::base::Handle;
use crate::math::Box3;
use crate::scatter::{CellSet, CubeRemovals, IdWindow, SparseGrids};
use crate::stream::ThreadPool;
use crate::stream::surface_jobs::job::SurfaceJob;
use crate::tick::Budget;

/// The most jobs that exist at a time. They are never recalled, so after a teleport this many are
/// grown in vain.
const MOST_JOBS_OUT: usize = 512;

/// What growing cubes needs of the rest of the streamer.
pub(crate) struct Growing<'a> {
    pub(crate) threads: &'a mut ThreadPool,
    pub(crate) removed: &'a SparseGrids<CellSet>,
    pub(crate) reports: Reports<'a>,
}

impl SurfaceStreamer {
    /// Streams until `share` percent of the budget is spent.
    pub(crate) fn stream_within(
        &mut self,
        budget: &mut Budget<'_>,
        share: u32,
        with: &mut Growing<'_>,
    ) {
        scope!("sward::surfaces::stream");
        self.take_snapshot(&mut with.reports);
        budget.run(share / 2, || self.fell_one(with.removed, &mut with.reports));
        // Each part gets a turn, and then each is offered what is left.
        for [planning, receiving] in [[share / 3, 2 * share / 3], [share; 2]] {
            budget.run(planning, || self.plan_one(&mut with.reports));
            if with.threads.is_inline() {
                budget.run(receiving, || self.grow_one_inline(with));
            } else {
                self.exchange(with.threads);
                budget.run(receiving, || self.receive_one(with));
                budget.run(share, || self.send_one(with.removed));
            }
            if !budget.has_left(share) {
                break;
            }
        }
        if self.jobs_out > 0 {
            let waiting = self.exchange(with.threads);
            with.threads.wake(waiting);
        }
    }

    /// Blocks until the cubes of one watcher are current, or all of them.
    pub(crate) fn settle(&mut self, watcher: Option<Handle>, with: &mut Growing<'_>) {
        self.take_snapshot(&mut with.reports);
        while self.fell_one(with.removed, &mut with.reports).is_some() {}
        while self.plan_one(&mut with.reports).is_some() {}
        let mut own = Vec::from_iter(watcher.iter().flat_map(|&watcher| self.pending_for(watcher)));
        own.iter().for_each(|&cube| self.table.rank(cube, 0.0));
        while if watcher.is_some() { !own.is_empty() } else { !self.is_idle() } {
            while self.send_one(with.removed).is_some() {}
            let waiting = self.exchange(with.threads);
            with.threads.wake(waiting);
            if !with.threads.help_on_surfaces(16) {
                std::thread::yield_now();
            }
            self.exchange(with.threads);
            while self.receive_one(with).is_some() {}
            let is_done = |cube: &mut Handle| {
                self.table.all.get(*cube).is_none_or(|it| it.state == CubeState::Current)
            };
            while own.pop_if(is_done).is_some() {}
        }
    }

    /// Makes a job for the nearest cube if it still needs one, and returns the cost.
    fn send_one(&mut self, removed: &SparseGrids<CellSet>) -> Option<usize> {
        if self.jobs_out >= MOST_JOBS_OUT {
            return None;
        }
        let Reverse((_, handle)) = self.table.order.pop()?;
        let cube = self.table.all.get(handle).filter(|cube| cube.state == CubeState::Waiting);
        let Some((cube, plan)) = cube.and_then(|it| Some((it, self.plans.get(it.layer)?))) else {
            return Some(1);
        };
        let before = self.table.shown_before(cube, || CubeRemovals::of(removed, plan, cube.key));
        // While chores are left, the snapshot may have changes that the cube does not know of.
        let stale = cube.stale.filter(|_| self.chores.is_empty());
        let window = stale.map(|it| IdWindow::around(&plan.surface_plan().lattice, cube.key, &it));
        let (plan, overlays) = (plan.clone(), self.overlays.clone());
        self.outbox.push_back(SurfaceJob {
            chunk: handle,
            key: cube.key,
            plan,
            overlays,
            simd: self.simd,
            before,
            window,
        });
        let cube = self.table.all.get_mut(handle)?;
        (cube.state, cube.stale) = (CubeState::Growing, Some(Box3::NOTHING));
        self.jobs_out += 1;
        Some(4)
    }

    /// Hands new jobs to the workers and picks up their results. Returns how many jobs are waiting.
    fn exchange(&mut self, threads: &ThreadPool) -> usize {
        threads.exchange_surface_jobs(&mut self.outbox, &mut self.inbox).unwrap_or(self.jobs_out)
    }

    fn receive_one(&mut self, with: &mut Growing<'_>) -> Option<usize> {
        let result = self.inbox.pop_front()?;
        self.jobs_out -= 1;
        let (plan, key, count) = (result.job.plan.clone(), result.job.key, result.grown.len());
        let removals = || CubeRemovals::of(with.removed, &plan, key);
        let events =
            self.table.accept(result, &self.overlays.surfaces, removals, &mut with.reports);
        Some(8 + 4 * count + events / 4)
    }

    fn grow_one_inline(&mut self, with: &mut Growing<'_>) -> Option<usize> {
        // A blocking call for one region may have left jobs behind.
        let cost = if self.jobs_out == 0 { self.send_one(with.removed)? } else { 1 };
        if self.jobs_out == 0 {
            return Some(cost);
        }
        self.exchange(with.threads);
        with.threads.help_on_surfaces(1);
        self.exchange(with.threads);
        self.receive_one(with);
        Some(Budget::LONG_STEP)
    }
}
