//! Makes a group's transforms agree with what play has done to it.

use std::collections::{BTreeMap, BTreeSet};

use crate::math::{Rect, TransformSummary};
use crate::world::{Anchored, FirstInstances, GroupPlay, Mark, MarkKind, OwnedGroup, Planting};
use crate::{
    Anchor, FollowEvent, Ground, GroundChanges, GroupDef, GroupState, Owner, PlacedId, Transform,
    World,
};

/// The parts of a group that may no longer agree with its play.
#[derive(Default)]
pub(crate) struct SyncScope {
    /// Whether the marks have changed.
    pub(crate) marks: bool,
    /// The ids of planted instances that were added, changed or removed.
    pub(crate) plantings: BTreeSet<u64>,
    /// The ids of first instances whose height must be adjusted to the authored ground.
    pub(crate) first: BTreeSet<u64>,
}

/// The ids to take out of a group's transforms, and the instances to add after that.
#[derive(Default)]
struct Exchange {
    leaving: BTreeSet<u64>,
    coming: Vec<Anchored>,
}

impl OwnedGroup {
    /// Finds the instance that each mark belongs to. Returns the ids that have gained or lost a
    /// mark, or whose mark is of another kind.
    pub(super) fn resolve_marks(&mut self, play: &mut GroupPlay) -> Vec<u64> {
        let originals = self.originals();
        let mut marks = originals.resolve(&play.marks);
        let placeless = marks.iter().filter(|(_, mark)| mark.place.is_none()).map(|(&id, _)| id);
        for mark in originals.marks_for(&placeless.collect()) {
            let kind = marks.insert(mark.id, mark).and_then(|old| play.marks.remove(&old));
            play.marks.extend(kind.map(|kind| (mark, kind)));
        }
        drop(originals);
        let marked = marks.into_iter().map(|(id, mark)| (id, (mark, play.marks[&mark])));
        let old = std::mem::replace(&mut self.marked, marked.collect());
        let kind = |&(_, kind): &(Mark, MarkKind)| kind;
        let differs = |id: &&u64| old.get(id).map(kind) != self.marked.get(id).map(kind);
        old.keys().chain(self.marked.keys()).filter(differs).copied().collect()
    }

    /// Returns a planted instance with its height adjusted to the authored ground.
    fn stand(&mut self, planting: &mut Planting, ground: &Ground) -> Anchored {
        planting.note_ground(ground);
        let mut standing = planting.as_planted();
        let Transform { id, position: [_, y, _], .. } = &mut standing.transform;
        if let Some(height) = planting.height_on(ground).filter(|height| height != y) {
            *y = *self.adjusted_y.entry(*id).insert_entry(height).get();
        }
        standing
    }

    /// Updates the bookkeeping for everything in the scope, and returns how the transforms must
    /// change.
    fn exchange(
        &mut self,
        play: &mut GroupPlay,
        state: GroupState<'_>,
        ground: &Ground,
        SyncScope { marks, mut plantings, mut first }: SyncScope,
    ) -> Exchange {
        if marks {
            let changed = self.resolve_marks(play);
            first.extend(changed.iter().filter(|id| !self.withheld.contains_key(id)));
            plantings.extend(changed.iter().filter(|id| play.planted.contains_key(id)));
        }
        let mut exchange = Exchange::default();
        if !first.is_empty() {
            let is_due = |id| first.contains(&id) && !self.standing.contains(&id);
            for one in self.authored(state).filter(|one| is_due(one.transform.id)) {
                exchange.leaving.insert(one.transform.id);
                self.withheld.insert(one.transform.id, one);
            }
        }
        let originals =
            self.originals().all.take(if plantings.is_empty() { 0 } else { usize::MAX });
        let is_uprooted = |id: &u64| matches!(self.marked.get(id), Some((_, MarkKind::Uprooted)));
        let taken =
            originals.map(|one| one.id).filter(|id| plantings.contains(id) && !is_uprooted(id));
        let taken = BTreeSet::from_iter(taken);
        exchange.leaving.extend(plantings.iter().filter(|id| self.standing.remove(id)));
        exchange.leaving.iter().for_each(|id| _ = self.adjusted_y.remove(id));

        let back = self.withheld.extract_if(.., |id, _| !self.marked.contains_key(id));
        for (id, one) in Vec::from_iter(back) {
            let planting = play.first_mut(id).filter(|_| self.first == FirstInstances::InPlay);
            exchange.coming.push(planting.map_or(one, |planting| self.stand(planting, ground)));
        }
        for id in plantings {
            self.shadowed.remove(&id);
            match play.planted.get_mut(&id) {
                Some(_) if taken.contains(&id) => _ = self.shadowed.insert(id),
                Some(planting) if !play.felled.contains(&id) => {
                    self.standing.insert(id);
                    exchange.coming.push(self.stand(planting, ground));
                }
                _ => {}
            }
        }
        exchange
    }
}

