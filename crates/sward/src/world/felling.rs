//! Removing instances, and bringing them back.

use std::collections::BTreeMap;

use super::World;
use super::saving::Key;
use crate::check::Check;
use crate::rect::Rect;
use crate::scatter::{Cells, Piece, Plan, cells_in, removed_cells_in};
use crate::{Area, Error, Layers, limits};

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
        if self.placed_named(layer).is_some() {
            return Ok(self.felled.get(layer).is_some_and(|felled| felled.ids.contains(&id)));
        }
        let plan = self.stream.live.plan_of(layer)?;
        let (key, number) = Cells::place(plan.lattice.cell_of(id));
        Ok(self
            .stream
            .live
            .site
            .removed
            .get(plan.cell_identity, key)
            .is_some_and(|cells| cells.has(number)))
    }

    fn set_removed(&mut self, layer: &str, id: u64, removed: bool) -> Result<(), Error> {
        if self.placed_named(layer).is_some() {
            self.set_placed_removed(layer, [(id, removed)]);
            return Ok(());
        }
        let (plan, mut cells) = (self.stream.live.plan_of(layer)?, Cells::default());
        let (key, number) = Cells::place(plan.lattice.cell_of(id));
        cells.add(number);
        self.mark_cells(&plan, [(key, cells)].into(), removed);
        Ok(())
    }

    fn set_removed_in(&mut self, area: &Area, layers: &Layers, removed: bool) -> Result<(), Error> {
        let mut check = Check::default();
        area.check(&mut check);
        check.finish()?;
        self.check_names(layers)?;
        let (pieces, live) = (Piece::all(area), &self.stream.live);
        let chosen = live.rules.layers.iter().filter(|layer| layers.contains(layer));
        let plans = chosen.map(|layer| live.plan_of(layer.key())).collect::<Result<Vec<_>, _>>()?;
        let ground = self.ground.clone();
        let footprint = |plan: &Plan, piece: &Piece| {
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
                } else if let Some(sheet) = self.stream.live.site.removed.sheet(plan.cell_identity)
                {
                    removed_cells_in(plan, piece, (sheet, cells), &mut found);
                }
            }
            self.mark_cells(plan, found, removed);
        }
        for id in self.placed_among(layers).collect::<Vec<_>>() {
            let Some(group) = self.placed(id) else { continue };
            let (name, mut ids) = (group.name().to_owned(), Vec::new());
            let aside = self.felled.get(&name).into_iter().flat_map(|felled| felled.aside.values());
            let all = group.state.owned().iter().chain(aside.map(|(transform, _)| transform));
            for piece in &pieces {
                piece.select(
                    all.clone().map(|transform| (transform.id, transform.on_plane())),
                    |id| ids.push((id, removed)),
                );
            }
            self.set_placed_removed(&name, ids);
        }
        Ok(())
    }

    fn mark_cells(&mut self, plan: &Plan, chunks: BTreeMap<[i32; 2], Cells>, removed: bool) {
        let (owner, site) = ((plan.cell_identity, plan.layer.key()), &self.stream.live.site);
        let change = |(key, cells): (_, Cells)| {
            let old = site.removed.get(owner.0, key).copied();
            Some((key, old.unwrap_or_default().with(&cells, removed)))
                .filter(|(_, new)| *new != old)
        };
        let changes: Vec<_> = chunks.into_iter().filter_map(change).collect();
        changes.iter().for_each(|&(key, _)| self.ledger.note(Key::Cells(owner.0, key)));
        self.stream.set_removed(owner, changes, self.clock.now());
    }
}
