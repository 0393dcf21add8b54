//! Brings the instances that follow has of a group in line with what play has done to it.

use std::collections::{BTreeMap, BTreeSet};

use crate::math::rect::Rect;
use crate::math::transform::TransformSummary;
use crate::world::play::group_history::{Anchored, GroupPlay, Planting};
use crate::world::play::marks::MarkKind;
use crate::world::play::owned_group::{FirstInstances, OwnedGroup};
use crate::{
    Anchor, FollowEvent, Ground, GroundChanges, GroupDef, GroupState, Owner, PlacedId, Transform,
    World,
};

/// What may no longer be as a group's play says.
#[derive(Default)]
pub(crate) struct SyncScope {
    pub(crate) marks: bool,
    pub(crate) plantings: BTreeSet<u64>,
    /// First instances to stand anew on the authored ground.
    pub(crate) first: BTreeSet<u64>,
}

/// The ids to take from follow, and then the instances to give it.
#[derive(Default)]
struct Exchange {
    leaving: BTreeSet<u64>,
    coming: Vec<Anchored>,
}

impl OwnedGroup {
    /// Finds the instance of each mark. Returns the ids whose fate has changed.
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
        let differs = |id: &&u64| {
            old.get(id).map(|resolve_marks| resolve_marks.1)
                != self.marked.get(id).map(|resolve_marks| resolve_marks.1)
        };
        old.keys().chain(self.marked.keys()).filter(differs).copied().collect()
    }

    /// A planting as it stands on the authored ground.
    fn stand(&mut self, planting: &mut Planting, ground: &Ground) -> Anchored {
        planting.note_ground(ground);
        let mut standing = planting.as_planted();
        let Transform { id, position: [_, y, _], .. } = &mut standing.transform;
        if let Some(height) = planting.height_on(ground).filter(|height| height != y) {
            *y = *self.adjusted_y.entry(*id).insert_entry(height).get();
        }
        standing
    }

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
    /// Leaves the instances that are not outdated as they stand.
    pub(crate) fn sync_group(&mut self, id: PlacedId, scope: SyncScope) {
        let (Some(owned), Some(state)) =
            (self.placed.get_mut(id.0), self.follow.state_of(Owner::Placed(id)))
        else {
            return;
        };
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
        // The new ones must not be taken for the old that had their ids, so those go first.
        if !leaving.is_empty() && !coming.is_empty() {
            self.set_transforms(id, transforms.clone(), Anchor::UNEDITED);
        }
        // The hidden ones stay behind, so that none is drawn meanwhile.
        transforms.splice(shown..shown, coming.iter().map(|one| one.transform));
        self.set_transforms(id, transforms, Anchored::anchor_of(&coming));
        self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
    }

    /// The same for all of it.
    pub(crate) fn sync_whole_group(&mut self, id: PlacedId) {
        let Some(owned) = self.placed.get(id.0) else { return };
        let planted = self.play_of(owned).into_iter().flat_map(|play| play.planted.keys());
        let plantings = planted.chain(&owned.standing).chain(&owned.shadowed).copied().collect();
        self.sync_group(id, SyncScope { marks: true, plantings, ..SyncScope::default() });
    }

    pub(super) fn set_transforms(&mut self, id: PlacedId, all: Vec<Transform>, anchor: Anchor) {
        if let Ok(summary) = TransformSummary::of(&all) {
            self.set_summarized(id, all, summary, anchor);
        }
    }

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
        }
    }

    /// Stands what was planted on authored ground that has been loaded, where that has other heights
    /// than it had at the planting.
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
                    let SyncScope { plantings, first, .. } =
                        due.entry(PlacedId(handle)).or_default();
                    if is_planted { plantings } else { first }.insert(id);
                }
            });
        }
        due.into_iter().for_each(|(id, scope)| self.sync_group(id, scope));
    }

    /// A group's instances as they were put, on the authored ground as it is now.
    pub(crate) fn standing_in(&self, id: PlacedId) -> Option<(Vec<Transform>, Anchor)> {
        let (owned, (mut transforms, anchor)) =
            (self.placed.get(id.0)?, self.placed(id)?.authored());
        if let Some(play) = self.play_of(owned).filter(|_| owned.has_plantings()) {
            for Transform { id, position: [_, y, _], .. } in &mut transforms {
                *y = owned
                    .planting(play, *id)
                    .and_then(|on| on.height_on(&self.ground))
                    .unwrap_or(*y);
            }
        }
        Some((transforms, anchor))
    }
}
