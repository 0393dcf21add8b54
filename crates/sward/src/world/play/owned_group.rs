//! A placed group that a world has now, and how it differs from the group as it was added.

use std::collections::{BTreeMap, BTreeSet};

use super::group_history::{Anchored, GroupHistory, GroupPlay, Planting};
use super::marks::{Mark, MarkKind, Originals};
use crate::{GroupState, Placed, Transform};

/// Who added a group.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AddedBy {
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
pub(crate) enum FirstInstances {
    /// They are the level's, and saves leave them out.
    Unsaved,
    /// They are the level's, and saves copy them for worlds that lack the group.
    Copied,
    /// They are in its play's origin, and stand on the authored ground as plantings do.
    InPlay,
}

pub(crate) struct OwnedGroup {
    /// Without transforms, which follow holds.
    pub(crate) def: Placed,
    /// Where its instances stand, the shown ones first. `Follow` moves and reorders them in ticks.
    pub(crate) transforms: Vec<Transform>,
    pub(crate) added_by: AddedBy,
    pub(crate) first: FirstInstances,
    /// Whether the ids of its first instances are only the numbers of their rows.
    pub(crate) is_numbered: bool,
    /// Its place among the plays under its name, if it has one.
    pub(crate) play: Option<usize>,
    /// The first instances that are removed or uprooted, and the marks that say so.
    pub(crate) withheld: BTreeMap<u64, Anchored>,
    pub(crate) marked: BTreeMap<u64, (Mark, MarkKind)>,
    /// The plantings that follow has.
    pub(crate) standing: BTreeSet<u64>,
    /// The plantings that do not show, since a first instance has their id.
    pub(crate) shadowed: BTreeSet<u64>,
    /// The heights that follow was given, where the authored ground has changed since the planting.
    pub(crate) adjusted_y: BTreeMap<u64, f64>,
}

impl OwnedGroup {
    /// Takes all but the transforms and the anchor.
    pub(crate) fn new(placed: &Placed, added_by: AddedBy) -> Self {
        let (play, withheld, marked, standing, shadowed, adjusted_y) = Default::default();
        Self {
            def: placed.without_instances(),
            transforms: Vec::new(),
            added_by,
            first: FirstInstances::Unsaved,
            is_numbered: !placed.stable_ids.unwrap_or_else(|| !are_numbered(&placed.transforms)),
            play,
            withheld,
            marked,
            standing,
            shadowed,
            adjusted_y,
        }
    }

    pub(crate) fn is_of_the_level(&self) -> bool {
        matches!(self.added_by, AddedBy::Level { .. })
    }

    pub(crate) fn play_in<'a>(
        &self,
        all: &'a mut BTreeMap<String, GroupHistory>,
    ) -> Option<&'a mut GroupPlay> {
        all.get_mut(&self.def.name)?.plays.get_mut(self.play?)
    }

    /// Whether follow has any instance that its play holds.
    pub(crate) fn has_plantings(&self) -> bool {
        !self.standing.is_empty() || self.first == FirstInstances::InPlay
    }

    /// The instances that it was added with, standing or not. Only their ids and places are as put.
    pub(crate) fn originals(&self) -> Originals<impl Iterator<Item = &Transform> + Clone> {
        let standing = self.transforms.iter().filter(|one| !self.standing.contains(&one.id));
        let all = standing.chain(self.withheld.values().map(|one| &one.transform));
        Originals { all, is_numbered: self.is_numbered }
    }

    /// The instances in `transforms` as they were put, before they followed any edit.
    pub(crate) fn authored(&self, state: GroupState<'_>) -> impl Iterator<Item = Anchored> + use<> {
        let (all, anchor) = state.authored(&self.transforms).expect("only follow moves them");
        Anchored::all(all, anchor)
    }

    /// The same as they were put, by rising id.
    pub(crate) fn first_instances(&self, state: GroupState<'_>) -> Vec<Anchored> {
        let standing =
            self.authored(state).filter(|one| !self.standing.contains(&one.transform.id));
        let mut all = Vec::from_iter(standing.chain(self.withheld.values().copied()));
        all.sort_unstable_by_key(|one| one.transform.id);
        all
    }

    /// What its play has of an instance that follow has.
    pub(crate) fn planting<'a>(&self, play: &'a GroupPlay, id: u64) -> Option<&'a Planting> {
        if self.standing.contains(&id) {
            return play.planted.get(&id);
        }
        let first = play.first().filter(|_| self.first == FirstInstances::InPlay)?;
        first.get(first.binary_search_by_key(&id, |one| one.transform.id).ok()?)
    }
}

pub(crate) fn are_numbered<'a>(transforms: impl IntoIterator<Item = &'a Transform>) -> bool {
    let mut ids = transforms.into_iter().map(|transform| transform.id);
    ids.next().is_none_or(|first| first <= 1 && ids.zip(first + 1..).all(|(id, row)| id == row))
}

/// A level's saved group that play has removed. Loading an earlier save brings it back.
pub(crate) struct StashedGroup {
    pub(crate) placed: Placed,
    pub(crate) added_by: AddedBy,
}
