//! The calls that add, change and remove placed groups.

use std::collections::BTreeSet;

use crate::base::Check;
use crate::follow::{Anchored, Report};
use crate::math::Rect;
use crate::scatter::Stance;
use crate::world::{AddedBy, OwnedGroup, Planting, RecordKey, SyncScope};
use crate::{
    Anchor, Error, FollowEvent, Owner, Placed, PlacedGroup, PlacedId, PreparedGroup, Transform,
    World, limits,
};

/// # Placed groups and planting
///
/// A placed group follows the ground everywhere, with or without a viewer. Its changes are reported
/// in [`follow_events`](Self::follow_events).
impl World {
    /// Adds a group, which the world then owns. Instances that were [removed](Self::remove) earlier
    /// under the group's name are left out.
    ///
    /// A group that you add before play has changed anything counts as part of the level. A
    /// [load](Self::load) keeps such a group, and applies the saved plantings and removals to it. A
    /// group that you add later counts as play, so a load replaces it. The exceptions are a group
    /// that is not [`saved`](Placed::saved), and one that the loaded save knows as part of the
    /// level.
    ///
    /// The call sorts and indexes the instances, which takes tens of milliseconds for a million. To
    /// keep that out of a frame, use [`add_prepared`](Self::add_prepared).
    pub fn add_placed(&mut self, placed: Placed) -> Result<PlacedId, Error> {
        let ((def, summary), added_by) = (placed.checked(&self.rules)?, self.added_by(&placed));
        self.check_name_is_free(&placed, added_by)?;
        if placed.on_ground && placed.saved {
            let id = self.add_placed(placed.with_heights(&self.rules, &self.ground)?)?;
            self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
            return Ok(id);
        } else if let Some(mesh) = self.rules.mesh(&placed.mesh).filter(|_| placed.on_ground) {
            let stance = Stance::of(mesh);
            let group =
                PreparedGroup::on_ground(placed, |one| stance.stand(one, &self.ground).ok());
            return Ok(self.install_group(group?, added_by));
        }
        let anchor = self.anchor_of(None, &placed, &def)?;
        Ok(self.install_group(PreparedGroup::of(placed, summary, anchor), added_by))
    }

    /// Adds a group that has been prepared, perhaps on another thread. It counts as part of the
    /// level, whenever you add it.
    ///
    /// The call's time does not depend on the group's size, but only on how many of its instances
    /// play has removed or planted. A large group should not be [`saved`](Placed::saved): the next
    /// delta would contain all of it, and it would be compared with the copy in a loaded save.
    /// A group that is [`on_ground`](Placed::on_ground) adds about a microsecond for 100 instances.
    pub fn add_prepared(&mut self, group: PreparedGroup) -> Result<PlacedId, Error> {
        let added_by = AddedBy::Level { added_at: None };
        group.def.def(&self.rules)?;
        self.check_name_is_free(&group.def, added_by)?;
        Ok(self.timed(|world| world.install_group(group, added_by)))
    }

    /// Sets whether each instance of a group that moves with the ground gets a
    /// [`Moved`](crate::FollowEvent::Moved) event, as it does at first. The [draw
    /// layer](crate::draw), the dirty ranges, the colliders and the other events do not need them,
    /// and following is faster without.
    pub fn set_moved_events(&mut self, group: PlacedId, is_on: bool) -> Result<(), Error> {
        self.follow.set_moved_events(group, is_on).then_some(()).ok_or(Error::StaleId)
    }

    /// Removes a group with all its instances. If the group is not [saved](Placed::saved), its
    /// removals are kept, and apply again when you add a group of the same name.
    pub fn remove_placed(&mut self, id: PlacedId) -> Result<(), Error> {
        let owned = self.placed.get(id.0).ok_or(Error::StaleId)?;
        owned.check_is_no_row()?;
        let name = owned.def.name.clone();
        if owned.def.saved {
            if owned.is_of_the_level() {
                self.histories.get_or_default(&name).level_is_removed = true;
                self.delta_log.note(RecordKey::Group(name.clone()));
            }
            self.drop_play(id);
        }
        match self.placed.get(id.0) {
            Some(owned) if owned.def.saved && owned.is_of_the_level() => self.stash(id),
            _ => self.delete_group(id),
        }
        self.match_group(&name, Report::WholeGroup);
        Ok(())
    }

