//! Runs Khronos's tools on the shader library, for its tests and its benchmark.

use std::process::Command;

use sward::shader::{self, Language};

/// Whether a program is installed.
pub fn has(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

/// Runs a command line in a folder that holds `inputs`, and gives the file `output` that it wrote,
/// or what it printed. Panics with its messages if it fails.
pub fn run(line: &str, inputs: &[(&str, &[u8])], output: Option<&str>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    inputs
        .iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let done = Command::new("sh").args(["-c", line]).current_dir(&folder).output().unwrap();
    let printed = String::from_utf8_lossy(&done.stdout) + String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success() && !printed.contains("WARNING"), "{line}:\n{printed}");
    output.map_or(done.stdout, |name| std::fs::read(folder.path().join(name)).unwrap())
}

/// Compiles the GLSL or the HLSL library and a user's shader to SPIR-V. `stage` is `vert` or `comp`.
pub fn glslang(language: Language, stage: &str, user: &str) -> Vec<u8> {
    let (first_line, flags) = match language {
        Language::Hlsl => ("", "-D -e main -Od"),
        _ => ("#version 450", ""),
    };
    let source = format!("{first_line}\n{}\n{user}", shader::source(language));
    let line = format!("glslangValidator -V --amb --aml {flags} -S {stage} -o out.spv source");
    run(&line, &[("source", source.as_bytes())], Some("out.spv"))
}
