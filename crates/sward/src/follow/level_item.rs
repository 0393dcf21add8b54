//! How the host describes the contents of a level to `Follow::scan`.

use crate::{FollowOverrides, Mesh, Owner, Transform};

/// The tag that has something in a level followed, though it is not foliage.
pub const FOLLOW_TAG: &str = "sward.follow";

/// One thing in a level, for [`Follow::scan`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LevelItem<'a> {
    /// The host's key for it as a group or an actor.
    pub key: u64,
    /// What it is.
    pub kind: LevelItemKind<'a>,
    /// The host's key for the object that it is a part of. Default: its own key.
    pub object: u64,
    /// Its tags, or its object's. Default: none.
    pub tags: &'a [&'a str],
    /// Its mesh, whose overrides and box apply. Default: none.
    pub mesh: Option<&'a Mesh>,
    /// Its own overrides.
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
    /// An object of its own, with no tags, mesh or overrides.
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

/// The level and the object in which a scan found something.
pub(super) type LevelSource = (u64, u64);
