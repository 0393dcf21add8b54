//! Actors: your own objects that follow the ground.

use sward::{Anchor, Error, Transform};

use crate::abi::{
    SwardResult, definition, initialize, optional_text, present, unknown_mesh, write_sized,
};
use crate::handles::{SwardWorld, change, read};
use crate::types::{AnchorFlags, SwardActor, SwardActorDef, SwardReason, SwardTransform};

/// `out` receives a `SwardActorDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_actor_def_init(
    out: *mut SwardActorDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Starts to keep an actor on the ground. `key` is a number of your choice that no other actor has.
/// Sward copies `transform`, and reports each change to it in `sward_world_follow_events`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_track_actor(
    world: Option<&mut SwardWorld>,
    key: u64,
    def: *const SwardActorDef,
    transform: Option<&SwardTransform>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let (def, transform) =
            (unsafe { named!(definition, def) }, Transform::from(*named!(present, transform)));
        let mesh = |name| own.world.mesh(name).ok_or_else(|| unknown_mesh(name));
        let mesh = named!(optional_text, def.mesh).map(mesh).transpose()?;
        let rule = own.world.follow_defaults().for_actor(&def.follow.overrides()?, mesh);
        let flags =
            AnchorFlags { current: def.is_on_current_ground, unedited: def.is_on_unedited_ground };
        let anchor = flags.anchor(own.world.ground(), &[transform])?;
        Ok(own.world.follow_mut().track_actor(key, transform, &rule, &anchor)?)
    })
}

/// Tells Sward that your game has moved an actor, and that it stands on the current ground. If you
/// keep the height that Sward last reported, the actor still follows the edits that no tick has
/// applied to it yet.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_move_actor(
    world: Option<&mut SwardWorld>,
    key: u64,
    transform: Option<&SwardTransform>,
) -> SwardResult {
    change(world, |own| {
        let transform = Transform::from(*named!(present, transform));
        let anchor = Anchor::on_current(own.world.ground(), &[transform])?;
        Ok(own.world.follow_mut().move_actor(key, transform, &anchor)?)
    })
}

/// Gets where an actor stands, as of the last tick. It fails with `SWARD_ERROR_STALE_ID` if no
/// actor has that key.
/// `out` receives the actor's state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_actor(
    world: Option<&SwardWorld>,
    key: u64,
    out: *mut SwardActor,
    out_size: usize,
) -> SwardResult {
    read(world, |own| {
        let actor = own.world.follow().actor(key).ok_or(Error::StaleId)?;
        let actor =
            SwardActor { transform: actor.transform.into(), hidden: SwardReason::of(actor.hidden) };
        // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
        unsafe { write_sized(out, out_size, &actor) }
    })
}

/// Stops tracking an actor, which stays where it is. If it is hidden, a follow event restores it.
/// If you track the same key again with that transform, no edit is applied to it twice.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_untrack_actor(
    world: Option<&mut SwardWorld>,
    key: u64,
) -> SwardResult {
    change(world, |own| Ok(own.world.follow_mut().untrack_actor(key)?))
}
