//! The queues behind the only lock that the ticking thread shares with the workers.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use crate::scatter::{FieldHolds, Kernel};
use crate::stream::surface_jobs::job::{SurfaceJob, SurfaceResult};
use crate::stream::{Buffer, BufferPool, Finished, Job, JobOutput};

#[derive(Default)]
pub(crate) struct Queues {
    /// The jobs that no worker has started, nearest first.
    pub(crate) waiting: VecDeque<Job>,
    pub(crate) finished: VecDeque<Finished>,
    pub(super) waiting_on_surfaces: VecDeque<SurfaceJob>,
    pub(super) finished_on_surfaces: VecDeque<SurfaceResult>,
    pub(super) pool: BufferPool,
    /// A worker's panic. The ticking thread raises it again, so that it does not wait forever for
    /// the result.
    pub(super) panic: Option<Box<dyn Any + Send>>,
}

/// What a thread has done with the waiting jobs.
pub(crate) enum Worked {
    Nothing,
    Some,
    /// It has put a job back, because some of these tiles must be made first.
    GaveUp(FieldHolds),
}

/// The lock is held only to move a few pointers, never while a chunk grows.
#[derive(Default)]
pub(crate) struct JobQueue(Mutex<Queues>);

impl JobQueue {
    pub(super) fn lock(&self) -> MutexGuard<'_, Queues> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Spins briefly and then gives up. It never sleeps, because the thread that has the lock may
    /// have been descheduled.
    pub(super) fn try_lock(&self) -> Option<MutexGuard<'_, Queues>> {
        for _ in 0..64 {
            match self.0.try_lock() {
                Ok(queues) => return Some(queues),
                Err(TryLockError::Poisoned(error)) => return Some(error.into_inner()),
                Err(TryLockError::WouldBlock) => std::hint::spin_loop(),
            }
        }
        None
    }

    /// Takes the lock as [`try_lock`](Self::try_lock) does, and raises a worker's panic again.
    pub(super) fn try_lock_in_tick(&self) -> Option<MutexGuard<'_, Queues>> {
        let mut queues = self.try_lock()?;
        if let Some(panic) = queues.panic.take() {
            drop(queues);
            std::panic::resume_unwind(panic);
        }
        Some(queues)
    }

    /// Runs jobs on this thread until none is waiting. The two kinds take turns.
    pub(super) fn work_until_done(&self, kernel: &mut Kernel) {
        const TURN: usize = 16;
        while matches!(self.work(kernel, TURN), Worked::Some) | self.work_on_surfaces(kernel, TURN)
        {
            if self.lock().panic.is_some() {
                break;
            }
        }
    }

    /// Runs up to `most` waiting jobs on surfaces, and says whether there was one.
    pub(super) fn work_on_surfaces(&self, kernel: &mut Kernel, most: usize) -> bool {
        for done in 0..most {
            let Some(job) = self.lock().waiting_on_surfaces.pop_front() else { return done > 0 };
            let result = catch_unwind(AssertUnwindSafe(|| job.run(kernel)));
            let mut queues = self.lock();
            match result {
                Ok((fingerprint, grown, changes)) => {
                    queues.finished_on_surfaces.push_back(SurfaceResult {
                        job,
                        fingerprint,
                        grown,
                        changes,
                    });
                }
                Err(panic) => {
                    queues.waiting_on_surfaces.push_back(job);
                    queues.panic = Some(panic);
                    break;
                }
            }
        }
        true
    }

    /// Runs up to `most` waiting jobs on this thread.
    pub(crate) fn work(&self, kernel: &mut Kernel, most: usize) -> Worked {
        let mut next = self.lock().waiting.pop_front();
        let worked = if next.is_some() { Worked::Some } else { Worked::Nothing };
        let mut left = most;
        while let Some(job) = next {
            let result = catch_unwind(AssertUnwindSafe(|| self.grow(kernel, &job)));
            let mut queues = self.lock();
            match result {
                Ok(output) if kernel.fields.is_incomplete() => {
                    output.buffer.into_iter().for_each(|buffer| queues.pool.put(buffer));
                    queues.waiting.push_front(job);
                    return Worked::GaveUp(output.fields);
                }
                Ok(output) => queues.finished.push_back(Finished { job, output }),
                Err(panic) => {
                    // Put the job back, or a host that catches the panic would wait for it forever.
                    queues.waiting.push_back(job);
                    queues.panic = Some(panic);
                    break;
                }
            }
            left -= 1;
            next = if left > 0 { queues.waiting.pop_front() } else { None };
        }
        worked
    }

    fn grow(&self, kernel: &mut Kernel, job: &Job) -> JobOutput {
        #[cfg(test)]
        assert!(job.recipe.plan.layer.name != "faulty" || job.key != [0, 0], "a worker's fault");
        job.run(kernel, |count| {
            let spare = self.lock().pool.take(count);
            spare.unwrap_or_else(|| Buffer::with_room(count))
        })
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
