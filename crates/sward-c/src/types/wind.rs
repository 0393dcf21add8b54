//! Wind sources and wind profiles.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::WindProfile;

use super::values::SwardVec3;
use crate::abi::{Definition, Growing, Outcome, invalid};

/// How the air flows around a wind source's line.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardWindSourceKind {
    /// It blows along the line, and weakens to nothing at the line's end.
    Fan = 0,
    /// It blows as a fan does, and also spreads away from the line, as under a helicopter's rotor.
    Downdraft = 1,
    /// It whirls around the line, counterclockwise when seen from the line's end.
    Vortex = 2,
}

/// A local source of wind, such as a fan. It acts within `radius` of a line segment, and fades to
/// nothing at that distance.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardWindSourceDef {
    /// The size of this struct in bytes, which `sward_wind_source_def_init` sets.
    pub size: u32,
    /// How the air flows. Default: `SWARD_WIND_SOURCE_FAN`.
    pub kind: MaybeUninit<SwardWindSourceKind>,
    /// Where the line starts in the world, in meters.
    pub position: SwardVec3,
    /// The direction of the line, of any length but 0. Default: +X.
    pub direction: SwardVec3,
    /// The length of the line, in meters. Default: 10.
    pub reach: f64,
    /// How far from the line the source acts, in meters. Default: 3.
    pub radius: f64,
    /// Roughly its top speed, in meters per second. A negative speed reverses the flow.
    /// Default: 10.
    pub speed: f64,
}

impl Growing for SwardWindSourceDef {}

impl Definition for SwardWindSourceDef {
    fn defaults() -> Self {
        Self {
            size: 0,
            kind: MaybeUninit::new(SwardWindSourceKind::Fan),
            position: SwardVec3::default(),
            direction: [1.0, 0.0, 0.0].into(),
            reach: 10.0,
            radius: 3.0,
            speed: 10.0,
        }
    }
}

pub(crate) fn profile_of(text: &str) -> Outcome<WindProfile> {
    sward_io::parse_wind_profile(text)
        .map_err(|cause| invalid(format!("the wind profile: {cause}")))
}
