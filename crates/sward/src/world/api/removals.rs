//! The calls that remove instances, and bring them back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::Check;
use crate::math::Rect;
use crate::scatter::{
    AreaPiece, CellSet, Plan, SurfaceRecipe, cell_identity, cells_in, hits_in, places_of,
    removed_cells_in,
};
use crate::{Area, Error, Layers, PlacedGroup, PlacedId, Simd, Transform, World, limits};

/// An instance that has been removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Removal<'a> {
    /// Its layer's key, or its placed group's name.
    pub layer: &'a str,
    /// Its id in that layer or group. Pass it to [`World::bring_back`].
    pub id: u64,
    /// The world X and Z at which it stood, or would have stood. On a surface, it is the middle of its
    /// cell, with the surface as it was added.
    pub position: [f64; 2],
}

/// # Removals
///
/// A removal lasts until you bring the instance back, whether or not the instance is resident or
/// grows at all. Nothing else grows in its place, and plants that avoided it do not come closer. In
/// a layer, a removal applies as long as the seed and the layer's key, pattern and spacing stay the
/// same. In a placed group, it goes with the group's name. In a row, it goes with the row's name and
/// spacing, and with the two points of the path between which the instance stands.
///
/// A resident batch is updated in the next tick, with a [`Hidden`](crate::FollowEvent::Hidden)
/// event, unless another change replaces the batch first. A placed group is updated during the
/// call, and gets that event in the next tick.
impl World {
    /// Removes one instance, such as a felled tree. `layer` is a layer's key or a placed group's
    /// name. If a placed group has no such id, it returns [`Error::StaleId`].
    pub fn remove(&mut self, layer: &str, id: u64) -> Result<(), Error> {
        self.timed(|world| world.set_removed(layer, id, true))
    }

    /// Takes back the removal of one instance. It shows again if the rules still grow it.
    pub fn bring_back(&mut self, layer: &str, id: u64) -> Result<(), Error> {
        self.timed(|world| world.set_removed(layer, id, false))
    }

    /// Removes everything that has its pivot in an area, including what other rules could grow in
    /// those cells. `layers` may name placed groups as well as layers.
    pub fn remove_in(&mut self, area: &Area, layers: &Layers) -> Result<(), Error> {
        self.timed(|world| world.set_removed_in(area, layers, true))
    }

    /// Brings back every removed instance that has its pivot in an area.
    pub fn bring_back_in(&mut self, area: &Area, layers: &Layers) -> Result<(), Error> {
        self.timed(|world| world.set_removed_in(area, layers, false))
    }

    /// Says whether an instance has been removed.
    pub fn is_removed(&self, layer: &str, id: u64) -> Result<bool, Error> {
        if self.rows.named(layer).is_some() {
            return Ok(self.felled_test(layer)(id));
        } else if let Some(group) = self.placed_named(layer) {
            return Ok(self.is_felled(group, id));
        }
        let plan = self.plan_of(layer)?;
        let (key, number) = CellSet::place(plan.lattice.cell_of(id));
        let cells = self.overlays.removed.get(plan.cell_identity, key);
        Ok(cells.is_some_and(|cells| cells.has(number)))
    }

