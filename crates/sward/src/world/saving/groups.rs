//! Saves and loads the histories of placed groups.

use std::collections::{BTreeMap, BTreeSet};

use super::shaping::Ids;
use crate::base::Check;
use crate::base::SharedMap;
use crate::base::stored::{
    Stored, put_signed, put_varint, stored_fields, stored_variants, take_signed, take_varint,
};
use crate::follow::{BaseGround, Report};
use crate::math::TransformSummary;
use crate::world::{
    GroupHistory, GroupPart, GroupPlay, Mark, MarkKind, Origin, Planting, PutOn, RecordKey,
    SyncScope,
};
use crate::{FollowMode, FollowOverrides, ProblemKind, Transform, World, limits};

/// What a delta says about one group name.
pub(crate) enum GroupChange {
    Whole(GroupHistory),
    /// Each change comes with the index of its play in the history.
    Parts(Vec<(u32, PartChange)>),
}

pub(crate) enum PartChange {
    Planted(Planting),
    Uprooted(u64),
    Felled(u64, bool),
    Marked(Mark, Option<MarkKind>),
}

stored_fields! {
    GroupHistory { level_is_removed, plays }
    Origin { mesh, follow, collision, first }
    Planting { transform, put_on }
    Mark { id, place, neighbors }
    Transform { position, id, rotation, scale, custom }
    FollowOverrides { mode, slope_limit, align, max_tilt, clear_margin }
}

stored_variants!(GroupChange { 0 => Whole(history), 1 => Parts(parts) });
stored_variants!(PartChange { 0 => Planted(planting), 1 => Uprooted(id), 2 => Felled(id, is_felled), 3 => Marked(mark, kind) });
stored_variants!(PutOn { 0 => NotLoaded, 1 => Authored(height), 2 => Edited(base), 3 => Lost });
stored_variants!(MarkKind { 0 => Removed, 1 => Uprooted });
stored_variants!(FollowMode { 0 => Stay, 1 => Follow, 2 => Clear, 3 => Regrow });

impl Stored for BaseGround {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Stored::take(bytes).map(Self).filter(|base| base.is_valid())
    }
}

/// These bits make up a mark's flags.
const UPROOTED: u8 = 1;
const HAS_PLACE: u8 = 2;
const HAS_NEIGHBORS: u8 = 4;

/// Writes marks. There may be thousands, so each id and position is stored as the difference from
/// the previous one.
fn put_marks(marks: &SharedMap<Mark, MarkKind>, bytes: &mut Vec<u8>) {
    Ids(marks.keys().map(|mark| mark.id).collect()).put(bytes);
    let mut last = [0i32; 2];
    for (Mark { place, neighbors, .. }, kind) in marks.iter() {
        let flags = [
            (*kind == MarkKind::Uprooted, UPROOTED),
            (place.is_some(), HAS_PLACE),
            (neighbors.is_some(), HAS_NEIGHBORS),
        ];
        bytes.push(flags.into_iter().map(|(is_set, bit)| u8::from(is_set) * bit).sum());
        for (at, last) in place.iter().flatten().zip(&mut last) {
            put_signed(at.wrapping_sub(std::mem::replace(last, *at)), bytes);
        }
        neighbors.iter().for_each(|hash| hash.put(bytes));
    }
}

fn take_marks(bytes: &mut &[u8]) -> Option<SharedMap<Mark, MarkKind>> {
    let (Ids(ids), mut last) = (Stored::take(bytes)?, [0i32; 2]);
    let mark = |id: u64| {
        let flags = u8::take(bytes).filter(|flags| *flags < 8)?;
        let mut mark = Mark { id, place: None, neighbors: None };
        if flags & HAS_PLACE != 0 {
            for at in &mut last {
                *at = at.wrapping_add(take_signed(bytes)?);
            }
            mark.place = Some(last);
        }
        if flags & HAS_NEIGHBORS != 0 {
            mark.neighbors = Some(Stored::take(bytes)?);
        }
        Some((mark, if flags & UPROOTED != 0 { MarkKind::Uprooted } else { MarkKind::Removed }))
    };
    ids.into_iter().map(mark).collect()
}

impl Stored for GroupPlay {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.origin.put(bytes);
        put_varint(self.planted.len() as u64, bytes);
        self.planted.values().for_each(|planting| planting.put(bytes));
        Ids(self.felled.keys().copied().collect()).put(bytes);
        put_marks(&self.marks, bytes);
        self.is_merged.put(bytes);
        self.was_in_level.put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let origin = Stored::take(bytes)?;
        let planted = (0..take_varint(bytes)?)
            .map(|_| Planting::take(bytes).map(|one| (one.transform.id, one)))
            .collect::<Option<_>>()?;
        let felled = Ids::take(bytes)?.0.into_iter().map(|id| (id, ())).collect();
        let marks = take_marks(bytes)?;
        let (is_merged, was_in_level) = (Stored::take(bytes)?, Stored::take(bytes)?);
        Some(Self { origin, planted, felled, marks, is_merged, was_in_level, copied: None })
    }
}

