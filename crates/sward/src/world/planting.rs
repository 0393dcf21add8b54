//! Changing some instances of a placed group, and leaving the others as they stand.

use std::collections::{BTreeMap, BTreeSet};

use super::World;
use super::saving::Key;
use crate::follow::Survey;
use crate::{Anchor, Error, FollowEvent, Owner, PlacedId, Transform};

/// An instance as it was put there, with the bits of the ground that it was put on, unless that
/// was as authored.
pub(super) type Planted = (Transform, Option<[u32; 3]>);

/// What has been removed from the placed group with one name.
#[derive(Default)]
pub(super) struct Felled {
    pub(super) ids: BTreeSet<u64>,
    /// The group's instances that have those.
    pub(super) aside: BTreeMap<u64, Planted>,
}

pub(super) fn with_footings(
    (transforms, anchor): (Vec<Transform>, Anchor),
) -> impl Iterator<Item = Planted> {
    transforms.into_iter().map(move |transform| {
        (transform, anchor.footing(&transform).map(|parts| parts.map(f32::to_bits)))
    })
}

pub(super) fn anchor_of<'a>(planted: impl IntoIterator<Item = &'a Planted>) -> Anchor {
    Anchor::from_footings(
        planted
            .into_iter()
            .filter_map(|&(transform, footing)| Some((transform, footing?.map(f32::from_bits))))
            .collect(),
    )
}

impl World {
    /// Adds instances to a placed group, standing on the ground as it is now. One with an id that
    /// the group has takes that one's place, even if that was removed. It reads the whole group.
    pub fn plant(&mut self, group: PlacedId, transforms: &[Transform]) -> Result<(), Error> {
        let placed = self.placed.get(group.0).ok_or(Error::StaleId)?;
        placed.check_is_saved()?;
        let (name, anchor) = (placed.name.clone(), Anchor::on_current(&self.ground, transforms)?);
        let mut check = crate::check::Check::default();
        let count = self.placed(group).map_or(0, |group| group.state.owned().len());
        check.count("transforms", count + transforms.len(), crate::limits::GROUP_INSTANCES);
        check.finish()?;
        let new = with_footings((transforms.to_vec(), anchor)).map(|new| (new.0.id, Some(new)));
        self.change_planted(group, name, new.collect());
        Ok(())
    }

    /// Takes instances out of a placed group for good. Unlike those that are [removed](Self::remove),
    /// they cannot be brought back, and take no room in a save. It reads the whole group.
    pub fn uproot(&mut self, group: PlacedId, ids: &[u64]) -> Result<(), Error> {
        let placed = self.placed.get(group.0).ok_or(Error::StaleId)?;
        placed.check_is_saved()?;
        self.change_planted(group, placed.name.clone(), ids.iter().map(|&id| (id, None)).collect());
        Ok(())
    }

    fn change_planted(
        &mut self,
        group: PlacedId,
        name: String,
        changes: BTreeMap<u64, Option<Planted>>,
    ) {
        for &id in changes.keys() {
            self.ledger.note(Key::Planted(name.clone(), id));
            if self.felled.get_mut(&name).is_some_and(|felled| felled.ids.remove(&id)) {
                self.ledger.note(Key::Felled(name.clone(), id));
            }
        }
        self.replant(group, changes);
    }

    /// Every instance of a group as it was put there, the removed ones too.
    pub(super) fn planted(&self, id: PlacedId) -> BTreeMap<u64, Planted> {
        let Some(group) = self.placed(id) else { return BTreeMap::new() };
        let aside =
            self.felled.get(group.name()).into_iter().flat_map(|felled| felled.aside.values());
        with_footings(group.authored())
            .chain(aside.copied())
            .map(|planted| (planted.0.id, planted))
            .collect()
    }

    /// Removes ids from the group with a name, or brings them back. There need be no such group.
    pub(super) fn set_placed_removed(
        &mut self,
        name: &str,
        changes: impl IntoIterator<Item = (u64, bool)>,
    ) {
        let (ids, mut has_changed) =
            (&mut self.felled.entry(name.to_owned()).or_default().ids, false);
        for (id, removed) in changes {
            if if removed { ids.insert(id) } else { ids.remove(&id) } {
                self.ledger.note(Key::Felled(name.to_owned(), id));
                has_changed = true;
            }
        }
        if let Some(id) = self.placed_named(name).filter(|_| has_changed) {
            self.replant(id, BTreeMap::new());
        }
    }

    /// Puts valid instances into a group or takes them out, by id, and sets aside just those that
    /// are removed.
    pub(super) fn replant(&mut self, id: PlacedId, mut changes: BTreeMap<u64, Option<Planted>>) {
        let (Some(placed), Some(state)) =
            (self.placed.get(id.0), self.follow.state_of(Owner::Placed(id)))
        else {
            return;
        };
        let Felled { ids, aside } = self.felled.entry(placed.name.clone()).or_default();
        if state.owned().iter().any(|transform| ids.contains(&transform.id)) {
            let authored = state.authored(state.owned()).into_iter().flat_map(with_footings);
            aside.extend(
                authored
                    .filter(|(on, _)| ids.contains(&on.id))
                    .map(|planted| (planted.0.id, planted)),
            );
        } else if changes.is_empty() && aside.keys().all(|id| ids.contains(id)) {
            return;
        }
        aside.retain(|id, _| !changes.contains_key(id));
        changes.extend(
            aside.extract_if(.., |id, _| !ids.contains(id)).map(|(id, back)| (id, Some(back))),
        );

        let stays = |transform: &&Transform| {
            !ids.contains(&transform.id) && !changes.contains_key(&transform.id)
        };
        let mut transforms: Vec<_> = state.owned().iter().filter(stays).copied().collect();
        let shown = state.owned()[..state.shown()].iter().filter(stays).count();
        let (removed, new): (Vec<_>, Vec<_>) =
            changes.into_values().flatten().partition(|(on, _)| ids.contains(&on.id));
        aside.extend(removed.into_iter().map(|planted| (planted.0.id, planted)));
        // The new ones must not be taken for the old that had their ids, so those go first.
        if transforms.len() < state.owned().len() && !new.is_empty() {
            self.put_replanted(id, transforms.clone(), Anchor::UNEDITED);
        }
        // The hidden ones stay behind, so that none is drawn meanwhile.
        transforms.splice(shown..shown, new.iter().map(|&(transform, _)| transform));
        self.put_replanted(id, transforms, anchor_of(&new));
        self.follow.tell(FollowEvent::Replaced(Owner::Placed(id)));
    }

    fn put_replanted(&mut self, id: PlacedId, transforms: Vec<Transform>, anchor: Anchor) {
        let def = self.placed.get(id.0).and_then(|placed| placed.def(&self.stream.live.rules).ok());
        if let (Some(def), Ok(survey)) = (def, Survey::of(&transforms)) {
            self.follow.put_placed(id, transforms, survey, &crate::GroupDef { anchor, ..def });
        }
    }
}
