//! Viewers and regions, which decide what is in memory.

use std::mem::MaybeUninit;

use sward::{RegionId, ViewerId};

use crate::abi::{SwardResult, Text, answer, definition, initialize, layer_set};
use crate::handles::{SwardWorld, change, read};
use crate::types::{
    SwardRegion, SwardRegionId, SwardVec3, SwardViewerDef, SwardViewerId, region_of, viewer_of,
};

/// `out` receives a `SwardViewerDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_viewer_def_init(
    out: *mut SwardViewerDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Adds a viewer. The following ticks generate the chunks around it, nearest first.
/// `out` receives the viewer's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_add_viewer(
    world: Option<&mut SwardWorld>,
    def: *const SwardViewerDef,
    out: Option<&mut MaybeUninit<SwardViewerId>>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let viewer = viewer_of(unsafe { named!(definition, def) })?;
        answer(out, || Ok(own.world.add_viewer(viewer)?.to_bits()))
    })
}

/// Moves a viewer to a position in the world. Call it each frame, before the tick. The viewer may
/// jump any distance, and work that it no longer needs is canceled.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_move_viewer(
    world: Option<&mut SwardWorld>,
    viewer: SwardViewerId,
    position: SwardVec3,
) -> SwardResult {
    change(world, |own| Ok(own.world.move_viewer(ViewerId::from_bits(viewer), position.into())?))
}

/// Replaces all of a viewer's settings, including its position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_viewer(
    world: Option<&mut SwardWorld>,
    viewer: SwardViewerId,
    def: *const SwardViewerDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let new = viewer_of(unsafe { named!(definition, def) })?;
        Ok(own.world.set_viewer(ViewerId::from_bits(viewer), new)?)
    })
}

/// Removes a viewer. The following ticks remove the batches that no other viewer or region needs.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_viewer(
    world: Option<&mut SwardWorld>,
    viewer: SwardViewerId,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_viewer(ViewerId::from_bits(viewer))?))
}

/// Generates a list of layers in a region, and keeps them resident until you call
/// `sward_world_release_region`. Use it to query an area that is far from any viewer. It does not
/// wait for the chunks, but `sward_world_settle_region` does.
/// `out` receives the region's id.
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

/// Releases a requested region. The following ticks remove the batches that no viewer or other
/// region needs.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_release_region(
    world: Option<&mut SwardWorld>,
    region: SwardRegionId,
) -> SwardResult {
    change(world, |own| Ok(own.world.release_region(RegionId::from_bits(region))?))
}

/// Checks whether a requested region is ready, without waiting.
/// `out` receives true if all of its ground is loaded, and all of its chunks are resident and up to
/// date.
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

/// Blocks until a requested region is ready. Its chunks go ahead of all others, and the calling
/// thread helps to generate them. It produces events, as `sward_world_settle` does. If some of the
/// region's ground is not loaded, it generates the rest, and then fails with
/// `SWARD_ERROR_MISSING_GROUND`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_settle_region(
    world: Option<&mut SwardWorld>,
    region: SwardRegionId,
) -> SwardResult {
    change(world, |own| Ok(own.world.settle_region(RegionId::from_bits(region))?))
}
