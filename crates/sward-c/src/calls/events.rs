//! What a tick has changed.

use std::mem::MaybeUninit;

use sward::ColliderEvent;

use crate::abi::{ArrayOut, SwardResult};
use crate::handles::{SwardWorld, change};
use crate::types::{
    SwardColliderEvent, SwardEvent, SwardFollowEvent, batch_event, collider_event, follow_event,
};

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
        let out = ArrayOut::new(out, out_count)?;
        out.set(refilled(
            &mut own.returned.events,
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
        let out = ArrayOut::new(out, out_count)?;
        out.set(refilled(
            &mut own.returned.follow_events,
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
        let out = ArrayOut::new(out, out_count)?;
        let events = own.world.collider_events().iter();
        out.set(refilled(&mut own.returned.collider_events, events.filter_map(collider_event)))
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
        let out = ArrayOut::new(out, out_count)?;
        let entered = own.world.colliders().map(|one| ColliderEvent::Entered(one.clone()));
        out.set(refilled(
            &mut own.returned.colliders,
            entered.filter_map(|one| collider_event(&one)),
        ))
    })
}
