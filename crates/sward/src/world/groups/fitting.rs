//! Decides which group has a name, and which play belongs to it, when a save meets a level.

use std::collections::BTreeSet;

use super::held::{FirstInstances, Held, Source, are_numbered};
use super::marks::Fate;
use super::play::{Anchored, Dossier, GroupPlay, Origin, Planting, share_a_place};
use crate::PlacedId;
use crate::base::check::Check;
use crate::world::World;
use crate::{Anchor, FollowEvent, GroupState, Owner, Placed, Rules};

/// A level's saved group that play has removed. Loading an earlier save brings it back.
pub(crate) struct Shelved {
    placed: Placed,
    source: Source,
}

/// How surely some play belongs to a level's group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// Its mesh is gone, so it may have been renamed.
    LacksItsMesh,
    /// It is of a level's group, and has no more to tell.
    OfALevel,
    SameMesh,
    SamePlaces,
}

impl Held {
    pub(super) fn likeness(&self, play: &GroupPlay, rules: &Rules) -> Option<Likeness> {
        match &play.origin {
            _ if play.began_with_any(self.roster().all) => Some(Likeness::SamePlaces),
            Some(origin) if self.def.saved && origin.mesh == self.def.mesh => {
                Some(Likeness::SameMesh)
            }
            None | Some(Origin { first: None, .. }) => Some(Likeness::OfALevel),
            Some(origin) if self.def.saved && rules.mesh(&origin.mesh).is_none() => {
                Some(Likeness::LacksItsMesh)
            }
            Some(_) => None,
        }
    }

    /// Parts the instances that it was added with from those planted, in play of format 1. Where a
    /// saved group differs from that play, the play holds: it may have moved or uprooted them.
    fn unmerge(&self, play: &mut GroupPlay, state: GroupState<'_>) {
        let (all, mut unchanged) = (self.first_instances(state), Vec::new());
        let marks = self.roster().marks_for(&all.iter().map(|one| one.transform.id).collect());
        for (one, mark) in all.into_iter().zip(marks) {
            let is_same = play.planted.get(&mark.id).is_some_and(|saved| saved.as_planted() == one);
            if is_same || !self.def.saved {
                unchanged.extend(is_same.then(|| play.planted.remove(&mark.id)).flatten());
                play.marks.extend(play.felled.remove(&mark.id).then_some((mark, Fate::Removed)));
            } else {
                play.marks.insert(mark, Fate::Uprooted);
            }
        }
        play.origin.iter_mut().for_each(|origin| origin.first = Some(unchanged.clone()));
        play.is_merged = false;
    }
}

impl World {
    /// Whether a group that the host adds is the level's, or comes of play.
    pub(super) fn source_of(&self, placed: &Placed) -> Source {
        let dossier = self.dossiers.get(&placed.name);
        let is_its_play = |play: &GroupPlay| {
            matches!(play.origin, Some(Origin { first: None, .. }))
                || play.began_with_any(&placed.transforms)
        };
        let is_shelved = |old: &Shelved| share_a_place(&old.placed.transforms, &placed.transforms);
        if !placed.saved
            || self.shelved.get(&placed.name).is_some_and(is_shelved)
            || dossier.is_some_and(|dossier| dossier.plays.iter().any(is_its_play))
        {
            return Source::Level { added_at: None };
        }
        let has_played = self.ledger.has_played || self.ground.has_edits() || dossier.is_some();
        match has_played || (self.has_ticked && placed.transforms.is_empty()) {
            true => Source::Play,
            false => Source::Level { added_at: self.has_ticked.then_some(self.seconds) },
        }
    }

    /// The instances that a level's group was added with, as a save would hold them.
    fn copy_first(&self, held: &Held, state: GroupState<'_>) -> Vec<Planting> {
        let all = held.first_instances(state).into_iter();
        all.map(|one| Planting::new(one, &self.ground)).collect()
    }

    /// All that a save holds under a name.
    pub(crate) fn dossier_to_save(&self, name: &str) -> Dossier {
        let mut dossier = self.dossiers.get(name).cloned().unwrap_or_default();
        if let Some((held, state)) = self.placed_named(name).and_then(|id| self.held(id))
            && held.first == FirstInstances::Copied
            && let Some(play) = held.play.and_then(|at| dossier.plays.get_mut(at))
        {
            play.origin = Some(Origin::of(&held.def, Some(self.copy_first(held, state))));
            play.was_the_levels = true;
        }
        dossier.plays.iter_mut().for_each(|play| play.see(&self.ground));
        dossier
    }

    /// Gives a level's group the play that is most like it, if any is.
    pub(super) fn attach(&mut self, id: PlacedId) {
        let Some(held) = self.placed.get(id.0) else { return };
        let plays = self.dossiers.get(&held.def.name).into_iter().flat_map(|all| &all.plays);
        let likeness = |(at, play)| Some((held.likeness(play, &self.rules)?, at));
        let at = plays.enumerate().filter_map(likeness).max().map(|(_, at)| at);
        let mut first = FirstInstances::Unsaved;
        if let Some(at) = at
            && let Some((name, mut dossier)) = self.dossiers.remove_entry(&held.def.name.clone())
            && let Some((held, state)) = self.held(id)
        {
            let play = &mut dossier.plays[at];
            if play.is_merged {
                held.unmerge(play, state);
            }
            if let Some(origin) = play.origin.as_mut().filter(|origin| origin.first.is_some()) {
                // Other first instances are kept, for a world that lacks the group.
                if !held.def.saved {
                    origin.first = None;
                } else if *origin == Origin::of(&held.def, Some(self.copy_first(held, state))) {
                    (origin.first, first) = (None, FirstInstances::Copied);
                }
            }
            self.dossiers.insert(name, dossier);
        }
        if let Some(held) = self.placed.get_mut(id.0) {
            (held.play, held.first) = (at, first);
        }
        self.reconcile_all(id);
    }

