//! Records the planting, uprooting and removal of single instances in a placed group's play.

use std::collections::{BTreeMap, BTreeSet};

use crate::follow::Report;
use crate::math::TransformSummary;
use crate::world::{
    FirstInstances, GroupHistory, GroupPart, GroupPlay, Mark, MarkKind, Origin, Planting,
    RecordKey, SyncScope,
};
use crate::{Anchor, Owner, PlacedId, Transform, World};

impl World {
    /// Gives a saved group new transforms, and records the differences as play.
    pub(crate) fn refresh_saved(
        &mut self,
        group: PlacedId,
        all: Vec<Transform>,
        summary: TransformSummary,
        anchor: Anchor,
    ) {
        let Some(owned) = self.placed.get(group.0) else { return };
        let differing = |these: &[Transform], those: &[Transform]| {
            let moved = these.iter().enumerate().filter(|&(at, one)| those.get(at) != Some(one));
            BTreeMap::from_iter(moved.map(|(_, one)| (one.id, *one)))
        };
        let (old, new) = (differing(&owned.transforms, &all), differing(&all, &owned.transforms));
        let ids = old.keys().chain(new.keys()).filter(|id| old.get(id) != new.get(id));
        let ids = BTreeSet::from_iter(ids.copied());
        let removed =
            BTreeSet::from_iter(ids.iter().filter(|&&id| self.is_felled(group, id)).copied());

        // The host's list already has these changes, so they are applied with no `Replaced` event.
        let marks = self.mark_uprooted(group, &ids);
        let state = self.follow.state_of(Owner::Placed(group));
        if let Some((owned, state)) = self.placed.get_mut(group.0).zip(state) {
            let first = ids.iter().filter(|id| !owned.standing.contains(id));
            let first =
                Vec::from_iter(first.filter_map(|&id| Some((id, owned.authored_one(state, id)?))));
            owned.withheld.extend(first);
            for id in &ids {
                owned.adjusted_y.remove(id);
                owned.shadowed.remove(id);
                owned.standing.remove(id);
                owned.standing.extend(new.contains_key(id).then_some(id));
            }
        }
        self.refresh_transforms(group, all, summary, &anchor);

        for &id in &ids {
            let now =
                self.with_state(group).and_then(|(owned, state)| owned.authored_one(state, id));
            self.set_planting(group, id, now.map(|one| Planting::new(one, &self.ground)));
            self.set_felled(group, id, removed.contains(&id));
        }
        if let Some(owned) = self.placed.get_mut(group.0).filter(|_| !marks.is_empty())
            && let Some(play) = owned.play_in(&mut self.histories)
            && let Some(state) = self.follow.state_of(Owner::Placed(group))
        {
            owned.resolve_marks(play, state);
        }
        let scope = SyncScope { all_marks: true, plantings: removed, ..SyncScope::default() };
        self.sync_group(group, scope, Report::WholeGroup);
    }

    /// Says whether an instance of a group is removed.
    pub(crate) fn is_felled(&self, group: PlacedId, id: u64) -> bool {
        let Some(owned) = self.placed.get(group.0) else { return false };
        let is_planted = self.play_of(owned).is_some_and(|play| play.felled.contains_key(&id));
        matches!(owned.marked.get(&id), Some((_, MarkKind::Removed)))
            || (is_planted && !owned.shadowed.contains(&id))
    }

    /// Lists the removed instances of a group, as they were put.
    pub(crate) fn felled_in(&self, group: PlacedId) -> impl Iterator<Item = &Transform> + Clone {
        self.placed.get(group.0).into_iter().flat_map(|owned| {
            let marked = owned.marked.iter().filter(|(_, (_, kind))| *kind == MarkKind::Removed);
            let planted = self.play_of(owned).into_iter().flat_map(|play| {
                play.felled
                    .keys()
                    .filter(|id| !owned.shadowed.contains(id))
                    .filter_map(|id| play.planted.get(id))
            });
            let first = marked.filter_map(|(id, _)| Some(&owned.withheld.get(id)?.transform));
            first.chain(planted.map(|one| &one.transform))
        })
    }

