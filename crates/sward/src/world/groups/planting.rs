//! Play's changes to some instances of a placed group: planting, uprooting and felling.

use std::collections::{BTreeMap, BTreeSet};

use super::held::FirstInstances;
use super::marks::{Fate, Mark};
use super::play::{Anchored, Dossier, GroupPlay, Origin, Planting};
use super::reconciling::Outdated;
use crate::PlacedId;
use crate::base::check::Check;
use crate::math::rect::Rect;
use crate::math::transform::TransformSummary;
use crate::world::World;
use crate::world::ledger::{GroupPart, Key};
use crate::{Anchor, Error, Owner, Transform, limits};

impl World {
    /// Adds instances to a placed group, at the heights that they are given. They follow the ground
    /// from how it is now. One with an id that the group has takes that one's place, even if that was
    /// removed. The mesh's `sink` does not apply. It reads the whole group.
    pub fn plant(&mut self, group: PlacedId, transforms: &[Transform]) -> Result<(), Error> {
        let held = self.placed.get(group.0).ok_or(Error::StaleId)?;
        held.def.check_is_saved()?;
        let anchor = Anchor::on_current(&self.ground, transforms)?;
        let mut check = Check::default();
        check.count(
            "transforms",
            held.transforms.len() + transforms.len(),
            limits::GROUP_INSTANCES,
        );
        check.finish()?;
        let ids = BTreeSet::from_iter(transforms.iter().map(|transform| transform.id));
        let marks = self.mark_uprooted(group, &ids);
        for one in Anchored::all(transforms.to_vec(), anchor) {
            self.set_planting(group, one.transform.id, Some(Planting::new(one, &self.ground)));
            self.set_felled(group, one.transform.id, false);
        }
        self.reconcile(group, Outdated { marks, plantings: ids, ..Outdated::default() });
        Ok(())
    }

    /// [`plant`](Self::plant), with each pivot on the ground at its X and Z, whatever its Y. Nothing
    /// is sunk. It is refused if one has no ground under it.
    ///
    /// ```
    /// # use sward::*;
    /// # let mut rules = Rules::new(7);
    /// # rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
    /// let mut world = World::new(rules, Ground::flat(Default::default(), 10.0)?, WorldDef::default())?;
    /// let garden = world.add_placed(Placed::new("garden", "pine", Vec::new()))?;
    /// world.plant_on_ground(garden, &[Transform::new(0, [3.0, 0.0, 4.0])])?;
    /// assert_eq!(world.placed(garden).unwrap().shown()[0].position, [3.0, 10.0, 4.0]);
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn plant_on_ground(
        &mut self,
        group: PlacedId,
        transforms: &[Transform],
    ) -> Result<(), Error> {
        let (mut transforms, mut check) = (transforms.to_vec(), Check::default());
        for Transform { id, position: [x, y, z], .. } in &mut transforms {
            check.coordinates("transforms", &[*x, *z]);
            check.finish()?;
            match self.ground.sample([*x, *z]) {
                Some(ground) => *y = ground.height.into(),
                None if !self.ground.is_loaded_in(&Rect::point([*x, *z])) => {
                    return Err(Error::MissingGround);
                }
                None => {
                    check.error("transforms", format!("instance {id} has no ground at {x},{z}"))
                }
            }
        }
        check.finish().and_then(|()| self.plant(group, &transforms))
    }

    /// Takes instances out of a placed group for good: unlike those that are [removed](Self::remove),
    /// they cannot be brought back. What was planted then takes no room in a save. It reads the whole
    /// group.
    pub fn uproot(&mut self, group: PlacedId, ids: &[u64]) -> Result<(), Error> {
        self.placed.get(group.0).ok_or(Error::StaleId)?.def.check_is_saved()?;
        let ids = BTreeSet::from_iter(ids.iter().copied());
        let marks = self.mark_uprooted(group, &ids);
        for &id in &ids {
            self.set_planting(group, id, None);
            self.set_felled(group, id, false);
        }
        self.reconcile(group, Outdated { marks, plantings: ids, ..Outdated::default() });
        self.drop_empty_play(group);
        Ok(())
    }

