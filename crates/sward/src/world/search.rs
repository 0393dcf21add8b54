//! Searches the layers and the placed groups together, for queries and for colliders.

use crate::stream::SearchArea;
use crate::{Error, Found, Layers, Solid, World};

impl World {
    /// Returns the instances in an area for which `measure` gives a distance, nearest first.
    pub(super) fn gather(
        &self,
        area: SearchArea,
        layers: &Layers,
        measure: impl Fn(&Solid) -> Option<f64>,
    ) -> Result<Vec<Found<'_>>, Error> {
        self.check_names(layers)?;
        let mut all = Vec::new();
        self.visit_near(&area, layers, true, &mut |found| {
            all.extend(measure(&found.solid).map(|distance| Found { distance, ..found }));
        })?;
        let recipes = self.stream.recipes(layers);
        let reaches = recipes.map(|(_, recipe)| recipe.plan.solid_reach + recipe.reach());
        if let Some(more) = reaches.reduce(f64::max) {
            self.stream.check_loaded(&area.bounds(more))?;
        }
        self.check_all_stand(&area.bounds(0.0), layers)?;
        all.sort_unstable_by(Found::order);
        Ok(all)
    }

    /// Fails if `layers` has a key that belongs to no layer and no placed group.
    pub(super) fn check_names(&self, layers: &Layers) -> Result<(), Error> {
        let Layers::Only(keys) = layers else { return Ok(()) };
        let mut layer_keys = keys.iter().filter(|key| self.placed_named(key).is_none());
        layer_keys.try_for_each(|key| self.rules.layer_index(key).map(drop))
    }

    /// Visits each shown instance whose solid reaches into an area, and perhaps a few more. With
    /// `needs_all`, it fails at a chunk that is not resident. Otherwise it skips that chunk.
    pub(super) fn visit_near<'a>(
        &'a self,
        area: &SearchArea,
        layers: &Layers,
        needs_all: bool,
        visit: &mut dyn FnMut(Found<'a>),
    ) -> Result<(), Error> {
        for (layer, recipe) in self.stream.recipes(layers) {
            self.stream.near(layer, recipe, area, needs_all, &mut |batch, instance| {
                visit(Found::scattered(batch, instance))
            })?;
        }
        let mut on_surface = |batch, instance| visit(Found::scattered(batch, instance));
        self.stream.near_on_surfaces(area, layers, needs_all, &mut on_surface)?;
        for (_, group) in self.placed_near(&area.bounds(0.0), layers) {
            let rect = area.bounds(group.solid_reach());
            group.state.visit_in(group.shown(), &rect, |&transform| {
                visit(Found::new(group.name(), group.mesh(), transform));
            });
        }
        Ok(())
    }
}
