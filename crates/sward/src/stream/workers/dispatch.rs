//! Sends jobs to the workers and takes in their results, on the ticking thread. It never waits for
//! them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;

use crate::Instance;
use crate::base::Handle;
use crate::scatter::CHUNK_CELLS;
use crate::stream::chunks::state::{Attempt, JobState};
use crate::stream::reserving::reserve_heap;
use crate::stream::{ChunkTable, Finished, Job, JobFit, OutdatedBy, Recipes, ThreadPool};
use crate::tick::Budget;

/// The most jobs that exist at a time. This is enough to keep many workers busy from one frame to
/// the next.
const MOST_JOBS_OUT: usize = 4096;
const FULL_CHUNK_BYTES: usize = CHUNK_CELLS * size_of::<Instance>();

/// A priority queue of chunks, nearest first. The key is the squared distance to the nearest
/// watcher, as the bits of an `f32`.
pub(crate) type Ranking = BinaryHeap<Reverse<(u32, Handle)>>;

pub(crate) struct Dispatch {
    pub(crate) threads: ThreadPool,
    pub(crate) order: Ranking,
    /// Jobs and results wait in these two queues for the next time that the lock is free.
    pub(super) outbox: VecDeque<Job>,
    pub(super) inbox: VecDeque<Finished>,
    /// How many jobs have been made, and have neither come back nor been recalled.
    pub(super) jobs_out: usize,
    /// How many jobs each queue has room for.
    job_room: usize,
    /// Whether the outbox contains recalled jobs instead of new ones.
    recalling: bool,
    pool_is_trimmed: bool,
}

