//! The calls that start, update and stop the following of a group.

use crate::follow::{Group, GroupStage, Tracked};
use crate::math::TransformSummary;
use crate::{Anchor, Error, Follow, GroupDef, GroupState, Owner, Transform};

/// # Groups
///
/// You own a group's transforms, and identify the group by a key of your choice. These calls read
/// the transforms once, so that invalid ones are refused immediately. The rest of the work, called
/// registration, is done in ticks, within the budget.
impl Follow {
    /// Starts to follow a group. No other group may have the same key.
    pub fn track(
        &mut self,
        key: u64,
        transforms: &[Transform],
        def: &GroupDef,
    ) -> Result<(), Error> {
        self.check_unused(Owner::Group(key))?;
        self.register(key, transforms, def)
    }

    /// Starts to follow a group, or gives a tracked group a new definition and takes in your
    /// changes to its transforms.
    ///
    /// An instance that still has the id, position and rotation that `Follow` left it with keeps
    /// its authored position. Any other instance counts as authored where it is, on the ground that
    /// the anchor says.
    pub fn register(
        &mut self,
        key: u64,
        transforms: &[Transform],
        def: &GroupDef,
    ) -> Result<(), Error> {
        let summary = def.validate(transforms)?;
        let owner = Owner::Group(key);
        let anchor = self.anchor_for(Some(owner), transforms, &def.anchor, def.rule.mode)?;
        let group = self.put_group(owner, transforms, summary, &anchor);
        group.define(def);
        group.moved_events = def.moved_events;
        Ok(())
    }

    /// Reports that you have added, removed or reordered instances. The others are left alone, and
    /// the group keeps its rule. `anchor` applies to the instances that are new, moved or rotated.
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

    /// Stops following a group, and leaves everything where it stands. Its hidden instances are
    /// restored, so draw all its slots from then on. If the group no longer exists, pass an empty
    /// slice.
    ///
    /// If you track the same key again, the instances that you have not changed get their authored
    /// positions back, so that no edit is applied twice.
    pub fn untrack(&mut self, key: u64, transforms: &[Transform]) -> Result<(), Error> {
        self.drop_group(Owner::Group(key), transforms)
    }

    /// Returns what you need to draw a tracked group, as of the last tick.
    pub fn group(&self, key: u64) -> Option<GroupState<'_>> {
        self.state_of(Owner::Group(key))
    }

    pub(crate) fn state_of(&self, owner: Owner) -> Option<GroupState<'_>> {
        self.groups.get(self.handle(owner).ok()?).map(GroupState)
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
        // A group that changes faster than it can be registered must not block other work. And a
        // walk cannot continue in a tree that is about to be rebuilt.
        let is_registering = matches!(group.stage, GroupStage::Registering(_));
        if is_registering || group.tree.is_too_sparse(summary.len) {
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
        self.once_out_of_step.remove(&handle);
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
