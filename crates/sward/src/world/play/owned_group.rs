//! A placed group that exists in a world, and how it differs from the group as it was added.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::marks::Originals;
use crate::base::{Check, SharedMap};
use crate::follow::Anchored;
use crate::math::{FixedRect, Rect};
use crate::scatter::RowPlan;
use crate::world::{GroupHistory, GroupPlay, Mark, MarkKind, OnGround, Planting};
use crate::{Error, GroupState, Placed, Transform};

/// Who added a group.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AddedBy {
    /// The host added it as part of the level. A load keeps it.
    Level {
        /// The world's time when it was added, if the world had ticked by then. A save from before
        /// that time with no play in it may come from this same run, so loading one treats the
        /// group as play.
        added_at: Option<f64>,
    },
    /// The host added it during play.
    Play,
    /// A save or a delta created it.
    Save,
}

/// Where a group's *first instances*, those that it was added with, are stored.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FirstInstances {
    /// The level supplies them, and saves leave them out.
    Unsaved,
    /// The level supplies them, and saves copy them for worlds that lack the group.
    Copied,
    /// They are in the `Origin` of the group's play, and adjust to the authored ground as planted
    /// instances do.
    InPlay,
}

/// Where a group's instances get their heights.
pub(crate) enum HeightFrom {
    AsPut,
    OnGround(Box<OnGround>),
    /// The group has one mesh of this row. It has no play of its own, and withholds nothing.
    Row(Arc<RowPlan>),
}

pub(crate) struct OwnedGroup {
    /// Its definition, with no transforms and no anchor.
    pub(crate) def: Placed,
    /// Where its instances stand, the shown ones first. `Follow` moves and reorders them in ticks.
    pub(crate) transforms: Vec<Transform>,
    /// Contains all its pivots and solids. This is its area in the world's index of groups.
    pub(crate) extent: FixedRect,
    pub(crate) added_by: AddedBy,
    pub(crate) height_from: HeightFrom,
    pub(crate) first: FirstInstances,
    /// Whether the ids of its first instances are only row numbers.
    pub(crate) is_numbered: bool,
    /// The index of its play in the history of its name, if it has one.
    pub(crate) play: Option<usize>,
    /// The first instances that are removed or uprooted, or that have no ground to stand on, by id.
    /// They are not in `transforms`.
    pub(crate) withheld: BTreeMap<u64, Anchored>,
    /// The mark of each instance in `withheld` that is removed or uprooted.
    pub(crate) marked: BTreeMap<u64, (Mark, MarkKind)>,
    /// Whether its play has a mark that does not [fit exactly](Originals::fits_exactly), as after a
    /// patch. Taking away one mark may then change which instance another belongs to.
    pub(crate) has_loose_marks: bool,
    /// The ids of the planted instances that are in `transforms`.
    pub(crate) standing: BTreeSet<u64>,
    /// The ids of the planted instances that do not show, because a first instance has the same id.
    pub(crate) shadowed: BTreeSet<u64>,
    /// The adjusted height of each planted instance under which a patch has changed the authored
    /// ground.
    pub(crate) adjusted_y: BTreeMap<u64, f64>,
}

impl OwnedGroup {
    /// Copies a definition, but not its transforms or its anchor.
    pub(crate) fn new(placed: &Placed, added_by: AddedBy) -> Self {
        let (play, withheld, marked, standing, shadowed, adjusted_y) = Default::default();
        Self {
            def: placed.without_instances(),
            transforms: Vec::new(),
            extent: FixedRect::default(),
            added_by,
            height_from: HeightFrom::AsPut,
            first: FirstInstances::Unsaved,
            is_numbered: !placed.stable_ids.unwrap_or_else(|| !are_numbered(&placed.transforms)),
            play,
            withheld,
            marked,
            has_loose_marks: false,
            standing,
            shadowed,
            adjusted_y,
        }
    }