    /// Lists every removal in the world's layers and placed groups. After
    /// [`remove_in`](Self::remove_in), this includes the cells in which nothing grew.
    pub fn removals(&self) -> impl Iterator<Item = Removal<'_>> {
        let scattered = self.rules.layers.iter().filter_map(|layer| {
            let sheet = self.overlays.removed.grid(cell_identity(self.rules.seed, layer))?;
            let (plan, mut keys) = (self.plan_of(layer.key()).ok()?, sheet.keys());
            keys.sort_unstable();
            let cells = keys.into_iter().filter_map(|key| Some(sheet.get(key)?.all_in(key)));
            Some(cells.flatten().map(move |cell| Removal {
                layer: layer.key(),
                id: plan.lattice.id_of(cell),
                position: plan.place_of_removal(cell),
            }))
        });
        let placed = self.names.iter().flat_map(|(layer, &group)| {
            self.felled_in(group).map(|one| Removal { layer, id: one.id, position: one.on_plane() })
        });
        let rows = self.rows.by_name.keys().filter_map(|name| Some(&self.rows.named(name)?.plan));
        let in_rows = rows.flat_map(|plan| {
            let layer = &plan.row.name;
            self.felled_in_row(plan).map(move |(id, position)| Removal { layer, id, position })
        });
        scattered.flatten().chain(placed).chain(in_rows)
    }

    fn set_removed(&mut self, layer: &str, id: u64, removed: bool) -> Result<(), Error> {
        if let Some(group) = self.placed_named(layer) {
            let has = |all: PlacedGroup<'_>| all.state.slot_of(id).is_some();
            let exists = self.placed(group).is_some_and(has) && self.rows.named(layer).is_none();
            if !exists && !self.is_removed(layer, id)? && self.spot_named(layer, id).is_none() {
                return Err(Error::StaleId);
            }
            self.fell(group, [id].into(), removed);
            return Ok(());
        }
        let (plan, mut cells) = (self.plan_of(layer)?, CellSet::default());
        let (key, number) = CellSet::place(plan.lattice.cell_of(id));
        cells.add(number);
        self.mark_cells(&plan, [(key, cells)], removed);
        Ok(())
    }

    fn set_removed_in(&mut self, area: &Area, layers: &Layers, removed: bool) -> Result<(), Error> {
        Check::run(|check| area.check(check))?;
        self.check_path_exists(area.path_name())?;
        self.check_names(layers)?;
        let pieces = AreaPiece::all(area, &self.overlays.paths);
        let chosen = self.rules.layers.iter().filter(|layer| layers.contains(layer));
        let plans = chosen.map(|layer| self.plan_of(layer.key())).collect::<Result<Vec<_>, _>>()?;
        let (on_surfaces, plans): (Vec<_>, Vec<_>) =
            plans.into_iter().partition(|it| it.on_surfaces.is_some());
        let on_surfaces = on_surfaces
            .iter()
            .map(|plan| Ok((plan, self.cells_on_surfaces(plan, &pieces, removed)?)));
        let on_surfaces = on_surfaces.collect::<Result<Vec<_>, Error>>()?;
        let ground = self.ground.clone();
        let footprint = |plan: &Plan, piece: &AreaPiece| {
            plan.cells_in(&ground, &piece.bounds().intersection(&Rect::WORLD)?)
        };
        let sizes =
            plans.iter().flat_map(|plan| pieces.iter().filter_map(|piece| footprint(plan, piece)));
        let cells: f64 = sizes.map(|cells| cells.size()).map(|[x, z]| x as f64 * z as f64).sum();
        let most = limits::REMOVAL_CELLS;
        if removed && cells > most {
            let cause =
                format!("the area spans about {cells:.1e} cells, but the limit is {most:e}");
            return Check::refuse("area", format!("{cause}; use a keep-out"));
        }

        for plan in &plans {
            let mut found = BTreeMap::new();
            for piece in &pieces {
                let Some(cells) = footprint(plan, piece) else { continue };
                if removed {
                    cells_in(plan, piece, cells, &mut found);
                } else if let Some(sheet) = self.overlays.removed.grid(plan.cell_identity) {
                    removed_cells_in(plan, piece, sheet, cells, &mut found);
                }
            }
            self.mark_cells(plan, found, removed);
        }
        on_surfaces.into_iter().for_each(|(plan, found)| self.mark_cells(plan, found, removed));
        for (group, ids) in self.placed_in(&pieces, layers, !removed) {
            self.fell(group, ids, removed);
        }
        Ok(())
    }

    /// Finds the ids of a layer on surfaces that are in an area, in order to remove them or else to bring
    /// them back.
    fn cells_on_surfaces(
        &self,
        plan: &Plan,
        pieces: &[AreaPiece],
        to_remove: bool,
    ) -> Result<BTreeMap<[i32; 2], CellSet>, Error> {
        let (overlays, mut found) = (self.settled_overlays(), BTreeMap::<_, CellSet>::new());
        let recipe = SurfaceRecipe { plan, overlays: &overlays, simd: Simd::best() };
        let mut add = |id| {
            let (key, number) = CellSet::place(plan.lattice.cell_of(id));
            found.entry(key).or_default().add(number);
        };
        if to_remove {
            return pieces
                .iter()
                .try_for_each(|it| hits_in(recipe, it.bounds()).map(|all| it.select(all, &mut add)))
                .map(|()| found);
        }
        let removals = self.removals().filter(|one| one.layer == plan.layer.key());
        let places = places_of(recipe, removals.map(|one| (one.id, one.position)).collect());
        pieces.iter().for_each(|piece| {
            piece.select(places.iter().map(|(&id, &place)| (id, place)), &mut add)
        });
        Ok(found)
    }

    /// Finds the placed instances that have their pivots in an area: the removed ones, or the others.
    fn placed_in(
        &self,
        pieces: &[AreaPiece],
        layers: &Layers,
        are_removed: bool,
    ) -> BTreeMap<PlacedId, BTreeSet<u64>> {
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        let point = |one: &Transform| (one.id, one.on_plane());
        for piece in pieces {
            let mut add = |group, near: Vec<_>| {
                piece.select(near, |id| _ = found.entry(group).or_default().insert(id));
            };
            if are_removed {
                for group in self.placed_among(layers) {
                    match self.placed.get(group.0).and_then(|owned| owned.row()) {
                        Some(plan) => add(group, self.felled_in_row(plan).collect()),
                        None => add(group, self.felled_in(group).map(point).collect()),
                    }
                }
                continue;
            }
            for spots in self.runs.near(&piece.bounds()).map(|run| self.spots_of(run, layers)) {
                let points = spots.iter().map(|one| point(&one.spot.transform)).collect();
                spots.first().inspect(|first| add(first.group, points));
            }
            let bounds = piece.bounds();
            let near = self.placed_near(&bounds, layers);
            for (id, group) in near.filter(|(_, group)| group.row.is_none()) {
                let mut near = Vec::new();
                group
                    .state
                    .visit_in(group.transforms, &piece.bounds(), |one| near.push(point(one)));
                add(id, near);
            }
        }
        found
    }

    /// Removes some cells of a layer's chunks, or brings them back.
    fn mark_cells(
        &mut self,
        plan: &Plan,
        chunks: impl IntoIterator<Item = ([i32; 2], CellSet)>,
        removed: bool,
    ) {
        let (identity, now) = (plan.cell_identity, self.clock.now());
        for (key, cells) in chunks {
            let old = self.overlays.removed.get(identity, key).copied().unwrap_or_default();
            let new = if removed { old.union(&cells) } else { old.difference(&cells) };
            if new != old {
                let new = (!new.is_empty()).then_some(new);
                self.overlays.removed.set(identity, plan.layer.key(), key, new);
                self.delta_log.note_cells(identity, key, &cells);
                self.stream.set_removals(&self.overlays, identity, [key].into_iter(), now);
            }
        }
        self.preserved.hexagonal.insert(identity, plan.lattice.hex);
    }

    /// The plan of the layer with a key, whether or not the layer is enabled.
    fn plan_of(&self, key: &str) -> Result<Arc<Plan>, Error> {
        let on_the_ground = self.stream.recipe_of(key).map(|(_, recipe)| &recipe.plan);
        match on_the_ground.or_else(|| Some(self.stream.on_surfaces.plan_of(key)?.1)) {
            Some(plan) => Ok(plan.clone()),
            None => Ok(Plan::of(&self.rules, &self.rules.layers[self.rules.layer_index(key)?])),
        }
    }
}
