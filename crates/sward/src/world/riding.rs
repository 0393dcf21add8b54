//! Keeps the surfaces that are the meshes of placed instances with those instances.

use std::collections::BTreeMap;

use super::surfaces::GroupRiders;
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
        let Some(name) = self.surfaces.due.pop_front() else { return Some(self.find_due_blocks()) };
        let Some((name, mut riders)) = self.surfaces.riders.remove_entry(&name) else {
            return Some(1);
        };
        let group = self.placed_named(&name).and_then(|group| self.placed(group));
        let shown = group.map_or(&[][..], |group| group.shown());
        let mut moved = Vec::new();
        let cost = if let Some(id) = riders.due.pop() {
            let slot = group.and_then(|it| it.state.slot_of(id)).filter(|&slot| slot < shown.len());
            let pose = slot.map(|slot| pose_of(&shown[slot]));
            slot.inspect(|&slot| riders.note_shown(id, slot));
            moved.extend(riders.on(id).filter(|&it| self.overlays.surfaces.carry(it, pose)));
            2 + 32 * moved.len()
        } else {
            riders.open_due_block(shown);
            8
        };
        if !moved.is_empty() {
            self.stream.set_surfaces(&self.overlays, &moved, &[]);
        }
        if riders.has_work() {
            self.surfaces.due.push_front(name.clone());
        }
        self.surfaces.riders.insert(name, riders);
        Some(cost)
    }

    /// Lists the blocks of slots that have changed in the groups that have riders. Returns the cost.
    fn find_due_blocks(&mut self) -> usize {
        let mut owned = std::mem::take(&mut self.surfaces.riders);
        self.surfaces.seen_groups.catch_up(self.follow.placed_revisions(), |_| {});
        for (name, riders) in &mut owned {
            let group = self.placed_named(name).and_then(|group| self.placed(group));
            let (now, size) = (group.map_or(0, |group| group.shown().len()), GroupState::BLOCK);
            let before = std::mem::replace(&mut riders.shown_count, now);
            let (least, most) = (before.min(now), before.max(now));
            let GroupRiders { due_blocks, seen_blocks, .. } = riders;
            due_blocks.extend((least / size..most.div_ceil(size)).filter(|_| least < most));
            group
                .inspect(|it| seen_blocks.catch_up(it.state.revisions(), |at| due_blocks.push(at)));
            self.surfaces.due.extend(riders.has_work().then(|| name.clone()));
        }
        self.surfaces.riders = owned;
        1 + 2 * self.surfaces.riders.len()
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
