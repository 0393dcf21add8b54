//! Works out which rows a world has, from those of its level and what play has done to them and to
//! their paths. The result goes into the world's rules, where the layers that avoid a row find it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::Check;
use crate::rules::{MeshesByName, check_row, check_row_total};
use crate::world::NamedSet;
use crate::{Error, NeighborGroup, Path, ProblemKind, Row, Rules, World};

fn is_named_by_a_layer(rules: &Rules, names: &BTreeSet<String>) -> bool {
    let mut entries = rules.layers.iter().flat_map(|layer| layer.neighbors());
    entries.any(|(_, _, entry)| names.contains(&entry.layer))
}

/// Gives the layers an empty group to name in place of each row that is gone.
fn stand_in_for(names: &BTreeSet<String>, rules: &mut Rules) {
    let named = rules.layers.iter().flat_map(|layer| {
        let entries = layer.neighbors().filter(|(_, _, entry)| names.contains(&entry.layer));
        entries.map(|(_, _, entry)| (entry.layer.clone(), layer.meshes[0].mesh.clone()))
    });
    for (name, mesh) in Vec::from_iter(named) {
        if !rules.has_outlines(&name) && rules.layer_named(&name).is_none() {
            rules.neighbor_groups.extend(NeighborGroup::new(name, mesh, &[]));
        }
    }
}

impl World {
    /// Fails if a row could not be in the world with some rules and paths. `others` is the size of the
    /// other rows, to which its own is added.
    fn check_row_fits(
        &self,
        row: &Row,
        (rules, meshes): (&Rules, &MeshesByName<'_>),
        paths: &NamedSet<Path>,
        others: &mut f64,
    ) -> Result<(), Error> {
        let mut check = Check::default();
        check.about("row", format!("row {:?}", row.name));
        let is_a_neighbor = rules.neighbor_group(&row.name).is_some_and(|group| !group.is_empty());
        if self.names.contains_key(&row.name) || is_a_neighbor {
            check.error("name", "a placed group has this name");
        }
        let find_path = &|name: &str| paths.get(name).map(Arc::as_ref);
        let total = *others + check_row(row, rules, meshes, find_path, &mut check);
        check_row_total(total, &mut check);
        check.finish().map(|()| *others = total)
    }

    /// The size of the rows in the world, except those with some names.
    fn size_of_rows_but(&self, is_left_out: impl Fn(&String) -> bool) -> f64 {
        let others = self.rows.by_name.keys().filter(|name| !is_left_out(name));
        others.filter_map(|name| Some(self.rows.named(name)?.plan.size() as f64)).sum()
    }

    /// Fails unless the world could have all these rows in place of its own of the same names.
    pub(crate) fn check_rows_fit(
        &self,
        rows: &[&Row],
        paths: &NamedSet<Path>,
    ) -> Result<(), Error> {
        let names = BTreeSet::from_iter(rows.iter().map(|row| &row.name));
        let mut size = self.size_of_rows_but(|name| names.contains(name));
        let rules = (&*self.rules, &MeshesByName::new(&self.rules.meshes));
        rows.iter().try_for_each(|row| self.check_row_fits(row, rules, paths, &mut size))
    }

    /// Gives valid rules the rows that play has left under some names, and exactly the paths that
    /// their rows lie along. Returns the names of the rows that do not fit, and are left out.
    pub(crate) fn put_rows_into(
        &self,
        rules: &mut Rules,
        names: &BTreeSet<String>,
        rows: &NamedSet<Row>,
        paths: &NamedSet<Path>,
    ) -> BTreeSet<String> {
        let (mut fitting, mut unfit) = (Vec::new(), BTreeSet::new());
        if !names.is_empty() {
            let mut size = self.size_of_rows_but(|name| names.contains(name));
            let meshes = MeshesByName::new(&rules.meshes);
            for row in names.iter().filter_map(|name| rows.get(name)) {
                match self.check_row_fits(row, (rules, &meshes), paths, &mut size) {
                    Ok(()) => fitting.push(Row::clone(row)),
                    Err(_) => _ = unfit.insert(row.name.clone()),
                }
            }
        }
        rules.rows.retain(|row| !names.contains(&row.name));
        rules.neighbor_groups.retain(|group| fitting.iter().all(|row| row.name != group.name()));
        rules.rows.extend(fitting);
        stand_in_for(names, rules);

        let used = BTreeSet::from_iter(rules.rows.iter().filter_map(|row| row.route.name()));
        let path = |name: &str| Some((name.to_owned(), Path::clone(paths.get(name)?)));
        rules.paths = used.into_iter().filter_map(path).collect();
        unfit
    }

    /// Redoes the rows that play has changed or moved, and tries again those that did not fit.
    pub(crate) fn update_outdated_rows(&mut self) {
        let names = std::mem::take(&mut self.rows.outdated);
        if names.is_empty() {
            return;
        }
        let mut rules = Arc::unwrap_or_clone(std::mem::take(&mut self.rules));
        self.rows.outdated = self.put_rows_into(&mut rules, &names, &self.rows.played, &self.paths);
        self.rules = rules.into();
        if is_named_by_a_layer(&self.rules, &names) {
            let installed = self.stream.set_rules(&self.rules, &self.overlays, self.clock.now());
            installed.expect("the layers cover as many cells as before");
        }
        self.update_rows(|name| names.contains(name));
        for id in Vec::from_iter(names.iter().flat_map(|name| self.row_groups(name)).copied()) {
            self.redefine_group(id);
        }
        self.restore_groups();
    }

    /// Does the same after a load or a delta, and warns about the rows that still do not fit.
    pub(crate) fn finish_loading_rows(&mut self, check: &mut Check) {
        self.update_outdated_rows();
        for row in self.rows.outdated.iter().filter_map(|name| self.rows.played.get(name)) {
            if let Err(cause) = self.check_rows_fit(&[row], &self.paths) {
                let message = format!("the row {:?} is kept, but does not show: {cause}", row.name);
                check.warn_of(ProblemKind::PlacedDiffers, "rows", message);
            }
        }
    }

    /// Lists the rows in the world that lie along a shared path.
    pub(crate) fn rows_along(&self, path: &str) -> impl Iterator<Item = &Row> {
        self.rules.rows.iter().filter(move |row| row.route.name() == Some(path))
    }
}
