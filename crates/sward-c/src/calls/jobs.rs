//! Running tasks on your own job system.

use crate::abi::{SwardResult, call, dispose, present};
use crate::types::SwardTask;

/// Runs a task, which generates chunks until no more are queued, and then frees the task.
#[unsafe(no_mangle)]
pub extern "C" fn sward_task_run(task: Option<Box<SwardTask>>) -> SwardResult {
    call(|| present(task, "task").map(|task| task.0.run()))
}

/// Frees a task without running it, such as when your job system shuts down. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sward_task_cancel(task: Option<Box<SwardTask>>) {
    dispose(task);
}
