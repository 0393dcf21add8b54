//! A line of progress on standard error, if that is a terminal.

use std::io::{IsTerminal, Write, stderr};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

const REDRAW: Duration = Duration::from_millis(100);
const BAR: usize = 30;

pub(super) struct Progress {
    total: u64,
    done: AtomicU64,
    last_drawn: Option<Mutex<Instant>>,
}

impl Progress {
    pub(super) fn new(total: u64) -> Self {
        let last_drawn = stderr().is_terminal().then(|| Mutex::new(Instant::now()));
        Self { total, done: AtomicU64::new(0), last_drawn }
    }

    pub(super) fn advance(&self, chunks: u64) {
        let Some(last_drawn) = &self.last_drawn else { return };
        let done = self.done.fetch_add(chunks, Ordering::Relaxed) + chunks;
        if let Ok(mut last_drawn) = last_drawn.try_lock()
            && last_drawn.elapsed() >= REDRAW
        {
            *last_drawn = Instant::now();
            let share = done as f64 / self.total as f64;
            let bar = "#".repeat((share * BAR as f64) as usize);
            let _ = write!(stderr(), "\rBaking [{bar:BAR$}] {:3.0}%", 100.0 * share);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.last_drawn.is_some() {
            let _ = write!(stderr(), "\r{:1$}\r", "", BAR + 14);
        }
    }
}
