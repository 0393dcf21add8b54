//! Keeps the surfaces that are the meshes of placed instances with those instances.

use std::collections::BTreeMap;

use crate::base::Handle;
use crate::math::RigidPose;
use crate::scatter::{Overlays, SurfaceSet};
use crate::{GroupState, Region, Transform, World};

fn pose_of(transform: &Transform) -> RigidPose {
    (transform.position, transform.rotation)
}

impl World {
    #[inline]
    pub(super) fn has_rider_work(&self) -> bool {
        let owned = &self.surfaces;
        !owned.due.is_empty()
            || !owned.riders.is_empty()
                && owned.seen_groups.is_behind(self.follow.placed_revisions())
    }

    /// Takes one step in moving, hiding and showing the riders, and returns the cost.
    pub(super) fn carry_one_rider(&mut self) -> Option<usize> {
        if !self.has_rider_work() {
            return None;
        }
        let Some(name) = self.surfaces.due.front() else { return Some(self.find_due_riders()) };
        let Some(id) = self.surfaces.riders.get_mut(name).and_then(|riders| riders.due.pop())
        else {
            return self.surfaces.due.pop_front().map(|_| 1);
        };
        let group = self.placed_named(name).and_then(|group| self.placed(group));
        let pose = group.and_then(|group| group.shown().get(group.state.slot_of(id)?)).map(pose_of);
        let riders =
            self.surfaces.riders[name].all.range((id, Handle::LEAST)..).take_while(|it| it.0 == id);
        let mut riders = Vec::from_iter(riders.map(|&(_, handle)| handle));
        riders.retain(|&handle| self.overlays.surfaces.carry(handle, pose));
        if !riders.is_empty() {
            self.stream.set_surfaces(&self.overlays, &riders, &[]);
        }
        Some(2 + 32 * riders.len())
    }

    /// Reads the blocks of slots that have changed in the groups that have riders. Returns the cost.
    fn find_due_riders(&mut self) -> usize {
        let (mut owned, mut cost) = (std::mem::take(&mut self.surfaces.riders), 1);
        self.surfaces.seen_groups.catch_up(self.follow.placed_revisions(), |_| {});
        let mut due = Vec::new();
        for (name, riders) in &mut owned {
            let group = self.placed_named(name).and_then(|group| self.placed(group));
            let (shown, size) = (group.map_or(&[][..], |group| group.shown()), GroupState::BLOCK);
            let before = std::mem::replace(&mut riders.shown_count, shown.len());
            let (least, most) = (before.min(shown.len()), before.max(shown.len()));
            let mut blocks =
                Vec::from_iter((least / size..most.div_ceil(size)).filter(|_| least < most));
            group.inspect(|it| {
                riders.seen_blocks.catch_up(it.state.revisions(), |block| blocks.push(block))
            });
            for block in blocks {
                let now = shown.chunks(size).nth(block).unwrap_or_default();
                riders.shown.resize_with(riders.shown.len().max(block + 1), Vec::new);
                let was = std::mem::replace(
                    &mut riders.shown[block],
                    now.iter().map(|one| one.id).collect(),
                );
                let ids = was
                    .iter()
                    .filter(|id| !riders.shown[block].contains(id))
                    .chain(&riders.shown[block]);
                riders.due.extend(ids);
                cost += 8;
            }
            due.extend((!riders.due.is_empty()).then(|| name.clone()));
            cost += 2;
        }
        self.surfaces.due.extend(due);
        self.surfaces.riders = owned;
        cost
    }

    /// Returns the overlays as they will be once the world is settled.
    pub(super) fn settled_overlays(&self) -> Overlays {
        let mut overlays = self.overlays.clone();
        if !self.surfaces.riders.is_empty() {
            overlays.surfaces = self.with_riders_settled(overlays.surfaces);
        }
        overlays
    }

    /// Puts the riders in a set where they will be once the world is settled.
    pub(super) fn with_riders_settled(&self, mut surfaces: SurfaceSet) -> SurfaceSet {
        let riders =
            surfaces.iter().filter_map(|it| Some((it.handle, it.rest.def.placed.clone()?)));
        let mut groups = BTreeMap::new();
        for (handle, (name, id)) in Vec::from_iter(riders) {
            let poses = groups.entry(name).or_insert_with_key(|name| {
                let group = self.placed_named(name);
                let all = group
                    .and_then(|group| self.follow_afresh(group, Region::Around([0.0; 2])).ok());
                let shown =
                    all.into_iter().flat_map(|(all, _)| all).filter(|one| one.hidden.is_none());
                BTreeMap::from_iter(shown.map(|one| (one.transform.id, pose_of(&one.transform))))
            });
            surfaces.carry(handle, poses.get(&id).copied());
        }
        surfaces
    }
}
