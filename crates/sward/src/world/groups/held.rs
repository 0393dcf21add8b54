//! A placed group that a world has now, and how it differs from the group as it was added.

use std::collections::{BTreeMap, BTreeSet};

use super::marks::{Fate, Mark, Roster};
use super::play::{Anchored, Dossier, GroupPlay, Planting};
use crate::{GroupState, Placed, Transform};

/// Who added a group.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// The host, as part of the level. A load leaves it there.
    Level {
        /// The world's time, if it had ticked. If the save of a time before this has no play either,
        /// it may be this world's own, so loading it takes the group for play.
        added_at: Option<f64>,
    },
    /// The host, during play.
    Play,
    /// A save or a delta.
    Save,
}

/// Where the instances that a group was added with are kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FirstInstances {
    /// They are the level's, and saves leave them out.
    Unsaved,
    /// They are the level's, and saves copy them for worlds that lack the group.
    Copied,
    /// They are in its play's origin, and stand on the authored ground as plantings do.
    InPlay,
}

pub(crate) struct Held {
    /// Without transforms, which follow holds.
    pub(crate) def: Placed,
    /// Where its instances stand, the shown ones first. `Follow` moves and reorders them in ticks.
    pub(crate) transforms: Vec<Transform>,
    pub(super) source: Source,
    pub(super) first: FirstInstances,
    /// Whether the ids of its first instances are only the numbers of their rows.
    pub(super) is_numbered: bool,
    /// Its place among the plays under its name, if it has one.
    pub(super) play: Option<usize>,
    /// The first instances that are removed or uprooted, and the marks that say so.
    pub(super) aside: BTreeMap<u64, Anchored>,
    pub(super) claims: BTreeMap<u64, (Mark, Fate)>,
    /// The plantings that follow has.
    pub(super) standing: BTreeSet<u64>,
    /// The plantings that do not show, since a first instance has their id.
    pub(super) covered: BTreeSet<u64>,
    /// The heights that follow was given, where the authored ground has changed since the planting.
    pub(super) lifted: BTreeMap<u64, f64>,
}

impl Held {
    /// Takes all but the transforms and the anchor.
    pub(super) fn new(placed: &Placed, source: Source) -> Self {
        let (play, aside, claims, standing, covered, lifted) = Default::default();
        Self {
            def: placed.without_instances(),
            transforms: Vec::new(),
            source,
            first: FirstInstances::Unsaved,
            is_numbered: !placed.stable_ids.unwrap_or_else(|| !are_numbered(&placed.transforms)),
            play,
            aside,
            claims,
            standing,
            covered,
            lifted,
        }
    }

    pub(super) fn is_of_the_level(&self) -> bool {
        matches!(self.source, Source::Level { .. })
    }

    pub(super) fn play_in<'a>(
        &self,
        all: &'a mut BTreeMap<String, Dossier>,
    ) -> Option<&'a mut GroupPlay> {
        all.get_mut(&self.def.name)?.plays.get_mut(self.play?)
    }

    /// Whether follow has any instance that its play holds.
    pub(super) fn has_plantings(&self) -> bool {
        !self.standing.is_empty() || self.first == FirstInstances::InPlay
    }

    /// The instances that it was added with, standing or not. Only their ids and places are as put.
    pub(super) fn roster(&self) -> Roster<impl Iterator<Item = &Transform> + Clone> {
        let standing = self.transforms.iter().filter(|one| !self.standing.contains(&one.id));
        let all = standing.chain(self.aside.values().map(|one| &one.transform));
        Roster { all, is_numbered: self.is_numbered }
    }

    /// The instances in `transforms` as they were put, before they followed any edit.
    pub(super) fn authored(&self, state: GroupState<'_>) -> impl Iterator<Item = Anchored> + use<> {
        let (all, anchor) = state.authored(&self.transforms).expect("only follow moves them");
        Anchored::all(all, anchor)
    }

    /// The same as they were put, by rising id.
    pub(super) fn first_instances(&self, state: GroupState<'_>) -> Vec<Anchored> {
        let standing =
            self.authored(state).filter(|one| !self.standing.contains(&one.transform.id));
        let mut all = Vec::from_iter(standing.chain(self.aside.values().copied()));
        all.sort_unstable_by_key(|one| one.transform.id);
        all
    }

    /// What its play has of an instance that follow has.
    pub(super) fn planting<'a>(&self, play: &'a GroupPlay, id: u64) -> Option<&'a Planting> {
        if self.standing.contains(&id) {
            return play.planted.get(&id);
        }
        let first = play.first().filter(|_| self.first == FirstInstances::InPlay)?;
        first.get(first.binary_search_by_key(&id, |one| one.transform.id).ok()?)
    }
}

pub(super) fn are_numbered<'a>(transforms: impl IntoIterator<Item = &'a Transform>) -> bool {
    let mut ids = transforms.into_iter().map(|transform| transform.id);
    ids.next().is_none_or(|first| first <= 1 && ids.zip(first + 1..).all(|(id, row)| id == row))
}