pub(super) fn are_valid<'a>(plantings: impl IntoIterator<Item = &'a Planting>) -> bool {
    plantings.into_iter().all(|Planting { transform, put_on }| {
        let is_too_high =
            matches!(put_on, PutOn::Authored(h) if h.abs() > limits::HEIGHT as f32 + 1.0);
        TransformSummary::of(&[*transform]).is_ok() && !is_too_high
    })
}

impl GroupHistory {
    pub(crate) fn is_valid(&self) -> bool {
        self.plays.iter().all(|play| {
            let first = play.first().unwrap_or_default();
            first.is_sorted_by(|a, b| a.transform.id < b.transform.id)
                && are_valid(first.iter().chain(play.planted.values()))
        })
    }
}

impl GroupChange {
    pub(crate) fn is_valid(&self) -> bool {
        match self {
            Self::Whole(history) => history.is_valid(),
            Self::Parts(parts) => are_valid(parts.iter().filter_map(|(_, part)| match part {
                PartChange::Planted(planting) => Some(planting),
                _ => None,
            })),
        }
    }
}

impl PartChange {
    fn of(part: GroupPart, play: &GroupPlay) -> Self {
        match part {
            GroupPart::Planted(id) => {
                play.planted.get(&id).map_or(Self::Uprooted(id), |&one| Self::Planted(one))
            }
            GroupPart::Felled(id) => Self::Felled(id, play.felled.contains_key(&id)),
            GroupPart::Mark(mark) => Self::Marked(mark, play.marks.get(&mark).copied()),
        }
    }

    fn apply(self, play: &mut GroupPlay, scope: &mut SyncScope) {
        let id = match self {
            Self::Planted(planting @ Planting { transform: Transform { id, .. }, .. }) => {
                play.planted.insert(id, planting);
                scope.planted.insert(id);
                id
            }
            Self::Uprooted(id) => {
                play.planted.remove(&id);
                id
            }
            Self::Felled(id, is_felled) => {
                play.set_felled(id, is_felled);
                id
            }
            Self::Marked(mark, kind) => {
                // The server may have found the position for a mark of format 1 that has none in
                // this world.
                play.marks.remove(&Mark { id: mark.id, place: None, neighbors: None });
                play.marks.remove(&mark);
                play.marks.extend(kind.map(|kind| (mark, kind)));
                scope.marks.push(mark);
                return;
            }
        };
        scope.plantings.insert(id);
    }
}

impl World {
    pub(crate) fn group_changes(
        &self,
        keys: &BTreeSet<RecordKey>,
    ) -> BTreeMap<String, GroupChange> {
        let mut changes = BTreeMap::new();
        // `Group` keys sort before `GroupPart` keys, so a whole history makes its parts
        // unnecessary.
        for key in keys {
            match key {
                RecordKey::Group(name) => {
                    changes.insert(name.clone(), GroupChange::Whole(self.history_to_save(name)));
                }
                RecordKey::GroupPart(name, at, part) => {
                    let change =
                        changes.entry(name.clone()).or_insert(GroupChange::Parts(Vec::new()));
                    let play = self.histories.get(name).and_then(|all| all.plays.get(*at));
                    if let (GroupChange::Parts(parts), Some(play)) = (change, play) {
                        parts.push((*at as u32, PartChange::of(*part, play)));
                    }
                }
                _ => {}
            }
        }
        changes
    }

    pub(crate) fn change_group(&mut self, name: &str, change: GroupChange, check: &mut Check) {
        let parts = match change {
            GroupChange::Parts(parts) => parts,
            GroupChange::Whole(history) => {
                let row = Vec::from_iter(self.rows.named(name).map(|_| name.to_owned()));
                self.syncing_rows(row, |world| {
                    world.histories.remove(name);
                    if history != GroupHistory::default() {
                        world.histories.insert(name.to_owned(), history);
                    }
                });
                self.match_group(name, Report::EachInstance);
                return self.warn_of_unmatched(name, check);
            }
        };
        let mut scope = BTreeMap::<usize, SyncScope>::new();
        for (at, part) in parts {
            match self.histories.get_mut(name).and_then(|all| all.plays.get_mut(at as usize)) {
                Some(play) => part.apply(play, scope.entry(at as usize).or_default()),
                None => check.warn_of(ProblemKind::PlacedDiffers, "placed", format!("this world has changed the placed group {name:?} by itself; load a new save")),
            }
        }
        for (at, scope) in scope {
            match self.group_showing(name, at) {
                Some(id) => self.sync_group(id, scope, Report::EachInstance),
                None if self.placed_named(name).is_none() => {
                    self.match_group(name, Report::EachInstance)
                }
                None => self.sync_row(name, scope.marks.iter().map(|mark| mark.id).collect()),
            }
        }
    }
}
