//! Tasks, and the callback that passes them to an engine's job system.

use std::ffi::c_void;

/// A job that generates chunks for a world. You must run it or cancel it exactly once. You may do
/// that on any thread, even after its world has been destroyed.
pub struct SwardTask(pub(crate) sward::Task);

/// A callback that submits a task to your job system, which should soon pass it to
/// `sward_task_run`. `context` is `SwardWorldDef.spawn_context`. Sward calls it from inside the
/// calls that tick or settle the world, so it should not block, must not throw, and must not call
/// into that world.
pub type SwardSpawnFn = Option<unsafe extern "C" fn(task: *mut SwardTask, context: *mut c_void)>;

/// Passes the core's tasks to the host's `spawn` callback.
pub(crate) struct HostExecutor {
    spawn: unsafe extern "C" fn(*mut SwardTask, *mut c_void),
    /// The host's pointer, stored as a number so that this struct is `Send` and `Sync`.
    context: usize,
    threads: usize,
}

impl HostExecutor {
    pub(crate) fn new(
        spawn: unsafe extern "C" fn(*mut SwardTask, *mut c_void),
        context: *mut c_void,
        threads: i32,
    ) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = usize::try_from(threads).unwrap_or_else(|_| cores() - 1).max(1);
        Self { spawn, context: context.expose_provenance(), threads }
    }
}

impl sward::Executor for HostExecutor {
    fn threads(&self) -> usize {
        self.threads
    }

    fn spawn(&self, task: sward::Task) {
        let context = std::ptr::with_exposed_provenance_mut(self.context);
        // SAFETY: the host supplied this callback, to be called with a task and this context.
        unsafe { (self.spawn)(Box::into_raw(Box::new(SwardTask(task))), context) }
    }
}
