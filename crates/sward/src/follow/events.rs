//! The events that report what followed the ground, for gameplay and for renderers.

use crate::{BatchId, PlacedId, Transform};

/// What an instance belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// A batch of a scattered layer.
    Batch(BatchId),
    /// A group that a world owns.
    Placed(PlacedId),
    /// A group that you own, with the key that you gave it.
    Group(u64),
    /// An actor, with the key that you gave it. Its slot is always 0.
    Actor(u64),
}

/// Why an instance was hidden or restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It is hidden because there is no ground under it.
    Hole = 1,
    /// It is hidden because the ground under it is steeper than its `slope_limit`.
    Slope = 2,
    /// It is hidden because the ground under it has moved by more than its `clear_margin`.
    Cleared = 3,
    /// It is hidden or restored because its layer was scattered again on the edited ground. For a row
    /// or a group that is on the ground, it is because the row has changed, or the ground under it has
    /// been loaded or unloaded.
    Regrown = 4,
    /// It is restored because the follow rule lets it stand again, or because it was brought back.
    Fit = 5,
    /// It is restored because it is no longer tracked.
    Untracked = 6,
    /// It is hidden because it was [removed](crate::World::remove).
    Removed = 7,
    /// It is shown because it was [planted](crate::World::plant).
    Planted = 8,
    /// It is hidden because it was [uprooted](crate::World::uproot), or because another instance was
    /// planted with its id.
    Uprooted = 9,
    /// It is hidden because an edit has put it in water where its layer does not grow, or has raised
    /// a water plant out of its depth.
    Water = 10,
    /// It is hidden because its [surface](crate::World::set_surface) has lost the place where it stood,
    /// or restored because the surface has that place again.
    Surface = 11,
}

impl Reason {
    /// Converts the number that the follow rule gives for hiding an instance. 0 means that it is
    /// shown.
    #[inline(always)]
    pub(crate) fn from_code(code: i32) -> Option<Self> {
        [Self::Hole, Self::Slope, Self::Cleared, Self::Water]
            .into_iter()
            .find(|&reason| reason as i32 == code)
    }
}

/// A change that following the ground has made. Apply the events in order to keep your own copy of
/// the shown instances exact. There are no events for the changes in a list of transforms that you
/// pass, and an instance that is new in such a list counts as shown.
///
/// The shown instances fill the first slots with no gaps, and the hidden ones come after them. Each
/// transform contains its instance's id.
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
    /// An instance has been hidden. Unless it was in the last shown slot, the next event is a
    /// `SlotChanged` that fills the gap.
    #[non_exhaustive]
    Hidden {
        /// What it belongs to.
        owner: Owner,
        /// The slot that it had.
        slot: u32,
        /// Where it last stood.
        transform: Transform,
        /// Why it was hidden.
        reason: Reason,
    },
    /// A hidden instance is shown again, or a new one has been planted.
    #[non_exhaustive]
    Restored {
        /// What it belongs to.
        owner: Owner,
        /// The slot that it has.
        slot: u32,
        /// Where it stands now.
        transform: Transform,
        /// Why it was restored.
        reason: Reason,
    },
    /// An instance has swapped slots with a hidden one. If that is about to be planted, `to` is a new
    /// slot at the end of the group.
    #[non_exhaustive]
    SlotChanged {
        /// What it belongs to.
        owner: Owner,
        /// The instance's id.
        id: u64,
        /// Its old slot.
        from: u32,
        /// Its new slot.
        to: u32,
    },
    /// A group has [dirty ranges](crate::GroupState::changed) to upload, or a new count or bounds.
    /// Each list has at most one of these for a group, which covers all its changes in that list.
    /// The group may have been untracked since.
    Changed(Owner),
    /// A placed group has changed in a way that no other event describes, as by a load or by sorting.
    /// Read the whole group again, and skip its other events in this list.
    ///
    /// A batch gets this event when its surface has [moved](crate::World::move_surface), and with it all
    /// its instances. Its other events still say which have been hidden or restored.
    Replaced(Owner),
    /// A group's registration is complete. Its events before this one caught up with edits that
    /// were made earlier.
    Registered(Owner),
    /// A group or an actor is no longer followed.
    Untracked(Owner),
    /// A group was not passed to the tick, or its transforms were changed without a call of
    /// `refresh`. Sward skips a missing group until you pass it again, and a changed one until you
    /// register or refresh it.
    OutOfStep(Owner),
}

impl FollowEvent {
    /// Returns the owner if this event is about a single instance.
    pub(crate) fn owner_of_instance(&self) -> Option<Owner> {
        match *self {
            Self::Moved { owner, .. }
            | Self::Hidden { owner, .. }
            | Self::Restored { owner, .. }
            | Self::SlotChanged { owner, .. } => Some(owner),
            _ => None,
        }
    }
}
