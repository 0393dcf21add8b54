//! How the host describes the contents of a level to `Follow::scan`.

use crate::{FollowOverrides, Mesh, Owner, Transform};

/// Give this tag to anything in a level that is not foliage, but should follow the ground.
pub const FOLLOW_TAG: &str = "sward.follow";

/// One item in a level, for [`Follow::scan`](crate::Follow::scan).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LevelItem<'a> {
    /// Your key for it as a group or an actor.
    pub key: u64,
    /// Whether it is foliage, other instances or an actor.
    pub kind: LevelItemKind<'a>,
    /// Your key for the scene object that it is part of. Default: its own key.
    pub object: u64,
    /// Its tags, or those of its object. Default: none.
    pub tags: &'a [&'a str],
    /// Its mesh, which supplies follow overrides and a bounding box. Default: none.
    pub mesh: Option<&'a Mesh>,
    /// Its own overrides of the follow rule.
    pub follow: FollowOverrides,
}

/// What a [`LevelItem`] is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum LevelItemKind<'a> {
    /// Painted foliage, which is always followed.
    Foliage(&'a [Transform]),
    /// Other instances, which are followed if they have the [`FOLLOW_TAG`].
    Instances(&'a [Transform]),
    /// An actor, which is followed if it has the [`FOLLOW_TAG`].
    Actor(Transform),
}

impl<'a> LevelItem<'a> {
    /// Makes an item that is an object of its own, with no tags, mesh or overrides.
    pub fn new(key: u64, kind: LevelItemKind<'a>) -> Self {
        Self { key, kind, object: key, tags: &[], mesh: None, follow: FollowOverrides::default() }
    }

    pub(super) fn is_followed(&self) -> bool {
        matches!(self.kind, LevelItemKind::Foliage(_)) || self.tags.contains(&FOLLOW_TAG)
    }

    pub(super) fn owner(&self) -> Owner {
        match self.kind {
            LevelItemKind::Actor(_) => Owner::Actor(self.key),
            _ => Owner::Group(self.key),
        }
    }
}

/// The keys of the level and of the object in which a scan found something.
pub(super) type LevelSource = (u64, u64);
