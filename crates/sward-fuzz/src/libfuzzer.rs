//! What libFuzzer calls. `SWARD_CORPUS` is the folder of inputs, which has the name of the target.

#![allow(unsafe_code)]

use std::path::Path;
use std::sync::LazyLock;

use crate::{TARGETS, Target};

fn corpus() -> String {
    std::env::var("SWARD_CORPUS").expect("`cargo xtask fuzz` sets it")
}

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let is_named = |target: &&Target| Path::new(&corpus()).ends_with(target.name);
    TARGETS.iter().find(is_named).expect("there is no such target")
});

#[unsafe(no_mangle)]
extern "C" fn LLVMFuzzerInitialize(_: *mut i32, _: *mut *mut *mut u8) -> i32 {
    for (number, sample) in (TARGET.samples)().iter().enumerate() {
        std::fs::write(format!("{}/sample-{number}", corpus()), sample).unwrap();
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(bytes: *const u8, count: usize) -> i32 {
    // SAFETY: libFuzzer lends that many bytes for the call.
    (TARGET.accepts)(unsafe { std::slice::from_raw_parts(bytes, count) });
    0
}
