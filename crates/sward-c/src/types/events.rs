//! Events, and their conversion from the core's.

use sward::{Collider, ColliderEvent, Event, FollowEvent, Owner, Release, Transform};

use super::batches::SwardBatchId;
use super::follow::SwardReason;
use super::values::{SwardSolid, SwardTransform};
use crate::abi::{Text, intern};

/// What happened to a batch. Later versions may add kinds, so skip any that you do not know.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardEventKind {
    /// The batch is new. Read it with `sward_world_batch`, create a buffer for it, and upload its
    /// instances.
    Added = 1,
    /// Instances moved, were hidden or came back. Upload the dirty range from `first` to `end`, and
    /// read the batch's count and bounds again.
    Changed = 2,
    /// The layer's fade, shadow or collision settings changed. Read them from the batch again. The
    /// instances are the same, so there is nothing to upload.
    Restyled = 3,
    /// The batch is gone, and its id is no longer valid. Destroy its buffer, or pool it if `pools`
    /// is set.
    Removed = 4,
}

/// A change to the resident batches. If you apply these in order, your copy of the batches stays
/// exact.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardEvent {
    /// The batch that the event is about.
    pub batch: SwardBatchId,
    /// What happened to it.
    pub kind: SwardEventKind,
    /// For `SWARD_EVENT_CHANGED`: the first slot of the dirty range.
    pub first: u32,
    /// For `SWARD_EVENT_CHANGED`: one past the last slot of the dirty range.
    pub end: u32,
    /// For `SWARD_EVENT_REMOVED`: whether the batch's layer asks you to keep the buffer for reuse.
    pub pools: bool,
}

/// What happened to an instance, a placed group or an actor. Later versions may add kinds, so skip
/// any that you do not know.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardFollowEventKind {
    /// The instance in `slot` has a new height or rotation. Apply `transform` to your object.
    Moved = 1,
    /// The instance in `slot` was hidden, for `reason`. Stop showing it. `transform` is where it
    /// last stood, which is where to spawn a falling tree.
    Hidden = 2,
    /// An instance is shown again, or has been planted, in `slot`. Show it at `transform`.
    Restored = 3,
    /// An instance traded slots with a hidden one, and went from `old_slot` to `slot`. Swap any
    /// data that you keep by slot. After a planting, `slot` may be one past the end of that data.
    /// Only the id of `transform` is set.
    SlotChanged = 4,
    /// A placed group has a dirty range, or a new count or bounds. Read them with
    /// `sward_world_placed`, and upload that range. The count may have outgrown your buffer.
    Changed = 5,
    /// A placed group changed in a way that no other event describes, as by a load or by sorting.
    /// Upload all of it again, and skip its other events in this list.
    ///
    /// A batch gets this when its surface has moved. Its other events still count.
    Replaced = 6,
    /// A group has caught up with the edits that were made before it was added. Its earlier events
    /// were that catching up, so apply them without effects such as a falling tree.
    Registered = 7,
    /// A placed group was removed, or an actor is no longer tracked. Free whatever you keep for it.
    Untracked = 8,
}

/// What a follow event is about, which decides the meaning of its `owner`.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardOwnerKind {
    /// A scattered instance. `owner` is a `SwardBatchId`.
    Batch = 1,
    /// A placed group, or one of its instances. `owner` is a `SwardPlacedId`.
    Placed = 2,
    /// An actor. `owner` is the key that you gave it.
    Actor = 3,
}

/// Reports that something moved, was hidden or came back, after an edit of the ground or a removal.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardFollowEvent {
    /// The instance's transform and id. It is not used in events about a whole group.
    pub transform: SwardTransform,
    /// The batch, placed group or actor that the event is about. `owner_kind` says which.
    pub owner: u64,
    /// What happened.
    pub kind: SwardFollowEventKind,
    /// What kind of id `owner` is.
    pub owner_kind: SwardOwnerKind,
    /// Why the instance was hidden or restored.
    pub reason: SwardReason,
    /// The instance's slot in its batch or placed group. It is 0 for an actor.
    pub slot: u32,
    /// For `SWARD_FOLLOW_EVENT_SLOT_CHANGED`: the slot that the instance had before.
    pub old_slot: u32,
    /// Unused, and always 0.
    pub reserved: u32,
}

/// What happened to a collider. Later versions may add kinds, so skip any that you do not know.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardColliderEventKind {
    /// An instance came within a viewer's `collider_range`. Add its shape to your physics engine.
    Entered = 1,
    /// The collider has a new position or shape. Update it in your physics engine.
    Moved = 2,
    /// The instance went out of every viewer's range, or was hidden or removed. Remove the collider
    /// from your physics engine. Only `collider` is set.
    Left = 3,
}

/// A change to the colliders near the viewers, for you to apply to a physics engine.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardColliderEvent {
    /// What happened.
    pub kind: SwardColliderEventKind,
    /// The collider's id, which is the same in all its events until it leaves. It is never 0.
    pub collider: u64,
    /// The key of the instance's layer, or the name of its placed group.
    pub layer: Text,
    /// The instance's id. To fell the instance, pass this and `layer` to `sward_world_remove`.
    pub instance: u64,
    /// The collider's shape, in world space.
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
