//! Areas, keep-outs and masks.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::Area;

use super::values::SwardVec2;
use crate::abi::{Definition, Growing, Outcome, Text, array, choice, present};

/// The id of a zone.
pub type SwardZoneId = u64;
/// The id of a keep-out.
pub type SwardKeepOutId = u64;

/// The shape of a `SwardArea`, which decides the fields that are used.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardAreaKind {
    /// A circle, given by `center` and `radius`.
    Circle = 0,
    /// An axis-aligned rectangle, given by `min` and `max`.
    Rect = 1,
    /// A polygon whose corners are `points`. It may be concave, but its outline must not cross or
    /// touch itself.
    Polygon = 2,
    /// A strip along the line through `points`, as wide as `width`. Its ends and bends are round.
    Path = 3,
}

/// A shape in the horizontal plane, which includes its outline. All its values are in meters.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardArea {
    /// Which shape it is.
    pub kind: MaybeUninit<SwardAreaKind>,
    /// A circle's center.
    pub center: SwardVec2,
    /// A circle's radius.
    pub radius: f64,
    /// A rectangle's minimum corner.
    pub min: SwardVec2,
    /// A rectangle's maximum corner.
    pub max: SwardVec2,
    /// A polygon's corners in either winding order, or the points of a path's center line.
    pub points: *const SwardVec2,
    /// The number of elements in `points`.
    pub points_count: usize,
    /// A path's full width.
    pub width: f64,
}

/// # Safety
/// Unless it is null, the area's `points` must point to `points_count` values.
pub(crate) unsafe fn area_of(area: Option<&SwardArea>, name: &str) -> Outcome<Area> {
    let area = present(area, name)?;
    // SAFETY: this function's own requirement covers it.
    let points = || unsafe { array(area.points, area.points_count, "area.points") };
    let points = || points().map(|points| bytemuck::cast_slice(points).to_vec());
    Ok(match named!(choice, area.kind) {
        SwardAreaKind::Circle => Area::Circle(area.center.into(), area.radius),
        SwardAreaKind::Rect => Area::Rect(bytemuck::cast([area.min, area.max])),
        SwardAreaKind::Polygon => Area::Polygon(points()?),
        SwardAreaKind::Path => Area::Path(points()?, area.width),
    })
}

/// The settings of a keep-out: an area in which layers do not grow, such as a road or a house.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardKeepOutDef {
    /// The size of this struct in bytes, which `sward_keep_out_def_init` sets.
    pub size: u32,
    /// A name to find it by after a save is loaded, with `sward_world_keep_out_named`.
    /// Default: null.
    pub name: Text,
    /// A list of the layers to keep out. It cannot be `SWARD_COLLIDING_LAYERS`. Default: null, for
    /// all layers.
    pub layers: Text,
    /// The width of the band around the area in which the density rises back to full, in meters.
    /// Default: 0.
    pub feather: f64,
    /// The name of a shared path to lie along, and to move with. The area must then be a
    /// `SWARD_AREA_PATH` with a `width` and no points. Default: null.
    pub path: Text,
    /// Whether whole plants are kept out, and not only their pivots. No crown then hangs into the
    /// area, as far as the scaled width of its mesh tells. Default: false.
    pub whole: bool,
}

impl Growing for SwardKeepOutDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, path);
}

impl Definition for SwardKeepOutDef {
    fn defaults() -> Self {
        let [name, layers, path] = [Text::NULL; 3];
        Self { size: 0, name, layers, feather: 0.0, path, whole: false }
    }
}

/// A density map: a grid of values from 0 to 1, which is read bilinearly. A layer that names it in
/// `SwardLayerDef.mask` multiplies its density by it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMaskDef {
    /// The size of this struct in bytes, which `sward_mask_def_init` sets.
    pub size: u32,
    /// The number of texels along X.
    pub columns: u32,
    /// The name by which layers refer to the mask. It is required.
    pub name: Text,
    /// The texels, one row after another, with `columns` in each row. Default: none, for a blank
    /// mask to paint on, whose value everywhere is `outside`.
    pub values: *const f32,
    /// The number of elements in `values`.
    pub values_count: usize,
    /// The world position of the first texel, in meters. Default: (0, 0).
    pub origin: SwardVec2,
    /// The distance between texels along X and along Z, in meters. Default: 1.
    pub spacing: SwardVec2,
    /// The value beyond the edges of the grid. Default: 0.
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
