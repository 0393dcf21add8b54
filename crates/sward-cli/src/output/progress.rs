//! A line of progress on standard error, if that is a terminal.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const REDRAW: Duration = Duration::from_millis(100);
const BAR: usize = 30;

pub(crate) struct Progress {
    verb: &'static str,
    steps: u64,
    done: AtomicU64,
}

impl Progress {
    /// Shows the line for as long as `work` runs. A thread of its own keeps it moving while a
    /// large map is shaded before the first chunk, and encoded after the last.
    pub(crate) fn during<T>(verb: &'static str, steps: u64, work: impl FnOnce(&Self) -> T) -> T {
        let progress = &Self { verb, steps, done: AtomicU64::new(0) };
        std::thread::scope(|scope| {
            let (_hung_up_at_the_end, ended) = mpsc::channel::<()>();
            if stderr().is_terminal() {
                // The work goes on without a line, if there is no thread or no terminal to be had.
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                    let (start, mut width) = (Instant::now(), 0);
                    while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                        let line = progress.line(start.elapsed());
                        width = line.len();
                        let _ = write!(stderr(), "\r{line}");
                    }
                    let _ = write!(stderr(), "\r{:width$}\r", "");
                });
            }
            work(progress)
        })
    }

    /// For work whose steps are too small to show.
    pub(crate) fn unseen() -> Self {
        Self { verb: "", steps: 0, done: AtomicU64::new(0) }
    }

    pub(crate) fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Ordering::Relaxed);
    }

    fn line(&self, elapsed: Duration) -> String {
        let done = self.done.load(Ordering::Relaxed);
        let stage = match done {
            0 => "Preparing",
            _ if done < self.steps => self.verb,
            _ => "Writing",
        };
        let share = done as f64 / self.steps.max(1) as f64;
        let bar = "#".repeat((share * BAR as f64) as usize);
        format!("{stage:9} [{bar:BAR$}] {:3.0}% {:.1} s", 100.0 * share, elapsed.as_secs_f64())
    }
}

#[test]
fn the_line_says_the_stage_the_share_and_the_time() {
    let lines = Progress::during("Growing", 10, |progress| {
        [0, 5, 5].map(|chunks| {
            progress.advance(chunks);
            progress.line(Duration::from_millis(2500))
        })
    });
    assert_eq!(lines[1], "Growing   [###############               ]  50% 2.5 s");
    assert!(lines[0].starts_with("Preparing") && lines[2].starts_with("Writing"));
}
