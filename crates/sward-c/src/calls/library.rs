//! Results, versions and the shader library.

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use sward::shader::{self, Language};

use crate::abi::{Failure, LAST_ERROR, SwardResult, Text, answer, c_text, call, choice};
use crate::types::SwardLanguage;

/// This header's revision. It rises whenever something is added, and nothing is ever taken away.
pub const SWARD_VERSION: u32 = 2;

/// Whether the library has all that a header of this version declares. Pass `SWARD_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_check_version(version: u32) -> SwardResult {
    call(|| match version {
        1..=SWARD_VERSION => Ok(()),
        _ => Err(Failure(
            SwardResult::ErrorVersion,
            format!(
                "the program is built for version {version} of sward.h, but this library has {SWARD_VERSION}"
            ),
        )),
    })
}

/// Why this thread's last failed call failed. It is never null, and lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn sward_last_error() -> Text {
    LAST_ERROR.try_with(|last| Text::borrowed(&last.borrow())).unwrap_or(Text::borrowed(c""))
}

/// The shader library's source, to include in a vertex shader. It lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn sward_shader_source(
    language: MaybeUninit<SwardLanguage>,
    out: Option<&mut MaybeUninit<Text>>,
) -> SwardResult {
    static SOURCES: [OnceLock<CString>; 4] = [const { OnceLock::new() }; 4];
    call(|| {
        let index = named!(choice, language) as usize;
        let language = [Language::Wgsl, Language::Hlsl, Language::Glsl, Language::Msl][index];
        answer(out, || {
            Ok(Text::borrowed(SOURCES[index].get_or_init(|| c_text(&shader::source(language)))))
        })
    })
}
