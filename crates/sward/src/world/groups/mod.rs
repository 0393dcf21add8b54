//! Groups of instances that someone put there, and that a world owns.
//!
//! What stands in a group is the instances that it was added with, less those that play has marked,
//! plus those that play has planted. A save holds the play, so the level can change under it.

mod fitting;
mod held;
mod marks;
mod placed;
mod planting;
mod play;
mod reconciling;
mod warnings;

pub(super) use fitting::Shelved;
pub(super) use held::Held;
use held::{FirstInstances, Source};
pub(super) use marks::{Fate, Mark};
use placed::NAME_IS_TAKEN;
pub(super) use placed::followed;
pub use placed::{Placed, PlacedGroup};
pub(super) use play::{Dossier, GroupPlay, Origin, Planting, PutOn};
pub(super) use reconciling::Outdated;

use super::World;
use super::ledger::Key;
use crate::PlacedId;
use crate::base::check::Check;
use crate::{Anchor, Error, GroupDef, GroupState, Layers, Owner, Rules, Transform};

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
        let (source, holder) = (self.source_of(&placed), self.placed_named(&placed.name));
        let is_a_stand_in = |id: PlacedId| {
            source != Source::Play
                && self.placed.get(id.0).is_some_and(|old| old.source == Source::Save)
        };
        if holder.is_some_and(|id| !is_a_stand_in(id)) {
            let mut check = Check::default();
            check.about("placed", placed.subject()).error("name", NAME_IS_TAKEN);
            check.finish()?;
        }
        let anchor = self.anchor_of(None, &placed, &def)?;

        holder.into_iter().for_each(|id| self.release(id));
        let id = self.hold(Held::new(&placed, source));
        let transforms = std::mem::take(&mut placed.transforms);
        self.put_surveyed(id, transforms, summary, anchor);
        match source {
            Source::Play => self.begin_in_play(id),
            _ => self.begin_in_level(id),
        }
        if placed.saved || holder.is_some() {
            self.ledger.note(Key::Group(placed.name));
        }
        Ok(id)
    }

    fn anchor_of(
        &self,
        id: Option<PlacedId>,
        placed: &Placed,
        def: &GroupDef,
    ) -> Result<Anchor, Error> {
        let Placed { transforms, anchor, .. } = placed;
        let owner = id.map(Owner::Placed);
        placed.or_as_a_level(self.follow.anchor_for(owner, transforms, anchor, def.rule.mode))
    }

    fn begin_in_level(&mut self, id: PlacedId) {
        self.attach(id);
        let Some(held) = self.placed.get_mut(id.0).filter(|held| held.def.saved) else { return };
        self.shelved.remove(&held.def.name);
        self.dossiers.entry(held.def.name.clone()).and_modify(|all| all.level_is_removed = false);
        if held.play.is_none() {
            held.first = FirstInstances::Copied;
            self.play_mut(id);
        }
    }

    fn begin_in_play(&mut self, id: PlacedId) {
        let Some((held, state)) = self.held(id) else { return };
        let first = held.first_instances(state).into_iter();
        let first = first.map(|one| Planting::new(one, &self.ground)).collect();
        let origin = Origin::of(&held.def, Some(first));
        // Removals that have waited for a group of this name are its own.
        let mut plays = self.dossiers.get(&held.def.name).into_iter().flat_map(|all| &all.plays);
        let waiting = plays.position(|play| play.origin.is_none());
        if let Some(held) = self.placed.get_mut(id.0) {
            (held.play, held.first) = (waiting, FirstInstances::InPlay);
        }
        if let Some((_, _, play)) = self.play_mut(id) {
            play.origin = Some(origin);
        }
        self.reconcile_all(id);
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
            Some(held) if !new.saved => {
                new.transforms.iter().for_each(|one| _ = held.aside.remove(&one.id));
                held.claims.retain(|id, _| held.aside.contains_key(id));
                self.put_surveyed(id, new.transforms, summary, anchor);
                self.reconcile_all(id);
            }
            _ => self.refresh_saved(id, new.transforms, summary, anchor),
        }
        Ok(())
    }

    /// Removes a group, with all its instances. Unless it is [saved](Placed::saved), their removals
    /// stay for when it is added again.
    pub fn remove_placed(&mut self, id: PlacedId) -> Result<(), Error> {
        let held = self.placed.get(id.0).ok_or(Error::StaleId)?;
        let name = held.def.name.clone();
        if held.def.saved {
            if held.is_of_the_level() {
                self.dossiers.entry(name.clone()).or_default().level_is_removed = true;
                self.ledger.note(Key::Group(name.clone()));
            }
            self.drop_play(id);
        }
        match self.placed.get(id.0) {
            Some(held) if held.def.saved && held.is_of_the_level() => self.shelve(id),
            _ => self.release(id),
        }
        self.refit(&name);
        Ok(())
    }

    fn hold(&mut self, held: Held) -> PlacedId {
        let name = held.def.name.clone();
        let id = PlacedId(self.placed.insert(held));
        self.names.insert(name, id);
        id
    }

    /// Takes a group out of the world, and leaves its play as it is.
    fn release(&mut self, id: PlacedId) {
        if let Some(held) = self.placed.remove(id.0) {
            self.names.remove(&held.def.name);
            self.stream.solid_changes().add_everywhere();
            _ = self.follow.drop_group(Owner::Placed(id), &[]);
        }
    }

    fn held(&self, id: PlacedId) -> Option<(&Held, GroupState<'_>)> {
        self.placed.get(id.0).zip(self.follow.state_of(Owner::Placed(id)))
    }

    fn play_of(&self, held: &Held) -> Option<&GroupPlay> {
        self.dossiers.get(&held.def.name)?.plays.get(held.play?)
    }

    /// The group that shows one of the plays under a name, if any does.
    pub(super) fn group_showing(&self, name: &str, play: usize) -> Option<PlacedId> {
        self.placed_named(name)
            .filter(|id| self.placed.get(id.0).is_some_and(|it| it.play == Some(play)))
    }

    /// A placed group, or `None` if it has been removed.
    pub fn placed(&self, id: PlacedId) -> Option<PlacedGroup<'_>> {
        let (Held { def: Placed { name, mesh, .. }, transforms, .. }, state) = self.held(id)?;
        Some(PlacedGroup { name, mesh: self.rules.mesh(mesh)?, transforms, state })
    }

    /// The placed group whose id has this index, if there is one.
    pub(crate) fn placed_at(&self, index: usize) -> Option<PlacedId> {
        self.placed.at(index).map(|(handle, _)| PlacedId(handle))
    }

    /// Every placed group, in no particular order.
    pub fn placed_groups(&self) -> impl Iterator<Item = (PlacedId, PlacedGroup<'_>)> {
        let ids = self.placed.iter().map(|(handle, _)| PlacedId(handle));
        ids.filter_map(|id| Some((id, self.placed(id)?)))
    }

    /// The placed group with a name.
    pub fn placed_named(&self, name: &str) -> Option<PlacedId> {
        self.names.get(name).copied()
    }

    pub(super) fn placed_among(&self, layers: &Layers) -> impl Iterator<Item = PlacedId> {
        let chosen = self
            .placed
            .iter()
            .filter(|(_, Held { def, .. })| layers.holds(&def.name, def.collision));
        chosen.map(|(handle, _)| PlacedId(handle))
    }

    /// What each placed group would be under other rules.
    pub(super) fn placed_defs(&self, rules: &Rules) -> Result<Vec<(PlacedId, GroupDef)>, Error> {
        self.placed
            .iter()
            .map(|(handle, held)| Ok((PlacedId(handle), held.def.def(rules)?)))
            .collect()
    }
}
