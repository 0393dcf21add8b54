//! The golden digests as a wasm module that imports nothing.

/// Returns the number of instruction sets if all of them reach every digest, and otherwise 0.
#[allow(unsafe_code, reason = "exporting a symbol; no other in the module has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn sward_golden_passes() -> usize {
    if sward_scenes::golden::mismatches().is_empty() { sward::Simd::available().len() } else { 0 }
}
