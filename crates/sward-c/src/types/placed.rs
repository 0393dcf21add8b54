//! Placed groups: instances that a designer or a player put in the world.

use super::follow::SwardFollowOverrides;
use super::values::{SwardRange, SwardTransform, SwardVec3};
use crate::abi::{Definition, Growing, Text};

/// The id of a placed group.
pub type SwardPlacedId = u64;

/// The settings of a placed group: instances of one mesh that a designer or a player put in the
/// world. The world stores their transforms, and keeps them on the ground when that is edited.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardPlacedDef {
    /// The size of this struct in bytes, which `sward_placed_def_init` sets.
    pub size: u32,
    /// The group's name. It is required, and no other group or layer may have the same one.
    pub name: Text,
    /// The name of one of the world's meshes. It is required.
    pub mesh: Text,
    /// The group's overrides for following the ground.
    pub follow: SwardFollowOverrides,
    /// Whether its instances get colliders. Default: false.
    pub collision: bool,
    /// Whether saves and deltas contain the group, so that a world that lacks it gets it. You can
    /// plant and uproot only in a saved group. Turn it off for a group that every machine loads
    /// with the level, and saves will contain only its removals. Default: true.
    pub is_saved: bool,
    /// Set this if the instances were placed on the ground as it is now, with its edits.
    /// Default: false.
    pub is_on_current_ground: bool,
    /// Unused. Leave it at 0.
    pub reserved: u64,
    /// Set this if the instances were placed on the authored ground, as a level's are. They then
    /// catch up with the edits that have been made. Do not set both of these flags. Default: false.
    ///
    /// If you set neither, Sward infers the ground from the instances' heights. If it cannot,
    /// adding a saved group fails, and any other group counts as being on the authored ground.
    pub is_on_unedited_ground: bool,
    /// Set this if the ids count up from 0 or 1, and each instance keeps its id when you patch the
    /// level. Otherwise Sward treats such ids as row numbers, and a save finds its removed
    /// instances by their positions first. Other ids always count as stable. Default: false.
    pub has_stable_ids: bool,
    /// Unused. Leave it at 0.
    pub reserved_2: u64,
    /// Set this to stand the instances on the authored ground, as scattered ones stand, with the
    /// mesh's `sink` and foot. Their own heights are then ignored, and one with no ground under it
    /// is left out. A saved group needs its ground loaded when you add it. In any other group, each
    /// instance appears once its ground is loaded. Default: false.
    pub on_ground: bool,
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
            reserved_2: 0,
            on_ground: false,
        }
    }
}

/// What you need to draw a placed group.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardPlaced {
    /// The group's name. The groups of a row all have the row's name.
    pub name: Text,
    /// The name of the mesh to draw.
    pub mesh: Text,
    /// The instances that are shown. They are in the world's own memory, and are valid until the
    /// world next changes.
    pub transforms: *const SwardTransform,
    /// The number of elements in `transforms`.
    pub transforms_count: usize,
    /// The number of instances that the follow rule hides. They are not in `transforms`.
    pub hidden: u32,
    /// The first slot of the dirty range, which covers every shown slot that the last tick wrote.
    pub changed_first: u32,
    /// One past the last slot of the dirty range. It equals `changed_first` if the range is empty.
    pub changed_end: u32,
    /// The minimum corner of a box around every instance, in world space, in meters. It does not
    /// allow for wind.
    pub bounds_min: SwardVec3,
    /// The maximum corner of that box.
    pub bounds_max: SwardVec3,
    /// The distances from the camera at which instances start to fade, and have faded out, in
    /// meters. Both are infinite if it does not fade. Only a row can.
    pub fade: SwardRange,
    /// The distance from the camera beyond which it casts no shadow, in meters. It may be infinite.
    pub shadow_distance: f64,
    /// Whether it should be drawn into shadow maps.
    pub casts_shadow: bool,
    /// Whether it should cast screen-space contact shadows.
    pub casts_contact_shadow: bool,
    /// Whether it belongs to a row.
    pub is_row: bool,
}

impl Growing for SwardPlaced {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, fade);
}
