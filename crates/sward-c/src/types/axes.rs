//! Engines' coordinate systems, and matrices.

use std::mem::MaybeUninit;

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use sward_io::Axes;

use crate::abi::{Outcome, choice};

/// The axes and the unit of a transform.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardAxes {
    /// Meters, right-handed, Y up, as in glTF and Godot.
    Sward = 0,
    /// Centimeters, left-handed, Z up: Y and Z change places.
    Unreal = 1,
    /// Meters, left-handed, Y up: Z changes its sign.
    Unity = 2,
}

/// Four columns, of which the last is the position. In memory that is Unity's `Matrix4x4`, and
/// Unreal's `FMatrix44f`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardMatrix {
    pub values: [f32; 16],
}

pub(crate) fn axes_of(axes: MaybeUninit<SwardAxes>, name: &str) -> Outcome<Axes> {
    Ok(match choice(axes, name)? {
        SwardAxes::Sward => Axes::Sward,
        SwardAxes::Unreal => Axes::Unreal,
        SwardAxes::Unity => Axes::Unity,
    })
}
