//! Checks the golden digests on other CPUs.
//!
//! It needs `aarch64-linux-gnu-gcc`, `qemu-aarch64`, `node`, and Rust's standard library for both
//! targets. `SWARD_CROSS_TOOLCHAIN` may name the prefix of a toolchain that has them.

use std::path::Path;
use std::process::Command;

use crate::{cargo, command};

const BUILD: &str = "build --release --locked --package sward-scenes";
const ARM: &str = "aarch64-unknown-linux-gnu";
pub(crate) const WASM: &str = "wasm32-unknown-unknown";
const CALL_WASM: &str = "new WebAssembly.Instance(new WebAssembly.Module(\
    require('fs').readFileSync(process.argv[1]))).exports.sward_golden_passes()";

/// Cargo, from the toolchain that has the standard libraries of the other targets.
pub(crate) fn cargo_for_others(args: &str) -> Command {
    let Some(prefix) = std::env::var_os("SWARD_CROSS_TOOLCHAIN") else { return cargo(args) };
    let mut cargo = command(Path::new(&prefix).join("bin/cargo"), args);
    cargo.env("RUSTC", Path::new(&prefix).join("bin/rustc"));
    cargo
}

/// Builds an example of the scenes, and returns the folder that it is in.
fn build(example: &str, target: &str, variant: &str, rustflags: &str) -> Result<String, String> {
    let mut cargo = cargo_for_others(BUILD);
    // The decoders work in integers, and take long to optimize.
    cargo.args(["--config", r#"profile.release.package."*".opt-level=0"#]);
    let folder = format!("target/cross/{variant}");
    cargo.args(["--example", example, "--target", target, "--target-dir", &folder]);
    // The readers of files use no SIMD of their own on wasm, so one build of them does.
    cargo.env("RUSTFLAGS", rustflags).args((variant == "plain").then_some("--features=files"));
    crate::run(&mut cargo).map(|()| format!("{folder}/{target}/release/examples"))
}

fn expect(what: &str, command: &mut Command, expected: &str) -> Result<(), String> {
    let printed = crate::printed(command)?;
    if printed.trim() != expected {
        return Err(format!("{what}: expected {expected:?}, got {printed:?}"));
    }
    println!("{what}: the golden digests match");
    Ok(())
}

pub(crate) fn run() -> Result<(), String> {
    let folder = build("golden", ARM, "plain", "-Clinker=aarch64-linux-gnu-gcc")?;
    let mut qemu = command("qemu-aarch64", "-L /usr/aarch64-linux-gnu");
    expect("ARM64, scalar and NEON", qemu.arg(format!("{folder}/golden")), "[scalar, neon]")?;

    for (what, variant, rustflags, instruction_sets) in [
        ("wasm, scalar", "plain", "", "1"),
        ("wasm, scalar and SIMD128", "simd128", "-Ctarget-feature=+simd128", "2"),
    ] {
        let module =
            format!("{}/golden_wasm.wasm", build("golden_wasm", WASM, variant, rustflags)?);
        let mut node = command("node", "--print");
        expect(what, node.args([CALL_WASM, &module]).env("NO_COLOR", "1"), instruction_sets)?;
    }
    Ok(())
}
