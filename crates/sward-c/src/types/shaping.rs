//! Areas, keep-outs and masks.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::Area;

use super::values::SwardVec2;
use crate::abi::{Definition, Growing, Outcome, Text, array, choice, present};

/// Names a zone.
pub type SwardZoneId = u64;
/// Names a keep-out.
pub type SwardKeepOutId = u64;

/// What an area is.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardAreaKind {
    /// It has `center` and `radius`.
    Circle = 0,
    /// It has `min` and `max`.
    Rect = 1,
    /// It has `points`, which neither cross nor touch.
    Polygon = 2,
    /// It has `points` and `width`.
    Path = 3,
}

/// A shape on the ground.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardArea {
    pub kind: MaybeUninit<SwardAreaKind>,
    pub center: SwardVec2,
    pub radius: f64,
    pub min: SwardVec2,
    pub max: SwardVec2,
    pub points: *const SwardVec2,
    pub points_count: usize,
    pub width: f64,
}

/// # Safety
/// The area's points must be as the header's rule for arrays has it.
pub(crate) unsafe fn area_of(area: Option<&SwardArea>, name: &str) -> Outcome<Area> {
    let area = present(area, name)?;
    // SAFETY: the caller's promise.
    let points = || unsafe { array(area.points, area.points_count, "area.points") };
    let points = || points().map(|points| bytemuck::cast_slice(points).to_vec());
    Ok(match named!(choice, area.kind) {
        SwardAreaKind::Circle => Area::Circle(area.center.into(), area.radius),
        SwardAreaKind::Rect => Area::Rect(bytemuck::cast([area.min, area.max])),
        SwardAreaKind::Polygon => Area::Polygon(points()?),
        SwardAreaKind::Path => Area::Path(points()?, area.width),
    })
}

/// Which layers a keep-out keeps out, and how softly.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardKeepOutDef {
    pub size: u32,
    /// What the game can find it by after a load. Default: null.
    pub name: Text,
    /// A list. Default: null, for all.
    pub layers: Text,
    /// The meters outside it over which the density returns.
    pub feather: f64,
}

impl Growing for SwardKeepOutDef {}

impl Definition for SwardKeepOutDef {
    fn defaults() -> Self {
        Self { size: 0, name: Text::NULL, layers: Text::NULL, feather: 0.0 }
    }
}

/// Values from 0 to 1 on a grid, by which layers multiply their density.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMaskDef {
    pub size: u32,
    pub columns: u32,
    pub name: Text,
    /// Rows of `columns` each. Default: none, for a blank mask to paint on.
    pub values: *const f32,
    pub values_count: usize,
    /// Where its first texel is.
    pub origin: SwardVec2,
    /// Meters between texels. Default: 1.
    pub spacing: SwardVec2,
    /// The value beyond its texels. Default: 0.
    pub outside: f64,
}

impl Growing for SwardMaskDef {}

impl Definition for SwardMaskDef {
    fn defaults() -> Self {
        Self {
            size: 0,
            columns: 0,
            name: Text::NULL,
            values: std::ptr::null(),
            values_count: 0,
            origin: SwardVec2::default(),
            spacing: [1.0; 2].into(),
            outside: 0.0,
        }
    }
}
