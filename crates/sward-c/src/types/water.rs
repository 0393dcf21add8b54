//! Seas, lakes and rivers.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::Water;

use super::paths::{path_of, route_of};
use super::shaping::{SwardArea, SwardAreaKind, area_of};
use super::values::SwardVec2;
use crate::abi::{Definition, Growing, Outcome, Text, array, choice, invalid, optional_text};

/// The id of a water.
pub type SwardWaterId = u64;

/// The kind of a water, which decides the fields of `SwardWaterDef` that are used.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardWaterKind {
    /// A surface with no end, at `level`.
    Sea = 0,
    /// A surface at `level`, within `outline`.
    Lake = 1,
    /// A surface along `points` or `path`, which has a `width` and may have `levels`.
    River = 2,
}

/// A sea, a lake or a river. It is wherever its surface is above the ground. Where waters overlap,
/// the highest surface counts.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardWaterDef {
    /// The size of this struct in bytes, which `sward_water_def_init` sets.
    pub size: u32,
    /// What it is. Default: `SWARD_WATER_SEA`.
    pub kind: MaybeUninit<SwardWaterKind>,
    /// A name to find it by after a save is loaded, with `sward_world_water_named`. Default: null.
    pub name: Text,
    /// The height of a sea's or a lake's surface, in meters. Default: 0.
    pub level: f64,
    /// A lake's outline. It may be wider than the lake, since higher ground in it stays dry.
    pub outline: SwardArea,
    /// The name of the shared path that a river runs along, in place of `points`. Default: null.
    pub path: Text,
    /// The points of a river's center line.
    pub points: *const SwardVec2,
    /// The number of elements in `points`.
    pub points_count: usize,
    /// A river's full width, in meters.
    pub width: f64,
    /// The height of a river's surface at each point of its line. Default: none, so that it fills
    /// its bed and never runs uphill. All the ground under it must then be loaded.
    pub levels: *const f64,
    /// The number of elements in `levels`.
    pub levels_count: usize,
    /// Whether a river is a curve through its `points`. Default: false.
    pub smooth: bool,
    /// Whether a river returns from the last of its `points` to the first. Default: false.
    pub closed: bool,
}

impl Growing for SwardWaterDef {}

impl Definition for SwardWaterDef {
    fn defaults() -> Self {
        let (points, [center, min, max]) = (std::ptr::null(), Default::default());
        let kind = MaybeUninit::new(SwardAreaKind::Circle);
        let outline =
            SwardArea { kind, center, radius: 0.0, min, max, points, points_count: 0, width: 0.0 };
        Self {
            size: 0,
            kind: MaybeUninit::new(SwardWaterKind::Sea),
            name: Text::NULL,
            level: 0.0,
            outline,
            path: Text::NULL,
            points,
            points_count: 0,
            width: 0.0,
            levels: std::ptr::null(),
            levels_count: 0,
            smooth: false,
            closed: false,
        }
    }
}

/// # Safety
/// Each of the definition's arrays must have as many elements as its count.
pub(crate) unsafe fn water_of(def: &SwardWaterDef) -> Outcome<Water> {
    // SAFETY: this function's own requirement covers it.
    let (points, levels) = unsafe {
        (named!(array, def.points, def.points_count), named!(array, def.levels, def.levels_count))
    };
    let has_route = !points.is_empty() || named!(optional_text, def.path).is_some();
    let has_outline = def.outline.radius != 0.0
        || def.outline.points_count > 0
        || <[f64; 2]>::from(def.outline.min) != <[f64; 2]>::from(def.outline.max);
    let mut water = match named!(choice, def.kind) {
        // A forgotten `kind` would flood the whole world.
        SwardWaterKind::Sea if has_route || has_outline => {
            return Err(invalid("a sea has no `outline`, `points` or `path`; set `kind`"));
        }
        SwardWaterKind::Sea => Water::sea(def.level),
        SwardWaterKind::Lake => {
            // SAFETY: this function's own requirement covers it.
            Water::lake(unsafe { area_of(Some(&def.outline), "def.outline")? }, def.level)
        }
        SwardWaterKind::River if def.level != 0.0 => {
            return Err(invalid("`level` is for a sea or a lake; a river has `levels`"));
        }
        SwardWaterKind::River => {
            let route = route_of(def.path, path_of(points, def.smooth, def.closed))?;
            Water::river(route, def.width, (!levels.is_empty()).then(|| levels.to_vec()))
        }
    };
    water.name = named!(optional_text, def.name).unwrap_or_default().to_owned();
    Ok(water)
}
