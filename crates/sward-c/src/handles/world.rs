//! The handle of a world, and the two ways in which a call gets at it.

use std::ffi::CString;

use sward::{GroundCursor, World};

use super::world_file::SwardWorldFile;
use crate::abi::{Failure, Outcome, SwardResult, call, present};
use crate::types::{SwardColliderEvent, SwardEvent, SwardFollowEvent, SwardGroundChange};

/// Rules and ground, kept grown around viewers, standing on the ground as it is edited, and swaying.
/// With no layers it only follows, or only blows.
pub struct SwardWorld {
    pub(crate) world: World,
    /// Whether a call panicked while it was changing the world, which may have left it inconsistent.
    pub(crate) is_broken: bool,
    /// The reader for `sward_world_take_ground_changes`. It is created by the first such call,
    /// because every reader adds a little work to each edit.
    pub(crate) cursor: Option<GroundCursor>,
    pub(crate) returned: Returned,
}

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
    match world.is_broken {
        true => Err(Failure(
            SwardResult::ErrorInternal,
            "this world met a fault in an earlier call, and can only be destroyed".to_owned(),
        )),
        false => Ok(()),
    }
}

pub(crate) fn read(
    world: Option<&SwardWorld>,
    work: impl FnOnce(&SwardWorld) -> Outcome,
) -> SwardResult {
    call(|| {
        let world = present(world, "world")?;
        check_not_broken(world).and_then(|()| work(world))
    })
}

pub(crate) fn change(
    world: Option<&mut SwardWorld>,
    work: impl FnOnce(&mut SwardWorld) -> Outcome,
) -> SwardResult {
    call(|| {
        let world = present(world, "world")?;
        check_not_broken(world)?;
        // A panic leaves this set.
        world.is_broken = true;
        let outcome = work(world);
        world.is_broken = false;
        outcome
    })
}

pub(crate) fn no_wind() -> Failure {
    Failure(
        SwardResult::ErrorNoWind,
        "this world has no wind: its file has no [wind], or its definition turns that off"
            .to_owned(),
    )
}

/// The header lets threads share these.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(World, SwardWorldFile)>();
};
