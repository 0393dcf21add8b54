//! The calls that add, change and remove placed groups.

use std::collections::BTreeSet;

use crate::base::check::Check;
use crate::math::rect::Rect;
use crate::world::groups::syncing::SyncScope;
use crate::world::placed::NAME_IS_TAKEN;
use crate::world::play::delta_log::RecordKey;
use crate::world::play::group_history::{Anchored, Planting};
use crate::world::play::owned_group::{AddedBy, OwnedGroup};
use crate::{Anchor, Error, Placed, PlacedGroup, PlacedId, Transform, World, limits};

/// # Placed groups
///
/// They are followed everywhere, with or without a viewer, and told of in
/// [`follow_events`](Self::follow_events).
impl World {
    /// Takes over a group. Its instances that have been [removed](Self::remove) are left out.
    ///
    /// A group that is added before play has changed anything is the level's: a [load](Self::load)
    /// keeps it as it is, and puts what was planted and removed in it on top. One that is added later
    /// comes of play, unless it is not [`saved`](Placed::saved) or the loaded save knows it as the
    /// level's.
    pub fn add_placed(&mut self, mut placed: Placed) -> Result<PlacedId, Error> {
        let (def, summary) = placed.checked(&self.rules)?;
        let (added_by, holder) = (self.added_by(&placed), self.placed_named(&placed.name));
        let is_from_a_save = |id: PlacedId| {
            added_by != AddedBy::Play
                && self.placed.get(id.0).is_some_and(|old| old.added_by == AddedBy::Save)
        };
        if holder.is_some_and(|id| !is_from_a_save(id)) {
            let mut check = Check::default();
            check.about("placed", placed.subject()).error("name", NAME_IS_TAKEN);
            check.finish()?;
        }
        let anchor = self.anchor_of(None, &placed, &def)?;

        holder.into_iter().for_each(|id| self.delete_group(id));
        let id = self.insert_group(OwnedGroup::new(&placed, added_by));
        let transforms = std::mem::take(&mut placed.transforms);
        self.set_summarized(id, transforms, summary, anchor);
        match added_by {
            AddedBy::Play => self.begin_in_play(id),
            _ => self.begin_in_level(id),
        }
        if placed.saved || holder.is_some() {
            self.delta_log.note(RecordKey::Group(placed.name));
        }
        Ok(id)
    }

    /// Removes a group, with all its instances. Unless it is [saved](Placed::saved), their removals
    /// stay for when it is added again.
    pub fn remove_placed(&mut self, id: PlacedId) -> Result<(), Error> {
        let owned = self.placed.get(id.0).ok_or(Error::StaleId)?;
        let name = owned.def.name.clone();
        if owned.def.saved {
            if owned.is_of_the_level() {
                self.histories.entry(name.clone()).or_default().level_is_removed = true;
                self.delta_log.note(RecordKey::Group(name.clone()));
            }
            self.drop_play(id);
        }
        match self.placed.get(id.0) {
            Some(owned) if owned.def.saved && owned.is_of_the_level() => self.stash(id),
            _ => self.delete_group(id),
        }
        self.match_group(&name);
        Ok(())
    }

    /// Gives a group other instances. Those that are as the world has them now, shown or hidden,
    /// are untouched, and `anchor` is for the others. In a saved group, the difference counts as play.
    pub fn refresh_placed(
        &mut self,
        id: PlacedId,
        transforms: Vec<Transform>,
        anchor: &Anchor,
    ) -> Result<(), Error> {
        let old = &self.placed.get(id.0).ok_or(Error::StaleId)?.def;
        let new = Placed { transforms, anchor: anchor.clone(), ..old.clone() };
        let (def, summary) = new.checked(&self.rules)?;
        let anchor = self.anchor_of(Some(id), &new, &def)?;
        match self.placed.get_mut(id.0) {
            Some(owned) if !new.saved => {
                new.transforms.iter().for_each(|one| _ = owned.withheld.remove(&one.id));
                owned.marked.retain(|id, _| owned.withheld.contains_key(id));
                self.set_summarized(id, new.transforms, summary, anchor);
                self.sync_whole_group(id);
            }
            _ => self.refresh_saved(id, new.transforms, summary, anchor),
        }
        Ok(())
    }

