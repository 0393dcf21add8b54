//! Viewers and regions: what is kept grown.

use std::mem::MaybeUninit;

use sward::{RegionId, ViewerId};

use crate::abi::{SwardResult, Text, answer, definition, initialize, layer_set};
use crate::handles::{SwardWorld, change, read};
use crate::types::{
    SwardRegion, SwardRegionId, SwardVec3, SwardViewerDef, SwardViewerId, region_of, viewer_of,
};

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_viewer_def_init(
    out: *mut SwardViewerDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Starts to grow layers around a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_add_viewer(
    world: Option<&mut SwardWorld>,
    def: *const SwardViewerDef,
    out: Option<&mut MaybeUninit<SwardViewerId>>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for definitions.
        let viewer = viewer_of(unsafe { named!(definition, def) })?;
        answer(out, || Ok(own.world.add_viewer(viewer)?.to_bits()))
    })
}

/// Moves a viewer, by any distance. Work that it no longer needs is cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_move_viewer(
    world: Option<&mut SwardWorld>,
    viewer: SwardViewerId,
    position: SwardVec3,
) -> SwardResult {
    change(world, |own| Ok(own.world.move_viewer(ViewerId::from_bits(viewer), position.into())?))
}

/// Changes all of a viewer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_viewer(
    world: Option<&mut SwardWorld>,
    viewer: SwardViewerId,
    def: *const SwardViewerDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for definitions.
        let new = viewer_of(unsafe { named!(definition, def) })?;
        Ok(own.world.set_viewer(ViewerId::from_bits(viewer), new)?)
    })
}

/// Removes a viewer, and with it the batches that nobody else keeps.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_viewer(
    world: Option<&mut SwardWorld>,
    viewer: SwardViewerId,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_viewer(ViewerId::from_bits(viewer))?))
}

/// Has a list of layers grown in a region, and kept until it is released. It needs no viewer.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_request_region(
    world: Option<&mut SwardWorld>,
    region: Option<&SwardRegion>,
    layers: Text,
    out: Option<&mut MaybeUninit<SwardRegionId>>,
) -> SwardResult {
    change(world, |own| {
        let (region, layers) = (named!(region_of, region), named!(layer_set, layers));
        answer(out, || Ok(own.world.request_region(region, layers)?.to_bits()))
    })
}

/// Lets go of a region.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_release_region(
    world: Option<&mut SwardWorld>,
    region: SwardRegionId,
) -> SwardResult {
    change(world, |own| Ok(own.world.release_region(RegionId::from_bits(region))?))
}

/// Whether all of a region's ground is loaded, and its chunks are resident and current.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_is_region_settled(
    world: Option<&SwardWorld>,
    region: SwardRegionId,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    read(world, |own| {
        answer(out, || Ok(own.world.is_region_settled(RegionId::from_bits(region))?))
    })
}

/// Blocks until it is. If some of its ground is not loaded, it does the rest, and then fails.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_settle_region(
    world: Option<&mut SwardWorld>,
    region: SwardRegionId,
) -> SwardResult {
    change(world, |own| Ok(own.world.settle_region(RegionId::from_bits(region))?))
}
