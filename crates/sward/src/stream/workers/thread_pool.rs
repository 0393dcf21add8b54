//! The threads that grow chunks: Sward's own thread pool, the host's job system, or none.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use super::job_queue::JobQueue;
use super::job_queue::Worked;
use super::scheduling;
use crate::base::Check;
use crate::scatter::{FieldHolds, Kernel, Patience};
use crate::stream::surface_jobs::job::{SurfaceJob, SurfaceResult};
use crate::{Error, limits};

/// The threads on which a world grows its chunks. The choice has no effect on what grows.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Workers {
    /// One thread for each CPU core except one, and at least one thread. On wasm it means `Inline`.
    #[default]
    Auto,
    /// This many threads, which sleep when there is nothing to do. 0 means `Inline`.
    Threads(usize),
    /// No threads. `tick` grows the chunks itself, within its budget.
    Inline,
    /// Your own job system or thread pool.
    Host(Arc<dyn Executor>),
}

/// Implement this to grow chunks on your own job system or thread pool.
///
/// ```
/// struct Rayon;
///
/// impl sward::Executor for Rayon {
///     fn threads(&self) -> usize {
///         rayon::current_num_threads()
///     }
///     fn spawn(&self, task: sward::Task) {
///         rayon::spawn(move || task.run());
///     }
/// }
/// let workers = sward::Workers::Host(std::sync::Arc::new(Rayon));
/// ```
pub trait Executor: Send + Sync {
    /// The most tasks that Sward should have queued or running at a time.
    fn threads(&self) -> usize;
    /// Schedules a task to run soon, on any thread. `tick` calls this, so it should not block.
    fn spawn(&self, task: Task);
}

/// A piece of work for an [`Executor`] to run. It is safe to run it late, after the world has been
/// dropped, or never.
pub struct Task(Arc<SharedWork>);

#[derive(Default)]
struct SharedWork {
    jobs: JobQueue,
    closed: AtomicBool,
    tasks_out: AtomicUsize,
    #[allow(clippy::vec_box, reason = "a kernel is too large to move")]
    idle_kernels: Mutex<Vec<Box<Kernel>>>,
}

impl Task {
    /// Grows chunks until none is waiting.
    pub fn run(self) {
        let kernels = || self.0.idle_kernels.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = kernels().pop();
        let mut kernel = idle.unwrap_or_else(Kernel::new);
        self.0.jobs.work_until_done(&mut kernel);
        kernels().push(kernel);
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.tasks_out.fetch_sub(1, Ordering::Release);
    }
}

/// A world's running workers.
pub(crate) struct ThreadPool {
    shared: Arc<SharedWork>,
    threads: Vec<JoinHandle<()>>,
    executor: Option<Arc<dyn Executor>>,
    /// Scratch memory for growing chunks on the calling thread, allocated when first needed.
    own_kernel: Option<Box<Kernel>>,
    /// With no workers, the tiles of fields that the next job waits for.
    awaited: FieldHolds,
}

fn kernel_with(kernel: &mut Option<Box<Kernel>>, patience: Patience) -> &mut Kernel {
    let kernel = kernel.get_or_insert_with(Kernel::new);
    kernel.fields.patience = patience;
    kernel
}

impl ThreadPool {
    pub(crate) fn start(workers: Workers) -> Result<Self, Error> {
        let (count, executor) = match workers {
            Workers::Auto if cfg!(target_family = "wasm") => (0, None),
            Workers::Auto => {
                let cores = thread::available_parallelism().map_or(1, usize::from);
                ((cores - 1).clamp(1, limits::THREADS), None)
            }
            Workers::Threads(count) => (count, None),
            Workers::Inline => (0, None),
            Workers::Host(executor) => (0, Some(executor)),
        };
        let allowed = [0.0, limits::THREADS as f64];
        Check::run(|check| check.numbers("threads", &[count as f64], allowed))?;

        let mut pool = Self {
            shared: Arc::default(),
            threads: Vec::new(),
            executor,
            own_kernel: None,
            awaited: FieldHolds::default(),
        };
        for number in 0..count {
            let (shared, mut kernel) = (pool.shared.clone(), Kernel::new());
            let spawned = thread::Builder::new().name(format!("sward-{number}")).spawn(move || {
                scheduling::let_the_waker_go_on();
                while !shared.closed.load(Ordering::Acquire) {
                    shared.jobs.work_until_done(&mut kernel);
                    thread::park();
                }
            });
            pool.threads.push(spawned.map_err(|error| Error::Thread(error.to_string()))?);
        }
        Ok(pool)
    }

