//! Sward's C ABI. Its reference is `include/sward.h`.
//!
//! The modules below are listed from the lowest to the highest, and each imports only from those
//! before it.
//!
//! `cargo xtask bindings` generates the header, the C++ wrapper and the C# binding from this
//! source, including the doc comments of everything that is `pub`. It relies on these conventions:
//!
//! - An array `x` is followed by its length, `x_count`.
//! - A function's output is its last parameter, `out`. An array is followed by `out_count`, and a
//!   struct that may gain fields by `out_size`.
//! - The sentence about the output starts a line with "`out` receives". In C++ and C#, which return
//!   the output, that becomes "Returns".
//! - A handle is listed in the generator's `HANDLES`, and has a `_destroy` function.
//!
//! A pointer to one value is taken as an `Option` of a reference. An enum is taken as a
//! `MaybeUninit`, because C may pass any number. That leaves only arrays and structs with a size
//! to need `unsafe` in a call.

#![allow(unsafe_code, reason = "all of it is the C border")]
#![allow(unreachable_pub, reason = "cbindgen exports what is `pub`")]

#[macro_use]
mod abi;

mod types;

mod handles;

mod calls;
