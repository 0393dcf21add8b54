//! Finds the placed groups near a place, so that the others cost a search nothing.

use crate::math::{FixedRect, Rect};
use crate::{Layers, PlacedGroup, PlacedId, World};

impl World {
    /// Lists the groups among `layers` that may have a pivot or a solid in a rectangle.
    pub(crate) fn placed_near(
        &self,
        rect: &Rect,
        layers: &Layers,
    ) -> impl Iterator<Item = (PlacedId, PlacedGroup<'_>)> {
        let area = FixedRect::around(rect);
        self.placed_index.near(area).filter_map(move |id| {
            let owned = self.placed.get(id.0)?;
            let is_wanted = owned.extent.intersection(&area).is_some()
                && layers.includes(&owned.def.name, owned.def.collision);
            Some((id, is_wanted.then(|| self.placed(id))??))
        })
    }

    /// Returns a rectangle that contains all the pivots and solids of a group.
    pub(crate) fn extent_of(&self, id: PlacedId) -> Option<FixedRect> {
        let group = self.placed(id)?;
        Some(FixedRect::around(&group.state.pivots().padded(group.solid_reach())))
    }

    /// Updates the index after a group has gained instances, or has another mesh.
    pub(crate) fn update_extent(&mut self, id: PlacedId) {
        if let Some((extent, owned)) = self.extent_of(id).zip(self.placed.get_mut(id.0)) {
            self.placed_index.shift(id, &std::mem::replace(&mut owned.extent, extent), &extent);
        }
    }

    /// Tells the colliders that a group has changed where its pivots are in a rectangle.
    pub(crate) fn note_solids_of(&mut self, id: PlacedId, pivots: Rect) {
        let collides = self.placed.get(id.0).is_some_and(|owned| owned.def.collision);
        if let Some(reach) = collides.then(|| self.placed(id)).flatten().map(|it| it.solid_reach())
        {
            self.stream.solid_changes().add(pivots.padded(reach));
        }
    }

    /// Tells the colliders that any of a group's instances may have changed.
    pub(crate) fn note_all_solids_of(&mut self, id: PlacedId) {
        if let Some(owned) = self.placed.get(id.0).filter(|owned| owned.def.collision) {
            self.stream.solid_changes().add(owned.extent.rect());
        }
    }
}
