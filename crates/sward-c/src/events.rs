//! What a tick has changed.

use std::mem::MaybeUninit;

use sward::{Collider, ColliderEvent, Event, FollowEvent, Owner, Reason, Release, Transform};

use crate::abi::{Lending, SwardResult, Text, lasting};
use crate::batches::SwardBatchId;
use crate::lifetime::{SwardWorld, change};
use crate::values::{SwardSolid, SwardTransform};

/// Reused, so that a warm frame allocates nothing.
#[derive(Default)]
pub(crate) struct EventLists {
    batches: Vec<SwardEvent>,
    follow: Vec<SwardFollowEvent>,
    colliders: Vec<SwardColliderEvent>,
    present: Vec<SwardColliderEvent>,
}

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

/// Why an instance is hidden, or was restored.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardReason {
    None = 0,
    /// There is no ground under it.
    Hole = 1,
    /// Its ground is steeper than its limit.
    Slope = 2,
    /// Its ground has moved by more than its margin.
    Cleared = 3,
    /// Its layer was scattered anew on the edited ground.
    Regrown = 4,
    /// It may stand again, or was brought back.
    Fit = 5,
    /// It is no longer followed.
    Untracked = 6,
    /// It was removed.
    Removed = 7,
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

impl SwardReason {
    pub(crate) fn of(reason: Option<Reason>) -> Self {
        match reason {
            Some(Reason::Hole) => Self::Hole,
            Some(Reason::Slope) => Self::Slope,
            Some(Reason::Cleared) => Self::Cleared,
            Some(Reason::Regrown) => Self::Regrown,
            Some(Reason::Fit) => Self::Fit,
            Some(Reason::Untracked) => Self::Untracked,
            Some(Reason::Removed) => Self::Removed,
            _ => Self::None,
        }
    }
}

fn batch_event(event: &Event) -> Option<SwardEvent> {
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

fn follow_event(event: &FollowEvent) -> Option<SwardFollowEvent> {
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

fn collider_event(event: &ColliderEvent) -> Option<SwardColliderEvent> {
    use SwardColliderEventKind::*;
    let of = |kind, Collider { id, layer, instance, solid, .. }: &Collider| SwardColliderEvent {
        kind,
        collider: id.to_bits(),
        layer: lasting(layer),
        instance: *instance,
        solid: SwardSolid::of(Some(*solid)),
    };
    match event {
        ColliderEvent::Entered(collider) => Some(of(Entered, collider)),
        ColliderEvent::Moved(collider) => Some(of(Moved, collider)),
        ColliderEvent::Left(id) => Some(SwardColliderEvent {
            kind: Left,
            collider: id.to_bits(),
            layer: Text::lent(c""),
            instance: 0,
            solid: SwardSolid::of(None),
        }),
        _ => None,
    }
}

fn refilled<T>(list: &mut Vec<T>, events: impl Iterator<Item = T>) -> &[T] {
    list.clear();
    list.extend(events);
    list
}

/// After a tick, what has happened to the batches since the tick before it. It lasts until the next
/// tick or settling, and every reader gets the same. After settling it is that call's, which the next
/// tick gives again unless you call `sward_world_clear_events`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_events(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardEvent>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let out = Lending::to(out, out_count)?;
        out.give(refilled(
            &mut own.events.batches,
            own.world.events().iter().filter_map(batch_event),
        ))
    })
}

/// What it did to instances, placed groups and actors, likewise. A renderer needs these only for
/// placed groups.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_follow_events(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardFollowEvent>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let out = Lending::to(out, out_count)?;
        out.give(refilled(
            &mut own.events.follow,
            own.world.follow_events().iter().filter_map(follow_event),
        ))
    })
}

/// What it did to the colliders, likewise.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_collider_events(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardColliderEvent>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let out = Lending::to(out, out_count)?;
        let events = own.world.collider_events().iter();
        out.give(refilled(&mut own.events.colliders, events.filter_map(collider_event)))
    })
}

/// Drops the current events of all three kinds. Call it if you have applied those of a settling.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_clear_events(world: Option<&mut SwardWorld>) -> SwardResult {
    change(world, |own| {
        own.world.clear_events();
        Ok(())
    })
}

/// Every collider that has entered and not left, each as the event of its entering: for a host that
/// has missed some events. It lasts until the next call of this.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_colliders(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardColliderEvent>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let out = Lending::to(out, out_count)?;
        let entered = own.world.colliders().map(|one| ColliderEvent::Entered(one.clone()));
        out.give(refilled(&mut own.events.present, entered.filter_map(|one| collider_event(&one))))
    })
}
