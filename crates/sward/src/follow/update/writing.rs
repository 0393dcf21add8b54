//! The third stage: writes a decision to the transforms, the side table and the events.

use super::decision::{Decision, NOT_LOADED};
use super::selection::Selection;
use crate::follow::{Flip, Group, LEAF, Leaf, OutOfStep, SideEntry, slot_in};
use crate::math::Pose;
use crate::{FollowEvent, Reason, Transform};

/// What an update has written, and what is left to do afterwards.
pub(crate) struct Writer {
    /// The slots of the shown instances that have moved.
    moved: [u32; LEAF],
    moved_count: usize,
    /// The slots of the instances that have moved, and are hidden or were hidden.
    pub(super) moved_unseen: Vec<usize>,
    /// The records to hide or to restore.
    pub(super) flips: Vec<Flip>,
    /// The indices of the records that no longer need a side entry, in ascending order.
    pub(super) released: Vec<usize>,
}

impl Writer {
    pub(crate) fn new() -> Self {
        let (moved_unseen, flips, released) = Default::default();
        Self { moved: [0; _], moved_count: 0, moved_unseen, flips, released }
    }

    /// Writes the new poses: first for the records that have a side entry, and then for those that
    /// need one from now on.
    #[inline(always)]
    pub(crate) fn write(
        &mut self,
        leaf: &mut Leaf,
        selection: &Selection,
        decision: &Decision,
        transforms: &mut [Transform],
    ) -> Result<(), OutOfStep> {
        self.moved_count = 0;
        self.moved_unseen.clear();
        self.flips.clear();
        self.released.clear();
        let (first_plain, starting) = (selection.displaced, decision.starting());

        let (displaced, mut count) = (&mut leaf.displaced[..], 0);
        for at in 0..first_plain.min(LEAF) {
            let (index, word) = (selection.indices[at] as usize, selection.words[at]);
            let (displaced, transform) = (&mut displaced[index], &mut transforms[slot_in(word)]);
            let (old, new) = (transform.pose(), decision.pose(at, displaced.authored.y));
            if displaced.mark != old.mark(transform.id) {
                self.moved_count = count;
                return Err(OutOfStep);
            }
            // A hidden record's word is negative.
            let code = decision.codes[at];
            let stays_shown = code | (word >> 31) == 0;
            if !stays_shown || decision.rises[at] == 0.0 {
                let home = (index >= leaf.anchors.len()).then_some(displaced.authored);
                if !self.note_unusual(index, word, code, [old, new], home) {
                    continue;
                }
            } else if new == old {
                continue;
            }
            self.moved[count % LEAF] = word as u32;
            count += usize::from(stays_shown);
            displaced.mark = new.mark(transform.id);
            transform.set_pose(new);
        }

        leaf.displaced.reserve_exact(starting.len());
        for &at in starting {
            let at = at as usize % LEAF;
            let (index, word, code) =
                (selection.indices[at], selection.words[at], decision.codes[at]);
            let transform = &mut transforms[slot_in(word)];
            let (old, new) = (transform.pose(), decision.pose(at, transform.position[1]));
            if code != 0 {
                if !self.note_unusual(leaf.displaced.len(), word, code, [old, new], None) {
                    continue;
                }
            } else if new == old {
                continue;
            }
            self.moved[count % LEAF] = word as u32;
            count += usize::from(code == 0);
            let mark = new.mark(transform.id);
            leaf.displace(index as usize, SideEntry { authored: old, mark });
            transform.set_pose(new);
        }
        self.moved_count = count;
        Ok(())
    }

    /// The slow path, for every case but a shown instance that stays shown and displaced. It says
    /// whether to write the new pose. `home` is the pose in which the instance needs no side entry,
    /// if there is one.
    #[inline(never)]
    fn note_unusual(
        &mut self,
        index: usize,
        word: i32,
        code: i32,
        [old, new]: [Pose; 2],
        home: Option<Pose>,
    ) -> bool {
        if code == NOT_LOADED {
            return false;
        }
        let (was_hidden, hides) = (word < 0, code != 0);
        if was_hidden != hides {
            self.flips.push(Flip { index, last_pose: old, hide: Reason::from_code(code) });
        }
        if new != old && (was_hidden || hides) {
            self.moved_unseen.push(slot_in(word));
        }
        if !hides && Some(new) == home {
            self.released.push(index);
        }
        new != old || was_hidden != hides
    }

    /// Adds the `Moved` events, marks the dirty slots and extends the group's bounds. Says whether
    /// anything has moved.
    #[inline(always)]
    pub(crate) fn report(
        &self,
        Group { owner, changed, summary, moved_events, .. }: &mut Group,
        transforms: &[Transform],
        events: &mut Vec<FollowEvent>,
    ) -> bool {
        let (moved, owner, mut grown) = (&self.moved[..self.moved_count], *owner, *summary);
        if *moved_events {
            // Pushing to a local vector lets the compiler keep its length in a register.
            let mut reported = std::mem::take(events);
            reported.reserve(moved.len());
            for &slot in moved {
                reported.push(FollowEvent::Moved {
                    owner,
                    slot,
                    transform: transforms[slot as usize],
                });
            }
            *events = reported;
        }
        for &slot in moved {
            grown.include(1, transforms[slot as usize].position[1]);
            changed.add(slot as usize);
        }
        for &slot in &self.moved_unseen {
            grown.include(1, transforms[slot].position[1]);
            changed.add(slot);
        }
        *summary = grown;
        moved.len() + self.moved_unseen.len() > 0
    }
}
