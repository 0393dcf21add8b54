//! Removing instances, and bringing them back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::check::Check;
use crate::math::rect::Rect;
use crate::scatter::{AreaPiece, CellSet, Plan, cell_identity, cells_in, removed_cells_in};
use crate::world::play::delta_log::RecordKey;
use crate::{Area, Error, Layers, Pattern, PlacedGroup, World, limits};

/// An instance that has been removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Removal<'a> {
    /// Its layer's key, or its placed group's name.
    pub layer: &'a str,
    /// Its id there, which [`World::bring_back`] takes.
    pub id: u64,
    /// The world X and Z at which it stood, or would have.
    pub position: [f64; 2],
}

/// # Removals
///
/// A removal holds whether or not the instance is resident, or grows at all, until it is brought
/// back. Nothing sprouts in its place, and nothing that avoided it comes closer. It belongs to the
/// layer's key, pattern and spacing and the seed, or to the placed group's name.
///
/// A batch follows in the next tick, with a [`Hidden`](crate::FollowEvent::Hidden) event, unless
/// another change has it replaced first. A placed group is [replaced](crate::FollowEvent::Replaced) in the call, which reads all of it.
impl World {
    /// Removes the instance with an id, from the layer with a key or the placed group with a name.
    /// An id that a placed group does not have is [`Error::StaleId`].
    pub fn remove(&mut self, layer: &str, id: u64) -> Result<(), Error> {
        self.set_removed(layer, id, true)
    }

    /// Brings back the instance with an id, if the rules still grow it.
    pub fn bring_back(&mut self, layer: &str, id: u64) -> Result<(), Error> {
        self.set_removed(layer, id, false)
    }

    /// Removes whatever has, or could have, its pivot in an area. `layers` may also name placed
    /// groups.
    pub fn remove_in(&mut self, area: &Area, layers: &Layers) -> Result<(), Error> {
        self.set_removed_in(area, layers, true)
    }

    /// Brings back whatever was removed and has its pivot in an area.
    pub fn bring_back_in(&mut self, area: &Area, layers: &Layers) -> Result<(), Error> {
        self.set_removed_in(area, layers, false)
    }

    /// Whether an id has been removed.
    pub fn is_removed(&self, layer: &str, id: u64) -> Result<bool, Error> {
        if let Some(group) = self.placed_named(layer) {
            return Ok(self.is_felled(group, id));
        }
        let plan = self.plan_of(layer)?;
        let (key, number) = CellSet::place(plan.lattice.cell_of(id));
        Ok(self
            .overlays
            .removed
            .get(plan.cell_identity, key)
            .is_some_and(|cells| cells.has(number)))
    }

