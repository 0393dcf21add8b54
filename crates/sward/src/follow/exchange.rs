//! A change of which instances one of a world's groups has.

use super::BaseGround;
use crate::{Anchor, Reason, Transform};

/// An instance with the ground that it was put on, before it has followed any edit.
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

/// Each instance comes with the reason for its event.
#[derive(Default)]
pub(crate) struct Exchange {
    pub(crate) leaving: Vec<(u64, Reason)>,
    pub(crate) coming: Vec<(Anchored, Reason)>,
}

/// How the events describe an exchange.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Report {
    /// With an event for each instance, as for something that a player has done.
    EachInstance,
    /// With one `Replaced` event, as for a load.
    WholeGroup,
}
