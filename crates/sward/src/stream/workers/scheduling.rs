//! Keeps a worker from taking the core of the thread that wakes it. That would stall the tick for as
//! long as the worker has jobs.
//!
//! The workers keep their priority, so that a busy game does not starve them.

/// Linux often runs a woken thread at once, but never one with the batch scheduling policy.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub(super) fn let_the_waker_go_on() {
    // SAFETY: `sched_param` is plain integers, and outlives the call. A refusal changes nothing.
    unsafe {
        libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_BATCH, &std::mem::zeroed())
    };
}

/// Windows raises the priority of a thread whose wait has ended, unless the thread has turned that off.
#[cfg(windows)]
#[allow(unsafe_code)]
pub(super) fn let_the_waker_go_on() {
    use std::os::windows::raw::HANDLE;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentThread() -> HANDLE;
        fn SetThreadPriorityBoost(thread: HANDLE, is_disabled: i32) -> i32;
    }
    // SAFETY: the handle means the calling thread, and needs no closing. A refusal changes nothing.
    unsafe { SetThreadPriorityBoost(GetCurrentThread(), 1) };
}

#[cfg(not(any(target_os = "linux", windows)))]
pub(super) fn let_the_waker_go_on() {}
