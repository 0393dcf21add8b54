//! The shader library, and the blocks of constants that it reads.
//!
//! It unpacks both instance formats, fades them with distance, and moves their vertices in the
//! wind. It has no bindings and no entry point: include it in the engine's own vertex shader.
//!
//! ```
//! use sward::shader::{self, Language};
//!
//! assert!(shader::source(Language::Hlsl).contains("SwardMoved sward_move(SwardState state"));
//! ```

mod blocks;
mod translate;

pub use blocks::{
    BatchBlock, FrontsBlock, GiveBlock, LevelBlock, OriginBlock, PushBlock, RippleBlock, StateBlock,
};
pub(crate) use blocks::{BatchPacking, PLACE_BITS, from_origin, place_of};

/// The library's one source.
pub const WGSL: &str = include_str!("sward.wgsl");

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// For WebGPU and `wgpu`.
    Wgsl,
    /// Shader model 4 or later.
    Hlsl,
    /// 3.30 or ES 3.00, or later. It has no `#version` line.
    Glsl,
    /// Metal.
    Msl,
}

/// The library in a language, with the same names and comments in each.
pub fn source(language: Language) -> String {
    let dialect = match language {
        Language::Wgsl => return WGSL.to_owned(),
        Language::Hlsl => &translate::HLSL,
        Language::Glsl => &translate::GLSL,
        Language::Msl => &translate::MSL,
    };
    dialect.translate(WGSL)
}