    /// Removes instances that a group has, or brings them back.
    pub(crate) fn fell(&mut self, group: PlacedId, mut ids: BTreeSet<u64>, removed: bool) {
        if let Some(plan) = self.placed.get(group.0).and_then(|owned| owned.row().cloned()) {
            return self.fell_in_row(&plan.row.name, ids, removed);
        }
        // This loops because a mark that matched no instance may match one that was just brought
        // back.
        while let Some(owned) = self.placed.get(group.0) {
            ids.retain(|&id| self.is_felled(group, id) != removed);
            let is_planted = |id: &u64| match removed {
                true => owned.standing.contains(id),
                false => !matches!(owned.marked.get(id), Some((_, MarkKind::Removed))),
            };
            let (plantings, first): (BTreeSet<u64>, _) = ids.iter().partition(|id| is_planted(id));
            let marks = self.marks_of(group, &first);
            if plantings.is_empty() && marks.is_empty() {
                break;
            }
            plantings.iter().for_each(|&id| self.set_felled(group, id, removed));
            let kind = removed.then_some(MarkKind::Removed);
            marks.iter().for_each(|&mark| self.set_mark(group, mark, kind));
            let scope = SyncScope { marks, plantings, ..SyncScope::default() };
            self.sync_group(group, scope, Report::EachInstance);
        }
        self.drop_empty_play(group);
    }

    /// Returns the marks that some first instances have, or would get. It skips uprooted instances.
    fn marks_of(&self, group: PlacedId, ids: &BTreeSet<u64>) -> Vec<Mark> {
        let Some((owned, state)) = self.with_state(group) else { return Vec::new() };
        let mark = |&id: &u64| match owned.marked.get(&id) {
            Some(&(mark, kind)) => (kind == MarkKind::Removed).then_some(mark),
            None => owned.originals(state).mark_for(id),
        };
        ids.iter().filter_map(mark).collect()
    }

    /// Marks the first instances among some ids as uprooted, and returns their marks.
    pub(crate) fn mark_uprooted(&mut self, group: PlacedId, ids: &BTreeSet<u64>) -> Vec<Mark> {
        let marks = self.marks_of(group, ids);
        marks.iter().for_each(|&mark| self.set_mark(group, mark, Some(MarkKind::Uprooted)));
        marks
    }

    fn set_mark(&mut self, group: PlacedId, mark: Mark, kind: Option<MarkKind>) {
        self.change_play(group, GroupPart::Mark(mark), |play| match kind {
            Some(kind) => play.marks.insert(mark, kind) != Some(kind),
            None => play.marks.remove(&mark).is_some(),
        });
    }

    pub(crate) fn set_planting(&mut self, group: PlacedId, id: u64, planting: Option<Planting>) {
        self.change_play(group, GroupPart::Planted(id), |play| match planting {
            Some(planting) => play.planted.insert(id, planting) != Some(planting),
            None => play.planted.remove(&id).is_some(),
        });
    }

    pub(crate) fn set_felled(&mut self, group: PlacedId, id: u64, is_felled: bool) {
        self.change_play(group, GroupPart::Felled(id), |play| play.set_felled(id, is_felled));
    }

    /// Changes a group's play. If `change` returns true, the part goes into the next delta.
    fn change_play(
        &mut self,
        group: PlacedId,
        part: GroupPart,
        change: impl FnOnce(&mut GroupPlay) -> bool,
    ) {
        let Some((name, at, play)) = self.play_mut(group) else { return };
        if change(play) {
            let key = RecordKey::GroupPart(name.to_owned(), at, part);
            self.delta_log.note(key);
        }
    }

    /// Returns a group's name, the index of its play in its history, and that play. It creates the
    /// play if the group has none.
    pub(super) fn play_mut(&mut self, group: PlacedId) -> Option<(&str, usize, &mut GroupPlay)> {
        let owned = self.placed.get_mut(group.0)?;
        let name = &owned.def.name;
        if owned.play.is_none() {
            let plays = &mut self.histories.get_or_default(name).plays;
            let origin = owned.def.saved.then(|| Origin::of(&owned.def, None));
            plays.push(GroupPlay { origin, ..GroupPlay::default() });
            owned.play = Some(plays.len() - 1);
            self.delta_log.note(RecordKey::Group(name.clone()));
        }
        let at = owned.play?;
        Some((name, at, self.histories.get_mut(name)?.plays.get_mut(at)?))
    }

    /// Drops a play that has nothing left in it, so that what was undone takes no room in a save.
    pub(crate) fn drop_empty_play(&mut self, group: PlacedId) {
        let Some(owned) = self.placed.get(group.0) else { return };
        let is_empty = |play: &GroupPlay| {
            play.planted.is_empty() && play.marks.is_empty() && play.first().is_none()
        };
        if owned.first == FirstInstances::Unsaved && self.play_of(owned).is_some_and(is_empty) {
            self.drop_play(group);
        }
    }

    pub(crate) fn drop_play(&mut self, group: PlacedId) {
        let Some(owned) = self.placed.get_mut(group.0) else { return };
        let name = &owned.def.name;
        if let Some((at, history)) = owned.play.take().zip(self.histories.get_mut(name)) {
            history.plays.remove(at);
            if *history == GroupHistory::default() {
                self.histories.remove(name);
            }
            self.delta_log.note(RecordKey::Group(name.clone()));
        }
    }
}
