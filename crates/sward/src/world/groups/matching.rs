//! Decides which group has a name, and which play belongs to it, when a save meets a level.

use std::collections::BTreeSet;

use crate::base::check::Check;
use crate::world::play::group_history::{
    Anchored, GroupHistory, GroupPlay, Origin, Planting, share_a_place,
};
use crate::world::play::marks::MarkKind;
use crate::world::play::owned_group::{
    AddedBy, FirstInstances, OwnedGroup, StashedGroup, are_numbered,
};
use crate::{Anchor, FollowEvent, GroupState, Owner, Placed, PlacedId, Rules, World};

/// How surely some play belongs to a level's group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MatchQuality {
    /// Its mesh is gone, so it may have been renamed.
    LacksItsMesh,
    /// It is of a level's group, and has no more to tell.
    OfALevel,
    SameMesh,
    SamePlaces,
}

impl OwnedGroup {
    pub(super) fn match_quality(&self, play: &GroupPlay, rules: &Rules) -> Option<MatchQuality> {
        match &play.origin {
            _ if play.began_with_any(self.originals().all) => Some(MatchQuality::SamePlaces),
            Some(origin) if self.def.saved && origin.mesh == self.def.mesh => {
                Some(MatchQuality::SameMesh)
            }
            None | Some(Origin { first: None, .. }) => Some(MatchQuality::OfALevel),
            Some(origin) if self.def.saved && rules.mesh(&origin.mesh).is_none() => {
                Some(MatchQuality::LacksItsMesh)
            }
            Some(_) => None,
        }
    }

    /// Parts the instances that it was added with from those planted, in play of format 1. Where a
    /// saved group differs from that play, the play holds: it may have moved or uprooted them.
    fn unmerge(&self, play: &mut GroupPlay, state: GroupState<'_>) {
        let (all, mut unchanged) = (self.first_instances(state), Vec::new());
        let marks = self.originals().marks_for(&all.iter().map(|one| one.transform.id).collect());
        for (one, mark) in all.into_iter().zip(marks) {
            let is_same = play.planted.get(&mark.id).is_some_and(|saved| saved.as_planted() == one);
            if is_same || !self.def.saved {
                unchanged.extend(is_same.then(|| play.planted.remove(&mark.id)).flatten());
                play.marks
                    .extend(play.felled.remove(&mark.id).then_some((mark, MarkKind::Removed)));
            } else {
                play.marks.insert(mark, MarkKind::Uprooted);
            }
        }
        play.origin.iter_mut().for_each(|origin| origin.first = Some(unchanged.clone()));
        play.is_merged = false;
    }
}

impl World {
    /// Whether a group that the host adds is the level's, or comes of play.
    pub(crate) fn added_by(&self, placed: &Placed) -> AddedBy {
        let history = self.histories.get(&placed.name);
        let is_its_play = |play: &GroupPlay| {
            matches!(play.origin, Some(Origin { first: None, .. }))
                || play.began_with_any(&placed.transforms)
        };
        let is_stashed =
            |old: &StashedGroup| share_a_place(&old.placed.transforms, &placed.transforms);
        if !placed.saved
            || self.stashed.get(&placed.name).is_some_and(is_stashed)
            || history.is_some_and(|history| history.plays.iter().any(is_its_play))
        {
            return AddedBy::Level { added_at: None };
        }
        let has_played = self.delta_log.has_played || self.ground.has_edits() || history.is_some();
        match has_played || (self.has_ticked && placed.transforms.is_empty()) {
            true => AddedBy::Play,
            false => AddedBy::Level { added_at: self.has_ticked.then_some(self.seconds) },
        }
    }

    /// The instances that a level's group was added with, as a save would hold them.
    fn copy_first(&self, owned: &OwnedGroup, state: GroupState<'_>) -> Vec<Planting> {
        let all = owned.first_instances(state).into_iter();
        all.map(|one| Planting::new(one, &self.ground)).collect()
    }

