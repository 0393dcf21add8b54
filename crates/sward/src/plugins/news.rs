//! The follow events that a script hears of.

use crate::{FollowEvent, Owner, Reason, Transform, World};

/// An instance that has been hidden or restored.
pub struct InstanceNews<'a> {
    /// Whether it has been restored.
    pub is_shown: bool,
    /// Its layer's key or its group's name, and its mesh's name.
    pub names: [&'a str; 2],
    /// Where it stands, or last stood.
    pub transform: &'a Transform,
    /// Why.
    pub reason: Reason,
}

impl<'a> InstanceNews<'a> {
    /// It is `None` for any other event.
    pub fn of(world: &'a World, event: &'a FollowEvent) -> Option<Self> {
        let (FollowEvent::Hidden { owner, transform, reason, .. }
        | FollowEvent::Restored { owner, transform, reason, .. }) = event
        else {
            return None;
        };
        let names = match *owner {
            // These come and go with their ground and their path, as a layer's stream in.
            Owner::Placed(_) if *reason == Reason::Regrown => None,
            Owner::Batch(id) => world.batch(id).map(|own| [own.layer().key(), &own.mesh().name]),
            Owner::Placed(id) => world.placed(id).map(|own| [own.name(), &own.mesh().name]),
            _ => None,
        }?;
        let is_shown = matches!(event, FollowEvent::Restored { .. });
        Some(Self { is_shown, names, transform, reason: *reason })
    }
}
