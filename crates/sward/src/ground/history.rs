//! The undo and redo history, with a cap on its memory.

use std::collections::VecDeque;

use super::SampleEdit;
use crate::math::Block;

/// The edits that undoing or redoing one step restores to a block of samples.
#[derive(Default)]
pub(super) struct Step {
    pub(super) block: Block,
    pub(super) edits: Vec<SampleEdit>,
}

impl Step {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.edits.capacity() * size_of::<SampleEdit>()
    }
}

/// The steps before `done` can be undone, and the rest redone.
#[derive(Default)]
pub(super) struct History {
    steps: VecDeque<Step>,
    done: usize,
    bytes: usize,
    cap: usize,
}

impl History {
    pub(super) fn is_on(&self) -> bool {
        self.cap > 0
    }

    pub(super) fn counts(&self) -> [usize; 2] {
        [self.done, self.steps.len() - self.done]
    }

    pub(super) fn forget(&mut self) {
        *self = Self { cap: self.cap, ..Self::default() };
    }

    /// Drops steps until the history fits: first the oldest undo steps, and then the last redo
    /// steps.
    pub(super) fn set_cap(&mut self, cap: usize) {
        self.cap = cap;
        while self.bytes > cap {
            let dropped =
                if self.done > 0 { self.steps.pop_front() } else { self.steps.pop_back() };
            self.done = self.done.saturating_sub(1);
            self.bytes -= dropped.map_or(0, |step| step.bytes());
        }
        if self.steps.capacity() > 4 * self.steps.len() {
            self.steps.shrink_to(2 * self.steps.len());
        }
    }

    /// Records the edits that a new edit is about to replace, and drops all redo steps.
    pub(super) fn record(&mut self, before: Step) {
        self.bytes -= self.steps.drain(self.done..).map(|step| step.bytes()).sum::<usize>();
        self.bytes += before.bytes();
        self.steps.push_back(before);
        self.done += 1;
        self.set_cap(self.cap);
    }

    /// Moves back one step. The caller undoes it by swapping its edits with the ground's.
    pub(super) fn back(&mut self) -> Option<&mut Step> {
        self.done = self.done.checked_sub(1)?;
        self.steps.get_mut(self.done)
    }

    /// Moves forward one step. The caller redoes it by swapping its edits with the ground's.
    pub(super) fn forward(&mut self) -> Option<&mut Step> {
        let step = self.steps.get_mut(self.done)?;
        self.done += 1;
        Some(step)
    }
}
