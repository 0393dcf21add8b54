//! Removes instances of rows, and brings them back. The removals are marks in the history of the
//! row's name, so saves and deltas carry them as they do those of a placed group.

use std::collections::BTreeSet;

use crate::scatter::RowPlan;
use crate::world::{GroupHistory, GroupPart, GroupPlay, Mark, MarkKind, RecordKey, place_of};
use crate::{Reason, World};

fn mark_in(play: &GroupPlay, id: u64) -> Option<Mark> {
    let first = play.marks.first_from(&Mark { id, place: None, neighbors: None });
    first.map(|&(mark, _)| mark).filter(|mark| mark.id == id)
}

impl World {
    /// Returns the play that has a row's removals, with its index in the history.
    fn row_play(&self, name: &str) -> Option<(usize, &GroupPlay)> {
        self.plays_of(name).iter().enumerate().find(|(_, play)| play.origin.is_none())
    }

    /// Returns a test of whether an instance of a row is removed.
    pub(crate) fn felled_test<'a>(&'a self, name: &str) -> impl Fn(u64) -> bool + use<'a> {
        let play = self.row_play(name).map(|(_, play)| play);
        move |id| play.is_some_and(|play| mark_in(play, id).is_some())
    }

    /// Lists the ids of a row's removals, including those of places that it no longer has.
    pub(crate) fn felled_ids(&self, name: &str) -> BTreeSet<u64> {
        let marks = self.row_play(name).into_iter().flat_map(|(_, play)| play.marks.keys());
        marks.map(|mark| mark.id).collect()
    }

    /// Lists the id and the position of each removed instance that a row has.
    pub(crate) fn felled_in_row(&self, plan: &RowPlan) -> impl Iterator<Item = (u64, [f64; 2])> {
        let ids = self.felled_ids(&plan.row.name).into_iter();
        ids.filter_map(|id| Some((id, plan.spot(id)?.transform.on_plane())))
    }

    /// Removes instances that a row has, or brings them back.
    pub(crate) fn fell_in_row(&mut self, name: &str, mut ids: BTreeSet<u64>, removed: bool) {
        let Some(plan) = self.rows.named(name).map(|row| row.plan.clone()) else { return };
        let is_felled = self.felled_test(name);
        ids.retain(move |&id| is_felled(id) != removed);
        if ids.is_empty() {
            return;
        }
        let known = self.row_play(name).map(|(at, _)| at);
        let history = self.histories.get_or_default(&name.to_owned());
        let at = known.unwrap_or_else(|| {
            history.plays.push(GroupPlay::default());
            history.plays.len() - 1
        });
        let play = &mut history.plays[at];
        for &id in &ids {
            let place = plan.spot(id).map(|spot| place_of(&spot.transform));
            let mark = mark_in(play, id).unwrap_or(Mark { id, place, neighbors: None });
            match removed {
                true => play.marks.insert(mark, MarkKind::Removed),
                false => play.marks.remove(&mark),
            };
            self.delta_log.note(RecordKey::GroupPart(name.to_owned(), at, GroupPart::Mark(mark)));
        }
        if play.marks.is_empty() {
            self.drop_row_play(name);
        } else if known.is_none() {
            self.delta_log.note(RecordKey::Group(name.to_owned()));
        }
        self.sync_row(name, ids);
    }

    /// Forgets all the removals under a row's name.
    pub(crate) fn drop_row_play(&mut self, name: &str) {
        let at = self.row_play(name).map(|(at, _)| at);
        if let Some((at, history)) = at.zip(self.histories.get_mut(name)) {
            history.plays.remove(at);
            if *history == GroupHistory::default() {
                self.histories.remove(name);
            }
            self.delta_log.note(RecordKey::Group(name.to_owned()));
        }
    }

    /// Makes some instances of a row agree with its removals, at once.
    pub(crate) fn sync_row(&mut self, name: &str, ids: BTreeSet<u64>) {
        if let Some(&handle) = self.rows.by_name.get(name) {
            self.stand_in_row(handle, ids, Reason::Fit);
        }
    }

    /// Replaces histories, and then makes the rows with some names agree with their new removals.
    pub(crate) fn syncing_rows(&mut self, names: Vec<String>, replace: impl FnOnce(&mut Self)) {
        let before = Vec::from_iter(names.iter().map(|name| self.felled_ids(name)));
        replace(self);
        for (name, before) in names.iter().zip(before) {
            self.sync_row(name, &before ^ &self.felled_ids(name));
        }
    }
}
