//! Wind sources and wind profiles.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::WindProfile;

use super::values::SwardVec3;
use crate::abi::{Definition, Growing, Outcome, invalid};

/// The shape of a source's flow.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardWindSourceKind {
    /// Along its line, down to nothing at the end.
    Fan = 0,
    /// The same, and spreading, as under a rotor.
    Downdraft = 1,
    /// Around its line.
    Vortex = 2,
}

/// Wind in one place. It acts within its radius of a line, and fades to nothing there.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardWindSourceDef {
    pub size: u32,
    pub kind: MaybeUninit<SwardWindSourceKind>,
    /// Where its line starts.
    pub position: SwardVec3,
    /// The way that its line runs. Default: +X.
    pub direction: SwardVec3,
    /// The length of its line. Default: 10.
    pub reach: f64,
    /// Default: 3.
    pub radius: f64,
    /// In meters a second. Default: 10.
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
