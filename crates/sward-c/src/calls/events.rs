//! Events.

use std::mem::MaybeUninit;

use sward::ColliderEvent;

use crate::abi::{ArrayOut, SwardResult};
use crate::handles::{SwardWorld, change};
use crate::types::{
    SwardColliderEvent, SwardEvent, SwardFollowEvent, batch_event, collider_event, follow_event,
};

/// Gets the batch events: what changed between the last tick and the one before it. After a call
/// that settles, they are that call's events instead. Reading does not consume them, so several
/// systems can each call this.
/// `out` receives the events, which are valid until the next call that ticks, settles or clears
/// events.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_events(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardEvent>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let events = own.world.events().iter().filter_map(batch_event);
        ArrayOut::new(out, out_count)?.refill(&mut own.returned.events, events)
    })
}

/// Gets the follow events: which instances, placed groups and actors moved, were hidden or came
/// back. They cover the same time as `sward_world_events`. A renderer needs them only for placed
/// groups.
/// `out` receives the events, which are valid until the next call that ticks, settles or clears
/// events.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_follow_events(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardFollowEvent>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let events = own.world.follow_events().iter().filter_map(follow_event);
        ArrayOut::new(out, out_count)?.refill(&mut own.returned.follow_events, events)
    })
}

/// Gets the collider events: which colliders came into range, moved or left. They cover the same
/// time as `sward_world_events`. There are none unless a viewer has a `collider_range`.
/// `out` receives the events, which are valid until the next call that ticks, settles or clears
/// events.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_collider_events(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardColliderEvent>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let events = own.world.collider_events().iter().filter_map(collider_event);
        ArrayOut::new(out, out_count)?.refill(&mut own.returned.collider_events, events)
    })
}

/// Discards the current batch, follow and collider events. Call it if you have applied the events
/// of a call that settles, so that the next tick does not repeat them.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_clear_events(world: Option<&mut SwardWorld>) -> SwardResult {
    change(world, |own| {
        own.world.clear_events();
        Ok(())
    })
}

/// Lists every collider that exists, so that you can rebuild your physics after missing some
/// events.
/// `out` receives a `SWARD_COLLIDER_EVENT_ENTERED` event for each. They are valid until you call
/// this again.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_colliders(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardColliderEvent>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let out = ArrayOut::new(out, out_count)?;
        let entered = own.world.colliders().map(|one| ColliderEvent::Entered(one.clone()));
        out.refill(&mut own.returned.colliders, entered.filter_map(|one| collider_event(&one)))
    })
}
