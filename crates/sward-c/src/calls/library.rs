//! Result codes, the version check and the shader library.

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use sward::shader::{self, Language};

use crate::abi::{Failure, LAST_ERROR, SwardResult, Text, answer, c_text, call, choice};
use crate::types::SwardLanguage;

/// The revision of this header. It increases whenever something is added. Nothing is ever removed.
pub const SWARD_VERSION: u32 = 3;

/// Checks that the library has everything that this header declares. Call it once at startup with
/// `SWARD_VERSION`. It fails with `SWARD_ERROR_VERSION` if the library is older.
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

/// Returns the message of the last call that failed on this thread, or "" if none has. The pointer
/// is never null, and is valid until the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn sward_last_error() -> Text {
    LAST_ERROR.try_with(|last| Text::borrowed(&last.borrow())).unwrap_or(Text::borrowed(c""))
}

/// Gets the shader library, which unpacks instances, fades them and moves their vertices in the
/// wind. Include it in your own vertex shader.
/// `out` receives the source text, which is valid until the program exits.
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
