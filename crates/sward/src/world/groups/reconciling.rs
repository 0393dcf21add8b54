//! Brings the instances that follow has of a group in line with what play has done to it.

use std::collections::{BTreeMap, BTreeSet};

use super::held::{FirstInstances, Held};
use super::marks::Fate;
use super::play::{Anchored, GroupPlay, Planting};
use crate::PlacedId;
use crate::Transform;
use crate::math::rect::Rect;
use crate::math::transform::TransformSummary;
use crate::world::World;
use crate::{Anchor, FollowEvent, Ground, GroundChanges, GroupDef, GroupState, Owner};

/// What may no longer be as a group's play says.
#[derive(Default)]
pub(crate) struct Outdated {
    pub(crate) marks: bool,
    pub(crate) plantings: BTreeSet<u64>,
    /// First instances to stand anew on the authored ground.
    pub(super) first: BTreeSet<u64>,
}

/// The ids to take from follow, and then the instances to give it.
#[derive(Default)]
struct Exchange {
    leaving: BTreeSet<u64>,
    coming: Vec<Anchored>,
}

impl Held {
    /// Finds the instance of each mark. Returns the ids whose fate has changed.
    pub(super) fn claim(&mut self, play: &mut GroupPlay) -> Vec<u64> {
        let roster = self.roster();
        let mut marks = roster.resolve(&play.marks);
        let placeless = marks.iter().filter(|(_, mark)| mark.place.is_none()).map(|(&id, _)| id);
        for mark in roster.marks_for(&placeless.collect()) {
            let fate = marks.insert(mark.id, mark).and_then(|old| play.marks.remove(&old));
            play.marks.extend(fate.map(|fate| (mark, fate)));
        }
        drop(roster);
        let claims = marks.into_iter().map(|(id, mark)| (id, (mark, play.marks[&mark])));
        let old = std::mem::replace(&mut self.claims, claims.collect());
        let differs = |id: &&u64| {
            old.get(id).map(|claim| claim.1) != self.claims.get(id).map(|claim| claim.1)
        };
        old.keys().chain(self.claims.keys()).filter(differs).copied().collect()
    }

    /// A planting as it stands on the authored ground.
    fn stand(&mut self, planting: &mut Planting, ground: &Ground) -> Anchored {
        planting.see(ground);
        let mut standing = planting.as_planted();
        let Transform { id, position: [_, y, _], .. } = &mut standing.transform;
        if let Some(height) = planting.height_on(ground).filter(|height| height != y) {
            *y = *self.lifted.entry(*id).insert_entry(height).get();
        }
        standing
    }

