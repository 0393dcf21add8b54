//! Work on another thread, which never outlives the library.

use std::thread::JoinHandle;

pub(crate) struct Job<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> Job<T> {
    pub(crate) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(work)))
    }

    /// Takes the result of the job in a slot, if it has ended or the caller `waits` for that.
    pub(crate) fn take(slot: &mut Option<Self>, waits: bool) -> Option<T> {
        let mut job =
            slot.take_if(|job| waits || job.0.as_ref().is_none_or(JoinHandle::is_finished))?;
        job.0.take()?.join().ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}
