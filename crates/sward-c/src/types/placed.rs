//! Placed groups: instances that a designer or a player put in the world.

use super::follow::SwardFollowOverrides;
use super::values::{SwardTransform, SwardVec3};
use crate::abi::{Definition, Growing, Text};

/// Names a placed group.
pub type SwardPlacedId = u64;

/// Instances of one mesh that someone put there. The world keeps them, and follows the ground with them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardPlacedDef {
    pub size: u32,
    /// No other group or layer may have it.
    pub name: Text,
    pub mesh: Text,
    pub follow: SwardFollowOverrides,
    /// Whether its instances have colliders. Default: false.
    pub collision: bool,
    /// Whether saves and deltas hold it, so that a world that lacks it gets it, and it can be planted
    /// in. Default: true. Of a group that every machine adds for itself, they need only the removals.
    pub is_saved: bool,
    /// Says that it was put on the ground as it is now.
    pub is_on_current_ground: bool,
    /// Zero.
    pub reserved: u64,
    /// Says that it was put on the unedited ground, as in a level, and catches up with earlier edits.
    /// With neither of the two, the heights decide. Where they cannot, a saved group is refused, and
    /// another is on the unedited ground.
    pub is_on_unedited_ground: bool,
    /// Whether ids that count up from 0 or from 1 stay with their instances when the level is patched.
    /// Default: false, which takes them for row numbers, so that saves go by place first.
    pub has_stable_ids: bool,
}

impl Growing for SwardPlacedDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, reserved);
}

impl Definition for SwardPlacedDef {
    fn defaults() -> Self {
        Self {
            size: 0,
            name: Text::NULL,
            mesh: Text::NULL,
            follow: SwardFollowOverrides::NONE,
            collision: false,
            is_saved: true,
            is_on_current_ground: false,
            reserved: 0,
            is_on_unedited_ground: false,
            has_stable_ids: false,
        }
    }
}

/// What to draw of a placed group.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardPlaced {
    pub name: Text,
    pub mesh: Text,
    /// The shown ones, in the world's own memory. They last until the world is next changed.
    pub transforms: *const SwardTransform,
    pub transforms_count: usize,
    /// How many are hidden.
    pub hidden: u32,
    /// The shown slots that the last tick wrote lie from this one up to `changed_end`.
    pub changed_first: u32,
    pub changed_end: u32,
    /// A box in the world around every instance, without wind.
    pub bounds_min: SwardVec3,
    pub bounds_max: SwardVec3,
}

impl Growing for SwardPlaced {}
