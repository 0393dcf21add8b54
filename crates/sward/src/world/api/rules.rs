//! The calls that read and change a running world's rules.

use std::collections::BTreeSet;
use std::mem::take;

use super::surfaces::names_only;
use crate::{Error, Layer, Mask, Mesh, Placed, Row, Rules, World};

/// # The rules
///
/// A change regrows only the chunks that it can affect, and each keeps its old batches until the
/// new ones are ready. A layer with a new `key`, `pattern` or `spacing` counts as a new layer.
impl World {
    /// Returns a copy of the current rules, with the zones, keep-outs, waters, paths and rows as play
    /// has left them. Its surfaces are those that the rules came with.
    pub fn rules(&self) -> Rules {
        let mut rules = Rules::clone(&self.rules);
        rules.zones.extend(self.zones().map(|(_, zone)| zone.clone()));
        rules.keep_outs.extend(self.keep_outs().map(|(_, keep_out)| keep_out.clone()));
        rules.waters.extend(self.waters().map(|(_, water)| water.clone()));
        rules.surfaces =
            self.surfaces.of_level.iter().map(|(surface, _)| surface.clone()).collect();
        rules.paths = self.paths().map(|(name, path)| (name.to_owned(), path.clone())).collect();
        rules
    }

    /// Replaces all the rules, as for a hot reload. Everything that play has changed is kept:
    /// paint, removals, and the zones, keep-outs, waters, paths and rows that it added, changed or
    /// removed. One that is in both the old and the new rules keeps its id. The call fails if the new rules lack
    /// the mesh of a placed group. The surfaces that you have added stay too.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        self.install(rules, true)
    }

    /// Returns the layer that has this key, or else the layer that has this name.
    pub fn layer(&self, key: &str) -> Option<&Layer> {
        self.rules.layer_named(key)
    }

    /// Returns the mesh that has this name.
    pub fn mesh(&self, name: &str) -> Option<&Mesh> {
        self.rules.mesh(name)
    }

    /// Adds a layer, or replaces the one with the same key.
    pub fn set_layer(&mut self, layer: Layer) -> Result<(), Error> {
        self.edit_rules(|rules| match rules.layer_index(layer.key()) {
            Ok(index) => rules.layers[index] = layer,
            Err(_) => rules.layers.push(layer),
        })
    }

    /// Removes the layer that has this key.
    pub fn remove_layer(&mut self, key: &str) -> Result<(), Error> {
        let index = self.rules.layer_index(key)?;
        self.edit_rules(|rules| _ = rules.layers.remove(index))
    }

    /// Adds a mesh, or replaces the one with the same name.
    pub fn set_mesh(&mut self, mesh: Mesh) -> Result<(), Error> {
        self.edit_rules(|rules| match rules.meshes.iter_mut().find(|old| old.name == mesh.name) {
            Some(old) => *old = mesh,
            None => rules.meshes.push(mesh),
        })
    }

    /// Adds a mask, or replaces the one with the same name.
    pub fn set_mask(&mut self, mask: Mask) -> Result<(), Error> {
        self.edit_rules(|rules| match rules.masks.iter_mut().find(|old| old.name == mask.name) {
            Some(old) => *old = mask,
            None => rules.masks.push(mask),
        })
    }

    /// Lets layers avoid a placed group or grow near it, or tells those that do where its instances
    /// are now. It only copies them into the [rules](Rules::neighbor_groups): adding, changing or
    /// removing the group itself makes no difference to layers.
    pub fn set_neighbor_group(&mut self, placed: &Placed) -> Result<(), Error> {
        let group = placed.as_neighbor()?;
        self.edit_rules(|rules| {
            rules.neighbor_groups.retain(|old| old.name() != group.name());
            rules.neighbor_groups.push(group);
        })
    }

    /// Changes the rules' [`quality`](crate::Rules::quality).
    pub fn set_quality(&mut self, quality: f64) -> Result<(), Error> {
        self.edit_rules(|rules| rules.quality = quality)
    }

    /// Applies a change to the rules. The change cannot touch the zones, keep-outs, waters, paths,
    /// surfaces or rows.
    pub(super) fn edit_rules(&mut self, edit: impl FnOnce(&mut Rules)) -> Result<(), Error> {
        let mut rules = Rules::clone(&self.rules);
        edit(&mut rules);
        self.install(rules, false)
    }

    /// Validates rules and makes them the world's. If that fails, nothing changes. The zones,
    /// keep-outs, waters, paths and surfaces in `rules` are ignored unless `with_shapes` is set.
    fn install(&mut self, mut rules: Rules, with_shapes: bool) -> Result<(), Error> {
        rules.validate_on(&self.ground)?;
        let (mut paths, mut rows) = (self.paths.clone(), self.rows.played.clone());
        let (mut moved_paths, mut outdated) = (BTreeSet::new(), self.rows.outdated.clone());
        if with_shapes {
            moved_paths = paths.replace(take(&mut rules.paths));
            rows.replace(rules.rows.iter().map(|row| (row.name.clone(), row.clone())));
            let played = BTreeSet::from_iter(paths.played_names().map(String::as_str));
            let is_moved = |row: &&Row| row.route.name().is_some_and(|it| played.contains(it));
            let moved = rules.rows.iter().filter(is_moved).map(|row| &row.name);
            outdated = moved.chain(rows.played_names()).cloned().collect();
        }
        let unfit = self.put_rows_into(&mut rules, &outdated, &rows, &paths);
        self.check_groups_fit(&rules)?;
        let surfaces = with_shapes.then(|| {
            let (names, change) =
                (names_only(&rules.surfaces), self.surfaces.compare_level(&rules.surfaces));
            (std::mem::replace(&mut rules.surfaces, names), change)
        });
        self.check_surfaces_fit(&rules, surfaces.as_ref().map_or(&[], |(_, change)| &change.gone))?;
        let (zones, keep_outs) = (take(&mut rules.zones), take(&mut rules.keep_outs));
        let waters = take(&mut rules.waters);
        self.stream.set_rules(&rules, &self.overlays, self.clock.now())?;
        (self.rules, self.paths, self.rows.played) = (rules.into(), paths, rows);
        if let Some((surfaces, change)) = surfaces {
            self.set_level_surfaces(surfaces, change);
            moved_paths.iter().for_each(|name| self.move_with_path(name));
            self.waters.replace(waters, &mut self.overlays);
            self.update_water();
            self.zones.replace(zones, &mut self.overlays);
            self.keep_outs.replace(keep_outs, &mut self.overlays);
            self.stream.set_overlays(&self.overlays);
        }
        self.rows.outdated = unfit;
        self.redefine_groups();
        self.resample_paint();
        if let Some(wind) = &mut self.wind {
            wind.install(&self.rules);
        }
        Ok(())
    }
}