    /// Gives a group a new list of instances. An instance that is exactly as the world has it,
    /// shown or hidden, is left alone. `anchor` says which ground the others were put on. In a
    /// [saved](Placed::saved) group, the difference counts as play. For a group that is not saved
    /// and is [`on_ground`](Placed::on_ground), pass all its instances, including those whose ground
    /// is not loaded.
    ///
    /// The call takes time in proportion to the size of the whole group. [`plant`](Self::plant),
    /// [`uproot`](Self::uproot) and [`remove`](Self::remove) do not.
    pub fn refresh_placed(
        &mut self,
        id: PlacedId,
        transforms: Vec<Transform>,
        anchor: &Anchor,
    ) -> Result<(), Error> {
        let old = self.placed.get(id.0).ok_or(Error::StaleId)?;
        old.check_is_no_row()?;
        let new = Placed { transforms, anchor: anchor.clone(), ..old.def.clone() };
        let (def, summary) = new.checked(&self.rules)?;
        if new.on_ground {
            self.refresh_on_ground(id, new.transforms);
            return Ok(());
        }
        let anchor = self.anchor_of(Some(id), &new, &def)?;
        match self.placed.get_mut(id.0) {
            Some(owned) if !new.saved => {
                new.transforms.iter().for_each(|one| _ = owned.withheld.remove(&one.id));
                owned.marked.retain(|id, _| owned.withheld.contains_key(id));
                self.refresh_transforms(id, new.transforms, summary, &anchor);
                self.sync_whole_group(id, Report::WholeGroup);
            }
            _ => self.refresh_saved(id, new.transforms, summary, anchor),
        }
        Ok(())
    }

    /// Returns a placed group, or `None` if it has been removed.
    pub fn placed(&self, id: PlacedId) -> Option<PlacedGroup<'_>> {
        let (owned @ OwnedGroup { def, transforms, .. }, state) = self.with_state(id)?;
        let mesh = self.rules.mesh(&def.mesh)?;
        Some(PlacedGroup { name: &def.name, mesh, row: owned.row(), transforms, state })
    }

    /// Finds a placed group's id by its name. For a row, it is the first of its
    /// [groups](Self::row_groups).
    pub fn placed_named(&self, name: &str) -> Option<PlacedId> {
        self.names.get(name).or_else(|| self.row_groups(name).first()).copied()
    }

    /// Lists every placed group, including those of rows, in no particular order.
    pub fn placed_groups(&self) -> impl Iterator<Item = (PlacedId, PlacedGroup<'_>)> {
        let ids = self.placed.iter().map(|(handle, _)| PlacedId(handle));
        ids.filter_map(|id| Some((id, self.placed(id)?)))
    }

    /// Adds instances to a [saved](Placed::saved) group, at the heights that you give. They count
    /// as put on the current ground, and follow later edits. The mesh's `sink` does not apply.
    ///
    /// An instance with an id that the group already has replaces the old one, even if that was
    /// removed. Each new instance that shows gets a [`Restored`](crate::FollowEvent::Restored)
    /// event.
    pub fn plant(&mut self, group: PlacedId, transforms: &[Transform]) -> Result<(), Error> {
        self.timed(|world| world.add_plantings(group, transforms))
    }

    fn add_plantings(&mut self, group: PlacedId, transforms: &[Transform]) -> Result<(), Error> {
        let owned = self.placed.get(group.0).ok_or(Error::StaleId)?;
        owned.def.check_is_saved()?;
        let anchor = Anchor::on_current(&self.ground, transforms)?;
        let total = owned.transforms.len() + transforms.len();
        Check::run(|check| check.count("transforms", total, limits::GROUP_INSTANCES))?;
        let ids = BTreeSet::from_iter(transforms.iter().map(|transform| transform.id));
        let marks = self.mark_uprooted(group, &ids);
        for one in Anchored::all(transforms.to_vec(), anchor) {
            self.set_planting(group, one.transform.id, Some(Planting::new(one, &self.ground)));
            self.set_felled(group, one.transform.id, false);
        }
        let scope =
            SyncScope { marks, plantings: ids.clone(), planted: ids, ..SyncScope::default() };
        self.sync_group(group, scope, Report::EachInstance);
        Ok(())
    }

    /// Does the same as [`plant`](Self::plant), but ignores each Y and puts the pivot exactly on
    /// the current ground. The call fails if any instance has no ground under it.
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

    /// Deletes instances from a [saved](Placed::saved) group permanently. Unlike instances that are
    /// [removed](Self::remove), they cannot be brought back, and those that were planted take no
    /// more room in a save. Each that was shown gets a [`Hidden`](crate::FollowEvent::Hidden) event.
    pub fn uproot(&mut self, group: PlacedId, ids: &[u64]) -> Result<(), Error> {
        self.timed(|world| world.delete_instances(group, ids))
    }

    fn delete_instances(&mut self, group: PlacedId, ids: &[u64]) -> Result<(), Error> {
        self.placed.get(group.0).ok_or(Error::StaleId)?.def.check_is_saved()?;
        let ids = BTreeSet::from_iter(ids.iter().copied());
        let marks = self.mark_uprooted(group, &ids);
        for &id in &ids {
            self.set_planting(group, id, None);
            self.set_felled(group, id, false);
        }
        let scope = SyncScope { marks, plantings: ids, ..SyncScope::default() };
        self.sync_group(group, scope, Report::EachInstance);
        self.drop_empty_play(group);
        Ok(())
    }
}
