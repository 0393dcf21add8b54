//! Counts the time of the calls that a host makes between two ticks. The next tick is that much
//! shorter, so that a busy frame as a whole keeps to the budget.

use std::time::Duration;

use crate::World;

/// What these calls take when their data is out of the cache. They are not timed: reading the clock
/// would take as long as many a move, and an edit happens after the world's call has returned.
pub(super) const VIEWER_MOVE: Duration = Duration::from_nanos(150);
pub(super) const GROUND_EDIT: Duration = Duration::from_micros(30);

impl World {
    pub(super) fn spend(&mut self, time: Duration) {
        self.spent = self.spent.saturating_add(time);
    }

    /// Makes a call, and counts its time.
    pub(super) fn timed<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        let started = self.clock.now();
        let result = call(self);
        self.spend(self.clock.now().saturating_sub(started));
        result
    }

    /// The time that the next tick has. It is at least half the budget, so that no work starves.
    pub(super) fn budget_left(&self) -> Duration {
        self.budget() - self.spent.min(self.budget() / 2)
    }
}
