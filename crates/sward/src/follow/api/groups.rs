//! The calls that start, renew and end the following of a group.

use crate::follow::group::tracking::{Group, GroupStage};
use crate::follow::spatial_index::Tracked;
use crate::math::transform::TransformSummary;
use crate::tick::revisions::Revisions;
use crate::{Anchor, Error, Follow, FollowEvent, GroupDef, GroupState, Owner, PlacedId, Transform};

/// # Groups
///
/// The host owns a group's transforms, and names it by a key of its own. These calls read the
/// transforms once, to refuse bad ones at once; the records are made in ticks, within the budget.
impl Follow {
    /// Follows a group, under a key that no other group has.
    pub fn track(
        &mut self,
        key: u64,
        transforms: &[Transform],
        def: &GroupDef,
    ) -> Result<(), Error> {
        self.check_unused(Owner::Group(key))?;
        self.register(key, transforms, def)
    }

    /// Tracks a group, or for one that is tracked takes a new definition and whatever the host has
    /// done to its transforms. An instance with the id, position and rotation that follow left keeps
    /// its authored place.
    /// Any other is authored where it is now, on the ground that the anchor says.
    pub fn register(
        &mut self,
        key: u64,
        transforms: &[Transform],
        def: &GroupDef,
    ) -> Result<(), Error> {
        let summary = def.validate(transforms)?;
        let owner = Owner::Group(key);
        let anchor = self.anchor_for(Some(owner), transforms, &def.anchor, def.rule.mode)?;
        self.put_group(owner, transforms, summary, &anchor).define(def);
        Ok(())
    }

    /// Says that the host has added, removed or reordered instances. The rest are untouched, and
    /// the group keeps its rule. `anchor` is for the instances that are new, moved or turned.
    pub fn refresh(
        &mut self,
        key: u64,
        transforms: &[Transform],
        anchor: &Anchor,
    ) -> Result<(), Error> {
        let owner = Owner::Group(key);
        let mode = self.state_of(owner).ok_or(Error::StaleId)?.0.limits.mode;
        let summary = anchor.check_with(transforms)?;
        let anchor = self.anchor_for(Some(owner), transforms, anchor, mode)?;
        self.put_group(owner, transforms, summary, &anchor);
        Ok(())
    }

    /// Restores a group's hidden instances, and leaves everything where it stands. All its slots
    /// are then to be drawn. For a group that is gone, pass no transforms.
    ///
    /// If the key is tracked again, the instances that are still as they were left get their
    /// authored places back, so that no edit is applied twice.
    pub fn untrack(&mut self, key: u64, transforms: &[Transform]) -> Result<(), Error> {
        self.drop_group(Owner::Group(key), transforms)
    }

    /// What to draw of a group, as of the last tick, if it is tracked.
    pub fn group(&self, key: u64) -> Option<GroupState<'_>> {
        self.state_of(Owner::Group(key))
    }

    pub(crate) fn state_of(&self, owner: Owner) -> Option<GroupState<'_>> {
        self.groups.get(self.handle(owner).ok()?).map(GroupState)
    }

    /// Registers a world's group, new or not. The rule must be valid.
    pub(crate) fn put_placed(
        &mut self,
        id: PlacedId,
        transforms: &[Transform],
        summary: TransformSummary,
        def: &GroupDef,
    ) {
        let group = self.put_group(Owner::Placed(id), transforms, summary, &def.anchor);
        group.define(def);
        group.revisions = Revisions::new(transforms.len().div_ceil(GroupState::BLOCK));

        self.touch(Owner::Placed(id));
        self.pending_events.push(FollowEvent::Changed(Owner::Placed(id)));
    }

    /// Gives a world's group another valid rule or mesh.
    pub(crate) fn redefine_placed(&mut self, id: PlacedId, def: &GroupDef) {
        let Ok(handle) = self.handle(Owner::Placed(id)) else { return };
        self.touch(Owner::Placed(id));
        let Some(group) = self.groups.get_mut(handle) else { return };
        let (limits, bounds) = (group.limits, GroupState(group).bounds());
        group.define(def);
        if (limits, bounds) != (group.limits, GroupState(group).bounds()) {
            self.schedule(Tracked::Group(handle));
        }
    }

    pub(super) fn put_group(
        &mut self,
        owner: Owner,
        transforms: &[Transform],
        summary: TransformSummary,
        anchor: &Anchor,
    ) -> &mut Group {
        let unindexed = self.take_untracked(owner, transforms, anchor);
        let new = || self.groups.insert(Group::new(owner, summary, unindexed));
        let handle = *self.handles.entry(owner).or_insert_with(new);
        self.schedule(Tracked::Group(handle));
        let group = self.groups.get_mut(handle).expect("every key has its group");
        // A group that changes faster than it can be registered must hold up nothing else, and no
        // walk can go on in a tree that is built anew.
        if matches!(group.stage, GroupStage::Registering(_))
            || group.tree.is_too_sparse(summary.len)
        {
            self.task.iter_mut().for_each(|task| task.skip_group(handle));
        }
        self.index.remove(Tracked::Group(handle), &group.summary.area());
        self.index.insert(Tracked::Group(handle), &summary.area());
        group.restart(transforms, summary, anchor);
        group
    }

    pub(crate) fn drop_group(
        &mut self,
        owner: Owner,
        transforms: &[Transform],
    ) -> Result<(), Error> {
        let handle = self.handles.remove(&owner).ok_or(Error::StaleId)?;
        let mut group = self.groups.remove(handle).ok_or(Error::StaleId)?;
        self.index.remove(Tracked::Group(handle), &group.summary.area());
        group.restore_all(transforms, &mut self.pending_events);
        if !transforms.is_empty() {
            let mut entries = Vec::from_iter(group.displaced_records());
            entries.iter_mut().for_each(|entry| entry.record.set(0, false));
            self.untracked.add(owner, entries);
        }
        self.forget(owner, group.source);
        self.touch(owner);
        self.old_trees.push(group.tree);
        Ok(())
    }
}
