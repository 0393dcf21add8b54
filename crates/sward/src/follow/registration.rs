//! Brings a group's records in line with transforms that the host has changed.
//!
//! The call itself finds the records that still hold, and takes the others out. Ticks then file the
//! slots that have none. So the work of one registration is not lost to the next, and a group that
//! gains an instance every frame still follows the ground.

use rustc_hash::FxHashMap;

use super::area::{Point, point_at};
use super::changed_slots::ChangedSlots;
use super::group::{Group, OutOfStep, Stage};
use super::leaf::{Entry, Kept, Record};
use super::tree::Tree;
use super::{Anchor, FollowEvent};
use crate::Transform;
use crate::math::transform::TransformSummary;

/// How many slots one step files or trades, and how many leaves it trims.
const SLOTS: usize = 128;
const LEAVES: usize = 32;

pub(super) struct Registration {
    /// A bit for each slot that has its record.
    filed: Vec<u64>,
    pub(super) hidden_slots: Vec<u32>,
    phase: Phase,
}

#[derive(Clone, Copy)]
enum Phase {
    File {
        slot: usize,
    },
    /// Gives back the room that filing left over.
    Trim {
        leaf: usize,
    },
    /// Moves the hidden instances behind the others. From the shown ones to `border` that is so.
    Part {
        border: usize,
    },
}

/// What tells an instance as it was left from any other.
pub(super) fn identity(transform: &Transform) -> (u64, Point) {
    (transform.pose().mark(transform.id), point_at(transform.on_plane()))
}

impl Registration {
    fn is_filed(&self, slot: usize) -> bool {
        self.filed[slot / 64] >> (slot % 64) & 1 == 1
    }

    fn next_unfiled(&self, from: usize) -> usize {
        let mut slot = from;
        while self.filed.get(slot / 64).is_some_and(|&word| word >> (slot % 64) & 1 == 1) {
            slot += (self.filed[slot / 64] >> (slot % 64)).trailing_ones() as usize;
        }
        slot
    }
}

impl Group {
    /// Finds which record, side entry and anchor goes with each of the transforms now.
    pub(super) fn reconcile(&mut self, transforms: &[Transform], anchor: &Anchor) -> Registration {
        let (filed, phase) = (vec![0; transforms.len().div_ceil(64)], Phase::File { slot: 0 });
        let mut work = Registration { filed, hidden_slots: Vec::new(), phase };
        let (mut loose, starts_over) =
            (std::mem::take(&mut self.loose), self.tree.is_worn(transforms.len()));
        self.kept = self.tree.retain(
            |record, kept| {
                let transform = transforms.get(record.slot())?;
                let is_as_left = match kept {
                    Some(kept) => identity(transform) == (kept.mark, record.point),
                    None => {
                        point_at(transform.on_plane()) == record.point
                            && anchor.basis(transform).is_none()
                    }
                };
                (is_as_left && !starts_over).then_some(transform.id)
            },
            |record| {
                work.filed[record.slot() / 64] |= 1 << (record.slot() % 64);
                work.hidden_slots.extend(record.is_hidden().then_some(record.slot() as u32));
            },
            &mut loose,
        );

        if starts_over {
            self.tree = Tree::new(self.tree.area);
        }

        let known = loose.into_iter().filter_map(|e| Some((e.identity()?, e)));
        let mut known: FxHashMap<_, _> = known.collect();
        if !known.is_empty() || *anchor != Anchor::UNEDITED {
            for (slot, transform) in transforms.iter().enumerate().rev() {
                if work.is_filed(slot) {
                    continue;
                }
                let identity @ (mark, point) = identity(transform);
                let found = known.remove(&identity).or_else(|| {
                    let (anchor, authored) = (Some(anchor.basis(transform)?), transform.pose());
                    Some(Entry {
                        record: Record::new(point, slot),
                        kept: Some(Kept { authored, mark }),
                        anchor,
                    })
                });
                if let Some(mut entry) = found {
                    entry.record.set(slot, entry.record.is_hidden());
                    work.hidden_slots.extend(entry.record.is_hidden().then_some(slot as u32));
                    self.loose.push(entry);
                }
            }
        }
        (self.kept, self.hidden) = (self.kept + self.loose.len(), work.hidden_slots.len());
        work
    }

    pub(super) fn restart(
        &mut self,
        transforms: &[Transform],
        survey: TransformSummary,
        anchor: &Anchor,
    ) {
        let work = self.reconcile(transforms, anchor);
        self.tree.make_room(survey.area(), survey.len);
        // Until the hidden ones are parted off, what was behind the shown ones is not drawn.
        let most = survey.len - self.hidden;
        let is_parted = work.hidden_slots.iter().all(|&slot| slot as usize >= most);
        self.shown = if is_parted { most } else { self.shown.min(most) };
        self.stage = Stage::Registering(Box::new(work));
        let mut changed = ChangedSlots::none(survey.len);
        changed.add_all(&self.changed, survey.len);
        (self.survey, self.changed, self.is_new, self.is_unlent) = (survey, changed, true, false);
    }

    /// Takes one step, if it is registering.
    pub(super) fn register_some(
        &mut self,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<(), OutOfStep> {
        let Stage::Registering(work) = &mut self.stage else { return Ok(()) };
        match work.phase {
            Phase::File { mut slot } => {
                for _ in 0..SLOTS {
                    slot = work.next_unfiled(slot);
                    let Some(transform) = transforms.get(slot) else {
                        (self.loose, work.phase) = (Vec::new(), Phase::Trim { leaf: 0 });
                        return Ok(());
                    };
                    let record = Record::new(point_at(transform.on_plane()), slot);
                    let loose = self.loose.last().filter(|entry| entry.record.slot() == slot);
                    let entry =
                        loose.copied().unwrap_or(Entry { record, kept: None, anchor: None });
                    self.tree.insert(entry, transforms).ok_or(OutOfStep)?;
                    self.loose.pop_if(|entry| entry.record.slot() == slot);
                    slot += 1;
                }
                work.phase = Phase::File { slot };
            }
            Phase::Trim { leaf } => {
                work.phase = match self.tree.trim(leaf, LEAVES) {
                    Some(leaf) => Phase::Trim { leaf },
                    None => Phase::Part { border: transforms.len() - self.hidden },
                };
            }
            Phase::Part { border } => {
                let mut strays = std::mem::take(&mut work.hidden_slots);
                let border = self.part_some(border, &mut strays, transforms, events)?;
                match &mut self.stage {
                    Stage::Registering(work) if !strays.is_empty() => {
                        (work.hidden_slots, work.phase) = (strays, Phase::Part { border });
                    }
                    _ => {
                        (self.stage, self.shown) =
                            (Stage::Following, transforms.len() - self.hidden)
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes some hidden slots off a list, and trades those that lie among the shown for the next
    /// shown ones from `border` on. Returns how far that has come.
    fn part_some(
        &mut self,
        mut border: usize,
        hidden_slots: &mut Vec<u32>,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<usize, OutOfStep> {
        for _ in 0..SLOTS {
            let Some(slot) = hidden_slots.last().map(|&slot| slot as usize) else { break };
            if slot < transforms.len() - self.hidden {
                let transform = transforms.get(border).ok_or(OutOfStep)?;
                let other = self.tree.record_mut(transform, border).ok_or(OutOfStep)?;
                border += 1;
                if other.is_hidden() {
                    continue;
                }
                self.trade_stray(border - 1, slot, transforms, events)?;
            }
            hidden_slots.pop();
        }
        Ok(border)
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
