//! Checks the chunks' job states against the jobs that exist.

use rustc_hash::FxHashSet;

use super::dispatch::Dispatch;
use crate::stream::chunks::state::JobState;
use crate::stream::chunks::table::ChunkTable;
use crate::stream::recipes::Recipes;

impl Dispatch {
    /// Panics unless each growing chunk has one job, and no other chunk has any. If the planner has
    /// nothing left to do, each pending chunk must also be growing or be in line for a job.
    pub(crate) fn check_invariants(
        &self,
        recipes: &Recipes,
        chunks: &ChunkTable,
        is_planned: bool,
    ) {
        let jobs = {
            let queues = self.threads.jobs().lock();
            let finished = self.inbox.iter().chain(&queues.finished).map(|finished| &finished.job);
            let all = self.outbox.iter().chain(&queues.waiting).chain(finished);
            Vec::from_iter(all.map(|job| job.chunk))
        };
        let with_job = FxHashSet::from_iter(&jobs);
        assert_eq!(with_job.len(), jobs.len(), "a chunk has two jobs");
        // A job that a worker is running is in none of the queues.
        let mut running = self.jobs_out.checked_sub(jobs.len()).expect("a job is not counted");
        assert!(running == 0 || !self.threads.is_inline(), "a job is lost");
        let in_line = FxHashSet::from_iter(self.order.iter().map(|entry| entry.0.1));
        for (handle, chunk) in chunks.all.iter() {
            let (key, has_job) = (chunk.key, with_job.contains(&handle));
            if !matches!(chunk.job(), JobState::Growing(_)) {
                assert!(!has_job, "{key:?} has a job, but is not growing");
                let needs_one = chunk.is_pending() && recipes.by_layer.get(chunk.layer).is_some();
                assert!(
                    !(is_planned && needs_one) || in_line.contains(&handle),
                    "{key:?} never gets a job"
                );
            } else if !has_job {
                running = running.checked_sub(1).expect("a growing chunk has no job");
            }
        }
    }
}
