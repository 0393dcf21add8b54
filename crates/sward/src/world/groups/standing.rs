//! Stands the instances of rows, and of groups that are on the ground, as their runs become due.

use crate::base::Handle;
use crate::follow::{Anchored, Exchange, Report};
use crate::scatter::{NoFooting, RowPlan, Stance};
use crate::tick::Budget;
use crate::world::{HeightFrom, OnGround, PlacedRun, RunKey, RunOwner, RunState};
use crate::{Anchor, PlacedId, Reason, Transform, World};

impl Exchange {
    /// Adds what it takes to turn what a group has of an instance into what it should have.
    fn turn(&mut self, has: Option<Anchored>, wants: Option<Transform>, [left, came]: [Reason; 2]) {
        let bits = |transform: Transform| bytemuck::cast::<_, [u64; 8]>(transform);
        if has.map(|one| bits(one.transform)) != wants.map(bits) {
            self.leaving.extend(has.map(|one| (one.transform.id, left)));
            self.coming.extend(wants.map(|transform| (Anchored { transform, base: None }, came)));
        }
    }
}

/// Returns where an instance stands if it does, and notes in `state` if it waits for its ground.
fn noting(stood: Result<Transform, NoFooting>, state: &mut RunState) -> Option<Transform> {
    if stood == Err(NoFooting::NotLoaded) {
        *state = RunState::LacksGround;
    }
    stood.ok()
}

impl World {
    /// Takes one step toward standing every run, and returns the cost.
    pub(crate) fn stand_one(&mut self) -> Option<usize> {
        if let Some(cost) = self.runs.search_one() {
            return Some(cost);
        }
        let key @ RunKey { owner, number } = self.runs.pop()?;
        if !self.runs.is_due(key) {
            return Some(1);
        }
        scope!("sward::stand");
        let state = match owner {
            RunOwner::Row(row) => {
                let state = self.stand_in_row(row, RowPlan::ids_of(number), Reason::Regrown);
                state.filter(|_| self.rows.all.get(row).is_some_and(|it| it.plan.has_run(number)))
            }
            RunOwner::Placed(group) => self.stand_in_group(group, number as usize),
        };
        self.runs.finish(key, state);
        Some(Budget::LONG_STEP)
    }

    /// Makes a row's groups have exactly those of some ids that should stand. `reason` is the one for
    /// the events of the instances that come.
    pub(super) fn stand_in_row(
        &mut self,
        handle: Handle,
        ids: impl IntoIterator<Item = u64>,
        reason: Reason,
    ) -> Option<RunState> {
        let (row, mut state) = (self.rows.all.get(handle)?, RunState::Standing);
        let is_felled = self.felled_test(&row.plan.row.name);
        let groups =
            row.groups.iter().map(|&id| Some((id, self.with_state(id)?, Exchange::default())));
        let mut groups = groups.collect::<Option<Vec<_>>>()?;
        for id in ids {
            let stood = row.plan.spot(id).and_then(|spot| {
                Some((spot.mesh, noting(row.plan.stand(&spot, &self.ground), &mut state)?))
            });
            let (stood, left) = match is_felled(id) {
                true => (None, Reason::Removed),
                false => (stood, Reason::Regrown),
            };
            for (index, (_, (owned, group), exchange)) in groups.iter_mut().enumerate() {
                let wants = stood.filter(|&(mesh, _)| mesh == index).map(|(_, stands)| stands);
                exchange.turn(owned.authored_one(*group, id), wants, [left, reason]);
            }
        }
        drop(is_felled);
        let exchanges = Vec::from_iter(groups.into_iter().map(|(id, _, exchange)| (id, exchange)));
        exchanges.iter().for_each(|(id, it)| self.apply_exchange(*id, it, Report::EachInstance));
        Some(state)
    }

    fn stand_in_group(&mut self, group: PlacedId, run: usize) -> Option<RunState> {
        let (owned, tracked) = self.with_state(group)?;
        let (OnGround { stance, runs }, mut state) = (owned.on_ground()?, RunState::Standing);
        let mut exchange = Exchange::default();
        let mut withheld = Vec::new();
        for &id in &runs.get(run)?.ids {
            let has = owned.authored_one(tracked, id);
            let given = has.or_else(|| owned.withheld.get(&id).copied())?;
            let stood = noting(stance.stand(&given.transform, &self.ground), &mut state);
            if !owned.marked.contains_key(&id) {
                exchange.turn(has, stood, [Reason::Regrown; 2]);
                withheld.extend(has.filter(|_| stood.is_none()).map(|one| (id, one)));
            }
        }
        let owned = self.placed.get_mut(group.0)?;
        exchange.coming.iter().for_each(|(one, _)| _ = owned.withheld.remove(&one.transform.id));
        owned.withheld.extend(withheld);
        self.apply_exchange(group, &exchange, Report::EachInstance);
        Some(state)
    }

    /// Gives a group that stands on the ground other runs, or keeps its own. They become due if they
    /// are new, or if its mesh rests differently.
    pub(crate) fn update_footing(&mut self, id: PlacedId, runs: Option<Vec<PlacedRun>>) {
        let Some(owned) = self.placed.get_mut(id.0).filter(|it| it.def.on_ground) else { return };
        let Some(stance) = self.rules.mesh(&owned.def.mesh).map(Stance::of) else { return };
        if runs.is_none() && owned.on_ground().is_some_and(|old| old.stance == stance) {
            return;
        }
        let old = match std::mem::replace(&mut owned.height_from, HeightFrom::AsPut) {
            HeightFrom::OnGround(old) => old.runs,
            _ => Vec::new(),
        };
        let key = |number: usize| RunKey { owner: RunOwner::Placed(id), number: number as u64 };
        let (old_count, runs) = (old.len(), runs.unwrap_or(old));
        (runs.len()..old_count).for_each(|number| self.runs.remove(key(number)));
        runs.iter().enumerate().for_each(|(at, run)| self.runs.set(key(at), &run.area(&stance)));
        owned.height_from = HeightFrom::OnGround(Box::new(OnGround { stance, runs }));
    }

    /// Gives a group that stands on the ground a new list of valid instances. Those that are removed
    /// stay in the group, whether or not the list has them.
    pub(crate) fn refresh_on_ground(&mut self, id: PlacedId, mut all: Vec<Transform>) {
        let Some(owned) = self.placed.get_mut(id.0) else { return };
        all.iter().for_each(|one| _ = owned.marked.remove(&one.id));
        let removed = std::mem::take(&mut owned.marked).into_keys();
        all.extend(removed.filter_map(|id| Some(owned.withheld.get(&id)?.transform)));
        let Some(OnGround { stance, .. }) = owned.on_ground() else { return };
        let runs = PlacedRun::all(&all);
        owned.withheld = OnGround::stand_all(&mut all, |one| stance.stand(one, &self.ground).ok());
        self.replace_transforms(id, &all, &Anchor::UNEDITED);
        self.update_footing(id, Some(runs));
        self.sync_whole_group(id, Report::WholeGroup);
    }
}
