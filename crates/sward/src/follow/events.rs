//! What follow did, for the game and for whoever mirrors the transforms.

use crate::{BatchId, PlacedId, Transform};

/// What an instance belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// A batch of a scattered layer.
    Batch(BatchId),
    /// A group that a world owns.
    Placed(PlacedId),
    /// A group that the host owns, by the host's key.
    Group(u64),
    /// An actor, by the host's key. Its slot is always 0.
    Actor(u64),
}

/// Why an instance was hidden or restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Hidden: there is no ground under it.
    Hole = 1,
    /// Hidden: its ground is steeper than its limit.
    Slope = 2,
    /// Hidden: its ground has moved by more than its margin.
    Cleared = 3,
    /// Either: its layer was scattered anew on the edited ground.
    Regrown = 4,
    /// Restored: the rule lets it stand again, or it was brought back.
    Fit = 5,
    /// Restored: it is no longer followed.
    Untracked = 6,
    /// Hidden: it was [removed](crate::World::remove).
    Removed = 7,
}

impl Reason {
    /// The reason that a verdict gives for hiding, if any.
    #[inline(always)]
    pub(crate) fn from_code(code: i32) -> Option<Self> {
        [Self::Hole, Self::Slope, Self::Cleared].into_iter().find(|&reason| reason as i32 == code)
    }
}

/// Something that follow did. Applied in order, events keep a mirror of the shown instances exact.
/// What the host itself adds, removes or reorders has no event: a new instance counts as shown.
///
/// Shown instances fill the first slots with no gap, and the hidden ones lie behind them. Each
/// transform holds its instance's id.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FollowEvent {
    /// A shown instance has a new height or rotation.
    #[non_exhaustive]
    Moved {
        /// What it belongs to.
        owner: Owner,
        /// Its slot.
        slot: u32,
        /// Where it stands now.
        transform: Transform,
    },
    /// One instance fewer is shown. Unless it was the last, a `SlotChanged` fills its slot next.
    #[non_exhaustive]
    Hidden {
        /// What it belongs to.
        owner: Owner,
        /// The slot that it had.
        slot: u32,
        /// Where it last stood.
        transform: Transform,
        /// Why.
        reason: Reason,
    },
    /// One instance more is shown.
    #[non_exhaustive]
    Restored {
        /// What it belongs to.
        owner: Owner,
        /// The slot that it has.
        slot: u32,
        /// Where it stands now.
        transform: Transform,
        /// Why.
        reason: Reason,
    },
    /// An instance has traded slots with a hidden one.
    #[non_exhaustive]
    SlotChanged {
        /// What it belongs to.
        owner: Owner,
        /// The instance.
        id: u64,
        /// The slot that it had.
        from: u32,
        /// The slot that it has.
        to: u32,
    },
    /// A group has [changed slots](crate::GroupState::changed) to upload, or a new count or
    /// bounds. It comes once in a list of events, and stands for all that the list does to it. The
    /// group may have been untracked since.
    Changed(Owner),
    /// The world has given a placed group other instances, or has added it: by a removal, a
    /// planting, a save or a delta. Read all of it anew, and skip its other events in this list.
    Replaced(Owner),
    /// A group's registration is done. Its events up to here caught up with earlier edits.
    Registered(Owner),
    /// A group or an actor is no longer followed.
    Untracked(Owner),
    /// A group's transforms were not lent, or were not as follow left them. It is left alone until
    /// they are lent, or until it is registered or refreshed.
    OutOfStep(Owner),
}