    /// A placed group, or `None` if it has been removed.
    pub fn placed(&self, id: PlacedId) -> Option<PlacedGroup<'_>> {
        let (OwnedGroup { def: Placed { name, mesh, .. }, transforms, .. }, state) =
            self.with_state(id)?;
        Some(PlacedGroup { name, mesh: self.rules.mesh(mesh)?, transforms, state })
    }

    /// The placed group with a name.
    pub fn placed_named(&self, name: &str) -> Option<PlacedId> {
        self.names.get(name).copied()
    }

    /// Every placed group, in no particular order.
    pub fn placed_groups(&self) -> impl Iterator<Item = (PlacedId, PlacedGroup<'_>)> {
        let ids = self.placed.iter().map(|(handle, _)| PlacedId(handle));
        ids.filter_map(|id| Some((id, self.placed(id)?)))
    }

    /// Adds instances to a placed group, at the heights that they are given. They follow the ground
    /// from how it is now. One with an id that the group has takes that one's place, even if that was
    /// removed. The mesh's `sink` does not apply. It reads the whole group.
    pub fn plant(&mut self, group: PlacedId, transforms: &[Transform]) -> Result<(), Error> {
        let owned = self.placed.get(group.0).ok_or(Error::StaleId)?;
        owned.def.check_is_saved()?;
        let anchor = Anchor::on_current(&self.ground, transforms)?;
        let mut check = Check::default();
        check.count(
            "transforms",
            owned.transforms.len() + transforms.len(),
            limits::GROUP_INSTANCES,
        );
        check.finish()?;
        let ids = BTreeSet::from_iter(transforms.iter().map(|transform| transform.id));
        let marks = self.mark_uprooted(group, &ids);
        for one in Anchored::all(transforms.to_vec(), anchor) {
            self.set_planting(group, one.transform.id, Some(Planting::new(one, &self.ground)));
            self.set_felled(group, one.transform.id, false);
        }
        self.sync_group(group, SyncScope { marks, plantings: ids, ..SyncScope::default() });
        Ok(())
    }

    /// [`plant`](Self::plant), with each pivot on the ground at its X and Z, whatever its Y. Nothing
    /// is sunk. It is refused if one has no ground under it.
    ///
    /// ```
    /// # use sward::*;
    /// # let mut rules = Rules::new(7);
    /// # rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
    /// let mut world = World::new(rules, Ground::flat(Default::default(), 10.0)?, WorldDef::default())?;
    /// let garden = world.add_placed(Placed::new("garden", "pine", Vec::new()))?;
    /// world.plant_on_ground(garden, &[Transform::new(0, [3.0, 0.0, 4.0])])?;
    /// assert_eq!(world.placed(garden).unwrap().shown()[0].position, [3.0, 10.0, 4.0]);
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn plant_on_ground(
        &mut self,
        group: PlacedId,
        transforms: &[Transform],
    ) -> Result<(), Error> {
        let (mut transforms, mut check) = (transforms.to_vec(), Check::default());
        for Transform { id, position: [x, y, z], .. } in &mut transforms {
            check.coordinates("transforms", &[*x, *z]);
            check.finish()?;
            match self.ground.sample([*x, *z]) {
                Some(ground) => *y = ground.height.into(),
                None if !self.ground.is_loaded_in(&Rect::point([*x, *z])) => {
                    return Err(Error::MissingGround);
                }
                None => {
                    check.error("transforms", format!("instance {id} has no ground at {x},{z}"))
                }
            }
        }
        check.finish().and_then(|()| self.plant(group, &transforms))
    }

    /// Takes instances out of a placed group for good: unlike those that are [removed](Self::remove),
    /// they cannot be brought back. What was planted then takes no room in a save. It reads the whole
    /// group.
    pub fn uproot(&mut self, group: PlacedId, ids: &[u64]) -> Result<(), Error> {
        self.placed.get(group.0).ok_or(Error::StaleId)?.def.check_is_saved()?;
        let ids = BTreeSet::from_iter(ids.iter().copied());
        let marks = self.mark_uprooted(group, &ids);
        for &id in &ids {
            self.set_planting(group, id, None);
            self.set_felled(group, id, false);
        }
        self.sync_group(group, SyncScope { marks, plantings: ids, ..SyncScope::default() });
        self.drop_empty_play(group);
        Ok(())
    }
}
