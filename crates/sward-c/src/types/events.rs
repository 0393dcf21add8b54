//! Events, and their conversion from the core's.

use sward::{Collider, ColliderEvent, Event, FollowEvent, Owner, Release, Transform};

use super::batches::SwardBatchId;
use super::follow::SwardReason;
use super::values::{SwardSolid, SwardTransform};
use crate::abi::{Text, intern};

/// What has happened to a batch. Skip a kind that you do not know.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardEventKind {
    /// Upload it.
    Added = 1,
    /// Upload the slots from `first` up to `end`, and take its new count and bounds.
    Changed = 2,
    /// Its layer's fade, shadow or collision is new. Its instances are the same.
    Restyled = 3,
    /// It is gone. Pool or destroy its buffer.
    Removed = 4,
}

/// A change to the resident batches. Applied in order, these keep a mirror exact.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardEvent {
    pub batch: SwardBatchId,
    pub kind: SwardEventKind,
    pub first: u32,
    pub end: u32,
    /// For a removed batch: whether its layer wants the buffer kept for reuse.
    pub pools: bool,
}

/// What follow has done. Skip a kind that you do not know.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardFollowEventKind {
    /// A shown instance has a new height or rotation.
    Moved = 1,
    /// One instance fewer is shown. Its transform is where it last stood.
    Hidden = 2,
    /// One instance more is shown.
    Restored = 3,
    /// The instance with the transform's id has gone from `old_slot` to `slot`.
    SlotChanged = 4,
    /// A placed group has changed slots to upload, or a new count or bounds.
    Changed = 5,
    /// A placed group is new, or has other instances. Read it anew, and skip its other events here.
    Replaced = 6,
    /// A group's events up to here caught up with earlier edits.
    Registered = 7,
    /// A group is gone, or an actor is no longer followed.
    Untracked = 8,
}

/// What an instance belongs to.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardOwnerKind {
    /// The owner is a `SwardBatchId`.
    Batch = 1,
    /// The owner is a `SwardPlacedId`.
    Placed = 2,
    /// The owner is an actor's key.
    Actor = 3,
}

/// Something that moved, hid or came back.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardFollowEvent {
    pub transform: SwardTransform,
    pub owner: u64,
    pub kind: SwardFollowEventKind,
    pub owner_kind: SwardOwnerKind,
    pub reason: SwardReason,
    pub slot: u32,
    pub old_slot: u32,
    /// Zero.
    pub reserved: u32,
}

/// What has happened to a collider. Skip a kind that you do not know.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardColliderEventKind {
    /// It has come within a viewer's range.
    Entered = 1,
    /// Its solid is another.
    Moved = 2,
    /// It is out of every range, hidden or removed. Only `collider` is set.
    Left = 3,
}

/// A change to the solids near viewers, for a physics engine.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardColliderEvent {
    pub kind: SwardColliderEventKind,
    /// Names it until it leaves. It is never 0.
    pub collider: u64,
    /// With `instance`, what `sward_world_remove` takes.
    pub layer: Text,
    pub instance: u64,
    /// In the world.
    pub solid: SwardSolid,
}

pub(crate) fn batch_event(event: &Event) -> Option<SwardEvent> {
    let (id, kind, [first, end]) = match *event {
        Event::BatchAdded(id) => (id, SwardEventKind::Added, [0; 2]),
        Event::BatchChanged(id, slots) => (id, SwardEventKind::Changed, slots),
        Event::BatchRestyled(id) => (id, SwardEventKind::Restyled, [0; 2]),
        Event::BatchRemoved(id, _) => (id, SwardEventKind::Removed, [0; 2]),
        _ => return None,
    };
    let pools = matches!(event, Event::BatchRemoved(_, Release::Pool));
    Some(SwardEvent { batch: id.to_bits(), kind, first, end, pools })
}

pub(crate) fn follow_event(event: &FollowEvent) -> Option<SwardFollowEvent> {
    use SwardFollowEventKind::*;
    let nowhere = |id| Transform::new(id, [0.0; 3]);
    let (kind, owner, transform, [old_slot, slot], reason) = match *event {
        FollowEvent::Moved { owner, slot, transform, .. } => {
            (Moved, owner, transform, [slot; 2], None)
        }
        FollowEvent::Hidden { owner, slot, transform, reason, .. } => {
            (Hidden, owner, transform, [slot; 2], Some(reason))
        }
        FollowEvent::Restored { owner, slot, transform, reason, .. } => {
            (Restored, owner, transform, [slot; 2], Some(reason))
        }
        FollowEvent::SlotChanged { owner, id, from, to, .. } => {
            (SlotChanged, owner, nowhere(id), [from, to], None)
        }
        FollowEvent::Changed(owner) => (Changed, owner, nowhere(0), [0; 2], None),
        FollowEvent::Replaced(owner) => (Replaced, owner, nowhere(0), [0; 2], None),
        FollowEvent::Registered(owner) => (Registered, owner, nowhere(0), [0; 2], None),
        FollowEvent::Untracked(owner) => (Untracked, owner, nowhere(0), [0; 2], None),
        _ => return None,
    };
    let (owner_kind, owner) = match owner {
        Owner::Batch(id) => (SwardOwnerKind::Batch, id.to_bits()),
        Owner::Placed(id) => (SwardOwnerKind::Placed, id.to_bits()),
        Owner::Actor(key) => (SwardOwnerKind::Actor, key),
        _ => return None,
    };
    let (transform, reason) = (transform.into(), SwardReason::of(reason));
    Some(SwardFollowEvent {
        transform,
        owner,
        kind,
        owner_kind,
        reason,
        slot,
        old_slot,
        reserved: 0,
    })
}

pub(crate) fn collider_event(event: &ColliderEvent) -> Option<SwardColliderEvent> {
    use SwardColliderEventKind::*;
    let of = |kind, Collider { id, layer, instance, solid, .. }: &Collider| SwardColliderEvent {
        kind,
        collider: id.to_bits(),
        layer: intern(layer),
        instance: *instance,
        solid: SwardSolid::of(Some(*solid)),
    };
    match event {
        ColliderEvent::Entered(collider) => Some(of(Entered, collider)),
        ColliderEvent::Moved(collider) => Some(of(Moved, collider)),
        ColliderEvent::Left(id) => Some(SwardColliderEvent {
            kind: Left,
            collider: id.to_bits(),
            layer: Text::borrowed(c""),
            instance: 0,
            solid: SwardSolid::of(None),
        }),
        _ => None,
    }
}
