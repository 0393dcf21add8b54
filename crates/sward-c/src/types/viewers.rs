//! Viewers and regions.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Region, Viewer};

use super::values::{SwardVec2, SwardVec3};
use crate::abi::{Definition, Growing, Outcome, Text, choice, layer_set, present};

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

pub(crate) fn viewer_of(def: SwardViewerDef) -> Outcome<Viewer> {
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