    /// Gives follow a saved group's new transforms, and notes how they differ as play.
    pub(super) fn refresh_saved(
        &mut self,
        group: PlacedId,
        all: Vec<Transform>,
        summary: TransformSummary,
        anchor: Anchor,
    ) {
        let Some(held) = self.placed.get(group.0) else { return };
        let differing = |these: &[Transform], those: &[Transform]| {
            let moved =
                these.iter().enumerate().filter(|&(slot, one)| those.get(slot) != Some(one));
            BTreeMap::from_iter(moved.map(|(_, one)| (one.id, *one)))
        };
        let (old, new) = (differing(&held.transforms, &all), differing(&all, &held.transforms));
        let ids = old.keys().chain(new.keys()).filter(|id| old.get(id) != new.get(id));
        let ids = BTreeSet::from_iter(ids.copied());
        let removed =
            BTreeSet::from_iter(ids.iter().filter(|&&id| self.is_felled(group, id)).copied());

        // Follow is told of these by the host's own list, with no event.
        let marks = self.mark_uprooted(group, &ids);
        if let (Some(held), Some(state)) =
            (self.placed.get_mut(group.0), self.follow.state_of(Owner::Placed(group)))
        {
            let is_first = |id| ids.contains(&id) && !held.standing.contains(&id);
            let first = marks.then(|| held.authored(state)).into_iter().flatten();
            let first = first.filter(|one| is_first(one.transform.id));
            held.aside.extend(first.map(|one| (one.transform.id, one)));
            for id in &ids {
                held.lifted.remove(id);
                held.covered.remove(id);
                held.standing.remove(id);
                held.standing.extend(new.contains_key(id).then_some(id));
            }
        }
        self.put_surveyed(group, all, summary, anchor);

        let now =
            self.held(group).filter(|_| !ids.is_empty()).map(|(held, state)| held.authored(state));
        let now = now.into_iter().flatten().filter(|one| ids.contains(&one.transform.id));
        let now = BTreeMap::from_iter(now.map(|one| (one.transform.id, one)));
        for &id in &ids {
            self.set_planting(group, id, now.get(&id).map(|&one| Planting::new(one, &self.ground)));
            self.set_felled(group, id, removed.contains(&id));
        }
        if let Some(held) = self.placed.get_mut(group.0).filter(|_| marks)
            && let Some(play) = held.play_in(&mut self.dossiers)
        {
            held.claim(play);
        }
        self.reconcile(group, Outdated { plantings: removed, ..Outdated::default() });
    }

    /// Whether an instance of a group is removed.
    pub(crate) fn is_felled(&self, group: PlacedId, id: u64) -> bool {
        let Some(held) = self.placed.get(group.0) else { return false };
        let is_planted = self.play_of(held).is_some_and(|play| play.felled.contains(&id));
        matches!(held.claims.get(&id), Some((_, Fate::Removed)))
            || (is_planted && !held.covered.contains(&id))
    }

    /// The instances of a group that are removed, as they were put.
    pub(crate) fn felled_in(&self, group: PlacedId) -> impl Iterator<Item = &Transform> + Clone {
        self.placed.get(group.0).into_iter().flat_map(|held| {
            let claims = held.claims.iter().filter(|(_, (_, fate))| *fate == Fate::Removed);
            let planted = self.play_of(held).into_iter().flat_map(|play| {
                play.felled.difference(&held.covered).filter_map(|id| play.planted.get(id))
            });
            let first = claims.filter_map(|(id, _)| Some(&held.aside.get(id)?.transform));
            first.chain(planted.map(|one| &one.transform))
        })
    }

    /// Removes instances that a group has, or brings them back.
    pub(crate) fn fell(&mut self, group: PlacedId, mut ids: BTreeSet<u64>, removed: bool) {
        // A mark that had no instance may take one that another has let go of.
        while let Some(held) = self.placed.get(group.0) {
            ids.retain(|&id| self.is_felled(group, id) != removed);
            let is_planted = |id: &u64| match removed {
                true => held.standing.contains(id),
                false => !matches!(held.claims.get(id), Some((_, Fate::Removed))),
            };
            let (plantings, first): (BTreeSet<u64>, _) = ids.iter().partition(|id| is_planted(id));
            let marks = self.marks_of(group, &first);
            if plantings.is_empty() && marks.is_empty() {
                break;
            }
            plantings.iter().for_each(|&id| self.set_felled(group, id, removed));
            marks
                .iter()
                .for_each(|&mark| self.set_mark(group, mark, removed.then_some(Fate::Removed)));
            self.reconcile(
                group,
                Outdated { marks: !marks.is_empty(), plantings, ..Outdated::default() },
            );
        }
        self.drop_empty_play(group);
    }