    pub(crate) fn on_ground(&self) -> Option<&OnGround> {
        if let HeightFrom::OnGround(on_ground) = &self.height_from { Some(on_ground) } else { None }
    }

    pub(crate) fn row(&self) -> Option<&Arc<RowPlan>> {
        if let HeightFrom::Row(plan) = &self.height_from { Some(plan) } else { None }
    }

    /// Fails for a group that its row decides about.
    pub(crate) fn check_is_no_row(&self) -> Result<(), Error> {
        let name = &self.def.name;
        let cause = || format!("{name:?} is a row; use `set_row` or `remove_row` to change it");
        self.row().map_or(Ok(()), |_| Check::refuse("placed", cause()))
    }

    pub(crate) fn is_of_the_level(&self) -> bool {
        matches!(self.added_by, AddedBy::Level { .. })
    }

    pub(crate) fn play_in<'a>(
        &self,
        all: &'a mut SharedMap<String, GroupHistory>,
    ) -> Option<&'a mut GroupPlay> {
        all.get_mut(&self.def.name)?.plays.get_mut(self.play?)
    }

    /// Whether any instance in `transforms` is stored in its play.
    pub(crate) fn has_plantings(&self) -> bool {
        !self.standing.is_empty() || self.first == FirstInstances::InPlay
    }

    /// Lists its first instances, including the withheld ones. Their ids, X and Z are as they were
    /// put, but their heights and rotations may have followed the ground.
    pub(crate) fn all_first(&self) -> impl Iterator<Item = &Transform> + Clone {
        let standing = self.transforms.iter().filter(|one| !self.standing.contains(&one.id));
        standing.chain(self.withheld.values().map(|one| &one.transform))
    }

    /// Finds one of [those](Self::all_first) by its id.
    pub(crate) fn find_first(&self, state: GroupState<'_>, id: u64) -> Option<&Transform> {
        match state.slot_of(id).filter(|_| !self.standing.contains(&id)) {
            Some(slot) => self.transforms.get(slot),
            None => self.withheld.get(&id).map(|one| &one.transform),
        }
    }

    pub(crate) fn originals<'a>(
        &'a self,
        state: GroupState<'a>,
    ) -> Originals<impl Fn(u64) -> Option<&'a Transform>> {
        Originals { find: move |id| self.find_first(state, id), is_numbered: self.is_numbered }
    }

    /// Lists the first instances in some rectangles, and all the withheld ones.
    pub(crate) fn first_near<'a>(
        &'a self,
        state: GroupState<'a>,
        rects: &[Rect],
    ) -> Vec<&'a Transform> {
        let mut near = Vec::new();
        rects.iter().for_each(|rect| state.visit_in(&self.transforms, rect, |one| near.push(one)));
        near.retain(|one| !self.standing.contains(&one.id));
        near.extend(self.withheld.values().map(|one| &one.transform));
        near
    }

    /// One of the instances in `transforms` as it was put.
    pub(crate) fn authored_one(&self, state: GroupState<'_>, id: u64) -> Option<Anchored> {
        state.authored_in(&self.transforms, state.slot_of(id)?)
    }

    /// Returns its first instances exactly as they were put, sorted by id.
    pub(crate) fn first_instances(&self, state: GroupState<'_>) -> Vec<Anchored> {
        let (all, anchor) = state.authored(&self.transforms).expect("only follow moves them");
        let standing =
            Anchored::all(all, anchor).filter(|one| !self.standing.contains(&one.transform.id));
        let mut all = Vec::from_iter(standing.chain(self.withheld.values().copied()));
        all.sort_unstable_by_key(|one| one.transform.id);
        all
    }

    /// Returns the play's record of an instance in `transforms`, if it has one.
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

/// A saved group of the level that play has removed. Loading an earlier save brings it back.
pub(crate) struct StashedGroup {
    pub(crate) placed: Placed,
    pub(crate) added_by: AddedBy,
}