    /// All that is removed from the world's layers and placed groups. A layer's removals include
    /// the cells of a cleared area that grew nothing.
    pub fn removals(&self) -> impl Iterator<Item = Removal<'_>> {
        let scattered = self.rules.layers.iter().filter_map(|layer| {
            let sheet = self.overlays.removed.grid(cell_identity(self.rules.seed, layer))?;
            let (plan, mut keys) = (self.plan_of(layer.key()).ok()?, sheet.keys());
            keys.sort_unstable();
            let cells = keys.into_iter().filter_map(|key| Some(sheet.get(key)?.all_in(key)));
            Some(cells.flatten().map(move |cell| Removal {
                layer: layer.key(),
                id: plan.lattice.id_of(cell),
                position: plan.pivot(cell),
            }))
        });
        let placed = self.names.iter().flat_map(|(layer, &group)| {
            self.felled_in(group).map(|one| Removal { layer, id: one.id, position: one.on_plane() })
        });
        scattered.flatten().chain(placed)
    }

    fn set_removed(&mut self, layer: &str, id: u64, removed: bool) -> Result<(), Error> {
        if let Some(group) = self.placed_named(layer) {
            let has = |all: PlacedGroup<'_>| all.transforms.iter().any(|one| one.id == id);
            if !self.is_felled(group, id) && !self.placed(group).is_some_and(has) {
                return Err(Error::StaleId);
            }
            self.fell(group, [id].into(), removed);
            return Ok(());
        }
        let (plan, mut cells) = (self.plan_of(layer)?, CellSet::default());
        let (key, number) = CellSet::place(plan.lattice.cell_of(id));
        cells.add(number);
        self.mark_cells(&plan, [(key, cells)].into(), removed);
        Ok(())
    }

    fn set_removed_in(&mut self, area: &Area, layers: &Layers, removed: bool) -> Result<(), Error> {
        let mut check = Check::default();
        area.check(&mut check);
        check.finish()?;
        self.check_names(layers)?;
        let pieces = AreaPiece::all(area);
        let chosen = self.rules.layers.iter().filter(|layer| layers.contains(layer));
        let plans = chosen.map(|layer| self.plan_of(layer.key())).collect::<Result<Vec<_>, _>>()?;
        let ground = self.ground.clone();
        let footprint = |plan: &Plan, piece: &AreaPiece| {
            plan.cells_in(&ground, &piece.bounds().intersection(&Rect::WORLD)?)
        };
        let sizes =
            plans.iter().flat_map(|plan| pieces.iter().filter_map(|piece| footprint(plan, piece)));
        let (cells, most) = (
            sizes
                .map(|cells| cells.size().map(|side| side as f64))
                .map(|[x, z]| x * z)
                .sum::<f64>(),
            limits::REMOVAL_CELLS,
        );
        if removed && cells > most {
            check.error("area", format!("the area spans about {cells:.1e} cells, but the limit is {most:e}; use a keep-out"));
            return check.finish();
        }

        for plan in &plans {
            let mut found = BTreeMap::new();
            for (piece, cells) in
                pieces.iter().filter_map(|piece| Some((piece, footprint(plan, piece)?)))
            {
                if removed {
                    cells_in(plan, piece, cells, &mut found);
                } else if let Some(sheet) = self.overlays.removed.grid(plan.cell_identity) {
                    removed_cells_in(plan, piece, sheet, cells, &mut found);
                }
            }
            self.mark_cells(plan, found, removed);
        }
        for id in self.placed_among(layers).collect::<Vec<_>>() {
            let Some(group) = self.placed(id) else { continue };
            let all = group.transforms.iter().chain(self.felled_in(id));
            let (all, mut ids) = (all.map(|one| (one.id, one.on_plane())), BTreeSet::new());
            pieces.iter().for_each(|piece| piece.select(all.clone(), |id| _ = ids.insert(id)));
            drop(all);
            self.fell(id, ids, removed);
        }
        Ok(())
    }

    /// Removes some cells of a layer's chunks, or brings them back.
    fn mark_cells(&mut self, plan: &Plan, chunks: BTreeMap<[i32; 2], CellSet>, removed: bool) {
        let (identity, mut changed) = (plan.cell_identity, Vec::new());
        for (key, cells) in chunks {
            let old = self.overlays.removed.get(identity, key).copied();
            let new = old.unwrap_or_default().with(&cells, removed);
            if new != old {
                self.overlays.removed.set(identity, plan.layer.key(), key, new);
                self.delta_log.note(RecordKey::CellSet(identity, key));
                changed.push(key);
            }
        }
        self.preserved.hexagonal.insert(identity, plan.layer.pattern == Pattern::Hex);
        self.stream.set_removals(&self.overlays, identity, changed.into_iter(), self.clock.now());
    }

    /// The plan of the layer with a key, whether or not the layer is enabled.
    fn plan_of(&self, key: &str) -> Result<Arc<Plan>, Error> {
        match self.stream.recipe_of(key) {
            Some((_, recipe)) => Ok(recipe.plan.clone()),
            None => Ok(Plan::of(&self.rules, &self.rules.layers[self.rules.layer_index(key)?])),
        }
    }
}