impl World {
    /// Makes the instances in `scope` agree with the group's play, and leaves the others alone.
    pub(crate) fn sync_group(&mut self, id: PlacedId, scope: SyncScope) {
        let Some(owned) = self.placed.get_mut(id.0) else { return };
        let Some(state) = self.follow.state_of(Owner::Placed(id)) else { return };
        let mut none = GroupPlay::default();
        let play = owned.play_in(&mut self.histories);
        let Exchange { leaving, coming } =
            owned.exchange(play.unwrap_or(&mut none), state, &self.ground, scope);
        if leaving.is_empty() && coming.is_empty() {
            return;
        }
        let stays = |transform: &&Transform| !leaving.contains(&transform.id);
        let mut transforms: Vec<_> = owned.transforms.iter().filter(stays).copied().collect();
        let shown = owned.transforms[..state.shown()].iter().filter(stays).count();
        // Take the old instances out first, or `Follow` would mistake a new one for the old one
        // with the same id.
        if !leaving.is_empty() && !coming.is_empty() {
            self.set_transforms(id, transforms.clone(), Anchor::UNEDITED);
        }
        // Insert before the hidden instances, so that none of those is drawn until the next tick.
        transforms.splice(shown..shown, coming.iter().map(|one| one.transform));
        self.set_transforms(id, transforms, Anchored::anchor_of(&coming));
        self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
    }

    /// Makes all of a group agree with its play.
    pub(crate) fn sync_whole_group(&mut self, id: PlacedId) {
        let Some(owned) = self.placed.get(id.0) else { return };
        let planted = self.play_of(owned).into_iter().flat_map(|play| play.planted.keys());
        let plantings = planted.chain(&owned.standing).chain(&owned.shadowed).copied().collect();
        self.sync_group(id, SyncScope { marks: true, plantings, ..SyncScope::default() });
    }

    /// Replaces a group's transforms, and has `Follow` register them.
    pub(super) fn set_transforms(&mut self, id: PlacedId, all: Vec<Transform>, anchor: Anchor) {
        if let Ok(summary) = TransformSummary::of(&all) {
            self.set_summarized(id, all, summary, anchor);
        }
    }

    /// Does the same as `set_transforms`, for transforms that have been checked already.
    pub(crate) fn set_summarized(
        &mut self,
        id: PlacedId,
        all: Vec<Transform>,
        summary: TransformSummary,
        anchor: Anchor,
    ) {
        if let Some(owned) = self.placed.get_mut(id.0)
            && let Ok(def) = owned.def.def(&self.rules)
        {
            self.follow.put_placed(id, &all, summary, &GroupDef { anchor, ..def });
            owned.transforms = all;
            self.note_all_solids_of(id);
            self.update_extent(id);
            self.note_all_solids_of(id);
        }
    }

    /// Adjusts planted instances to newly loaded ground, where a patch has changed its authored
    /// height since they were planted.
    pub(crate) fn adjust_to_loaded_ground(&mut self, changes: &GroundChanges) {
        let loaded = changes.tiles.iter().filter(|tile| tile.loaded);
        let areas = loaded.map(|tile| self.ground.reach_of(tile));
        let areas = areas.chain(changes.missed_a_load.then_some(Rect::WORLD));
        let Some(area) = areas.reduce(|all, one| all.union(&one)) else { return };
        let mut due = BTreeMap::<PlacedId, SyncScope>::new();
        for (handle, owned) in self.placed.iter().filter(|(_, owned)| owned.has_plantings()) {
            let play = owned.play_in(&mut self.histories);
            let state = self.follow.state_of(Owner::Placed(PlacedId(handle)));
            let (Some(play), Some(state)) = (play, state) else { continue };
            state.visit_in(&owned.transforms, &area, |&Transform { id, .. }| {
                let is_planted = owned.standing.contains(&id);
                let planting = match is_planted {
                    true => play.planted.get_mut(&id),
                    false => play.first_mut(id).filter(|_| owned.first == FirstInstances::InPlay),
                };
                let Some(planting) = planting else { return };
                planting.note_ground(&self.ground);
                let given = owned.adjusted_y.get(&id).unwrap_or(&planting.transform.position[1]);
                if planting.height_on(&self.ground).is_some_and(|height| height != *given) {
                    let scope = due.entry(PlacedId(handle)).or_default();
                    if is_planted { &mut scope.plantings } else { &mut scope.first }.insert(id);
                }
            });
        }
        due.into_iter().for_each(|(id, scope)| self.sync_group(id, scope));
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
