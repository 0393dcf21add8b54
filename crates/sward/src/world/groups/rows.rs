//! Makes a world's rows agree with its rules. A row's instances are in one placed group for each of
//! its meshes, and all those groups have the row's name.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::Handle;
use crate::math::FixedRect;
use crate::rules::MeshesByName;
use crate::scatter::RowPlan;
use crate::world::{AddedBy, HeightFrom, OwnedGroup, OwnedRow, RunKey, RunOwner};
use crate::{Anchor, Mesh, Placed, PlacedId, World};

fn run_key(row: Handle, number: u64) -> RunKey {
    RunKey { owner: RunOwner::Row(row), number }
}

impl World {
    /// Adds, changes and removes rows. Later ticks stand the runs that differ. It compares only
    /// the rows that `may_differ`.
    pub(crate) fn update_rows(&mut self, may_differ: impl Fn(&str) -> bool) {
        if self.rules.rows.is_empty() && self.rows.by_name.is_empty() {
            return;
        }
        let rules = self.rules.clone();
        let meshes = MeshesByName::new(&rules.meshes);
        let names = BTreeSet::from_iter(rules.rows.iter().map(|row| &row.name));
        let gone = self.rows.by_name.extract_if(.., |name, _| !names.contains(name));
        Vec::from_iter(gone).into_iter().for_each(|(_, handle)| self.delete_row(handle));
        for row in rules.rows.iter().filter(|row| may_differ(&row.name)) {
            let old = self.rows.named(&row.name);
            if !old.is_some_and(|old| old.plan.is_for(&rules, &meshes, row)) {
                self.install_row(Arc::new(RowPlan::new(&rules, &meshes, row)));
            }
        }
    }

    fn delete_row(&mut self, handle: Handle) {
        let Some(OwnedRow { plan, groups }) = self.rows.all.remove(handle) else { return };
        groups.into_iter().for_each(|id| self.delete_group(id));
        let runs = plan.tracks_unlike(None).flat_map(RowPlan::runs_of);
        runs.for_each(|run| self.runs.remove(run_key(handle, run)));
    }

    fn install_row(&mut self, plan: Arc<RowPlan>) {
        let name = &plan.row.name;
        let mut unused = self.rows.named(name).map(|old| old.groups.clone()).unwrap_or_default();
        let groups = plan.meshes.iter().map(|(mesh, _)| self.row_group(&plan, mesh, &mut unused));
        let row = OwnedRow { groups: groups.collect(), plan: plan.clone() };
        unused.into_iter().for_each(|id| self.delete_group(id));

        let known = self.rows.by_name.get(name).copied();
        let (handle, old) = match known.and_then(|it| Some((it, self.rows.all.get_mut(it)?))) {
            Some((handle, old)) => (handle, Some(std::mem::replace(old, row).plan)),
            None => (self.rows.all.insert(row), None),
        };
        if old.is_none() {
            self.rows.by_name.insert(name.clone(), handle);
            self.learn_group_name(name);
        }
        for track in plan.tracks_unlike(old.as_deref()) {
            plan.run_areas(track)
                .for_each(|(run, area)| self.runs.set(run_key(handle, run), &area));
        }
        // A run that the row no longer has is due once more, which takes its instances away.
        let outdated = old.iter().flat_map(|old| old.tracks_unlike(Some(&plan)));
        outdated
            .flat_map(RowPlan::runs_of)
            .for_each(|run| self.runs.make_due(run_key(handle, run)));
    }

    /// Returns the group for one of a row's meshes. It is taken out of `old` if that has one.
    fn row_group(&mut self, plan: &Arc<RowPlan>, mesh: &Mesh, old: &mut Vec<PlacedId>) -> PlacedId {
        let mut def = Placed::new(&plan.row.name, &mesh.name, Vec::new());
        (def.follow, def.collision, def.saved) = (plan.row.follow, plan.row.collision, false);
        let mut new = OwnedGroup::new(&def, AddedBy::Level { added_at: None });
        new.height_from = HeightFrom::Row(plan.clone());

        let has_mesh =
            |id: &PlacedId| self.placed.get(id.0).is_some_and(|it| it.def.mesh == def.mesh);
        let known = old.iter().position(has_mesh).map(|at| old.swap_remove(at));
        if let Some((id, owned)) = known.and_then(|id| Some((id, self.placed.get_mut(id.0)?))) {
            let (has_other_solids, extent) =
                (owned.def.collision != def.collision, owned.extent.rect());
            (owned.def, owned.height_from) = (new.def, new.height_from);
            if has_other_solids {
                self.stream.solid_changes().add(extent);
            }
            return id;
        }
        let id = PlacedId(self.placed.insert(new));
        self.placed_index.insert(id, &FixedRect::default());
        self.replace_transforms(id, &[], &Anchor::UNEDITED);
        id
    }
}
