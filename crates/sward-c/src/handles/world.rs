//! The world handle, and the wrappers for calls that read it or change it.

use std::ffi::CString;

use sward::{GroundCursor, World};

use super::world_file::SwardWorldFile;
use crate::abi::{Failure, Outcome, SwardResult, call, present};
use crate::types::{SwardColliderEvent, SwardEvent, SwardFollowEvent, SwardGroundChange};

/// A running world. It generates instances around its viewers, keeps them on the ground when that
/// is edited, and runs the wind. A world with no layers can be used only for following the ground,
/// or only for wind.
pub struct SwardWorld {
    pub(crate) world: World,
    /// Whether a call panicked while it was changing the world, which may have left it inconsistent.
    pub(crate) is_broken: bool,
    /// The reader for `sward_world_take_ground_changes`. It is created by the first such call,
    /// because every reader adds a little work to each edit.
    pub(crate) cursor: Option<GroundCursor>,
    pub(crate) returned: Returned,
}

/// The arrays and text that calls have returned pointers to. Each lives until its call replaces it.
/// The event arrays are reused, so that a frame allocates nothing once they are large enough.
#[derive(Default)]
pub(crate) struct Returned {
    pub(crate) events: Vec<SwardEvent>,
    pub(crate) follow_events: Vec<SwardFollowEvent>,
    pub(crate) collider_events: Vec<SwardColliderEvent>,
    pub(crate) colliders: Vec<SwardColliderEvent>,
    pub(crate) ground_changes: Vec<SwardGroundChange>,
    pub(crate) save: Vec<u8>,
    pub(crate) delta: Vec<u8>,
    pub(crate) warnings: CString,
    pub(crate) explanation: CString,
}

fn check_not_broken(world: &SwardWorld) -> Outcome {
    let cause = "this world met a fault in an earlier call, and can only be destroyed";
    match world.is_broken {
        true => Err(Failure(SwardResult::ErrorInternal, cause.to_owned())),
        false => Ok(()),
    }
}

/// Runs the body of a call that only reads a world.
pub(crate) fn read(
    world: Option<&SwardWorld>,
    work: impl FnOnce(&SwardWorld) -> Outcome,
) -> SwardResult {
    call(|| {
        let world = present(world, "world")?;
        check_not_broken(world).and_then(|()| work(world))
    })
}

/// Runs the body of a call that can change a world. If it panics, the world is marked as broken.
pub(crate) fn change(
    world: Option<&mut SwardWorld>,
    work: impl FnOnce(&mut SwardWorld) -> Outcome,
) -> SwardResult {
    call(|| {
        let world = present(world, "world")?;
        check_not_broken(world)?;
        // If `work` panics, this flag is never cleared.
        world.is_broken = true;
        let outcome = work(world);
        world.is_broken = false;
        outcome
    })
}

pub(crate) fn no_wind() -> Failure {
    let cause = "this world has no wind: its file has no [wind], or its definition turns that off";
    Failure(SwardResult::ErrorNoWind, cause.to_owned())
}

/// `sward.h` allows threads to share these, so they must be `Send` and `Sync`.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(World, SwardWorldFile)>();
};
