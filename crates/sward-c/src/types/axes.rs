//! Engines' coordinate systems, and matrices.

use std::mem::MaybeUninit;

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use sward_io::Axes;

use crate::abi::{Outcome, choice};

/// An engine's coordinate system and unit of length.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardAxes {
    /// Meters, right-handed, with Y up, as in glTF and Godot.
    Sward = 0,
    /// Centimeters, left-handed, with Z up. Sward's (x, y, z) becomes 100 * (x, z, y).
    Unreal = 1,
    /// Meters, left-handed, with Y up. Sward's (x, y, z) becomes (x, y, -z).
    Unity = 2,
}

/// A 4x4 transform matrix, with the memory layout of Unity's `Matrix4x4` and Unreal's `FMatrix44f`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardMatrix {
    /// Four columns of four values each. The last column is the translation.
    pub values: [f32; 16],
}

pub(crate) fn axes_of(axes: MaybeUninit<SwardAxes>, name: &str) -> Outcome<Axes> {
    Ok(match choice(axes, name)? {
        SwardAxes::Sward => Axes::Sward,
        SwardAxes::Unreal => Axes::Unreal,
        SwardAxes::Unity => Axes::Unity,
    })
}
