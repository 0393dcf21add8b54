//! Matches the play in a save with the groups of a level, which may have been patched since.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::Check;
use crate::follow::Report;
use crate::world::{
    AddedBy, FirstInstances, GroupHistory, GroupPlay, LevelInstances, MarkKind, Origin, OwnedGroup,
    StashedGroup, are_numbered, share_a_place,
};
use crate::{Anchor, GroupState, Owner, Placed, PlacedId, Rules, World};

/// How sure it is that some play belongs to a group of the level, from the weakest evidence up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MatchQuality {
    /// The play's mesh no longer exists, so the mesh may have been renamed.
    LacksItsMesh,
    /// The play was made in a group of the level, and records nothing else to compare.
    OfALevel,
    SameMesh,
    /// The play's group had an instance at the same position as this group has.
    SamePlaces,
}

impl OwnedGroup {
    pub(super) fn match_quality(&self, play: &GroupPlay, rules: &Rules) -> Option<MatchQuality> {
        match &play.origin {
            _ if play.began_with_any(self.all_first()) => Some(MatchQuality::SamePlaces),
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

    /// Separates the first instances from the planted ones in play of format 1, which stored them
    /// together. Where a saved group differs from that play, the play wins, because it may have
    /// moved or uprooted those instances.
    fn unmerge(&self, play: &mut GroupPlay, state: GroupState<'_>) {
        let (all, mut unchanged) = (self.first_instances(state), Vec::new());
        for one in all {
            let Some(mark) = self.originals(state).mark_for(one.transform.id) else { continue };
            let is_same = play.planted.get(&mark.id).is_some_and(|saved| saved.as_planted() == one);
            if is_same || !self.def.saved {
                unchanged.extend(is_same.then(|| play.planted.remove(&mark.id)).flatten());
                play.marks.extend(play.felled.remove(&mark.id).map(|()| (mark, MarkKind::Removed)));
            } else {
                play.marks.insert(mark, MarkKind::Uprooted);
            }
        }
        play.origin.iter_mut().for_each(|origin| origin.first = Some(Arc::new(unchanged.clone())));
        play.is_merged = false;
    }
}

impl World {
    /// Decides whether a group that the host adds is part of the level, or counts as play.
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

    /// Returns everything that a save stores under a group name.
    pub(crate) fn history_to_save(&self, name: &str) -> GroupHistory {
        self.histories.get(name).map(|all| all.to_store(&self.ground)).unwrap_or_default()
    }

    /// Applies to a group of the level the play that matches it best, if any does.
    pub(super) fn attach(&mut self, id: PlacedId, report: Report) {
        let Some(owned) = self.placed.get(id.0) else { return };
        let plays = self.plays_of(&owned.def.name).iter();
        let match_quality = |(at, play)| Some((owned.match_quality(play, &self.rules)?, at));
        let at = plays.enumerate().filter_map(match_quality).max().map(|(_, at)| at);
        let mut first = FirstInstances::Unsaved;
        if let Some(at) = at
            && let Some(history) = self.histories.get_mut(&owned.def.name)
            && let Some(state) = self.follow.state_of(Owner::Placed(id))
        {
            let play = &mut history.plays[at];
            if play.is_merged {
                owned.unmerge(play, state);
            }
            if let Some(origin) = play.origin.as_mut().filter(|origin| origin.first.is_some()) {
                // If the saved first instances differ, they are kept for a world that lacks the
                // group.
                if !owned.def.saved {
                    origin.first = None;
                } else if let own = LevelInstances::of(&owned.first_instances(state))
                    && *origin == Origin::of(&owned.def, Some(own.plantings(&self.ground)))
                {
                    (origin.first, play.copied) = (None, Some(Arc::new(own)));
                    first = FirstInstances::Copied;
                }
            }
        }
        if let Some(owned) = self.placed.get_mut(id.0) {
            (owned.play, owned.first) = (at, first);
        }
        self.sync_whole_group(id, report);
    }

    /// Creates the group that play has under a name that the level does not use, or deletes the
    /// existing group if play has none. An existing group keeps its id if its definition is the
    /// same.
    fn restore(&mut self, name: &str) {
        let plays = self.plays_of(name).iter().enumerate();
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
                *old = OwnedGroup { extent: old.extent, ..owned };
                id
            }
            _ => {
                known.into_iter().for_each(|id| self.delete_group(id));
                self.insert_group(owned)
            }
        };
        self.replace_transforms(id, &[], &Anchor::UNEDITED);
        self.sync_whole_group(id, Report::WholeGroup);
    }

    /// Takes a group of the level out of the world, and keeps a copy for a load to bring back.
    pub(crate) fn stash(&mut self, id: PlacedId) {
        let Some((owned, state)) = self.with_state(id) else { return };
        let LevelInstances { transforms, anchor } =
            LevelInstances::of(&owned.first_instances(state));
        let placed = Placed {
            transforms,
            anchor,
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
            self.replace_transforms(id, &placed.transforms, &placed.anchor);
        }
    }

    pub(super) fn level_group(&self, name: &str) -> Option<(PlacedId, &OwnedGroup)> {
        let id = self.placed_named(name)?;
        Some((id, self.placed.get(id.0).filter(|owned| owned.is_of_the_level())?))
    }

    /// Creates, updates or deletes the group with a name, so that it agrees with its history.
    pub(crate) fn match_group(&mut self, name: &str, report: Report) {
        if self.rows.named(name).is_some() {
            return;
        }
        let is_removed = self.histories.get(name).is_some_and(|history| history.level_is_removed);
        match self.level_group(name) {
            Some((id, owned)) if is_removed && owned.def.saved => self.stash(id),
            None if !is_removed => self.unstash(name),
            _ => {}
        }
        match self.level_group(name) {
            Some((id, _)) => self.attach(id, report),
            None => self.restore(name),
        }
    }

    /// Creates the saved groups that the old rules did not allow, and the new rules do.
    pub(crate) fn restore_groups(&mut self) {
        let names = self.histories.keys().chain(self.stashed.keys());
        let absent = names.filter(|name| !self.names.contains_key(*name)).cloned();
        BTreeSet::from_iter(absent)
            .iter()
            .for_each(|name| self.match_group(name, Report::WholeGroup));
    }

    /// Handles a patch that renamed a group of the level. Its history goes to a group that has
    /// none, and has the same mesh and an instance at one of the same positions.
    fn follow_renames(&mut self) {
        let is_gone = |(name, history): &(&String, &GroupHistory)| {
            history.was_in_level() && !self.names.contains_key(*name)
        };
        let gone = self.histories.iter().filter(is_gone).map(|(name, _)| name.clone());
        for old in Vec::from_iter(gone) {
            let is_its_new_name = |name: &&String| {
                let group = self.level_group(name);
                group.filter(|_| !self.histories.contains_key(*name)).is_some_and(|(_, owned)| {
                    self.plays_of(&old).iter().any(|play| {
                        play.origin.as_ref().is_some_and(|origin| origin.mesh == owned.def.mesh)
                            && play.began_with_any(owned.all_first())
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

    /// Makes every group agree with the histories of a save that has just been loaded. The world's
    /// time must already be the save's. `has_play` says whether the save has any edits, paint,
    /// removals or plantings.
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
            self.match_group(&name, Report::WholeGroup);
            self.warn_of_unmatched(&name, check);
        }
    }
}
