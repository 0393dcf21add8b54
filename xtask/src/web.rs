//! Builds the npm package and the playground, and tests both in Node and in Chromium.
//!
//! It needs Node, Clang, and Rust's standard library for `wasm32-unknown-unknown`. `CHROMIUM` names the
//! browser, unless that is `chromium` on the path.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;

use crate::files::at;
use crate::{ROOT, cargo, command, cross, licenses, run};

pub(crate) const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const FLAGS: [&str; 4] = ["--serve", "--bench", "--pictures", "--no-tests"];

fn in_web(program: &str, args: &str) -> Command {
    let mut command = command(program, args);
    command.current_dir(format!("{ROOT}/web"));
    command
}

fn npm(args: &str) -> Result<(), String> {
    run(&mut in_web(NPM, args))
}

fn build_wasm() -> Result<(), String> {
    run(&mut cargo("build --package sward-web-glue --features generator --target-dir target/web"))?;
    for (name, features) in [("small", "--no-default-features"), ("full", "")] {
        let mut build = cross::cargo_for_others(&format!(
            "build --package sward-web --profile web --target {} --target-dir target/web {features}",
            cross::WASM
        ));
        run(build.env("RUSTFLAGS", "-Ctarget-feature=+simd128"))?;
        let module = format!("target/web/{}/web/sward_web.wasm", cross::WASM);
        let glue = format!("{ROOT}/target/web/debug/sward-web-glue{EXE_SUFFIX}");
        run(command(glue, "").args([&module, "web/src/generated", name]))?;
    }
    Ok(())
}

pub(crate) fn task(flags: &[String]) -> Result<(), String> {
    if let Some(flag) = flags.iter().find(|own| !FLAGS.contains(&own.as_str())) {
        return Err(format!("`cargo xtask web` has no flag {flag}"));
    }
    let [serves, benches, draws, skips_tests] =
        FLAGS.map(|flag| flags.iter().any(|own| own == flag));
    build_wasm()?;
    licenses::write("sward-web", cross::WASM, &at("web"))?;
    npm("ci --no-audit --no-fund --ignore-scripts --loglevel=error")?;
    run(&mut in_web("node", "tools/build.js"))?;
    println!("The package and the playground are in target/dist.");
    if serves {
        return npm("exec vite -- preview --outDir ../target/dist/playground --open");
    } else if skips_tests {
        return Ok(());
    }
    if benches {
        run(&mut cargo("build --release --package sward-cli --no-default-features"))?;
    } else if !draws {
        npm("run lint")?;
        // In CI the workspace's tests have built it, with other features.
        let is_built = std::path::Path::new(&format!("{ROOT}/target/debug/sward")).exists();
        if !is_built || std::env::var_os("CI").is_none() {
            run(&mut cargo("build --package sward-cli"))?;
        }
    }
    let job = if benches {
        "bench"
    } else if draws {
        "pictures"
    } else {
        "test"
    };
    run(in_web("node", "tools/try.js").arg(job))
}
