//! Viewers and regions.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Region, Viewer};

use super::values::{SwardVec2, SwardVec3};
use crate::abi::{Definition, Growing, Outcome, Text, choice, layer_set, present};

/// The id of a viewer.
pub type SwardViewerId = u64;
/// The id of a requested region.
pub type SwardRegionId = u64;

/// A point that layers are generated around: a camera, or a player on a server.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardViewerDef {
    /// The size of this struct in bytes, which `sward_viewer_def_init` sets.
    pub size: u32,
    /// Its position in the world, in meters. The height matters only to `collider_range`.
    pub position: SwardVec3,
    /// A list of the layers to generate around it. Default: null, for all layers.
    pub layers: Text,
    /// A factor on each layer's `radius`. Default: 1.
    pub radius_scale: f64,
    /// The distance within which instances get colliders, in meters. It applies to resident
    /// instances whose layer or placed group has `collision`. A collider is gone by the time it is
    /// 1.5 times this far away. Default: 0, for no colliders.
    pub collider_range: f64,
}

impl Growing for SwardViewerDef {}

impl Definition for SwardViewerDef {
    fn defaults() -> Self {
        let Viewer { position, radius_scale, collider_range, .. } = Viewer::at([0.0; 3]);
        let position = position.into();
        Self { size: 0, position, layers: Text::NULL, radius_scale, collider_range }
    }
}

pub(crate) fn viewer_of(def: SwardViewerDef) -> Outcome<Viewer> {
    let mut viewer = Viewer::at(def.position.into());
    viewer.layers = named!(layer_set, def.layers);
    (viewer.radius_scale, viewer.collider_range) = (def.radius_scale, def.collider_range);
    Ok(viewer)
}

/// The shape of a `SwardRegion`, which decides the fields that are used.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardRegionKind {
    /// For each layer, the cells within its `radius` of the cell nearest to `center`. In a digest,
    /// this also covers every placed instance, wherever it is.
    Around = 0,
    /// The instances in the rectangle from `min` to `max`. It includes `min`, but not `max`.
    Rect = 1,
}

/// A part of the world to keep resident, or to hash.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardRegion {
    /// Which shape it is.
    pub kind: MaybeUninit<SwardRegionKind>,
    /// The center for `SWARD_REGION_AROUND`, in meters.
    pub center: SwardVec2,
    /// The minimum corner for `SWARD_REGION_RECT`, in meters.
    pub min: SwardVec2,
    /// The maximum corner for `SWARD_REGION_RECT`, in meters.
    pub max: SwardVec2,
}

pub(crate) fn region_of(region: Option<&SwardRegion>, name: &str) -> Outcome<Region> {
    let region = present(region, name)?;
    Ok(match named!(choice, region.kind) {
        SwardRegionKind::Around => Region::Around(region.center.into()),
        SwardRegionKind::Rect => Region::Rect(bytemuck::cast([region.min, region.max])),
    })
}
