//! Works out the anchor to use for a call, from the one that the host passed and what `Follow`
//! knows.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{Clearance, FullRecord, Group, Leaf, infer, match_key};
use crate::math::FixedPoint;
use crate::math::point_at;
use crate::{Anchor, Error, Follow, FollowMode, Ground, Owner, Transform};

/// Returns the ids of those `transforms` that the group already has, and that have yet to follow an
/// edit under them. They are off the ground because no tick has moved them, not because the host
/// put them there.
fn not_yet_followed(group: &Group, ground: &Ground, transforms: &[Transform]) -> FxHashSet<u64> {
    let point_of = |transform: &Transform| point_at(transform.on_plane());
    let asked: FxHashSet<FixedPoint> = transforms.iter().map(point_of).collect();
    if asked.is_empty() {
        return FxHashSet::default();
    }
    let unmoved = group.tree.leaves.iter().flat_map(Leaf::plain);
    let known: FxHashSet<FixedPoint> =
        unmoved.map(|record| record.point).filter(|point| asked.contains(point)).collect();
    let is_nearer_authored = |Clearance { authored, current }| authored.abs() < current.abs();
    let is_behind = |on: &&Transform| {
        known.contains(&point_of(on)) && Clearance::of(ground, on).is_some_and(is_nearer_authored)
    };
    transforms.iter().filter(is_behind).map(|transform| transform.id).collect()
}

impl Follow {
    /// Returns the ground with every edit so far, which may be newer than the last tick's.
    pub(super) fn latest_ground(&self) -> Option<Cow<'_, Ground>> {
        let link = self.link.as_ref()?;
        Some(match link.cursor.has_changes() {
            true => Cow::Owned(link.cursor.ground()),
            false => Cow::Borrowed(&link.ground),
        })
    }

    /// Returns the anchor to use for the valid transforms of a group or a new actor. It lists only
    /// the instances that the host has positioned itself.
    pub(crate) fn anchor_for(
        &self,
        owner: Option<Owner>,
        transforms: &[Transform],
        given: &Anchor,
        mode: FollowMode,
    ) -> Result<Anchor, Error> {
        // A cursor does not report an edit of ground that is not loaded, but its snapshot includes
        // it.
        let link = self.link.as_ref().filter(|_| *given != Anchor::UNEDITED);
        let ground = link.map(|link| link.cursor.ground());
        let Some(ground) = ground.filter(Ground::has_edits) else {
            return Ok(given.or_unedited());
        };
        let is_group = |owner: &Owner| !matches!(owner, Owner::Actor(_));
        let handle = owner.filter(is_group).and_then(|owner| self.handle(owner).ok());
        let group = handle.and_then(|handle| self.groups.get(handle));
        let untracked = owner.map_or(&[][..], |owner| self.untracked.get(owner));

        if *given != Anchor::INFERRED {
            let Some(group) = group else { return Ok(given.clone()) };
            let named = transforms.iter().filter(|transform| given.base(transform).is_some());
            let behind = not_yet_followed(group, &ground, &Vec::from_iter(named.copied()));
            return Ok(given.without(|id| behind.contains(&id)));
        }
        let new = if group.is_none() && untracked.is_empty() {
            Cow::Borrowed(transforms)
        } else {
            let entries = group.into_iter().flat_map(Group::displaced_records);
            let entries = entries.chain(untracked.iter().copied());
            let as_left = FxHashSet::from_iter(entries.filter_map(FullRecord::match_key));
            let is_new = |on: &&Transform| {
                ground.may_be_edited_at(on.on_plane()) && !as_left.contains(&match_key(on))
            };
            let mut new = Vec::from_iter(transforms.iter().filter(is_new).copied());
            let behind = group.map(|group| not_yet_followed(group, &ground, &new));
            new.retain(|on| !behind.as_ref().is_some_and(|ids| ids.contains(&on.id)));
            Cow::Owned(new)
        };
        match infer(&ground, &new) {
            // With `Stay`, nothing moves, so it does not matter which ground was meant.
            Err(_) if mode == FollowMode::Stay => Ok(Anchor::UNEDITED),
            inferred => inferred,
        }
    }

    /// Takes the records that a key had when it was untracked, except for the instances that
    /// `anchor` lists.
    pub(super) fn take_untracked(
        &mut self,
        owner: Owner,
        transforms: &[Transform],
        anchor: &Anchor,
    ) -> Vec<FullRecord> {
        let mut entries = self.untracked.take(owner);
        if !entries.is_empty() && *anchor != Anchor::UNEDITED {
            let named = transforms.iter().filter(|transform| anchor.base(transform).is_some());
            let named: FxHashSet<_> = named.map(match_key).collect();
            entries.retain(|entry| entry.match_key().is_some_and(|known| !named.contains(&known)));
        }
        entries
    }
}
