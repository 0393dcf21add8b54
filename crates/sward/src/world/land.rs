//! Passes changes of the waters and the shared paths on to what depends on them.

use crate::math::Rect;
use crate::{GroundChanges, Layers, World};

impl World {
    /// Brings the water's index up to date, and has the chunks under what has changed redone.
    pub(super) fn update_water(&mut self) {
        let lacked_ground = self.overlays.water.lacks_ground_in(&Rect::WORLD);
        match self.overlays.water.update(&self.overlays.paths, &self.ground) {
            Some(area) => self.stream.set_water(&self.overlays, area, self.clock.now()),
            None if lacked_ground != self.overlays.water.lacks_ground_in(&Rect::WORLD) => {
                self.stream.set_overlays(&self.overlays);
            }
            None => {}
        }
    }

    /// Moves everything that lies along a path to where that is now. The water and the rows must be
    /// updated afterward.
    pub(super) fn move_with_path(&mut self, name: &str) {
        let along = Vec::from_iter(self.rows_along(name).map(|row| row.name.clone()));
        self.rows.outdated.extend(along);
        if let Some(area) = self.overlays.set_path(name, self.paths.get(name).cloned()) {
            self.keep_outs_changed_in(area);
        }
    }

    /// Has the chunks regrown that changed keep-outs in an area can affect.
    pub(super) fn keep_outs_changed_in(&mut self, area: Rect) {
        let crowns = self.stream.recipes(&Layers::All).map(|(_, recipe)| recipe.plan.crown_reach);
        let area = area.padded(crowns.fold(0.0, f64::max));
        self.stream.set_overlays_in(&self.overlays, area);
    }

    /// Measures the rivers' beds again where authored ground has been loaded or unloaded.
    pub(super) fn adjust_water_to(&mut self, changes: &GroundChanges) {
        let Some(area) = self.loaded_area(changes) else { return };
        self.overlays.water.follow_ground(&area);
        self.update_water();
        if !self.overlays.water.is_empty() {
            self.stream.review_water_around(area);
        }
    }

    /// Returns a rectangle around all the authored ground that some changes have loaded or unloaded.
    pub(super) fn loaded_area(&self, changes: &GroundChanges) -> Option<Rect> {
        let loaded = changes.tiles.iter().filter(|tile| tile.loaded);
        let areas = loaded.map(|tile| self.ground.reach_of(tile));
        areas.chain(changes.missed_a_load.then_some(Rect::WORLD)).reduce(|all, one| all.union(&one))
    }
}
