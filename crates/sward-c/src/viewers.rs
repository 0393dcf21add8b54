//! Viewers and regions: what is kept grown.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Region, RegionId, Viewer, ViewerId};

use crate::abi::{
    Definition, Growing, Outcome, SwardResult, Text, answer, choice, definition, initialize,
    layer_set, present,
};
use crate::lifetime::{SwardWorld, change, read};
use crate::values::{SwardVec2, SwardVec3};

/// Names a viewer.
pub type SwardViewerId = u64;
/// Names a requested region.
pub type SwardRegionId = u64;

/// Something around which layers grow: a camera, or a player on a server.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardViewerDef {
    pub size: u32,
    pub position: SwardVec3,
    /// A list of the layers that grow around it. Default: null, for all.
    pub layers: Text,
    /// A factor on each layer's radius. Default: 1.
    pub radius_scale: f64,
    /// Every solid with collision within this many meters has a collider, and none beyond one and a
    /// half times as far. Default: 0, for none.
    pub collider_range: f64,
}

impl Growing for SwardViewerDef {}

impl Definition for SwardViewerDef {
    fn defaults() -> Self {
        let Viewer { position, radius_scale, collider_range, .. } = Viewer::at([0.0; 3]);
        Self {
            size: 0,
            position: position.into(),
            layers: Text::NULL,
            radius_scale,
            collider_range,
        }
    }
}

fn viewer_of(def: SwardViewerDef) -> Outcome<Viewer> {
    let mut viewer = Viewer::at(def.position.into());
    viewer.layers = named!(layer_set, def.layers);
    (viewer.radius_scale, viewer.collider_range) = (def.radius_scale, def.collider_range);
    Ok(viewer)
}

/// What a region is.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardRegionKind {
    /// The cells within each layer's radius of the one nearest `center`, and all placed instances.
    Around = 0,
    /// The instances from `min` up to, but not at, `max`.
    Rect = 1,
}

/// A part of the world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardRegion {
    pub kind: MaybeUninit<SwardRegionKind>,
    pub center: SwardVec2,
    pub min: SwardVec2,
    pub max: SwardVec2,
}

pub(crate) fn region_of(region: Option<&SwardRegion>, name: &str) -> Outcome<Region> {
    let region = present(region, name)?;
    Ok(match named!(choice, region.kind) {
        SwardRegionKind::Around => Region::Around(region.center.into()),
        SwardRegionKind::Rect => Region::Rect(bytemuck::cast([region.min, region.max])),
    })
}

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
