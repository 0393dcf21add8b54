//! Adds placed groups to the world, finds them, and deletes them.

use std::sync::Arc;

use crate::base::Check;
use crate::follow::Report;
use crate::math::FixedRect;
use crate::world::{
    AddedBy, FirstInstances, GroupPlay, LevelInstances, NAME_IS_TAKEN, Origin, OwnedGroup,
    RecordKey,
};
use crate::{
    Anchor, Error, FollowEvent, GroupDef, GroupState, Layers, Owner, Placed, PlacedId,
    PreparedGroup, Rules, World,
};

impl World {
    /// Works out the anchor for a group's transforms. `id` is `None` for a new group.
    pub(crate) fn anchor_of(
        &self,
        id: Option<PlacedId>,
        placed: &Placed,
        def: &GroupDef,
    ) -> Result<Anchor, Error> {
        let Placed { transforms, anchor, .. } = placed;
        let owner = id.map(Owner::Placed);
        placed.or_as_a_level(self.follow.anchor_for(owner, transforms, anchor, def.rule.mode))
    }

    /// Adds a group whose definition and name have been checked, in place of any that a save has
    /// created with that name.
    pub(crate) fn install_group(&mut self, prepared: PreparedGroup, added_by: AddedBy) -> PlacedId {
        let PreparedGroup { def, indexed, given, runs, waiting } = prepared;
        let holder = self.placed_named(&def.name);
        holder.into_iter().for_each(|id| self.delete_group(id));
        let id =
            self.insert_group(OwnedGroup { withheld: waiting, ..OwnedGroup::new(&def, added_by) });
        self.set_indexed(id, indexed);
        if runs.is_some() {
            // Its instances are not as the host has passed them.
            self.follow.queue_event(FollowEvent::Replaced(Owner::Placed(id)));
        }
        self.update_footing(id, runs);
        match given {
            Some(given) if added_by == AddedBy::Play => self.begin_in_play(id, &given),
            Some(given) => self.begin_in_level(id, given),
            None => self.attach(id, Report::WholeGroup),
        }
        if def.saved || holder.is_some() {
            self.delta_log.note(RecordKey::Group(def.name));
        }
        id
    }

    /// Fails if a group has the name already, unless a save created it for want of the level's.
    pub(crate) fn check_name_is_free(
        &self,
        placed: &Placed,
        added_by: AddedBy,
    ) -> Result<(), Error> {
        let holder = self.placed_named(&placed.name).and_then(|id| self.placed.get(id.0));
        let mut check = Check::default();
        if holder.is_some_and(|old| added_by == AddedBy::Play || old.added_by != AddedBy::Save) {
            check.about("placed", placed.subject()).error("name", NAME_IS_TAKEN);
        }
        check.finish()
    }

    /// Finishes adding a saved group that is part of the level, by applying any saved play to it.
    fn begin_in_level(&mut self, id: PlacedId, given: LevelInstances) {
        self.attach(id, Report::WholeGroup);
        let Some(owned) = self.placed.get_mut(id.0) else { return };
        self.stashed.remove(&owned.def.name);
        if let Some(history) = self.histories.get_mut(&owned.def.name) {
            history.level_is_removed = false;
        }
        if owned.play.is_none() {
            owned.first = FirstInstances::Copied;
            if let Some((_, _, play)) = self.play_mut(id) {
                play.copied = Some(Arc::new(given));
            }
        }
    }

    /// Finishes adding a group during play, by copying its instances into its history.
    fn begin_in_play(&mut self, id: PlacedId, given: &LevelInstances) {
        let Some(owned) = self.placed.get(id.0) else { return };
        let origin = Origin::of(&owned.def, Some(given.plantings(&self.ground)));
        // Removals that were saved for a group of this name apply to this one.
        let waiting = self.plays_of(&owned.def.name).iter().position(|play| play.origin.is_none());
        if let Some(owned) = self.placed.get_mut(id.0) {
            (owned.play, owned.first) = (waiting, FirstInstances::InPlay);
        }
        if let Some((_, _, play)) = self.play_mut(id) {
            play.origin = Some(origin);
        }
        self.sync_whole_group(id, Report::WholeGroup);
    }

    pub(crate) fn insert_group(&mut self, owned: OwnedGroup) -> PlacedId {
        let name = owned.def.name.clone();
        let id = PlacedId(self.placed.insert(owned));
        self.learn_group_name(&name);
        self.names.insert(name, id);
        self.placed_index.insert(id, &FixedRect::default());
        id
    }

    /// Takes a group out of the world, and keeps its history.
    pub(crate) fn delete_group(&mut self, id: PlacedId) {
        self.note_all_solids_of(id);
        self.update_footing(id, Some(Vec::new()));
        if let Some(owned) = self.placed.remove(id.0) {
            if owned.row().is_none() {
                self.names.remove(&owned.def.name);
            }
            self.placed_index.remove(id, &owned.extent);
            _ = self.follow.drop_group(Owner::Placed(id), &[]);
        }
    }

    pub(crate) fn with_state(&self, id: PlacedId) -> Option<(&OwnedGroup, GroupState<'_>)> {
        self.placed.get(id.0).zip(self.follow.state_of(Owner::Placed(id)))
    }

    pub(crate) fn play_of(&self, owned: &OwnedGroup) -> Option<&GroupPlay> {
        self.plays_of(&owned.def.name).get(owned.play?)
    }

    /// The plays in a group name's history. It is empty if the name has no history.
    pub(super) fn plays_of(&self, name: &str) -> &[GroupPlay] {
        self.histories.get(name).map_or(&[], |history| &history.plays)
    }

    /// Returns the group that shows one of the plays in a name's history, if there is one.
    pub(crate) fn group_showing(&self, name: &str, play: usize) -> Option<PlacedId> {
        self.placed_named(name)
            .filter(|id| self.placed.get(id.0).is_some_and(|it| it.play == Some(play)))
    }

    /// The placed group whose id has this index, if there is one.
    pub(crate) fn placed_at(&self, index: usize) -> Option<PlacedId> {
        self.placed.at(index).map(|(handle, _)| PlacedId(handle))
    }

    pub(crate) fn placed_among(&self, layers: &Layers) -> impl Iterator<Item = PlacedId> {
        let all = self.placed.iter().map(|(handle, owned)| (PlacedId(handle), &owned.def));
        all.filter(|(_, def)| layers.includes(&def.name, def.collision)).map(|(id, _)| id)
    }

    /// Fails if other rules would not allow one of the placed groups.
    pub(crate) fn check_groups_fit(&self, rules: &Rules) -> Result<(), Error> {
        let mut own = self.placed.iter().filter(|(_, owned)| owned.row().is_none());
        own.try_for_each(|(_, owned)| owned.def.def(rules).map(drop))
    }

    /// Makes the rows and the placed groups agree with new rules.
    pub(crate) fn redefine_groups(&mut self) {
        self.update_rows(|_| true);
        self.placed.handles().into_iter().for_each(|handle| self.redefine_group(PlacedId(handle)));
        self.restore_groups();
    }

    pub(super) fn redefine_group(&mut self, id: PlacedId) {
        self.follow_def(id).inspect(|def| self.follow.redefine_placed(id, def));
        self.update_extent(id);
        self.update_footing(id, None);
    }

    /// Returns the settings with which a group is followed under the current rules.
    pub(crate) fn follow_def(&self, id: PlacedId) -> Option<GroupDef> {
        let Placed { follow, mesh, .. } = &self.placed.get(id.0)?.def;
        Some(GroupDef::for_mesh(&self.rules.follow, follow, self.rules.mesh(mesh)?))
    }
}
