//! Grows chunks on other threads, without ever making a tick wait.

pub(crate) mod dispatch;
pub(crate) mod job_queue;
mod scheduling;
pub(crate) mod thread_pool;
mod validate;
