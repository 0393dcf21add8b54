//! The shader library, and the blocks of constants that it reads.
//!
//! The library unpacks scattered and placed instances, fades them with distance, tints them, and
//! moves their vertices in the wind. It has no bindings and no entry point, so include it in your engine's own
//! vertex shader.
//!
//! ```
//! use sward::shader::{self, Language};
//!
//! assert!(shader::source(Language::Hlsl).contains("SwardMoved sward_move(SwardState state"));
//! ```

mod blocks;
mod translate;

pub use blocks::{
    BatchBlock, FrontsBlock, GiveBlock, LevelBlock, OriginBlock, PushBlock, RippleBlock,
    StateBlock, TintBlock,
};
pub(crate) use blocks::{BatchPacking, PLACE_BITS, from_origin, place_of};

/// The library in WGSL. The other languages are translated from this source.
pub const WGSL: &str = include_str!("sward.wgsl");

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// WGSL, for WebGPU and `wgpu`.
    Wgsl,
    /// HLSL, for shader model 4 or later.
    Hlsl,
    /// GLSL 3.30 or GLSL ES 3.00, or later. The source has no `#version` line, so add your own.
    Glsl,
    /// The Metal Shading Language.
    Msl,
}

/// The library's source code in a language. Names and comments are the same in every language.
pub fn source(language: Language) -> String {
    translated(WGSL, language)
}

/// Translates a plugin's own source, which keeps to the same subset of WGSL as the library.
#[doc(hidden)]
pub fn translated(wgsl: &str, language: Language) -> String {
    // Git may have converted the line ends.
    let wgsl = wgsl.replace("\r\n", "\n");
    let dialect = match language {
        Language::Wgsl => return wgsl,
        Language::Hlsl => &translate::HLSL,
        Language::Glsl => &translate::GLSL,
        Language::Msl => &translate::MSL,
    };
    dialect.translate(&wgsl)
}
