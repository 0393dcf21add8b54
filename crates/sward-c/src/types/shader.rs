//! What shaders read: constant blocks and vertex attributes.

use bytemuck::{CheckedBitPattern, Pod, Zeroable};

use super::values::SwardVec3f;
use crate::abi::Growing;

/// A shading language.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardLanguage {
    /// For WebGPU.
    Wgsl = 0,
    /// Shader model 4 or later.
    Hlsl = 1,
    /// 3.30 or ES 3.00, or later. It has no `#version` line.
    Glsl = 2,
    /// Metal.
    Msl = 3,
}

/// One mesh's profile at one instant: the shaders' `SwardState`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardStateBlock {
    /// Where the wind blows to.
    pub direction: SwardVec3f,
    /// The eased strength, gusts included, from 0 to 1.
    pub strength: f32,
    /// The mesh's box, and the levels of motion.
    pub rest: [f32; 44],
}

/// How far one mesh gives to sources and benders: the shaders' `SwardGive`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardGiveBlock {
    pub values: [f32; 12],
}

/// The gust fronts: the shaders' `SwardFronts`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardFrontsBlock {
    pub words: [u32; 40],
}

/// A source, or a piece of a bender's trail: the shaders' `SwardPush`. It acts within its radius of
/// the line that runs from its position, along its axis, for its span.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardPushBlock {
    pub position: SwardVec3f,
    pub radius: f32,
    pub axis: SwardVec3f,
    pub span: f32,
    pub rest: [f32; 8],
}

/// The point that positions are measured from: the shaders' `SwardOrigin`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardOriginBlock {
    pub words: [u32; 8],
}

/// One mesh's wind. With no profile, or in a world with no wind, it is all zero, which draws it still.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct SwardMeshWind {
    pub state: SwardStateBlock,
    pub give: SwardGiveBlock,
    /// The most meters by which a vertex is displaced now, at scale 1. Pad bounds by this.
    pub bound: f32,
    /// The same in any wind, for bounds that are set once.
    pub greatest_bound: f32,
}

impl Growing for SwardMeshWind {}

/// A vertex's wind data: the three attributes that `sward_weights` takes in a shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardWindWeights {
    /// From its branch's foot.
    pub branch1_direction: SwardVec3f,
    pub branch1_weight: f32,
    /// From its twig's foot.
    pub branch2_direction: SwardVec3f,
    pub branch2_weight: f32,
    pub branch1_phase: f32,
    pub branch2_phase: f32,
    pub ripple: f32,
}
