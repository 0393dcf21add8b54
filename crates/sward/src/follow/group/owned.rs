//! What `Follow` does only for the groups that a world owns. Since no host writes to those, it can
//! choose the order of their slots, and add or remove one instance without looking at the others.

use super::slot_index::SlotIndex;
use crate::follow::{
    Anchored, ChangedSlots, FullRecord, Group, GroupStage, KdTree, Leaf, PendingSlots,
};
use crate::math::TransformSummary;
use crate::tick::Revisions;
use crate::{Anchor, FollowEvent, Followed, Ground, GroupState, Owner, Reason, Transform};

const IN_STEP: &str = "only follow writes to a world's group";

/// A group that is fully registered, but belongs to no `Follow` yet.
pub(crate) struct IndexedGroup {
    pub(crate) group: Box<Group>,
    /// In the order of the leaves, so that an edit reads and writes neighboring memory, and has few
    /// dirty ranges.
    pub(crate) transforms: Vec<Transform>,
    /// Whether any instance is in another slot than it was given in.
    pub(crate) is_reordered: bool,
}

impl IndexedGroup {
    /// How much room to leave for planting in a list of transforms, since growing it may copy it.
    pub(crate) fn spare_slots(count: usize) -> usize {
        count / 16
    }

    pub(crate) fn new(given: &[Transform], summary: TransformSummary, anchor: &Anchor) -> Self {
        let mut transforms = Vec::with_capacity(given.len() + Self::spare_slots(given.len()));
        let mut is_reordered = false;
        let mut group = Box::new(Group::new(Owner::Group(0), summary, Vec::new()));
        group.tree = KdTree::build(summary.area(), given, |records| {
            let first = transforms.len();
            transforms.extend(records.iter().map(|record| given[record.slot()]));
            let mut leaf = Leaf::with_capacity(records.len());
            for (record, slot) in records.iter().zip(first..) {
                leaf.push(FullRecord::as_put(
                    &transforms[slot],
                    slot,
                    anchor.base(&transforms[slot]),
                ));
                is_reordered |= record.slot() != slot;
            }
            leaf.trim();
            leaf
        });
        group.displaced = group.tree.leaves.iter().map(Leaf::displaced_count).sum();
        (group.stage, group.changed) = (GroupStage::Following, ChangedSlots::none(given.len()));
        group.index_slots(&transforms);
        Self { group, transforms, is_reordered }
    }
}

impl Group {
    /// Starts the index of ids and the change counters afresh, for a new list of transforms.
    pub(crate) fn index_slots(&mut self, transforms: &[Transform]) {
        self.slot_index = Some(Box::new(SlotIndex::of(transforms)));
        self.revisions = Revisions::new(transforms.len().div_ceil(GroupState::BLOCK));
    }

    pub(crate) fn finish_registration(
        &mut self,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) {
        while matches!(self.stage, GroupStage::Registering(_)) {
            self.register_some(transforms, events).ok().expect(IN_STEP);
        }
    }

    /// Deletes the instance in a slot. The last shown instance fills its gap, and the last hidden one
    /// fills the gap of that.
    pub(crate) fn take_out(
        &mut self,
        mut slot: usize,
        reason: Reason,
        transforms: &mut Vec<Transform>,
        events: &mut Vec<FollowEvent>,
    ) {
        let (owner, transform, last) = (self.owner, transforms[slot], transforms.len() - 1);
        let (leaf, index) = self.tree.find(&transform, slot).expect(IN_STEP);
        let entry = self.tree.leaves[leaf].remove(index);
        if self.tree.leaves[leaf].records.is_empty() {
            self.tree.leaves[leaf].trim();
        }
        self.displaced -= usize::from(entry.mark.is_some());
        if entry.record.is_hidden() {
            self.hidden -= 1;
        } else {
            events.push(FollowEvent::Hidden { owner, slot: slot as u32, transform, reason });
            self.shown -= 1;
            self.fill_gap(self.shown, std::mem::replace(&mut slot, self.shown), transforms, events);
        }
        self.fill_gap(last, slot, transforms, events);
        transforms.pop();
        self.slot_index.iter_mut().for_each(|index| index.set(transform.id, None));
        self.changed.remove(last);
        self.summary.len = last;
    }

    /// Adds an instance where the follow rule puts it on `ground`. Its id must be new to the group.
    pub(crate) fn put_in(
        &mut self,
        Anchored { transform: authored, base: anchor }: Anchored,
        reason: Reason,
        ground: Option<&Ground>,
        transforms: &mut Vec<Transform>,
        events: &mut Vec<FollowEvent>,
    ) {
        let as_put = Followed { transform: authored, hidden: None };
        let Followed { transform, hidden } =
            self.limits.apply_on(ground, &authored, anchor).unwrap_or(as_put);
        let last = transforms.len();
        transforms.push(transform);
        self.summary.push(&transform);
        self.changed.push_slot(last);
        self.slot_index.iter_mut().for_each(|index| index.set(transform.id, Some(last)));
        self.note_written(last);

        let slot = if hidden.is_some() { last } else { self.shown };
        self.fill_gap(slot, last, transforms, events);
        self.note_written(slot);
        let mut entry = FullRecord::as_put(&transform, slot, anchor);
        if hidden.is_some() || transform.pose() != authored.pose() {
            entry.record.set(slot, hidden.is_some());
            (entry.mark, entry.authored) =
                (Some(transform.pose().mark(transform.id)), Some(authored.pose()));
        }
        self.tree.reach(entry.record.point);
        self.tree.insert(entry, transforms).expect(IN_STEP);
        self.displaced += usize::from(entry.mark.is_some());
        if hidden.is_some() {
            self.hidden += 1;
        } else {
            let (owner, slot) = (self.owner, slot as u32);
            events.push(FollowEvent::Restored { owner, slot, transform, reason });
            self.shown += 1;
        }
    }

    /// Swaps an instance with the one in `gap`, which has no record.
    fn fill_gap(
        &mut self,
        from: usize,
        gap: usize,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) {
        if from != gap {
            let record = self.tree.record_mut(&transforms[from], from).expect(IN_STEP);
            record.set(gap, record.is_hidden());
            events.push(self.swap_transforms(from, gap, transforms));
            self.note_written(gap);
        }
    }

    fn note_written(&mut self, slot: usize) {
        self.revisions.touch(slot / GroupState::BLOCK);
        if let PendingSlots::Some(slots) = &mut self.pending {
            slots.push(slot);
        }
    }
}
