//! What play has done to placed groups, in the form that saves store.
//!
//! None of it is rewritten to fit a patched level. What stands is computed from it, so a later
//! patch, or a rollback, finds it unchanged.

use std::collections::{BTreeMap, BTreeSet};

use super::marks::place_of;
use crate::follow::BaseGround;
use crate::world::{Mark, MarkKind};
use crate::{Anchor, FollowOverrides, Ground, Placed, Transform, limits};

/// An instance whose ground is [lost](PutOn::Lost) keeps its height if it is within this many
/// meters of the authored ground. Otherwise it is put on that ground.
const NEAR_THE_GROUND: f64 = 0.5;

/// An instance with the ground that it was put on, which is what `Follow` needs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Anchored {
    pub(crate) transform: Transform,
    /// `None` if it was put on the unedited ground.
    pub(crate) base: Option<BaseGround>,
}

impl Anchored {
    pub(crate) fn all(transforms: Vec<Transform>, anchor: Anchor) -> impl Iterator<Item = Self> {
        transforms.into_iter().map(move |on| Self { transform: on, base: anchor.base(&on) })
    }

    pub(crate) fn anchor_of(all: &[Self]) -> Anchor {
        Anchor::listing(all.iter().filter_map(|one| Some((one.transform, one.base?))))
    }
}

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
    pub(crate) first: Option<Vec<Planting>>,
}

impl Origin {
    pub(crate) fn of(placed: &Placed, first: Option<Vec<Planting>>) -> Self {
        let Placed { follow, collision, .. } = *placed;
        Self { mesh: placed.mesh.clone(), follow, collision, first }
    }

    /// Returns the group's definition, with no instances.
    pub(crate) fn group(&self, name: &str) -> Placed {
        let Self { mesh, follow, collision, .. } = self;
        let empty = Placed::new(name, mesh, Vec::new());
        Placed { follow: *follow, collision: *collision, anchor: Anchor::UNEDITED, ..empty }
    }
}

/// What play has done to one group.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct GroupPlay {
    /// `None` for a group that is not saved.
    pub(crate) origin: Option<Origin>,
    pub(crate) planted: BTreeMap<u64, Planting>,
    /// The ids in `planted` that are removed, and can be brought back.
    pub(crate) felled: BTreeSet<u64>,
    /// The first instances that are removed or uprooted.
    pub(crate) marks: BTreeMap<Mark, MarkKind>,
    /// Whether `planted` also contains the first instances, as it does in format 1.
    pub(crate) is_merged: bool,
    /// Whether it belongs to a saved group that was part of the level.
    pub(crate) was_in_level: bool,
}

impl GroupPlay {
    pub(crate) fn first(&self) -> Option<&[Planting]> {
        self.origin.as_ref()?.first.as_deref()
    }

    pub(crate) fn first_mut(&mut self, id: u64) -> Option<&mut Planting> {
        let first = self.origin.as_mut()?.first.as_mut()?;
        let at = first.binary_search_by_key(&id, |one| one.transform.id).ok()?;
        first.get_mut(at)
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
        let first = self.origin.iter_mut().flat_map(|origin| origin.first.iter_mut().flatten());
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
    /// Whether anything has been planted or removed under its name.
    pub(crate) fn has_play(&self) -> bool {
        let is_played = |play: &GroupPlay| !play.planted.is_empty() || !play.marks.is_empty();
        self.plays.iter().any(is_played)
    }

    pub(crate) fn was_in_level(&self) -> bool {
        self.plays.iter().any(|play| play.was_in_level)
    }
}
