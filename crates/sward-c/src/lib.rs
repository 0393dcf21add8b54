//! Sward's C ABI. `include/sward.h` is its reference.
//!
//! `cargo xtask bindings` makes the header, the C++ and the C# from this source, and goes by these
//! conventions: an array `x` is followed by `x_count`; a result is the last parameter, `out`, with
//! `out_count` if it is an array and `out_size` if it may grow.
//!
//! A pointer to one value is taken as an `Option` of a reference, and an enum as a `MaybeUninit`,
//! since C may pass any number. So only arrays and definitions need `unsafe`.

#![allow(unsafe_code, reason = "all of it is the C border")]
#![allow(unreachable_pub, reason = "cbindgen exports what is `pub`")]

#[macro_use]
mod abi;

mod types;

mod handles;

mod calls;
