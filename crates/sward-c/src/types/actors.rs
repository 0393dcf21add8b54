//! Actors: single objects of the host that follow the ground.

use super::follow::{SwardFollowOverrides, SwardReason};
use super::values::SwardTransform;
use crate::abi::{Definition, Growing, Text};

/// How an actor follows the ground.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardActorDef {
    pub size: u32,
    /// A mesh whose overrides come after `follow`. Default: null.
    pub mesh: Text,
    pub follow: SwardFollowOverrides,
    /// Says that it was put on the ground as it is now.
    pub is_on_current_ground: bool,
    /// Zero.
    pub reserved: u64,
    /// Says that it was put on the unedited ground, as in a level, and catches up with earlier edits.
    /// With neither of the two, its height decides, and the call is refused where that fits both
    /// grounds or neither.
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

/// Where an actor stands.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardActor {
    pub transform: SwardTransform,
    /// Why it is hidden, or none if it is shown.
    pub hidden: SwardReason,
}

impl Growing for SwardActor {}
