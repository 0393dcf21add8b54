//! What play has done to placed groups, as saves hold it. None of it is rewritten to fit a patched
//! level: what stands is worked out from it, so a later patch finds it as it was.

use std::collections::{BTreeMap, BTreeSet};

use super::marks::{Mark, MarkKind, place_of};
use crate::follow::BaseGround;
use crate::{Anchor, FollowOverrides, Ground, Placed, Transform, limits};

/// How far from the ground an instance may be, when its own ground is [lost](PutOn::Lost), and still
/// be left as it is.
const NEAR_THE_GROUND: f64 = 0.5;

/// An instance as follow is given it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Anchored {
    pub(crate) transform: Transform,
    /// `None` on the unedited ground.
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
    /// Unedited ground that has not been loaded since, or none.
    NotLoaded,
    /// Unedited ground of this height.
    Authored(f32),
    Edited(BaseGround),
    /// Unedited ground that had changed before its height was first saved.
    Lost,
}

/// An instance that a save holds.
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

    /// Notes the height of its ground, the first time that it is loaded.
    pub(crate) fn note_ground(&mut self, ground: &Ground) {
        if self.put_on == PutOn::NotLoaded
            && let Some(height) = self.authored_height(ground).filter(|height| !height.is_nan())
        {
            self.put_on = PutOn::Authored(height);
        }
    }

    /// Its height on the authored ground as that is now. `None` while that is not loaded.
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

/// What a world that lacks a saved group makes it from.
#[derive(Clone, PartialEq)]
pub(crate) struct Origin {
    pub(crate) mesh: String,
    pub(crate) follow: FollowOverrides,
    pub(crate) collision: bool,
    /// The instances that it was added with, by rising id. `None` if they are the level's.
    pub(crate) first: Option<Vec<Planting>>,
}

impl Origin {
    pub(crate) fn of(placed: &Placed, first: Option<Vec<Planting>>) -> Self {
        Self {
            mesh: placed.mesh.clone(),
            follow: placed.follow,
            collision: placed.collision,
            first,
        }
    }

    /// Without instances.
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
    /// Those of `planted` that are removed.
    pub(crate) felled: BTreeSet<u64>,
    /// What has become of instances that the group was added with.
    pub(crate) marks: BTreeMap<Mark, MarkKind>,
    /// Whether `planted` also has the instances that the group was added with, as in format 1.
    pub(crate) is_merged: bool,
    /// Whether it is of a saved group that was part of the level.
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

    /// Whether a world with no such group gets one from it.
    pub(crate) fn makes_a_group(&self) -> bool {
        self.first().is_some() || (self.origin.is_some() && !self.planted.is_empty())
    }

    /// Whether it was added with an instance in the place of one of these, and so is their group.
    pub(crate) fn began_with_any<'a>(&self, all: impl IntoIterator<Item = &'a Transform>) -> bool {
        let merged = self.planted.values().filter(|_| self.is_merged);
        let own = self.first().into_iter().flatten().chain(merged);
        share_a_place(own.map(|one| &one.transform), all)
    }

    /// Notes the height of any ground that has been loaded under its instances.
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

/// All that play has done under one group's name.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct GroupHistory {
    /// Whether play has removed the level's saved group of this name.
    pub(crate) level_is_removed: bool,
    /// At most one shows. There are more once a patch has given the name to another group.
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
