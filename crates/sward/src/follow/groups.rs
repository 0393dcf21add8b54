//! The calls that start, renew and end the following of a group.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use super::group::{Group, Stage};
use super::index::Member;
use super::{Anchor, Follow, FollowEvent, GroupDef, GroupState, Owner};
use crate::Error;
use crate::PlacedId;
use crate::Transform;
use crate::math::transform::TransformSummary;
use crate::tick::revisions::Revisions;

/// Lends follow the transforms of the host's groups, for the length of a call.
///
/// Maps from keys to vectors are such, and so is a vector of vectors, by index. `()` lends none.
pub trait Groups {
    /// All of a group's transforms, the hidden ones too.
    fn transforms(&mut self, key: u64) -> Option<&mut [Transform]>;
}

/// Gives a tick the transforms of every kind of group. A world supplies those of its placed groups
/// this way, beside the host's own.
pub(crate) trait TransformSource {
    fn transforms_of(&mut self, owner: Owner) -> Option<&mut [Transform]>;
}

impl<G: Groups> TransformSource for G {
    fn transforms_of(&mut self, owner: Owner) -> Option<&mut [Transform]> {
        if let Owner::Group(key) = owner { self.transforms(key) } else { None }
    }
}

impl Groups for () {
    fn transforms(&mut self, _: u64) -> Option<&mut [Transform]> {
        None
    }
}

impl Groups for Vec<Vec<Transform>> {
    fn transforms(&mut self, key: u64) -> Option<&mut [Transform]> {
        Some(self.get_mut(usize::try_from(key).ok()?)?)
    }
}

impl<S: BuildHasher> Groups for HashMap<u64, Vec<Transform>, S> {
    fn transforms(&mut self, key: u64) -> Option<&mut [Transform]> {
        Some(self.get_mut(&key)?)
    }
}

impl Groups for BTreeMap<u64, Vec<Transform>> {
    fn transforms(&mut self, key: u64) -> Option<&mut [Transform]> {
        Some(self.get_mut(&key)?)
    }
}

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
        let survey = def.validate(transforms)?;
        let owner = Owner::Group(key);
        let anchor = self.anchor_for(Some(owner), transforms, &def.anchor, def.rule.mode)?;
        self.put_group(owner, transforms, survey, &anchor).define(def);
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
        let survey = anchor.check_with(transforms)?;
        let anchor = self.anchor_for(Some(owner), transforms, anchor, mode)?;
        self.put_group(owner, transforms, survey, &anchor);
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
        survey: TransformSummary,
        def: &GroupDef,
    ) {
        let group = self.put_group(Owner::Placed(id), transforms, survey, &def.anchor);
        group.define(def);
        group.revisions = Revisions::new(transforms.len().div_ceil(GroupState::BLOCK));

        self.touch(Owner::Placed(id));
        self.untold.push(FollowEvent::Changed(Owner::Placed(id)));
    }

    /// Gives a world's group another valid rule or mesh.
    pub(crate) fn redefine_placed(&mut self, id: PlacedId, def: &GroupDef) {
        let Ok(handle) = self.handle(Owner::Placed(id)) else { return };
        self.touch(Owner::Placed(id));
        let Some(group) = self.groups.get_mut(handle) else { return };
        let (limits, bounds) = (group.limits, GroupState(group).bounds());
        group.define(def);
        if (limits, bounds) != (group.limits, GroupState(group).bounds()) {
            self.ask_for(Member::Group(handle));
        }
    }

    pub(super) fn put_group(
        &mut self,
        owner: Owner,
        transforms: &[Transform],
        survey: TransformSummary,
        anchor: &Anchor,
    ) -> &mut Group {
        let loose = self.take_departed(owner, transforms, anchor);
        let new = || self.groups.insert(Group::new(owner, survey, loose));
        let handle = *self.handles.entry(owner).or_insert_with(new);
        self.ask_for(Member::Group(handle));
        let group = self.groups.get_mut(handle).expect("every key has its group");
        // A group that changes faster than it can be registered must hold up nothing else, and no
        // walk can go on in a tree that is built anew.
        if matches!(group.stage, Stage::Registering(_)) || group.tree.is_worn(survey.len) {
            self.doing.iter_mut().for_each(|doing| doing.pass_over(handle));
        }
        self.index.remove(Member::Group(handle), &group.survey.area());
        self.index.insert(Member::Group(handle), &survey.area());
        group.restart(transforms, survey, anchor);
        group
    }

    pub(crate) fn drop_group(&mut self, owner: Owner, lent: &[Transform]) -> Result<(), Error> {
        let handle = self.handles.remove(&owner).ok_or(Error::StaleId)?;
        let mut group = self.groups.remove(handle).ok_or(Error::StaleId)?;
        self.index.remove(Member::Group(handle), &group.survey.area());
        group.restore_all(lent, &mut self.untold);
        if !lent.is_empty() {
            let mut entries = Vec::from_iter(group.kept_entries());
            entries.iter_mut().for_each(|entry| entry.record.set(0, false));
            self.departed.add(owner, entries);
        }
        self.forget(owner, group.source);
        self.touch(owner);
        self.old_trees.push(group.tree);
        Ok(())
    }
}
