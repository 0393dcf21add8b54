//! Runs libFuzzer on each reader, and on sequences of C calls. It needs Clang with its runtime.

use crate::platform::Platform;
use crate::{cargo, command, run};

const TARGETS: [&str; 12] = [
    "save", "delta", "unreal", "asc", "raw", "placed", "world", "gltf", "image", "script",
    "editor", "calls",
];
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table";
const FOLDER: &str = "target/fuzz";

/// With the checks for overflow that tests have.
fn build(package: &str, program: &str, sources: &str) -> Result<(), String> {
    let mut build = cargo("rustc --lib --crate-type staticlib --target host-tuple --target-dir");
    run(build.args([FOLDER, "--package", package]).env("RUSTFLAGS", COVERAGE))?;
    let host = Platform::HOST.triple()?;
    let library = format!("{FOLDER}/{host}/debug/lib{}.a", package.replace('-', "_"));
    run(&mut command("clang", &format!("-g -O1 {sources} {library} -lm -o {FOLDER}/{program}")))
}

/// With no name it runs all, each for ten minutes. A finding is left in `target/fuzz`.
pub(crate) fn fuzz(names: &[String]) -> Result<(), String> {
    if let Some(name) = names.iter().find(|name| !TARGETS.contains(&name.as_str())) {
        return Err(format!("no target is named {name:?}; there are {}", TARGETS.join(", ")));
    }
    build("sward-fuzz", "readers", "-fsanitize=fuzzer -u LLVMFuzzerInitialize")?;
    let calls = "-fsanitize=fuzzer,address -Icrates/sward-c/include crates/sward-c/tests/calls.c";
    build("sward-c", "calls", calls)?;
    for name in
        TARGETS.into_iter().filter(|&name| names.is_empty() || names.iter().any(|own| own == name))
    {
        let corpus = format!("{FOLDER}/corpus/{name}");
        std::fs::create_dir_all(format!("{}/{corpus}", crate::ROOT))
            .map_err(|error| error.to_string())?;
        let program =
            format!("{}/{FOLDER}/{}", crate::ROOT, if name == "calls" { name } else { "readers" });
        let flags = format!(
            "-max_total_time=600 -timeout=20 -max_len=4096 -len_control=0 -artifact_prefix={FOLDER}/{name}- {corpus}"
        );
        run(command(program, &flags).env("SWARD_CORPUS", &corpus))?;
    }
    Ok(())
}
