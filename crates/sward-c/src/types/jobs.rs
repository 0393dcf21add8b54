//! Tasks, and the callback that passes them to an engine's job system.

use std::ffi::c_void;

/// A turn at a world's work. Run it or cancel it, once, on any thread: even after its world is gone.
pub struct SwardTask(pub(crate) sward::Task);

/// Arranges for a task to run soon. It is called inside calls that tick or settle the world, so it
/// should not block, must not throw, and must not call into that world.
pub type SwardSpawnFn = Option<unsafe extern "C" fn(task: *mut SwardTask, context: *mut c_void)>;

pub(crate) struct HostExecutor {
    spawn: unsafe extern "C" fn(*mut SwardTask, *mut c_void),
    /// As a number, since only the host looks at it.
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
        // SAFETY: the host gave this function for this use, with this context.
        unsafe { (self.spawn)(Box::into_raw(Box::new(SwardTask(task))), context) }
    }
}