    fn exchange(
        &mut self,
        play: &mut GroupPlay,
        state: GroupState<'_>,
        ground: &Ground,
        Outdated { marks, mut plantings, mut first }: Outdated,
    ) -> Exchange {
        if marks {
            let changed = self.claim(play);
            first.extend(changed.iter().filter(|id| !self.aside.contains_key(id)));
            plantings.extend(changed.iter().filter(|id| play.planted.contains_key(id)));
        }
        let mut exchange = Exchange::default();
        if !first.is_empty() {
            let is_due = |id| first.contains(&id) && !self.standing.contains(&id);
            for one in self.authored(state).filter(|one| is_due(one.transform.id)) {
                exchange.leaving.insert(one.transform.id);
                self.aside.insert(one.transform.id, one);
            }
        }
        let roster = self.roster().all.take(if plantings.is_empty() { 0 } else { usize::MAX });
        let is_uprooted = |id: &u64| matches!(self.claims.get(id), Some((_, Fate::Uprooted)));
        let taken =
            roster.map(|one| one.id).filter(|id| plantings.contains(id) && !is_uprooted(id));
        let taken = BTreeSet::from_iter(taken);
        exchange.leaving.extend(plantings.iter().filter(|id| self.standing.remove(id)));
        exchange.leaving.iter().for_each(|id| _ = self.lifted.remove(id));

        let back = self.aside.extract_if(.., |id, _| !self.claims.contains_key(id));
        for (id, one) in Vec::from_iter(back) {
            let planting = play.first_mut(id).filter(|_| self.first == FirstInstances::InPlay);
            exchange.coming.push(planting.map_or(one, |planting| self.stand(planting, ground)));
        }
        for id in plantings {
            self.covered.remove(&id);
            match play.planted.get_mut(&id) {
                Some(_) if taken.contains(&id) => _ = self.covered.insert(id),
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
    pub(crate) fn reconcile(&mut self, id: PlacedId, outdated: Outdated) {
        let (Some(held), Some(state)) =
            (self.placed.get_mut(id.0), self.follow.state_of(Owner::Placed(id)))
        else {
            return;
        };
        let mut none = GroupPlay::default();
        let play = held.play_in(&mut self.dossiers);
        let Exchange { leaving, coming } =
            held.exchange(play.unwrap_or(&mut none), state, &self.ground, outdated);
        if leaving.is_empty() && coming.is_empty() {
            return;
        }
        let stays = |transform: &&Transform| !leaving.contains(&transform.id);
        let mut transforms: Vec<_> = held.transforms.iter().filter(stays).copied().collect();
        let shown = held.transforms[..state.shown()].iter().filter(stays).count();
        // The new ones must not be taken for the old that had their ids, so those go first.
        if !leaving.is_empty() && !coming.is_empty() {
            self.give_to_follow(id, transforms.clone(), Anchor::UNEDITED);
        }
        // The hidden ones stay behind, so that none is drawn meanwhile.
        transforms.splice(shown..shown, coming.iter().map(|one| one.transform));
        self.give_to_follow(id, transforms, Anchored::anchor_of(&coming));
        self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
    }

    /// The same for all of it.
    pub(super) fn reconcile_all(&mut self, id: PlacedId) {
        let Some(held) = self.placed.get(id.0) else { return };
        let planted = self.play_of(held).into_iter().flat_map(|play| play.planted.keys());
        let plantings = planted.chain(&held.standing).chain(&held.covered).copied().collect();
        self.reconcile(id, Outdated { marks: true, plantings, ..Outdated::default() });
    }

    pub(super) fn give_to_follow(&mut self, id: PlacedId, all: Vec<Transform>, anchor: Anchor) {
        if let Ok(summary) = TransformSummary::of(&all) {
            self.put_surveyed(id, all, summary, anchor);
        }
    }

    pub(super) fn put_surveyed(
        &mut self,
        id: PlacedId,
        all: Vec<Transform>,
        summary: TransformSummary,
        anchor: Anchor,
    ) {
        if let Some(held) = self.placed.get_mut(id.0)
            && let Ok(def) = held.def.def(&self.rules)
        {
            self.follow.put_placed(id, &all, summary, &GroupDef { anchor, ..def });
            held.transforms = all;
        }
    }

    /// Stands what was planted on authored ground that has been loaded, where that has other heights
    /// than it had at the planting.
    pub(crate) fn stand_on_loaded(&mut self, changes: &GroundChanges) {
        let loaded = changes.tiles.iter().filter(|tile| tile.loaded);
        let areas = loaded.map(|tile| self.ground.reach_of(tile));
        let areas = areas.chain(changes.missed_a_load.then_some(Rect::WORLD));
        let Some(area) = areas.reduce(|all, one| all.union(&one)) else { return };
        let mut due = BTreeMap::<PlacedId, Outdated>::new();
        for (handle, held) in self.placed.iter().filter(|(_, held)| held.has_plantings()) {
            let play = held.play_in(&mut self.dossiers);
            let state = self.follow.state_of(Owner::Placed(PlacedId(handle)));
            let (Some(play), Some(state)) = (play, state) else { continue };
            state.visit_in(&held.transforms, &area, |&Transform { id, .. }| {
                let is_planted = held.standing.contains(&id);
                let planting = match is_planted {
                    true => play.planted.get_mut(&id),
                    false => play.first_mut(id).filter(|_| held.first == FirstInstances::InPlay),
                };
                let Some(planting) = planting else { return };
                planting.see(&self.ground);
                let given = held.lifted.get(&id).unwrap_or(&planting.transform.position[1]);
                if planting.height_on(&self.ground).is_some_and(|height| height != *given) {
                    let Outdated { plantings, first, .. } =
                        due.entry(PlacedId(handle)).or_default();
                    if is_planted { plantings } else { first }.insert(id);
                }
            });
        }
        due.into_iter().for_each(|(id, outdated)| self.reconcile(id, outdated));
    }

    /// A group's instances as they were put, on the authored ground as it is now.
    pub(crate) fn standing_in(&self, id: PlacedId) -> Option<(Vec<Transform>, Anchor)> {
        let (held, (mut transforms, anchor)) =
            (self.placed.get(id.0)?, self.placed(id)?.authored());
        if let Some(play) = self.play_of(held).filter(|_| held.has_plantings()) {
            for Transform { id, position: [_, y, _], .. } in &mut transforms {
                *y = held
                    .planting(play, *id)
                    .and_then(|on| on.height_on(&self.ground))
                    .unwrap_or(*y);
            }
        }
        Some((transforms, anchor))
    }
}
