//! The steps that can be undone and redone.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::canvas::PaintedTiles;
use super::group::Splice;
use super::terrain::Heights;
use crate::limits::UNDO_BYTES;

/// The other version of each part of the level that one stroke has changed. Undoing it and redoing
/// it both exchange these with the level's own.
#[derive(Default)]
pub(crate) struct Step {
    pub(crate) text: Option<Arc<str>>,
    pub(crate) heights: Option<Heights>,
    /// By the mask's name.
    pub(crate) paint: BTreeMap<String, PaintedTiles>,
    /// Each with its group's name. They apply from the last to the first.
    pub(crate) splices: Vec<(String, Splice)>,
    /// About how much memory it keeps alive.
    pub(crate) bytes: usize,
    /// The number of the state that it leads to.
    state: u64,
}

impl Step {
    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_none()
            && self.heights.is_none()
            && self.paint.is_empty()
            && self.splices.is_empty()
    }
}

#[derive(Default)]
pub(crate) struct History {
    pub(crate) done: VecDeque<Step>,
    pub(crate) undone: VecDeque<Step>,
    /// Each state of the level has a number. These are the current one, the newest and the saved one.
    state: u64,
    newest: u64,
    saved: u64,
}

impl History {
    /// A history with no steps, of a level that has changes from before it.
    pub(crate) fn unsaved() -> Self {
        Self { state: 1, newest: 1, ..Self::default() }
    }

    pub(crate) fn record(&mut self, mut step: Step) {
        self.newest += 1;
        step.state = std::mem::replace(&mut self.state, self.newest);
        self.undone.clear();
        self.done.push_back(step);
        let mut bytes = 0;
        let fits = |step: &&Step| {
            bytes += step.bytes;
            bytes <= UNDO_BYTES
        };
        let kept = self.done.iter().rev().take_while(fits).count().max(1);
        self.done.drain(..self.done.len() - kept);
    }

    /// Notes that a step has been exchanged with the level.
    pub(crate) fn cross(&mut self, step: &mut Step) {
        std::mem::swap(&mut self.state, &mut step.state);
    }

    pub(crate) fn mark_saved(&mut self) {
        self.saved = self.state;
    }

    pub(crate) fn is_saved(&self) -> bool {
        self.saved == self.state
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_are_dropped_past_the_limit_but_never_the_newest() {
        let mut history = History::default();
        let kept = [UNDO_BYTES / 2, UNDO_BYTES / 2, 1, 1, UNDO_BYTES + 1].map(|bytes| {
            history.record(Step { bytes, ..Step::default() });
            history.done.len()
        });
        assert_eq!(kept, [1, 2, 2, 3, 1]);
    }
}