    /// All that a save holds under a name.
    pub(crate) fn history_to_save(&self, name: &str) -> GroupHistory {
        let mut history = self.histories.get(name).cloned().unwrap_or_default();
        if let Some((owned, state)) = self.placed_named(name).and_then(|id| self.with_state(id))
            && owned.first == FirstInstances::Copied
            && let Some(play) = owned.play.and_then(|at| history.plays.get_mut(at))
        {
            play.origin = Some(Origin::of(&owned.def, Some(self.copy_first(owned, state))));
            play.was_in_level = true;
        }
        history.plays.iter_mut().for_each(|play| play.note_ground(&self.ground));
        history
    }

    /// Gives a level's group the play that is most like it, if any is.
    pub(super) fn attach(&mut self, id: PlacedId) {
        let Some(owned) = self.placed.get(id.0) else { return };
        let plays = self.histories.get(&owned.def.name).into_iter().flat_map(|all| &all.plays);
        let match_quality = |(at, play)| Some((owned.match_quality(play, &self.rules)?, at));
        let at = plays.enumerate().filter_map(match_quality).max().map(|(_, at)| at);
        let mut first = FirstInstances::Unsaved;
        if let Some(at) = at
            && let Some((name, mut history)) = self.histories.remove_entry(&owned.def.name.clone())
            && let Some((owned, state)) = self.with_state(id)
        {
            let play = &mut history.plays[at];
            if play.is_merged {
                owned.unmerge(play, state);
            }
            if let Some(origin) = play.origin.as_mut().filter(|origin| origin.first.is_some()) {
                // Other first instances are kept, for a world that lacks the group.
                if !owned.def.saved {
                    origin.first = None;
                } else if *origin == Origin::of(&owned.def, Some(self.copy_first(owned, state))) {
                    (origin.first, first) = (None, FirstInstances::Copied);
                }
            }
            self.histories.insert(name, history);
        }
        if let Some(owned) = self.placed.get_mut(id.0) {
            (owned.play, owned.first) = (at, first);
        }
        self.sync_whole_group(id);
    }

    /// Makes the group that play has under a name which the level does not use, or drops the one
    /// that is there. That keeps its id if it is defined alike.
    fn restore(&mut self, name: &str) {
        let plays =
            self.histories.get(name).into_iter().flat_map(|all| all.plays.iter().enumerate());
        let mut groups = plays.filter(|(_, play)| play.makes_a_group()).filter_map(|(at, play)| {
            Some((at, play.origin.as_ref()?.group(name), play.first().unwrap_or_default()))
        });
        let chosen = groups.rfind(|(_, group, _)| group.def(&self.rules).is_ok());
        let known = self.placed_named(name);
        let Some((at, group, first)) = chosen else {
            return known.into_iter().for_each(|id| self.delete_group(id));
        };
        let mut owned = OwnedGroup::new(&group, AddedBy::Save);
        (owned.play, owned.first) = (Some(at), FirstInstances::InPlay);
        owned.is_numbered = are_numbered(first.iter().map(|one| &one.transform));
        owned.withheld = first.iter().map(|one| (one.transform.id, one.as_planted())).collect();
        let id = match known.and_then(|id| Some((id, self.placed.get_mut(id.0)?))) {
            Some((id, old)) if old.def == group => {
                *old = owned;
                id
            }
            _ => {
                known.into_iter().for_each(|id| self.delete_group(id));
                self.insert_group(owned)
            }
        };
        self.set_transforms(id, Vec::new(), Anchor::UNEDITED);
        self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
        self.sync_whole_group(id);
    }

    pub(crate) fn stash(&mut self, id: PlacedId) {
        let Some((owned, state)) = self.with_state(id) else { return };
        let first = owned.first_instances(state);
        let placed = Placed {
            transforms: first.iter().map(|one| one.transform).collect(),
            anchor: Anchored::anchor_of(&first),
            stable_ids: Some(!owned.is_numbered),
            ..owned.def.clone()
        };
        self.stashed.insert(placed.name.clone(), StashedGroup { placed, added_by: owned.added_by });
        self.delete_group(id);
    }

