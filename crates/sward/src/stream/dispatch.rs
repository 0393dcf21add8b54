//! The ticking thread's side of the exchange with the workers. It never waits for them.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

use super::chunks::Chunks;
use super::jobs::{Finished, Job};
use super::live_rules::LiveRules;
use super::planner::Ranking;
use super::state::JobFit;
use super::workers::Crew;
use crate::base::slab::Handle;
use crate::scatter::instance::Instance;
use crate::scatter::lattice::CHUNK_CELLS;
use crate::tick::budget::Budget;

/// The most jobs out at a time: enough to keep many workers busy from one frame to the next.
const MOST_JOBS_OUT: usize = 4096;
const FULL_CHUNK_BYTES: usize = CHUNK_CELLS * size_of::<Instance>();

pub(super) struct Dispatch {
    pub(super) crew: Crew,
    order: Ranking,
    outbox: VecDeque<Job>,
    inbox: VecDeque<Finished>,
    /// Jobs that were made, and have neither come back nor been recalled.
    jobs_out: usize,
    /// Whether the outbox holds recalled jobs, not new ones.
    recalling: bool,
    pool_is_tidy: bool,
}

impl Dispatch {
    pub(super) fn new(crew: Crew) -> Self {
        let (order, outbox, inbox) = Default::default();
        Self { crew, order, outbox, inbox, jobs_out: 0, recalling: false, pool_is_tidy: true }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.jobs_out == 0 && self.order.is_empty() && self.pool_is_tidy
    }

    pub(super) fn make_room(&mut self, slots: usize) {
        fn room<T>(queue: &mut VecDeque<T>, total: usize) {
            queue.reserve(total.saturating_sub(queue.len()));
        }
        self.order.reserve(slots.saturating_sub(self.order.len()));
        let jobs = slots.min(self.most_jobs_out());
        let mut trays = self.crew.jobs().lock();
        room(&mut self.outbox, jobs);
        room(&mut self.inbox, jobs);
        room(&mut trays.waiting, jobs);
        room(&mut trays.finished, jobs);
    }

    fn most_jobs_out(&self) -> usize {
        if self.crew.is_inline() { 1 } else { MOST_JOBS_OUT }
    }

    /// Takes back one job that no worker has begun, and says whether there was one. `None` if the
    /// workers' trays could not be had.
    pub(super) fn recall_one(&mut self, chunks: &mut Chunks) -> Option<bool> {
        if !self.recalling && self.jobs_out > 0 {
            self.outbox.append(&mut self.crew.jobs().try_lock()?.waiting);
        }
        let job = self.outbox.pop_back();
        self.recalling = job.is_some();
        self.jobs_out -= usize::from(self.recalling);
        if let Some(slot) = job.and_then(|job| chunks.slots.get_mut(job.slot)) {
            slot.end_job(JobFit::Unneeded);
        }
        Some(self.recalling)
    }

    /// Takes a new order, and leaves `ranking` empty.
    pub(super) fn reorder(&mut self, ranking: &mut Ranking) {
        std::mem::swap(&mut self.order, ranking);
        ranking.clear();
    }

    pub(super) fn put_first(&mut self, slot: Handle) {
        self.order.push(Reverse((0, slot)));
    }

    /// Makes a job for the nearest slot, if it still needs one, and returns the cost.
    pub(super) fn send_one(&mut self, rules: &LiveRules, chunks: &mut Chunks) -> Option<usize> {
        if self.recalling || self.jobs_out >= self.most_jobs_out() {
            return None;
        }
        let Reverse((_, handle)) = self.order.pop()?;
        if let Some(slot) = chunks.slots.get_mut(handle)
            && let Some(recipe) = rules.recipes.get(slot.layer)
            && slot.start_job()
        {
            self.jobs_out += 1;
            self.outbox.push_back(Job { slot: handle, key: slot.key, recipe: recipe.clone() });
        }
        Some(2)
    }

    /// Hands over new jobs and a handful of departed buffers, and picks up results. Returns how
    /// many jobs wait for a worker.
    pub(super) fn exchange(&mut self, chunks: &mut Chunks) -> usize {
        let Some(mut trays) = self.crew.jobs().try_lock() else { return self.jobs_out };
        if let Some(panic) = trays.panic.take() {
            drop(trays);
            std::panic::resume_unwind(panic);
        }
        // Each new job may want a buffer. The rest can wait for `tidy_one`.
        for buffer in std::iter::from_fn(|| chunks.departed.pop()).take(self.outbox.len()) {
            trays.pool.put(buffer);
        }
        if !self.recalling {
            trays.waiting.append(&mut self.outbox);
        }
        if self.inbox.is_empty() {
            std::mem::swap(&mut self.inbox, &mut trays.finished);
        }
        self.pool_is_tidy = false;
        trays.waiting.len()
    }

    /// Takes in one result. Returns the cost, and whether its slot needs another job.
    pub(super) fn receive_one(
        &mut self,
        rules: &LiveRules,
        chunks: &mut Chunks,
    ) -> Option<(usize, bool)> {
        let mut finished = self.inbox.pop_front()?;
        self.jobs_out -= 1;
        let Job { slot, key, .. } = finished.job;
        let recipe = chunks.slots.get(slot).and_then(|slot| rules.recipes.get(slot.layer));
        let mut cost = 4;
        // A chunk never shows on ground that has changed since its job was made, not for a frame.
        if let Some(recipe) = recipe.filter(|recipe| !Arc::ptr_eq(recipe, &finished.job.recipe))
            && chunks.is_pending(slot)
            && recipe.may_follow_unlike(&finished.job.recipe, key)
        {
            finished.redo(recipe, self.crew.own_kernel());
            cost = Budget::LONG_STEP;
        }
        Some((cost, chunks.accept(finished, recipe)))
    }

    /// Pools one departed buffer or frees one that the pool has too many, and returns the cost.
    pub(super) fn tidy_one(&mut self, chunks: &mut Chunks) -> Option<usize> {
        self.pool_is_tidy = false;
        let mut trays = self.crew.jobs().try_lock()?;
        if let Some(buffer) = chunks.departed.pop() {
            trays.pool.put(buffer);
            return Some(1);
        }
        // Enough for the rim that one step of a viewer drops, and for the chunks still to come.
        let stats = &mut chunks.stats;
        let spare = (stats.resident_bytes / 32).max(32 * FULL_CHUNK_BYTES);
        stats.pooled_bytes = trays.pool.bytes;
        if trays.pool.bytes
            <= spare.saturating_add(stats.pending_chunks.saturating_mul(FULL_CHUNK_BYTES))
        {
            self.pool_is_tidy = true;
            return None;
        }
        let surplus = trays.pool.take_surplus();
        drop(trays);
        drop(surplus);
        Some(Budget::LONG_STEP)
    }
}
