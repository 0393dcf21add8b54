//! Makes a group's transforms agree with what play has done to it.

use std::collections::{BTreeMap, BTreeSet};

use crate::follow::{Anchored, Exchange, IndexedGroup, Report};
use crate::math::{Rect, TransformSummary};
use crate::world::{FirstInstances, GroupPlay, SyncScope};
use crate::{Anchor, FollowEvent, GroundChanges, Layers, Owner, PlacedId, Transform, World};

/// The colliders are told of at most this many separate places for one change of a group.
const MOST_PLACES: usize = 64;

impl World {
    /// Makes the instances in `scope` agree with the group's play, and leaves the others alone.
    pub(crate) fn sync_group(&mut self, id: PlacedId, scope: SyncScope, report: Report) {
        let Some(owned) = self.placed.get_mut(id.0) else { return };
        let Some(state) = self.follow.state_of(Owner::Placed(id)) else { return };
        let mut none = GroupPlay::default();
        let play = owned.play_in(&mut self.histories);
        let exchange = owned.exchange(play.unwrap_or(&mut none), state, &self.ground, scope);
        self.apply_exchange(id, &exchange, report);
    }

    /// Takes instances out of a group's transforms, and puts others in.
    pub(super) fn apply_exchange(&mut self, id: PlacedId, exchange: &Exchange, report: Report) {
        let Some(owned) = self.placed.get_mut(id.0) else { return };
        let Some(state) = self.follow.state_of(Owner::Placed(id)) else { return };
        let Exchange { leaving, coming } = exchange;
        if leaving.is_empty() && coming.is_empty() {
            return;
        }
        if report == Report::WholeGroup && owned.transforms.is_empty() {
            let all = Vec::from_iter(coming.iter().map(|&(one, _)| one));
            let transforms = Vec::from_iter(all.iter().map(|one| one.transform));
            return self.replace_transforms(id, &transforms, &Anchored::anchor_of(&all));
        }
        // A `Hidden` event is enough to remove a collider.
        let gone = leaving.iter().filter(|_| report == Report::WholeGroup);
        let gone = gone.filter_map(|&(id, _)| owned.transforms.get(state.slot_of(id)?));
        let changed = gone.chain(coming.iter().map(|(one, _)| &one.transform));
        let pivots = Vec::from_iter(changed.map(Transform::on_plane));
        let is_emptied = !leaving.is_empty() && leaving.len() == owned.transforms.len();
        self.follow.exchange(id, &mut owned.transforms, exchange, report);
        if is_emptied {
            // Its extent starts afresh with the next instance.
            self.note_all_solids_of(id);
        }
        if !coming.is_empty() {
            self.update_extent(id);
        }
        for some in pivots.chunks(pivots.len() / MOST_PLACES + 1) {
            self.note_solids_of(id, Rect::around(some.iter().copied()));
        }
    }

    /// Makes all of a group agree with its play.
    pub(crate) fn sync_whole_group(&mut self, id: PlacedId, report: Report) {
        let Some(owned) = self.placed.get(id.0) else { return };
        let in_play = self.play_of(owned).into_iter().flat_map(|play| play.planted.keys());
        let planted: BTreeSet<u64> =
            in_play.chain(&owned.standing).chain(&owned.shadowed).copied().collect();
        let scope = SyncScope {
            all_marks: true,
            plantings: planted.clone(),
            planted,
            ..SyncScope::default()
        };
        self.sync_group(id, scope, report);
    }

    /// Gives a group other valid instances, which the host has not seen.
    pub(super) fn replace_transforms(&mut self, id: PlacedId, all: &[Transform], anchor: &Anchor) {
        if let Ok(summary) = TransformSummary::of(all) {
            self.set_indexed(id, IndexedGroup::new(all, summary, anchor));
            self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
        }
    }

    pub(crate) fn set_indexed(&mut self, id: PlacedId, indexed: IndexedGroup) {
        if let Some(def) = self.follow_def(id)
            && let Some(owned) = self.placed.get_mut(id.0)
        {
            owned.transforms = self.follow.add_placed(id, indexed, &def);
            self.note_new_transforms(id);
        }
    }

    /// Gives a group the valid list that the host has passed. The instances that it has not changed
    /// keep their authored positions.
    pub(crate) fn refresh_transforms(
        &mut self,
        id: PlacedId,
        mut all: Vec<Transform>,
        summary: TransformSummary,
        anchor: &Anchor,
    ) {
        if let Some(owned) = self.placed.get_mut(id.0) {
            all.reserve_exact(IndexedGroup::spare_slots(all.len()));
            self.follow.refresh_placed(id, &mut all, summary, anchor);
            owned.transforms = all;
            self.note_new_transforms(id);
        }
    }

    /// Solids may have changed both where the group was, and where it is.
    fn note_new_transforms(&mut self, id: PlacedId) {
        self.note_all_solids_of(id);
        self.update_extent(id);
        self.note_all_solids_of(id);
    }

    /// Adjusts planted instances to newly loaded ground, where a patch has changed its authored
    /// height since they were planted.
    pub(crate) fn adjust_to_loaded_ground(&mut self, changes: &GroundChanges) {
        let Some(area) = self.loaded_area(changes) else { return };
        let mut due = BTreeMap::<PlacedId, SyncScope>::new();
        for group in Vec::from_iter(self.placed_near(&area, &Layers::All).map(|(id, _)| id)) {
            let Some(owned) = self.placed.get(group.0).filter(|it| it.has_plantings()) else {
                continue;
            };
            let play = owned.play_in(&mut self.histories);
            let state = self.follow.state_of(Owner::Placed(group));
            let (Some(play), Some(state)) = (play, state) else { continue };
            state.visit_in(&owned.transforms, &area, |&Transform { id, .. }| {
                let is_planted = owned.standing.contains(&id);
                let planting = match is_planted {
                    true => play.planted_on(id, &self.ground),
                    false if owned.first == FirstInstances::InPlay => {
                        play.first_on(id, &self.ground)
                    }
                    false => None,
                };
                let Some(planting) = planting else { return };
                let given = owned.adjusted_y.get(&id).unwrap_or(&planting.transform.position[1]);
                if planting.height_on(&self.ground).is_some_and(|height| height != *given) {
                    let scope = due.entry(group).or_default();
                    if is_planted { &mut scope.plantings } else { &mut scope.first }.insert(id);
                }
            });
        }
        due.into_iter().for_each(|(id, scope)| self.sync_group(id, scope, Report::WholeGroup));
    }

    /// Returns a group's instances as they were put, with their heights adjusted to the authored
    /// ground.
    pub(crate) fn standing_in(&self, id: PlacedId) -> Option<(Vec<Transform>, Anchor)> {
        let owned = self.placed.get(id.0)?;
        let (mut transforms, anchor) = self.placed(id)?.authored();
        if let Some(play) = self.play_of(owned).filter(|_| owned.has_plantings()) {
            for Transform { id, position: [_, y, _], .. } in &mut transforms {
                let planting = owned.planting(play, *id);
                *y = planting.and_then(|on| on.height_on(&self.ground)).unwrap_or(*y);
            }
        }
        Some((transforms, anchor))
    }
}
