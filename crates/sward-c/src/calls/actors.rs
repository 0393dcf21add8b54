//! Actors: single things of the host's that stay on the ground.

use sward::{Anchor, Error, Transform};

use crate::abi::{
    SwardResult, definition, initialize, optional_text, present, unknown_mesh, write_sized,
};
use crate::handles::{SwardWorld, change, read};
use crate::types::{AnchorFlags, SwardActor, SwardActorDef, SwardReason, SwardTransform};

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_actor_def_init(
    out: *mut SwardActorDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Follows an actor, under a key of the host's that no other actor has. Follow events tell of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_track_actor(
    world: Option<&mut SwardWorld>,
    key: u64,
    def: *const SwardActorDef,
    transform: Option<&SwardTransform>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for definitions.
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

/// Says that the game has put an actor somewhere on the ground as it is now. At its last reported
/// height, it still follows the edits that no tick has applied to it yet.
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

/// An actor, as of the last tick.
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
        // SAFETY: the header's rule for sizes.
        unsafe { write_sized(out, out_size, &actor) }
    })
}

/// Restores an actor if it is hidden, and leaves it where it stands. If its key is tracked again from
/// there, no edit is applied twice.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_untrack_actor(
    world: Option<&mut SwardWorld>,
    key: u64,
) -> SwardResult {
    change(world, |own| Ok(own.world.follow_mut().untrack_actor(key)?))
}
