//! The state of one tracked group, and the swaps that keep its shown instances before its hidden
//! ones.

use super::slot_index::SlotIndex;
use crate::follow::{ChangedSlots, FullRecord, KdTree, Leaf, LevelSource, RuleLimits};
use crate::math::FixedRect;
use crate::math::{Pose, Rect, TransformSummary};
use crate::tick::Revisions;
use crate::{FollowEvent, FollowRule, GroupDef, Owner, Reason, Transform};

/// The error when a group's transforms are not as `Follow` left them.
pub(crate) struct OutOfStep;

pub(crate) enum GroupStage {
    /// Some slots have no record yet, or the hidden instances are not yet after the shown ones.
    Registering(Box<Registration>),
    /// Every slot has a record, and the shown instances come first.
    Following,
    OutOfStep,
}

/// The work that is left of a registration.
pub(crate) struct Registration {
    /// A bit for each slot that kept its record from before this registration.
    pub(super) recorded: Vec<u64>,
    pub(super) hidden_slots: Vec<u32>,
    pub(crate) next: RegistrationStep,
}

#[derive(Clone, Copy)]
pub(crate) enum RegistrationStep {
    /// Inserts a record for each slot that has none, starting at `slot`.
    Insert { slot: usize },
    /// Frees the spare capacity that inserting has left in the leaves.
    Trim { leaf: usize },
    /// Moves the hidden instances to the end. The slots from the shown count up to `border` are
    /// done.
    Partition { border: usize },
}

/// The slots of a world's group that calls have written since the last tick. The next list of events
/// reports them.
#[derive(Default)]
pub(crate) enum PendingSlots {
    #[default]
    Unchanged,
    Some(Vec<usize>),
    All,
}

pub(crate) struct Group {
    pub(crate) owner: Owner,
    pub(crate) source: Option<LevelSource>,

    pub(crate) limits: RuleLimits,
    pub(super) mesh_reach: f64,
    pub(crate) moved_events: bool,
    pub(crate) summary: TransformSummary,
    pub(crate) stage: GroupStage,
    pub(crate) tree: KdTree,
    /// The displaced records that are not in the tree yet, sorted by descending slot.
    pub(crate) unindexed: Vec<FullRecord>,
    /// Whether it has been registered since the last walk through all its instances began.
    pub(crate) is_new: bool,
    /// Whether the last tick that needed its transforms was not given them.
    pub(crate) is_missing: bool,
    pub(crate) shown: usize,
    /// How many records are marked as hidden.
    pub(crate) hidden: usize,
    /// How many records are displaced.
    pub(crate) displaced: usize,
    pub(crate) changed: ChangedSlots,
    /// For a world's placed group, a change counter for each block of slots. The draw layer reads
    /// these.
    pub(crate) revisions: Revisions,
    /// Only a world's placed group has one.
    pub(crate) slot_index: Option<Box<SlotIndex>>,
    pub(crate) pending: PendingSlots,
    /// The slots that earlier blocking calls have changed, which the next tick reports again.
    pub(crate) carried_over: Option<Box<ChangedSlots>>,
    /// Whether the current list of events has a `Changed` event for it.
    pub(crate) announced: bool,
}

impl TransformSummary {
    pub(crate) fn area(&self) -> FixedRect {
        let [min, max] = self.pivots.map(|[x, _, z]| [x, z]);
        FixedRect::around(&Rect { min, max })
    }
}

/// A record whose instance is to be hidden or shown again.
#[derive(Clone, Copy)]
pub(crate) struct Flip {
    /// The record's index in its leaf.
    pub(crate) index: usize,
    /// Where the instance stood before this update, for the `Hidden` event.
    pub(crate) last_pose: Pose,
    /// Why it is to be hidden, or `None` if it is to be shown.
    pub(crate) hide: Option<Reason>,
}

