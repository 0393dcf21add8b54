//! Actors: single objects of the host that follow the ground.

use super::follow::{SwardFollowOverrides, SwardReason};
use super::values::SwardTransform;
use crate::abi::{Definition, Growing, Text};

/// The settings of an actor: one object of yours, such as a crate, that Sward keeps on the ground
/// when that is edited.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardActorDef {
    /// The size of this struct in bytes, which `sward_actor_def_init` sets.
    pub size: u32,
    /// The name of a mesh whose follow overrides apply on top of `follow`. Default: null, for none.
    pub mesh: Text,
    /// The actor's overrides for following the ground.
    pub follow: SwardFollowOverrides,
    /// Set this if the actor was placed on the ground as it is now, with its edits. Default: false.
    pub is_on_current_ground: bool,
    /// Unused. Leave it at 0.
    pub reserved: u64,
    /// Set this if the actor was placed on the authored ground, as a level's are. It then catches
    /// up with the edits that have been made. Do not set both of these flags. Default: false.
    ///
    /// If you set neither, Sward infers the ground from the actor's height. Tracking fails if the
    /// ground there is edited, and the height fits both grounds or neither.
    pub is_on_unedited_ground: bool,
}

impl Growing for SwardActorDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, reserved);
}

impl Definition for SwardActorDef {
    fn defaults() -> Self {
        Self {
            size: 0,
            mesh: Text::NULL,
            follow: SwardFollowOverrides::NONE,
            is_on_current_ground: false,
            reserved: 0,
            is_on_unedited_ground: false,
        }
    }
}

/// Where an actor stands, and whether it is hidden.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardActor {
    /// The actor's transform, after following the ground.
    pub transform: SwardTransform,
    /// Why the actor is hidden, or `SWARD_REASON_NONE` if it is shown.
    pub hidden: SwardReason,
}

impl Growing for SwardActor {}
