//! A row's definition.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Face, Fade, Route, Row};

use super::follow::SwardFollowOverrides;
use super::layers::{SwardMeshChoice, UNSET, choices};
use super::paths::{path_of, route_of};
use super::tints::{SwardTintBy, TintFields};
use super::values::{SwardRange, SwardVec2};
use crate::abi::{Definition, Growing, Outcome, Text, array, choice, text};

/// Which way the instances of a row face.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardFace {
    /// The mesh's +Z points along the path.
    Along = 0,
    /// Each instance has a random yaw.
    Random = 1,
}

/// Instances along a line, such as an avenue or a fence. The fields have the same meanings and
/// defaults as a row's keys in a world file.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardRowDef {
    /// The size of this struct in bytes, which `sward_row_def_init` sets.
    pub size: u32,
    /// Which way the instances face. Default: `SWARD_FACE_ALONG`.
    pub face: MaybeUninit<SwardFace>,
    /// The row's name, which also seeds it. It is required, and no layer or placed group may have it.
    pub name: Text,
    /// The meshes that it chooses from. It needs at least one.
    pub meshes: *const SwardMeshChoice,
    /// The number of elements in `meshes`.
    pub meshes_count: usize,
    /// The name of the shared path that it runs along, in place of `points`. Default: null.
    pub path: Text,
    /// The points of its own line.
    pub points: *const SwardVec2,
    /// The number of elements in `points`.
    pub points_count: usize,
    /// The distance between instances along the path, measured horizontally, in meters. Default: 0,
    /// for the length along Z of the longest mesh.
    pub spacing: f64,
    /// The meters to the right of the path at which the instances stand. Each number makes a line
    /// of its own. Default: none, for one line on the path itself.
    pub offsets: *const f64,
    /// The number of elements in `offsets`.
    pub offsets_count: usize,
    /// The fraction of the places that have an instance, from 0 to 1. Default: 1.
    pub density: f64,
    /// How far an instance is moved in a random direction, as a fraction of the spacing. Default:
    /// (0, 0).
    pub jitter: SwardRange,
    /// The range of each instance's random scale factor. Default: (1, 1).
    pub scale: SwardRange,
    /// The row's overrides for following the ground.
    pub follow: SwardFollowOverrides,
    /// The distances from the camera at which instances start to fade, and have faded out, in
    /// meters. Default: (0, 0), for no fading.
    pub fade: SwardRange,
    /// The distance from the camera beyond which it casts no shadow, in meters. Default: 0, for no
    /// limit.
    pub shadow_distance: f64,
    /// The sRGB colors of a gradient, each as 0xRRGGBB. An instance's color along it multiplies
    /// that of its mesh. Default: none, for no tint.
    pub tint_colors: *const u32,
    /// The number of elements in `tint_colors`.
    pub tint_colors_count: usize,
    /// For `SWARD_TINT_BY_NOISE`: the width of a typical patch of one color, in meters.
    pub tint_noise: f64,
    /// For `SWARD_TINT_BY_ALTITUDE`: the heights at which the gradient starts and ends, in meters.
    pub tint_altitude: SwardRange,
    /// For `SWARD_TINT_BY_MASK`: the mask's name. The gradient runs from where it is 0 to where it
    /// is 1.
    pub tint_mask: Text,
    /// What chooses an instance's place along the gradient. Default: `SWARD_TINT_BY_RANDOM`.
    pub tint_by: MaybeUninit<SwardTintBy>,
    /// Whether its line is a curve through its `points`. Default: false.
    pub smooth: bool,
    /// Whether its line returns from the last of its `points` to the first. Default: false.
    pub closed: bool,
    /// Whether a whole number of pieces fills the line between each two points, each scaled and
    /// pitched to meet the next, as in a fence. Default: false.
    pub stretch: bool,
    /// Whether it should be drawn into shadow maps. Default: true.
    pub casts_shadow: bool,
    /// Whether it should cast screen-space contact shadows. Default: false.
    pub casts_contact_shadow: bool,
    /// Whether its instances get colliders. Default: false.
    pub collision: bool,
}

impl Growing for SwardRowDef {}

impl Definition for SwardRowDef {
    fn defaults() -> Self {
        let (row, unset) = (Row::new("", "", Route::Named(String::new())), UNSET.into());
        Self {
            size: 0,
            face: MaybeUninit::new(SwardFace::Along),
            name: Text::NULL,
            meshes: std::ptr::null(),
            meshes_count: 0,
            path: Text::NULL,
            points: std::ptr::null(),
            points_count: 0,
            spacing: 0.0,
            offsets: std::ptr::null(),
            offsets_count: 0,
            density: row.density,
            jitter: row.jitter.into(),
            scale: row.scale.into(),
            follow: SwardFollowOverrides::NONE,
            fade: unset,
            shadow_distance: 0.0,
            tint_colors: std::ptr::null(),
            tint_colors_count: 0,
            tint_noise: 0.0,
            tint_altitude: unset,
            tint_mask: Text::NULL,
            tint_by: MaybeUninit::new(SwardTintBy::Random),
            smooth: false,
            closed: false,
            stretch: row.stretch,
            casts_shadow: row.shadow.cast,
            casts_contact_shadow: row.shadow.contact,
            collision: row.collision,
        }
    }
}

/// # Safety
/// Each of the definition's arrays must have as many elements as its count.
pub(crate) unsafe fn row_of(def: &SwardRowDef) -> Outcome<Row> {
    // SAFETY: this function's own requirement covers it.
    let (meshes, points, offsets, tint_colors) = unsafe {
        (
            named!(array, def.meshes, def.meshes_count),
            named!(array, def.points, def.points_count),
            named!(array, def.offsets, def.offsets_count),
            named!(array, def.tint_colors, def.tint_colors_count),
        )
    };
    let route = route_of(def.path, path_of(points, def.smooth, def.closed))?;
    let mut row = Row::new(named!(text, def.name), "", route);
    row.meshes = choices(meshes)?;
    row.spacing = Some(def.spacing).filter(|&meters| meters != 0.0);
    if !offsets.is_empty() {
        row.offset = offsets.to_vec();
    }
    row.face = match named!(choice, def.face) {
        SwardFace::Along => Face::Along,
        SwardFace::Random => Face::Random,
    };
    (row.stretch, row.density, row.collision) = (def.stretch, def.density, def.collision);
    (row.jitter, row.scale) = (def.jitter.into(), def.scale.into());
    let SwardRowDef { tint_by, tint_noise, tint_altitude, tint_mask, .. } = *def;
    row.tint = TintFields { tint_colors, tint_by, tint_noise, tint_altitude, tint_mask }.tint()?;
    row.follow = def.follow.overrides()?;
    row.fade = def.fade.unless(UNSET).map(|[start, end]| Fade::new(start, end));
    (row.shadow.cast, row.shadow.contact) = (def.casts_shadow, def.casts_contact_shadow);
    row.shadow.distance = Some(def.shadow_distance).filter(|&meters| meters != 0.0);
    Ok(row)
}
