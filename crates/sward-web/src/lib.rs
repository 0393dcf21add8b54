//! The WebAssembly under Sward's npm package. Only the TypeScript in `web/src` calls it, and that has
//! the documented API. No value that it returns is a view into its memory, unless its comment says so.

#![allow(missing_docs, unreachable_pub, reason = "wasm-bindgen exports only what is `pub`")]

mod calls;
#[cfg(all(feature = "files", target_family = "wasm"))]
mod cpp_heap;
mod drawing;
#[cfg(feature = "files")]
mod editing;
mod keys;
mod loading;
#[cfg(feature = "files")]
mod sharing;
mod values;
mod world;
