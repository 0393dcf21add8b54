//! Builds a group's records from its transforms, in steps that a tick can stop between.
//!
//! Nothing is written, and the old tree stays whole, until the new one is. So the host may change
//! the transforms again at any point, and the work simply starts over.

use super::changed_slots::ChangedSlots;
use super::group::{Group, OutOfStep, Stage};
use super::transform::Survey;
use super::tree::{Kept, Tree};
use super::{Anchor, FollowEvent, Transform};

/// How many instances one step takes in, and how many it looks up.
const READS: usize = 256;
const LOOKUPS: usize = 64;

pub(super) struct Registration {
    /// The oldest first: one for each call since the last registration that finished.
    anchors: Vec<Anchor>,
    /// The new tree, until the last phase.
    tree: Tree,
    phase: Phase,
    /// The slots of the instances that were hidden before.
    hidden: Vec<u32>,
    kept: usize,
}

#[derive(Clone, Copy)]
enum Phase {
    /// Makes a record for each slot.
    Read { slot: usize },
    /// Gives each record the side entry that its instance had, or its anchor.
    Adopt { leaf: usize, index: usize },
    /// Moves the hidden instances behind the others. All before `border` there are hidden.
    Part { border: usize },
}

impl Group {
    /// Ends a registration that is under way, and returns the anchors that it has not used.
    pub(super) fn halt(&mut self, scrap: &mut Vec<Tree>) -> Vec<Anchor> {
        match std::mem::replace(&mut self.stage, Stage::OutOfStep(Vec::new())) {
            Stage::Registering(registration) => {
                scrap.push(registration.tree);
                registration.anchors
            }
            Stage::OutOfStep(anchors) => anchors,
            Stage::Following { .. } => Vec::new(),
        }
    }

    pub(super) fn restart(&mut self, survey: Survey, anchor: &Anchor, scrap: &mut Vec<Tree>) {
        let mut anchors = self.halt(scrap);
        if *anchor != Anchor::UNEDITED && !anchors.contains(anchor) {
            anchors.push(anchor.clone());
        }
        // A guess until the hidden ones are found: right if the host appended, or removed in order.
        self.shown = self.shown.min(survey.len.saturating_sub(self.hidden));
        let unread = self.changed.ranges(0).flatten().take_while(|&slot| slot < survey.len);
        let mut changed = ChangedSlots::none(survey.len);
        unread.for_each(|slot| changed.add(slot));
        (self.survey, self.changed) = (survey, changed);
        self.stage = Stage::Registering(Box::new(Registration {
            anchors,
            tree: Tree::new(survey.area(), survey.len),
            phase: Phase::Read { slot: 0 },
            hidden: Vec::new(),
            kept: 0,
        }));
    }

    /// Takes one step, if it is registering.
    pub(super) fn register_some(
        &mut self,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
        scrap: &mut Vec<Tree>,
    ) -> Result<(), OutOfStep> {
        let Stage::Registering(work) = &mut self.stage else { return Ok(()) };
        match work.phase {
            Phase::Read { slot } => {
                let end = transforms.len().min(slot + READS);
                (slot..end).try_for_each(|at| work.tree.insert(transforms, at)).ok_or(OutOfStep)?;
                work.phase = match end < transforms.len() {
                    true => Phase::Read { slot: end },
                    false => Phase::Adopt { leaf: 0, index: 0 },
                };
            }
            Phase::Adopt { leaf, index } if leaf < work.tree.leaves.len() => {
                let old = (self.kept > 0).then_some(&self.tree);
                work.phase = work.adopt_some(leaf, index, old, transforms);
            }
            Phase::Adopt { .. } => {
                work.tree.shrink();
                let new = std::mem::replace(&mut work.tree, Tree::new(self.tree.area, 0));
                scrap.push(std::mem::replace(&mut self.tree, new));
                (self.hidden, self.kept) = (work.hidden.len(), work.kept);
                self.shown = transforms.len() - self.hidden;
                work.anchors.clear();
                work.phase = Phase::Part { border: self.shown };
            }
            Phase::Part { border } => {
                let stray = work.hidden.last().map(|&slot| slot as usize);
                let Some(stray) = stray else {
                    self.stage = Stage::Following { catching_up: true };
                    return Ok(());
                };
                if stray >= self.shown {
                    work.hidden.pop();
                    return Ok(());
                }
                let transform = transforms.get(border).ok_or(OutOfStep)?;
                work.phase = Phase::Part { border: border + 1 };
                if !self.tree.record_mut(transform, border).ok_or(OutOfStep)?.is_hidden() {
                    work.hidden.pop();
                    self.trade_stray(border, stray, transforms, events)?;
                }
            }
        }
        Ok(())
    }

    fn trade_stray(
        &mut self,
        from: usize,
        stray: usize,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<(), OutOfStep> {
        // In one leaf the two could be taken for each other, if the first took its new slot at once.
        let spare = transforms.len();
        for (slot, was, is, hidden) in
            [(stray, stray, spare, true), (from, from, stray, false), (stray, spare, from, true)]
        {
            self.tree.record_mut(&transforms[slot], was).ok_or(OutOfStep)?.set(is, hidden);
        }
        self.trade(from, stray, transforms, events);
        Ok(())
    }
}

impl Registration {
    fn adopt_some(
        &mut self,
        at: usize,
        first: usize,
        old: Option<&Tree>,
        transforms: &[Transform],
    ) -> Phase {
        let leaf = &mut self.tree.leaves[at];
        let has_past = old.is_some() || !self.anchors.is_empty();
        let end = if has_past { leaf.records.len().min(first + LOOKUPS) } else { first };
        for index in first..end {
            let slot = leaf.records[index].slot();
            let transform = &transforms[slot];
            let (kept, anchor) = match old.and_then(|old| old.recognize(transform)) {
                Some((old, old_index)) => {
                    if old.records[old_index].is_hidden() {
                        leaf.records[index].set(slot, true);
                        self.hidden.push(slot as u32);
                    }
                    (old.kept[old_index], old.anchors.get(old_index).copied())
                }
                None => match self.anchors.iter().rev().find_map(|a| a.footing(transform)) {
                    None => continue,
                    anchor => (
                        Kept {
                            authored: transform.pose(),
                            mark: transform.pose().mark(transform.id),
                        },
                        anchor,
                    ),
                },
            };
            let index = leaf.keep(index, kept);
            anchor.into_iter().for_each(|footing| leaf.anchor(index, footing));
            self.kept += 1;
        }
        if has_past && end < leaf.records.len() {
            return Phase::Adopt { leaf: at, index: end };
        }
        leaf.records.shrink_to_fit();
        leaf.kept.shrink_to_fit();
        leaf.anchors.shrink_to_fit();
        Phase::Adopt { leaf: at + 1, index: 0 }
    }
}
