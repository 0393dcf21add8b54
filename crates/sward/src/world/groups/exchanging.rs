//! Works out which instances must leave a group or come into it, so that it agrees with its play.

use std::collections::BTreeSet;

use crate::follow::{Anchored, Exchange};
use crate::world::{FirstInstances, GroupPlay, Mark, MarkKind, OwnedGroup, Planting};
use crate::{Ground, GroupState, Reason, Transform};

/// The parts of a group that may no longer agree with its play.
#[derive(Default)]
pub(crate) struct SyncScope {
    /// Whether any mark may have changed, or any of the first instances.
    pub(crate) all_marks: bool,
    /// The marks that were added, changed or removed.
    pub(crate) marks: Vec<Mark>,
    /// The ids of planted instances that were added, changed or removed.
    pub(crate) plantings: BTreeSet<u64>,
    /// The ids in `plantings` that have been planted, and not only brought back.
    pub(crate) planted: BTreeSet<u64>,
    /// The ids of first instances whose height must be adjusted to the authored ground.
    pub(crate) first: BTreeSet<u64>,
}

impl OwnedGroup {
    /// Finds the instance that each mark belongs to. Returns the ids that have gained or lost a
    /// mark, or whose mark is of another kind.
    pub(super) fn resolve_marks(
        &mut self,
        play: &mut GroupPlay,
        state: GroupState<'_>,
    ) -> Vec<u64> {
        let originals = self.originals(state);
        let mut marks = originals.resolve(&play.marks, |rects| self.first_near(state, rects));
        for (&id, old) in marks.iter_mut().filter(|(_, mark)| mark.place.is_none()) {
            if let Some((new, kind)) = originals.mark_for(id).zip(play.marks.remove(old)) {
                play.marks.insert(new, kind);
                *old = new;
            }
        }
        let is_exact = |&(&id, mark): &(&u64, &Mark)| id == mark.id && originals.fits_exactly(mark);
        let exact = marks.iter().filter(is_exact).count();
        drop(originals);
        self.has_loose_marks = exact != play.marks.len();
        let marked =
            marks.into_iter().filter_map(|(id, mark)| Some((id, (mark, *play.marks.get(&mark)?))));
        let old = std::mem::replace(&mut self.marked, marked.collect());
        let kind = |&(_, kind): &(Mark, MarkKind)| kind;
        let differs = |id: &&u64| old.get(id).map(kind) != self.marked.get(id).map(kind);
        old.keys().chain(self.marked.keys()).filter(differs).copied().collect()
    }

    /// Takes in a change of one mark, unless that could affect another. Returns whether it did.
    fn resolve_one_mark(&mut self, mark: Mark, play: &GroupPlay, state: GroupState<'_>) -> bool {
        let is_its_own = self.marked.get(&mark.id).map(|&(own, _)| own == mark);
        match (play.marks.get(&mark), is_its_own) {
            (Some(&kind), Some(true)) => _ = self.marked.insert(mark.id, (mark, kind)),
            (Some(&kind), None) if self.originals(state).fits_exactly(&mark) => {
                self.marked.insert(mark.id, (mark, kind));
            }
            (None, Some(true) | None) if !self.has_loose_marks => _ = self.marked.remove(&mark.id),
            _ => return false,
        }
        true
    }

    /// Returns a planted instance with its height adjusted to the authored ground.
    fn stand(&mut self, planting: Planting, ground: &Ground) -> Anchored {
        let mut standing = planting.as_planted();
        let Transform { id, position: [_, y, _], .. } = &mut standing.transform;
        if let Some(height) = planting.height_on(ground).filter(|height| height != y) {
            *y = *self.adjusted_y.entry(*id).insert_entry(height).get();
        }
        standing
    }

    fn is_marked(&self, id: u64, kind: MarkKind) -> bool {
        self.marked.get(&id).is_some_and(|&(_, own)| own == kind)
    }

