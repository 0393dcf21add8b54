//! What play has done to placed groups, in the form that saves store.
//!
//! None of it is rewritten to fit a patched level. What stands is computed from it, so a later
//! patch, or a rollback, finds it unchanged.

use std::sync::Arc;

use super::marks::place_of;
use crate::base::SharedMap;
use crate::follow::{Anchored, BaseGround};
use crate::world::{Mark, MarkKind};
use crate::{Anchor, FollowOverrides, Ground, Placed, Transform, limits};

/// An instance whose ground is [lost](PutOn::Lost) keeps its height if it is within this many
/// meters of the authored ground. Otherwise it is put on that ground.
const NEAR_THE_GROUND: f64 = 0.5;

/// The ground that an instance was planted on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PutOn {
    /// Unedited ground whose height is not known yet, because it has not been loaded or has a hole.
    NotLoaded,
    /// Unedited ground of this height.
    Authored(f32),
    /// Edited ground.
    Edited(BaseGround),
    /// Unedited ground whose height is unknown, because a patch changed it before a save recorded
    /// it.
    Lost,
}

/// An instance that a save stores in full.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Planting {
    pub(crate) transform: Transform,
    pub(crate) put_on: PutOn,
}

impl Planting {
    pub(crate) fn new(Anchored { transform, base }: Anchored, ground: &Ground) -> Self {
        let mut planting = Self { transform, put_on: base.map_or(PutOn::NotLoaded, PutOn::Edited) };
        planting.note_ground(ground);
        planting
    }

    fn authored_height(&self, ground: &Ground) -> Option<f32> {
        BaseGround::authored(ground, self.transform.on_plane()).map(BaseGround::height)
    }

    /// Records the authored height under it, the first time that the ground there is loaded.
    pub(crate) fn note_ground(&mut self, ground: &Ground) {
        if self.put_on == PutOn::NotLoaded
            && let Some(height) = self.authored_height(ground).filter(|height| !height.is_nan())
        {
            self.put_on = PutOn::Authored(height);
        }
    }

    /// Returns its height, adjusted for any patch of the authored ground since it was planted.
    /// Returns `None` while that ground is not loaded.
    pub(crate) fn height_on(&self, ground: &Ground) -> Option<f64> {
        let (y, now) = (self.transform.position[1], f64::from(self.authored_height(ground)?));
        Some(match self.put_on {
            PutOn::Authored(then) if (now - f64::from(then)).abs() > 0.0 => {
                (y + (now - f64::from(then))).clamp(-limits::COORDINATE, limits::COORDINATE)
            }
            PutOn::Lost if (y - now).abs() > NEAR_THE_GROUND => now,
            _ => y,
        })
    }

    pub(crate) fn as_planted(&self) -> Anchored {
        let base = if let PutOn::Edited(base) = self.put_on { Some(base) } else { None };
        Anchored { transform: self.transform, base }
    }
}

/// The definition of a saved group, from which a world that lacks the group can create it.
#[derive(Clone, PartialEq)]
pub(crate) struct Origin {
    pub(crate) mesh: String,
    pub(crate) follow: FollowOverrides,
    pub(crate) collision: bool,
    /// The instances that the group was added with, sorted by id. It is `None` if the level
    /// supplies them.
    pub(crate) first: Option<Arc<Vec<Planting>>>,
}

impl Origin {
    pub(crate) fn of(placed: &Placed, first: Option<Vec<Planting>>) -> Self {
        let Placed { follow, collision, .. } = *placed;
        Self { mesh: placed.mesh.clone(), follow, collision, first: first.map(Arc::new) }
    }

    /// Returns the group's definition, with no instances.
    pub(crate) fn group(&self, name: &str) -> Placed {
        let Self { mesh, follow, collision, .. } = self;
        let empty = Placed::new(name, mesh, Vec::new());
        Placed { follow: *follow, collision: *collision, anchor: Anchor::UNEDITED, ..empty }
    }
}

/// The instances that a saved group of the level was added with.
#[derive(PartialEq)]
pub(crate) struct LevelInstances {
    pub(crate) transforms: Vec<Transform>,
    pub(crate) anchor: Anchor,
}

impl LevelInstances {
    pub(crate) fn of(all: &[Anchored]) -> Self {
        Self {
            transforms: all.iter().map(|one| one.transform).collect(),
            anchor: Anchored::anchor_of(all),
        }
    }

    /// Returns them in the form that a save stores.
    pub(crate) fn plantings(&self, ground: &Ground) -> Vec<Planting> {
        let anchored = |&transform| Anchored { transform, base: self.anchor.base(&transform) };
        let mut all =
            Vec::from_iter(self.transforms.iter().map(|on| Planting::new(anchored(on), ground)));
        all.sort_unstable_by_key(|one| one.transform.id);
        all
    }
}