impl Dispatch {
    pub(crate) fn new(threads: ThreadPool) -> Self {
        let (order, outbox, inbox, jobs_out, job_room) = Default::default();
        Self {
            threads,
            order,
            outbox,
            inbox,
            jobs_out,
            job_room,
            recalling: false,
            pool_is_trimmed: true,
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.jobs_out == 0 && self.order.is_empty() && self.pool_is_trimmed
    }

    /// Allocates the queues for a number of chunks and this thread's kernel, so that a tick does not
    /// have to.
    pub(crate) fn make_room(&mut self, count: usize) {
        fn room<T>(queue: &mut VecDeque<T>, total: usize) {
            queue.reserve(total.saturating_sub(queue.len()));
        }
        reserve_heap(&mut self.order, count);
        // A worker may have the lock, so it is only taken when the queues must grow.
        let jobs = count.next_power_of_two().min(self.most_jobs_out());
        if jobs <= self.job_room {
            return;
        }
        self.job_room = jobs;
        self.threads.own_kernel();
        let mut queues = self.threads.jobs().lock();
        room(&mut self.outbox, jobs);
        room(&mut self.inbox, jobs);
        room(&mut queues.waiting, jobs);
        room(&mut queues.finished, jobs);
    }

    fn most_jobs_out(&self) -> usize {
        if self.threads.is_inline() { 1 } else { MOST_JOBS_OUT }
    }

    /// Takes back one job that no worker has started, and says whether there was one. Returns
    /// `None` if the job queue's lock is busy.
    pub(crate) fn recall_one(&mut self, chunks: &mut ChunkTable) -> Option<bool> {
        if !self.recalling && self.jobs_out > 0 {
            self.outbox.append(&mut self.threads.jobs().try_lock()?.waiting);
        }
        let job = self.outbox.pop_back();
        self.recalling = job.is_some();
        self.jobs_out -= usize::from(self.recalling);
        if let Some(chunk) = job.and_then(|job| chunks.all.get_mut(job.chunk)) {
            chunk.end_job(JobFit::Unneeded);
        }
        Some(self.recalling)
    }

    /// Takes a new order for the jobs, and leaves `ranking` empty.
    pub(crate) fn reorder(&mut self, ranking: &mut Ranking) {
        std::mem::swap(&mut self.order, ranking);
        ranking.clear();
    }

    pub(crate) fn put_first(&mut self, chunk: Handle) {
        self.order.push(Reverse((0, chunk)));
    }

    /// Makes a job for the nearest chunk if it still needs one, and returns the cost.
    pub(crate) fn send_one(&mut self, recipes: &Recipes, chunks: &mut ChunkTable) -> Option<usize> {
        if self.recalling || self.jobs_out >= self.most_jobs_out() {
            return None;
        }
        let Reverse((_, handle)) = self.order.pop()?;
        if let Some(chunk) = chunks.all.get_mut(handle)
            && let Some(recipe) = recipes.by_layer.get(chunk.layer)
            && chunk.start_job()
        {
            self.jobs_out += 1;
            let (key, removed) = (chunk.key, recipes.removed_in(&recipe.plan, chunk.key).cloned());
            self.outbox.push_back(Job { chunk: handle, key, recipe: recipe.clone(), removed });
        }
        Some(2)
    }

    /// Hands new jobs and some freed buffers to the workers, and picks up their results. Returns
    /// how many jobs are waiting for a worker.
    pub(crate) fn exchange(&mut self, chunks: &mut ChunkTable) -> usize {
        let Some(mut queues) = self.threads.jobs().try_lock_in_tick() else { return self.jobs_out };
        // Each new job may need a buffer. The other buffers can wait for `recycle_one`.
        for buffer in std::iter::from_fn(|| chunks.freed.pop()).take(self.outbox.len()) {
            queues.pool.put(buffer);
        }
        if !self.recalling {
            queues.waiting.append(&mut self.outbox);
        }
        if self.inbox.is_empty() {
            std::mem::swap(&mut self.inbox, &mut queues.finished);
        }
        self.pool_is_trimmed = false;
        queues.waiting.len()
    }

    /// Takes in one result. Returns the cost, and whether its chunk must be ranked again.
    pub(crate) fn receive_one(
        &mut self,
        recipes: &Recipes,
        chunks: &mut ChunkTable,
    ) -> Option<(usize, bool)> {
        let mut finished = self.inbox.pop_front()?;
        self.jobs_out -= 1;
        let Some((chunk, recipe)) = chunks
            .all
            .get(finished.job.chunk)
            .and_then(|chunk| Some((chunk, recipes.by_layer.get(chunk.layer)?)))
        else {
            return Some((4, chunks.accept(finished, None)));
        };
        // A chunk must not show on old ground, or with a removed instance, even for one frame.
        let job = &mut finished.job;
        let removed = recipes.removed_in(&recipe.plan, job.key);
        let has_old_ground =
            !Arc::ptr_eq(recipe, &job.recipe) && recipe.may_follow_unlike(&job.recipe, job.key);
        if !chunk.is_pending() || !(has_old_ground || removed != job.removed.as_ref()) {
            return Some((4, chunks.accept(finished, Some(recipe))));
        }

        let has_same_sources = recipe.fingerprint(job.key) == finished.output.fingerprint
            && recipe.ground.authored_stamp() == job.recipe.ground.authored_stamp();
        let refit = recipes.for_refitting(chunk.layer, finished.output.edits);
        let (handle, own_recipe) = (job.chunk, std::mem::replace(&mut job.recipe, recipe.clone()));
        job.removed = removed.cloned();
        // Growing the layers that this one depends on would take too long here. That is left to the
        // workers, unless the chunk has been too old once before. So is making a field.
        let (is_slow, is_first) =
            (!recipe.plan.neighbors.is_empty(), chunk.job() == JobState::Growing(Attempt::First));
        let kernel = self.threads.own_kernel();
        let is_renewed = match refit.filter(|_| has_same_sources) {
            Some(refit) => finished.refit(&refit, kernel),
            None => !(is_slow && is_first) && finished.redo(kernel),
        };
        if is_renewed {
            return Some((Budget::LONG_STEP, chunks.accept(finished, Some(recipe))));
        } else if is_first {
            self.put_first(handle);
            chunks.reject(finished, JobFit::TooOld);
            return Some((Budget::LONG_STEP, false));
        }

        // What its fields read changes in every frame. It is shown a little behind, and grown again.
        finished.job.recipe = own_recipe;
        if finished.redo(kernel) {
            chunks.accept(finished, Some(recipe));
            chunks.outdate(handle, OutdatedBy::Edit);
        } else {
            chunks.reject(finished, JobFit::Unneeded);
        }
        Some((Budget::LONG_STEP, true))
    }

    /// Moves one freed buffer to the pool, or frees one if the pool is too large. Returns the cost.
    pub(crate) fn recycle_one(&mut self, chunks: &mut ChunkTable) -> Option<usize> {
        self.pool_is_trimmed = false;
        let mut queues = self.threads.jobs().try_lock()?;
        if let Some(buffer) = chunks.freed.pop() {
            queues.pool.put(buffer);
            return Some(1);
        }
        // Keep enough for the chunks that one step of a viewer evicts, and for those still to be
        // grown.
        let stats = &mut chunks.stats;
        let spare = (stats.resident_bytes / 32).max(32 * FULL_CHUNK_BYTES);
        stats.pooled_bytes = queues.pool.bytes;
        let for_pending = stats.pending_chunks.saturating_mul(FULL_CHUNK_BYTES);
        if queues.pool.bytes <= spare.saturating_add(for_pending) {
            self.pool_is_trimmed = true;
            return None;
        }
        let surplus = queues.pool.take_surplus();
        drop(queues);
        drop(surplus);
        Some(Budget::LONG_STEP)
    }
}