    /// Updates the bookkeeping for everything in the scope, and returns how the transforms must
    /// change.
    pub(super) fn exchange(
        &mut self,
        play: &mut GroupPlay,
        state: GroupState<'_>,
        ground: &Ground,
        SyncScope { all_marks, marks, mut plantings, planted, mut first }: SyncScope,
    ) -> Exchange {
        let mut changed = Vec::from_iter(marks.iter().map(|mark| mark.id));
        if all_marks || !marks.iter().all(|&mark| self.resolve_one_mark(mark, play, state)) {
            changed.extend(self.resolve_marks(play, state));
        }
        let is_newly_marked =
            |id: &&u64| self.marked.contains_key(id) && !self.withheld.contains_key(id);
        first.extend(changed.iter().filter(is_newly_marked));
        plantings.extend(changed.iter().filter(|id| play.planted.contains_key(id)));

        let mut exchange = Exchange::default();
        first.iter().for_each(|&id| self.withhold(id, state, &mut exchange));
        for id in plantings {
            let reason = if planted.contains(&id) { Reason::Planted } else { Reason::Fit };
            let (was, is) = self.update_planting(id, play, state, ground);
            let bits = |one: Anchored| (bytemuck::cast::<_, [u64; 8]>(one.transform), one.base);
            if was.map(bits) != is.map(bits) {
                let gone =
                    if play.felled.contains_key(&id) { Reason::Removed } else { Reason::Uprooted };
                exchange.leaving.extend(was.map(|_| (id, gone)));
                exchange.coming.extend(is.map(|one| (one, reason)));
            }
        }

        changed.extend(first);
        if all_marks && self.on_ground().is_none() {
            changed = self.withheld.keys().copied().collect();
        }
        changed.retain(|id| !self.marked.contains_key(id));
        for id in changed {
            let Some(mut one) = self.withheld.get(&id).copied() else { continue };
            match self.on_ground().map(|it| it.stance.stand(&one.transform, ground)) {
                Some(Ok(standing)) => one.transform = standing,
                Some(Err(_)) => continue,
                None => {}
            }
            self.withheld.remove(&id);
            let is_in_play = self.first == FirstInstances::InPlay;
            let planting = is_in_play.then(|| play.first_on(id, ground)).flatten();
            let one = planting.map_or(one, |planting| self.stand(planting, ground));
            exchange.coming.push((one, Reason::Fit));
        }
        exchange
    }

    /// Takes a first instance out of the transforms, if it is in them.
    fn withhold(&mut self, id: u64, state: GroupState<'_>, exchange: &mut Exchange) {
        if let Some(one) = self.authored_one(state, id).filter(|_| !self.standing.contains(&id)) {
            let is_removed = self.is_marked(id, MarkKind::Removed);
            exchange
                .leaving
                .push((id, if is_removed { Reason::Removed } else { Reason::Uprooted }));
            self.withheld.insert(id, one);
            self.adjusted_y.remove(&id);
        }
    }

    /// Returns what was planted with an id and stands in the transforms, and what should stand there.
    fn update_planting(
        &mut self,
        id: u64,
        play: &mut GroupPlay,
        state: GroupState<'_>,
        ground: &Ground,
    ) -> (Option<Anchored>, Option<Anchored>) {
        let is_taken =
            self.find_first(state, id).is_some() && !self.is_marked(id, MarkKind::Uprooted);
        let was = self.standing.remove(&id).then(|| self.authored_one(state, id)).flatten();
        was.inspect(|_| _ = self.adjusted_y.remove(&id));
        self.shadowed.remove(&id);
        match play.planted_on(id, ground) {
            Some(_) if is_taken => _ = self.shadowed.insert(id),
            Some(planting) if !play.felled.contains_key(&id) => {
                self.standing.insert(id);
                return (was, Some(self.stand(planting, ground)));
            }
            _ => {}
        }
        (was, None)
    }
}
