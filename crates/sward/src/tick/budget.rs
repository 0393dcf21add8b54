//! Keeps a tick within its time budget.

use std::sync::Arc;
use std::time::Duration;

/// The clock that time budgets are measured with. Any `Fn() -> Duration` implements it.
///
/// The clock never affects what stands in the world. It only affects how much of the work one tick
/// does.
pub trait Clock: Send + Sync {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;
}

impl<F: Fn() -> Duration + Send + Sync> Clock for F {
    fn now(&self) -> Duration {
        self()
    }
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) fn system_clock() -> Arc<dyn Clock> {
    let start = std::time::Instant::now();
    Arc::new(move || start.elapsed())
}

/// Bare WebAssembly has no clock. This one advances on each reading by the typical time between two
/// readings.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) fn system_clock() -> Arc<dyn Clock> {
    use std::sync::atomic::{AtomicU64, Ordering};
    let micros = AtomicU64::new(0);
    Arc::new(move || Duration::from_micros(micros.fetch_add(10, Ordering::Relaxed)))
}

pub(crate) const DEFAULT: Duration = Duration::from_micros(500);
/// Deadlines in percent of the budget: `TIDYING` for sorting out which work there is, and `ALL` for
/// all work. The rest is left for the last step, and for the calls that the host makes in the frame.
pub(crate) const TIDYING: u32 = 20;
pub(crate) const ALL: u32 = 84;

/// The time that has passed since `since`, or zero for `None`.
pub(crate) fn age(clock: &dyn Clock, since: Option<Duration>) -> Duration {
    since.map_or(Duration::ZERO, |since| clock.now().saturating_sub(since))
}

/// The clock is read once for this many units of work. One unit is about one table lookup.
const UNITS_PER_READING: usize = 32;

/// Measures how much of its time one tick has used.
pub(crate) struct Budget<'a> {
    clock: &'a dyn Clock,
    start: Duration,
    total: Duration,
    elapsed: Duration,
    longest_step: Duration,
    unclocked_units: usize,
}

impl<'a> Budget<'a> {
    /// The cost to report for a slow step, so that the clock is read right after it.
    pub(crate) const LONG_STEP: usize = UNITS_PER_READING;

    pub(crate) fn start(clock: &'a dyn Clock, total: Duration) -> Self {
        let zero = Duration::ZERO;
        let start = clock.now();
        Self { clock, start, total, elapsed: zero, longest_step: zero, unclocked_units: 0 }
    }

    /// Moves the start back to an earlier time, so that the time since then counts as spent.
    pub(crate) fn count_from(&mut self, start: Duration) {
        (self.elapsed, self.start) = (self.start.saturating_sub(start), start);
    }

    /// Calls `step` until it returns `None`, or until another call might end later than `percent`
    /// of the budget. Each call returns its cost in units. There is always at least one call, so
    /// that no work starves.
    pub(crate) fn run(&mut self, percent: u32, mut step: impl FnMut() -> Option<usize>) {
        while let Some(units) = step() {
            self.unclocked_units += units;
            if self.unclocked_units >= UNITS_PER_READING {
                self.unclocked_units = 0;
                let before = self.elapsed;
                let took = self.elapsed().saturating_sub(before);
                self.longest_step = self.longest_step.max(took);
                if !self.has_left(percent) {
                    return;
                }
            }
        }
    }

    pub(crate) fn started(&self) -> Duration {
        self.start
    }

    pub(crate) fn has_left(&self, percent: u32) -> bool {
        self.elapsed.saturating_add(self.longest_step) < self.total / 100 * percent
    }

    pub(crate) fn elapsed(&mut self) -> Duration {
        self.elapsed = self.clock.now().saturating_sub(self.start);
        self.elapsed
    }
}
