//! What shaders read: constant blocks and vertex attributes.

use bytemuck::{CheckedBitPattern, Pod, Zeroable};

use super::values::SwardVec3f;
use crate::abi::Growing;

/// A shading language that the shader library is available in.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardLanguage {
    /// WGSL, for WebGPU.
    Wgsl = 0,
    /// HLSL, for shader model 4 or later.
    Hlsl = 1,
    /// GLSL 3.30 or ES 3.00, or later. Put your own `#version` line before the source.
    Glsl = 2,
    /// The Metal Shading Language.
    Msl = 3,
}

/// The wind constants of one mesh at one instant. Upload it every frame as the shader library's
/// `SwardState`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardStateBlock {
    /// The horizontal unit vector that the wind blows toward.
    pub direction: SwardVec3f,
    /// The current strength from 0 to 1, with easing and gusts applied.
    pub strength: f32,
    /// The mesh's bounding box, and the motion of its trunk, branches, twigs and leaves.
    pub rest: [f32; 44],
}

/// How far one mesh bends under local wind sources and benders. Upload it as the shader library's
/// `SwardGive`. It changes only when the mesh's wind profile does.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardGiveBlock {
    /// The block's contents, which only the shader library reads.
    pub values: [f32; 12],
}

/// The gust fronts: bands of stronger and weaker wind that travel across the land. Upload it every
/// frame as the shader library's `SwardFronts`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardFrontsBlock {
    /// The block's contents, which only the shader library reads.
    pub words: [u32; 40],
}

/// A local wind source, or one piece of a bender's trail. Upload it as the shader library's
/// `SwardPush`. It acts within `radius` of a line segment, so you can skip it for plants that are
/// farther away.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardPushBlock {
    /// Where the segment starts, in meters from the `origin` that you passed.
    pub position: SwardVec3f,
    /// How far from the segment it acts, in meters.
    pub radius: f32,
    /// The segment's unit direction. It is zero if the push is around a single point.
    pub axis: SwardVec3f,
    /// The segment's length, in meters.
    pub span: f32,
    /// The flow and the strength, which only the shader library reads.
    pub rest: [f32; 8],
}

/// The world position that a shader's positions are relative to. Upload it as the shader library's
/// `SwardOrigin`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardOriginBlock {
    /// The block's contents, which only the shader library reads.
    pub words: [u32; 8],
}

/// The tint of one layer or row. Upload it as the shader library's `SwardTint`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardTintBlock {
    /// The block's contents, which only the shader library reads.
    pub words: [u32; 28],
}

/// What you need to draw one mesh in the wind. It is all zero if the mesh has no wind profile or
/// the world has no wind, and zeroed blocks draw the mesh still.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct SwardMeshWind {
    /// The constants that change every frame.
    pub state: SwardStateBlock,
    /// The constants for local wind sources and benders.
    pub give: SwardGiveBlock,
    /// The farthest that the wind moves any vertex in this frame, in meters at scale 1. Multiply it
    /// by the instances' largest scale, and pad your culling bounds by that.
    pub bound: f32,
    /// The same limit for any wind at all. Use it if you set your bounds only once.
    pub greatest_bound: f32,
}

impl Growing for SwardMeshWind {}

/// One vertex's wind data: the three vertex attributes that `sward_weights` takes in a shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardWindWeights {
    /// The unit direction from the base of the vertex's branch to the vertex, in the mesh's axes.
    pub branch1_direction: SwardVec3f,
    /// How far out along its branch the vertex is, from 0 to 1.
    pub branch1_weight: f32,
    /// The unit direction from the base of the vertex's twig to the vertex, in the mesh's axes.
    pub branch2_direction: SwardVec3f,
    /// How far out along its twig the vertex is, from 0 to 1.
    pub branch2_weight: f32,
    /// A number from 0 to 1 for each branch, which keeps branches from swaying in step.
    pub branch1_phase: f32,
    /// A number from 0 to 1 for each twig, which keeps twigs from swaying in step.
    pub branch2_phase: f32,
    /// How much the vertex flutters: 0 where a leaf is attached, and 1 at its tip.
    pub ripple: f32,
}