    fn unstash(&mut self, name: &str) {
        let fits = |old: &StashedGroup| old.placed.def(&self.rules).is_ok();
        if self.stashed.get(name).is_some_and(fits)
            && let Some(StashedGroup { placed, added_by }) = self.stashed.remove(name)
        {
            self.placed_named(name).into_iter().for_each(|id| self.delete_group(id));
            let id = self.insert_group(OwnedGroup::new(&placed, added_by));
            self.set_transforms(id, placed.transforms, placed.anchor);
            self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
        }
    }

    pub(super) fn level_group(&self, name: &str) -> Option<(PlacedId, &OwnedGroup)> {
        let id = self.placed_named(name)?;
        Some((id, self.placed.get(id.0).filter(|owned| owned.is_of_the_level())?))
    }

    /// Brings the group with a name in line with its dossier.
    pub(crate) fn match_group(&mut self, name: &str) {
        let is_removed = self.histories.get(name).is_some_and(|history| history.level_is_removed);
        match self.level_group(name) {
            Some((id, owned)) if is_removed && owned.def.saved => self.stash(id),
            None if !is_removed => self.unstash(name),
            _ => {}
        }
        match self.level_group(name) {
            Some((id, _)) => self.attach(id),
            None => self.restore(name),
        }
    }

    /// Makes the groups that are kept, and that new rules have room for.
    pub(crate) fn restore_groups(&mut self) {
        let names = self.histories.keys().chain(self.stashed.keys());
        let absent =
            BTreeSet::from_iter(names.filter(|name| !self.names.contains_key(*name)).cloned());
        absent.iter().for_each(|name| self.match_group(name));
    }

    /// Gives the play of a level's group that is gone to a new one with its mesh and its places.
    fn follow_renames(&mut self) {
        let is_gone = |(name, history): &(&String, &GroupHistory)| {
            history.was_in_level() && !self.names.contains_key(*name)
        };
        for old in
            Vec::from_iter(self.histories.iter().filter(is_gone).map(|(name, _)| name.clone()))
        {
            let is_its_new_name = |name: &&String| {
                let group = self.level_group(name);
                group.filter(|_| !self.histories.contains_key(*name)).is_some_and(|(_, owned)| {
                    self.histories[&old].plays.iter().any(|play| {
                        play.origin.as_ref().is_some_and(|origin| origin.mesh == owned.def.mesh)
                            && play.began_with_any(owned.originals().all)
                    })
                })
            };
            if let Some(new) = self.names.keys().filter(is_its_new_name).min().cloned()
                && let Some(history) = self.histories.remove(&old)
            {
                self.histories.insert(new, history);
            }
        }
    }

    /// Brings every group in line with the dossiers of a save, which is of the world's time.
    pub(crate) fn match_all_groups(&mut self, has_play: bool, check: &mut Check) {
        for owned in self.placed.values_mut() {
            let was_in_level = !self.stashed.contains_key(&owned.def.name)
                && self.histories.get(&owned.def.name).is_some_and(GroupHistory::was_in_level);
            owned.added_by = match owned.added_by {
                AddedBy::Save => AddedBy::Save,
                _ if was_in_level => AddedBy::Level { added_at: None },
                AddedBy::Level { added_at: Some(then) } if then > self.seconds && !has_play => {
                    AddedBy::Play
                }
                added_by => added_by,
            };
        }
        self.follow_renames();
        let names = self.names.keys().chain(self.histories.keys()).chain(self.stashed.keys());
        for name in BTreeSet::from_iter(names.cloned()) {
            self.warn_of_first_format(&name, check);
            self.match_group(&name);
            self.warn_of_unmatched(&name, check);
        }
    }
}