    /// Makes the group that play has under a name which the level does not use, or drops the one
    /// that is there. That keeps its id if it is defined alike.
    fn restore(&mut self, name: &str) {
        let plays =
            self.dossiers.get(name).into_iter().flat_map(|all| all.plays.iter().enumerate());
        let mut groups = plays.filter(|(_, play)| play.makes_a_group()).filter_map(|(at, play)| {
            Some((at, play.origin.as_ref()?.group(name), play.first().unwrap_or_default()))
        });
        let chosen = groups.rfind(|(_, group, _)| group.def(&self.rules).is_ok());
        let known = self.placed_named(name);
        let Some((at, group, first)) = chosen else {
            return known.into_iter().for_each(|id| self.release(id));
        };
        let mut held = Held::new(&group, Source::Save);
        (held.play, held.first) = (Some(at), FirstInstances::InPlay);
        held.is_numbered = are_numbered(first.iter().map(|one| &one.transform));
        held.aside = first.iter().map(|one| (one.transform.id, one.as_planted())).collect();
        let id = match known.and_then(|id| Some((id, self.placed.get_mut(id.0)?))) {
            Some((id, old)) if old.def == group => {
                *old = held;
                id
            }
            _ => {
                known.into_iter().for_each(|id| self.release(id));
                self.hold(held)
            }
        };
        self.give_to_follow(id, Vec::new(), Anchor::UNEDITED);
        self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
        self.reconcile_all(id);
    }

    pub(super) fn shelve(&mut self, id: PlacedId) {
        let Some((held, state)) = self.held(id) else { return };
        let first = held.first_instances(state);
        let placed = Placed {
            transforms: first.iter().map(|one| one.transform).collect(),
            anchor: Anchored::anchor_of(&first),
            stable_ids: Some(!held.is_numbered),
            ..held.def.clone()
        };
        self.shelved.insert(placed.name.clone(), Shelved { placed, source: held.source });
        self.release(id);
    }

    fn unshelve(&mut self, name: &str) {
        let fits = |old: &Shelved| old.placed.def(&self.rules).is_ok();
        if self.shelved.get(name).is_some_and(fits)
            && let Some(Shelved { placed, source }) = self.shelved.remove(name)
        {
            self.placed_named(name).into_iter().for_each(|id| self.release(id));
            let id = self.hold(Held::new(&placed, source));
            self.give_to_follow(id, placed.transforms, placed.anchor);
            self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
        }
    }

    pub(super) fn level_group(&self, name: &str) -> Option<(PlacedId, &Held)> {
        let id = self.placed_named(name)?;
        Some((id, self.placed.get(id.0).filter(|held| held.is_of_the_level())?))
    }

    /// Brings the group with a name in line with its dossier.
    pub(crate) fn refit(&mut self, name: &str) {
        let is_removed = self.dossiers.get(name).is_some_and(|dossier| dossier.level_is_removed);
        match self.level_group(name) {
            Some((id, held)) if is_removed && held.def.saved => self.shelve(id),
            None if !is_removed => self.unshelve(name),
            _ => {}
        }
        match self.level_group(name) {
            Some((id, _)) => self.attach(id),
            None => self.restore(name),
        }
    }

    /// Makes the groups that are kept, and that new rules have room for.
    pub(crate) fn wake_groups(&mut self) {
        let names = self.dossiers.keys().chain(self.shelved.keys());
        let absent =
            BTreeSet::from_iter(names.filter(|name| !self.names.contains_key(*name)).cloned());
        absent.iter().for_each(|name| self.refit(name));
    }

    /// Gives the play of a level's group that is gone to a new one with its mesh and its places.
    fn follow_renames(&mut self) {
        let is_gone = |(name, dossier): &(&String, &Dossier)| {
            dossier.was_the_levels() && !self.names.contains_key(*name)
        };
        for old in
            Vec::from_iter(self.dossiers.iter().filter(is_gone).map(|(name, _)| name.clone()))
        {
            let is_its_heir = |name: &&String| {
                let group = self.level_group(name);
                group.filter(|_| !self.dossiers.contains_key(*name)).is_some_and(|(_, held)| {
                    self.dossiers[&old].plays.iter().any(|play| {
                        play.origin.as_ref().is_some_and(|origin| origin.mesh == held.def.mesh)
                            && play.began_with_any(held.roster().all)
                    })
                })
            };
            if let Some(new) = self.names.keys().filter(is_its_heir).min().cloned()
                && let Some(dossier) = self.dossiers.remove(&old)
            {
                self.dossiers.insert(new, dossier);
            }
        }
    }

    /// Brings every group in line with the dossiers of a save, which is of the world's time.
    pub(crate) fn refit_all(&mut self, has_play: bool, check: &mut Check) {
        for held in self.placed.values_mut() {
            let was_the_levels = !self.shelved.contains_key(&held.def.name)
                && self.dossiers.get(&held.def.name).is_some_and(Dossier::was_the_levels);
            held.source = match held.source {
                Source::Save => Source::Save,
                _ if was_the_levels => Source::Level { added_at: None },
                Source::Level { added_at: Some(then) } if then > self.seconds && !has_play => {
                    Source::Play
                }
                source => source,
            };
        }
        self.follow_renames();
        let names = self.names.keys().chain(self.dossiers.keys()).chain(self.shelved.keys());
        for name in BTreeSet::from_iter(names.cloned()) {
            self.warn_of_first_format(&name, check);
            self.refit(&name);
            self.warn_of_unfit(&name, check);
        }
    }
}