impl Group {
    /// Creates a group, which must be [restarted](Self::restart) before use. `unindexed` has any
    /// displaced records from when its key was last tracked.
    pub(crate) fn new(owner: Owner, summary: TransformSummary, unindexed: Vec<FullRecord>) -> Self {
        Self {
            owner,
            source: None,
            limits: RuleLimits::of(&FollowRule::default()),
            mesh_reach: 0.0,
            moved_events: true,
            summary,
            stage: GroupStage::OutOfStep,
            tree: KdTree::new(summary.area()),
            unindexed,
            is_new: true,
            is_missing: false,
            shown: summary.len,
            hidden: 0,
            displaced: 0,
            changed: ChangedSlots::default(),
            revisions: Revisions::default(),
            slot_index: None,
            pending: PendingSlots::Unchanged,
            carried_over: None,
            announced: false,
        }
    }

    /// Lists the records of the instances that are moved, hidden or anchored.
    pub(crate) fn displaced_records(&self) -> impl Iterator<Item = FullRecord> {
        let in_tree = self.tree.leaves.iter().flat_map(Leaf::displaced_records);
        in_tree.chain(self.unindexed.iter().copied())
    }

    pub(crate) fn is_out_of_step(&self) -> bool {
        self.is_missing || matches!(self.stage, GroupStage::OutOfStep)
    }

    pub(crate) fn define(&mut self, def: &GroupDef) {
        let [low, high] = def.mesh_bounds;
        let [x, y, z] = [0, 1, 2].map(|axis| low[axis].abs().max(high[axis].abs()));
        self.limits = RuleLimits::of(&def.rule);
        self.mesh_reach = (x * x + y * y + z * z).sqrt();
    }

    /// Hides or restores an instance, by swapping it across the border between the shown and the
    /// hidden slots.
    pub(crate) fn flip(
        &mut self,
        leaf: usize,
        Flip { index, last_pose, hide }: Flip,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<(), OutOfStep> {
        let (owner, slot) = (self.owner, self.tree.leaves[leaf].records[index].slot());
        let border = self.shown - usize::from(hide.is_some());
        let transform = transforms[slot];
        if slot != border {
            let other = self.tree.record_mut(&transforms[border], border).ok_or(OutOfStep)?;
            other.set(slot, hide.is_none());
        }
        self.tree.leaves[leaf].records[index].set(border, hide.is_some());
        match hide {
            Some(reason) => {
                let transform = transform.in_pose(last_pose);
                events.push(FollowEvent::Hidden { owner, slot: slot as u32, transform, reason });
                self.swap_slots(border, slot, transforms, events);
                (self.shown, self.hidden) = (border, self.hidden + 1);
            }
            None => {
                self.swap_slots(slot, border, transforms, events);
                let (slot, reason) = (border as u32, Reason::Fit);
                events.push(FollowEvent::Restored { owner, slot, transform, reason });
                self.changed.add(border);
                (self.shown, self.hidden) = (border + 1, self.hidden - 1);
            }
        }
        Ok(())
    }

    /// Swaps the instance in slot `from` with the hidden one in slot `to`.
    pub(super) fn swap_slots(
        &mut self,
        from: usize,
        to: usize,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) {
        if from != to {
            events.push(self.swap_transforms(from, to, transforms));
            self.changed.add(from);
            self.changed.add(to);
        }
    }

    /// Does the same as `swap_slots`, but returns the event, and leaves the dirty slots to the caller.
    pub(super) fn swap_transforms(
        &mut self,
        from: usize,
        to: usize,
        transforms: &mut [Transform],
    ) -> FollowEvent {
        transforms.swap(from, to);
        if let Some(index) = &mut self.slot_index {
            [from, to].into_iter().for_each(|slot| index.set(transforms[slot].id, Some(slot)));
        }
        let (owner, id) = (self.owner, transforms[to].id);
        FollowEvent::SlotChanged { owner, id, from: from as u32, to: to as u32 }
    }
}