    /// The marks that some first instances have, or would get. The uprooted ones are left out.
    fn marks_of(&self, group: PlacedId, ids: &BTreeSet<u64>) -> Vec<Mark> {
        let Some(held) = self.placed.get(group.0) else { return Vec::new() };
        let new = ids.iter().filter(|id| !held.claims.contains_key(id)).copied().collect();
        let claims = ids.iter().filter_map(|id| held.claims.get(id));
        let known = claims.filter(|(_, fate)| *fate == Fate::Removed).map(|&(mark, _)| mark);
        known.chain(held.roster().marks_for(&new)).collect()
    }

    /// Says whether any of the ids was that of a first instance.
    fn mark_uprooted(&mut self, group: PlacedId, ids: &BTreeSet<u64>) -> bool {
        let marks = self.marks_of(group, ids);
        marks.iter().for_each(|&mark| self.set_mark(group, mark, Some(Fate::Uprooted)));
        !marks.is_empty()
    }

    fn set_mark(&mut self, group: PlacedId, mark: Mark, fate: Option<Fate>) {
        self.change_play(group, GroupPart::Mark(mark), |play| match fate {
            Some(fate) => play.marks.insert(mark, fate) != Some(fate),
            None => play.marks.remove(&mark).is_some(),
        });
    }

    fn set_planting(&mut self, group: PlacedId, id: u64, planting: Option<Planting>) {
        self.change_play(group, GroupPart::Planted(id), |play| match planting {
            Some(planting) => play.planted.insert(id, planting) != Some(planting),
            None => play.planted.remove(&id).is_some(),
        });
    }

    fn set_felled(&mut self, group: PlacedId, id: u64, is_felled: bool) {
        self.change_play(group, GroupPart::Felled(id), |play| match is_felled {
            true => play.felled.insert(id),
            false => play.felled.remove(&id),
        });
    }

    /// `change` says whether it made a difference.
    fn change_play(
        &mut self,
        group: PlacedId,
        part: GroupPart,
        change: impl FnOnce(&mut GroupPlay) -> bool,
    ) {
        let Some((name, at, play)) = self.play_mut(group) else { return };
        if change(play) {
            let key = Key::GroupPart(name.to_owned(), at, part);
            self.ledger.note(key);
        }
    }

    /// A group's name, and its play with the place of that. It is given one if it has none.
    pub(super) fn play_mut(&mut self, group: PlacedId) -> Option<(&str, usize, &mut GroupPlay)> {
        let held = self.placed.get_mut(group.0)?;
        let name = &held.def.name;
        if held.play.is_none() {
            let plays = &mut self.dossiers.entry(name.clone()).or_default().plays;
            let origin = held.def.saved.then(|| Origin::of(&held.def, None));
            plays.push(GroupPlay { origin, ..GroupPlay::default() });
            held.play = Some(plays.len() - 1);
            self.ledger.note(Key::Group(name.clone()));
        }
        let at = held.play?;
        Some((name, at, self.dossiers.get_mut(name)?.plays.get_mut(at)?))
    }

    /// So that play which has been taken back leaves nothing in a save.
    fn drop_empty_play(&mut self, group: PlacedId) {
        let Some(held) = self.placed.get(group.0) else { return };
        let is_empty = |play: &GroupPlay| {
            play.planted.is_empty() && play.marks.is_empty() && play.first().is_none()
        };
        if held.first == FirstInstances::Unsaved && self.play_of(held).is_some_and(is_empty) {
            self.drop_play(group);
        }
    }

    pub(super) fn drop_play(&mut self, group: PlacedId) {
        let Some(held) = self.placed.get_mut(group.0) else { return };
        let name = &held.def.name;
        if let Some((at, dossier)) = held.play.take().zip(self.dossiers.get_mut(name)) {
            dossier.plays.remove(at);
            if *dossier == Dossier::default() {
                self.dossiers.remove(name);
            }
            self.ledger.note(Key::Group(name.clone()));
        }
    }
}