/// What play has done to one group. A clone shares its lists, so a snapshot costs little.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct GroupPlay {
    /// `None` for a group that is not saved.
    pub(crate) origin: Option<Origin>,
    pub(crate) planted: SharedMap<u64, Planting>,
    /// The ids in `planted` that are removed, and can be brought back.
    pub(crate) felled: SharedMap<u64, ()>,
    /// The first instances that are removed or uprooted.
    pub(crate) marks: SharedMap<Mark, MarkKind>,
    /// Whether `planted` also contains the first instances, as it does in format 1.
    pub(crate) is_merged: bool,
    /// Whether it belongs to a saved group that was part of the level.
    pub(crate) was_in_level: bool,
    /// The first instances of the level's saved group that shows this play. This field is not stored.
    /// A save copies them into the origin, for a world that lacks the group.
    pub(crate) copied: Option<Arc<LevelInstances>>,
}

impl GroupPlay {
    pub(crate) fn first(&self) -> Option<&[Planting]> {
        self.origin.as_ref()?.first.as_deref().map(Vec::as_slice)
    }

    /// Returns a planted instance, after [noting](Planting::note_ground) the ground under it.
    pub(crate) fn planted_on(&mut self, id: u64, ground: &Ground) -> Option<Planting> {
        let planting = self.planted.get_mut(&id)?;
        planting.note_ground(ground);
        Some(*planting)
    }

    /// Does the same for a first instance.
    pub(crate) fn first_on(&mut self, id: u64, ground: &Ground) -> Option<Planting> {
        let first = self.origin.as_mut()?.first.as_mut()?;
        let at = first.binary_search_by_key(&id, |one| one.transform.id).ok()?;
        let mut planting = first[at];
        planting.note_ground(ground);
        if planting != first[at] {
            Arc::make_mut(first)[at] = planting;
        }
        Some(planting)
    }

    /// Removes a planted instance or brings it back, and returns whether that is a change.
    pub(crate) fn set_felled(&mut self, id: u64, is_felled: bool) -> bool {
        let old = if is_felled { self.felled.insert(id, ()) } else { self.felled.remove(&id) };
        old.is_some() != is_felled
    }

    /// Whether a world that has no group of this name creates one from it.
    pub(crate) fn makes_a_group(&self) -> bool {
        self.first().is_some() || (self.origin.is_some() && !self.planted.is_empty())
    }

    /// Whether one of its first instances is at the position of one of `all`, which shows that both
    /// are the same group.
    pub(crate) fn began_with_any<'a>(&self, all: impl IntoIterator<Item = &'a Transform>) -> bool {
        let merged = self.planted.values().filter(|_| self.is_merged);
        let own = self.first().into_iter().flatten().chain(merged);
        share_a_place(own.map(|one| &one.transform), all)
    }

    /// Records the authored height under each instance whose ground has been loaded.
    pub(crate) fn note_ground(&mut self, ground: &Ground) {
        let first = self
            .origin
            .iter_mut()
            .flat_map(|origin| origin.first.iter_mut().flat_map(Arc::make_mut));
        first.chain(self.planted.values_mut()).for_each(|planting| planting.note_ground(ground));
    }
}

pub(crate) fn share_a_place<'a, 'b>(
    these: impl IntoIterator<Item = &'a Transform>,
    those: impl IntoIterator<Item = &'b Transform>,
) -> bool {
    let places: rustc_hash::FxHashSet<_> = these.into_iter().map(place_of).collect();
    !places.is_empty() && those.into_iter().any(|other| places.contains(&place_of(other)))
}

/// Everything that play has done under one group name.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct GroupHistory {
    /// Whether play has removed the level's saved group of this name.
    pub(crate) level_is_removed: bool,
    /// At most one of these shows. There are several once a patch has given the name to another
    /// group.
    pub(crate) plays: Vec<GroupPlay>,
}

impl GroupHistory {
    /// Returns it as a save or a delta stores it. This takes time in proportion to its size.
    pub(crate) fn to_store(&self, ground: &Ground) -> Self {
        let mut history = self.clone();
        for play in &mut history.plays {
            if let Some((copied, origin)) = play.copied.take().zip(play.origin.as_mut()) {
                (origin.first, play.was_in_level) =
                    (Some(Arc::new(copied.plantings(ground))), true);
            }
            play.note_ground(ground);
        }
        history
    }

    /// Whether anything has been planted or removed under its name.
    pub(crate) fn has_play(&self) -> bool {
        let is_played = |play: &GroupPlay| !play.planted.is_empty() || !play.marks.is_empty();
        self.plays.iter().any(is_played)
    }

    pub(crate) fn was_in_level(&self) -> bool {
        self.plays.iter().any(|play| play.was_in_level)
    }
}
