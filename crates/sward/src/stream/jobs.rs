//! The one place where the ticking thread and the workers meet.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use super::pool::{Buffer, Pool};
use crate::base::slab::Handle;
use crate::scatter::kernel::Kernel;
use crate::scatter::lattice::ChunkKey;
use crate::scatter::recipe::Recipe;

pub(super) struct Job {
    pub(super) slot: Handle,
    pub(super) key: ChunkKey,
    pub(super) recipe: Arc<Recipe>,
}

pub(super) struct Finished {
    pub(super) job: Job,
    pub(super) output: JobOutput,
}

/// What growing a chunk has produced.
pub(super) struct JobOutput {
    /// The [fingerprint](Recipe::fingerprint) of the rules that grew it.
    pub(super) fingerprint: u64,
    /// Whether an edit of the ground may have moved or hidden some of its instances.
    pub(super) is_edited: bool,
    /// `None` for a chunk in which nothing grew.
    pub(super) buffer: Option<Box<Buffer>>,
}

impl Finished {
    /// Grows it again by a newer recipe, with no lock.
    pub(super) fn redo(&mut self, recipe: &Arc<Recipe>, kernel: &mut Kernel) {
        kernel.grow(recipe, self.job.key, None);
        if kernel.spans().is_empty() {
            self.output.buffer = None;
        } else {
            let buffer = self.output.buffer.get_or_insert_with(|| Buffer::with_room(0));
            buffer.fill(kernel.instances(), kernel.spans());
        }
        self.output.fingerprint = recipe.fingerprint(self.job.key);
        self.output.is_edited = kernel.is_edited();
        self.job.recipe = recipe.clone();
    }
}

#[derive(Default)]
pub(super) struct Trays {
    /// Nearest first.
    pub(super) waiting: VecDeque<Job>,
    pub(super) finished: VecDeque<Finished>,
    pub(super) pool: Pool,
    /// A worker's panic, for the ticking thread to raise, so that nobody waits for ever.
    pub(super) panic: Option<Box<dyn Any + Send>>,
}

/// The lock is held only to move a few pointers, never while a chunk grows.
#[derive(Default)]
pub(super) struct Jobs(Mutex<Trays>);

impl Jobs {
    pub(super) fn lock(&self) -> MutexGuard<'_, Trays> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives up rather than sleep: the holder may have lost its core.
    pub(super) fn try_lock(&self) -> Option<MutexGuard<'_, Trays>> {
        for _ in 0..64 {
            match self.0.try_lock() {
                Ok(trays) => return Some(trays),
                Err(TryLockError::Poisoned(error)) => return Some(error.into_inner()),
                Err(TryLockError::WouldBlock) => std::hint::spin_loop(),
            }
        }
        None
    }

    /// Does up to `most` waiting jobs, and says whether there was one.
    pub(super) fn work(&self, kernel: &mut Kernel, most: usize) -> bool {
        let mut next = self.lock().waiting.pop_front();
        let found = next.is_some();
        let mut left = most;
        while let Some(job) = next {
            let result = catch_unwind(AssertUnwindSafe(|| self.grow(kernel, &job)));
            let mut trays = self.lock();
            match result {
                Ok(output) => trays.finished.push_back(Finished { job, output }),
                Err(panic) => {
                    // It stays owed, or a host that catches the panic would wait for it for ever.
                    trays.waiting.push_back(job);
                    trays.panic = Some(panic);
                    break;
                }
            }
            left -= 1;
            next = if left > 0 { trays.waiting.pop_front() } else { None };
        }
        found
    }

    fn grow(&self, kernel: &mut Kernel, job: &Job) -> JobOutput {
        #[cfg(test)]
        assert!(job.recipe.plan.layer.name != "faulty" || job.key != [0, 0], "a worker's fault");
        kernel.grow(&job.recipe, job.key, None);
        let count = kernel.instances().len();
        let buffer = (!kernel.spans().is_empty()).then(|| {
            let spare = self.lock().pool.take(count);
            let mut buffer = spare.unwrap_or_else(|| Buffer::with_room(count));
            buffer.fill(kernel.instances(), kernel.spans());
            buffer
        });
        let fingerprint = job.recipe.fingerprint(job.key);
        JobOutput { fingerprint, is_edited: kernel.is_edited(), buffer }
    }
}

#[test]
fn a_workers_panic_reaches_the_host_each_time_and_nothing_hangs() {
    use crate::*;
    for workers in [Workers::Threads(2), Workers::Inline] {
        let mut rules = Rules::new(1);
        rules.meshes.push(Mesh::from_size("tuft", [1.0; 3]));
        rules.layers.push(Layer::new("faulty", "tuft"));
        let ground = Ground::flat(GroundDef::default(), 0.0).unwrap();
        let mut world =
            World::new(rules, ground, WorldDef { workers, ..WorldDef::default() }).unwrap();
        world.add_viewer(Viewer::at([0.0; 3])).unwrap();
        for _ in 0..3 {
            let panic = catch_unwind(AssertUnwindSafe(|| world.settle())).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"a worker's fault"));
        }
    }
}