    pub(super) fn jobs(&self) -> &JobQueue {
        &self.shared.jobs
    }

    pub(crate) fn is_inline(&self) -> bool {
        self.threads.is_empty() && self.executor.is_none()
    }

    /// Returns the kernel for work in a tick. It makes no field, but leaves its chunk incomplete.
    pub(crate) fn own_kernel(&mut self) -> &mut Kernel {
        kernel_with(&mut self.own_kernel, Patience::GivesUp)
    }

    /// Runs the next job on the calling thread, or takes one short step in making a field for it.
    pub(crate) fn take_one_step(&mut self) {
        if !self.awaited.step() {
            let kernel = kernel_with(&mut self.own_kernel, Patience::GivesUp);
            match self.shared.jobs.work(kernel, 1) {
                Worked::GaveUp(holds) => self.awaited.add(holds),
                Worked::Some | Worked::Nothing => self.drop_awaited_fields(),
            }
        }
    }

    pub(crate) fn drop_awaited_fields(&mut self) {
        self.awaited = FieldHolds::default();
    }

    /// Runs up to `most` jobs on the calling thread, and says whether there was one.
    pub(crate) fn help(&mut self, most: usize) -> bool {
        let worked =
            self.shared.jobs.work(kernel_with(&mut self.own_kernel, Patience::Waits), most);
        self.drop_awaited_fields();
        !matches!(worked, Worked::Nothing)
    }

    /// Does the same with jobs on surfaces.
    pub(crate) fn help_on_surfaces(&mut self, most: usize) -> bool {
        self.shared.jobs.work_on_surfaces(kernel_with(&mut self.own_kernel, Patience::Waits), most)
    }

    /// Hands jobs on surfaces to the workers, and picks up their results. Returns how many jobs are
    /// waiting for a worker, or `None` if the lock is busy.
    pub(crate) fn exchange_surface_jobs(
        &self,
        jobs: &mut VecDeque<SurfaceJob>,
        results: &mut VecDeque<SurfaceResult>,
    ) -> Option<usize> {
        let mut queues = self.shared.jobs.try_lock_in_tick()?;
        queues.waiting_on_surfaces.append(jobs);
        results.append(&mut queues.finished_on_surfaces);
        Some(queues.waiting_on_surfaces.len())
    }

    /// Wakes enough workers for `waiting` jobs.
    pub(crate) fn wake(&self, waiting: usize) {
        // Waking a thread costs about as much as growing a chunk or two.
        let wanted = waiting.div_ceil(8);
        self.threads.iter().take(wanted).for_each(|worker| worker.thread().unpark());
        if let Some(executor) = &self.executor {
            let out = self.shared.tasks_out.load(Ordering::Acquire);
            for _ in out..wanted.min(executor.threads().max(1)) {
                self.shared.tasks_out.fetch_add(1, Ordering::Relaxed);
                executor.spawn(Task(self.shared.clone()));
            }
        }
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.shared.closed.store(true, Ordering::Release);
        self.shared.jobs.lock().waiting.clear();
        self.shared.jobs.lock().waiting_on_surfaces.clear();
        for worker in self.threads.drain(..) {
            worker.thread().unpark();
            // A worker catches its jobs' panics, so there is nothing to report.
            let _ = worker.join();
        }
    }
}

impl std::fmt::Debug for Workers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Auto => f.write_str("Auto"),
            Self::Threads(count) => write!(f, "Threads({count})"),
            Self::Inline => f.write_str("Inline"),
            Self::Host(_) => f.write_str("Host(..)"),
        }
    }
}
