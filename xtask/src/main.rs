//! Sward's chores.

mod api;
mod chart;
mod cross;
mod dist;
mod files;
mod fuzz;
mod godot;
mod hosts;
mod imports;
mod licenses;
mod pictures;
mod platform;
mod readers;
mod web;
mod windows;

use std::process::{Command, ExitCode, Stdio};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

const USAGE: &str = "cargo xtask TASK
  lint            formatting, clippy, rustdoc, licenses, and the public API against its record
  imports [CRATE] checks that imports point one way, with no circles; a part of lint
  api             records the public API; a loss needs its upgrade step in CHANGELOG.md
  readers         installs the other programs that tests check our files with, and lints their scripts
  bindings        writes sward.h, and the C++ and C# that are made from it
  hosts           builds and runs the C, C++ and C# examples and tests, against the installed package
  godot [FLAG..]  builds the Godot addon and tests it. --editor opens the demo instead, --bench runs its
                  benchmarks, --pictures takes its screenshots, and --debug builds it unoptimized
  web [FLAG]      builds the npm package and the playground, and tests them. --serve opens the playground
                  instead, --bench runs the benchmarks, --pictures takes screenshots, and --no-tests only builds
  bench [PART..]  the benchmarks, beside their peers
  chart           the performance page's, from its first table
  fuzz [NAME..]   libFuzzer on each reader and on the C calls, ten minutes each
  cross           the golden digests on ARM64 under qemu, and on wasm under Node
  windows [FLAG]  builds for Windows on Linux, and tests that under Wine. --no-tests only builds
  dist [--host]   makes the downloads in target/dist, and tries each. On Linux it makes those for Windows
                  too, unless --host is given
  pictures [NAME] draws those in docs/pictures/, or only the ones whose paths start with NAME";

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let done = match args.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        _ if std::env::var_os(api::AS_RUSTDOC).is_some() => api::rustdoc(&args),
        Some(("lint", [])) => lint(),
        Some(("bench", parts)) => ["races", "counted"].into_iter().try_for_each(|program| {
            run(cargo("run --release --package sward-bench --bin")
                .args([program, "--"])
                .args(parts))
        }),
        Some(("chart", [])) => chart::check(true),
        Some(("readers", [])) => readers::install(),
        Some(("bindings", [])) => run(&mut cargo("run --quiet --package sward-bindgen")),
        Some(("hosts", [])) => hosts::check(),
        Some(("godot", flags)) => godot::task(flags),
        Some(("web", flags)) => web::task(flags),
        Some(("imports", crates)) => imports::check(crates),
        Some(("api", [])) => api::check(true),
        Some(("fuzz", names)) => fuzz::fuzz(names),
        Some(("windows", [])) => windows::task(true),
        Some(("windows", [flag])) if flag == "--no-tests" => windows::task(false),
        Some(("dist", flags)) => dist::task(flags),
        Some(("cross", [])) => cross::run(),
        Some(("pictures", names)) => pictures::draw(names),
        _ => Err(USAGE.to_owned()),
    };
    if let Err(message) = &done {
        eprintln!("{message}");
    }
    ExitCode::from(u8::from(done.is_err()))
}

fn lint() -> Result<(), String> {
    run(&mut cargo("fmt --all --check"))?;
    chart::check(false)?;
    imports::check(&[])?;
    run(&mut cargo("clippy --workspace --all-targets -- -D warnings"))?;
    run(&mut cargo("clippy --package sward --all-features -- -D warnings"))?;
    run(&mut cargo("clippy --package sward-cli --no-default-features -- -D warnings"))?;
    run(&mut cargo("clippy --package bevy_sward --no-default-features -- -D warnings"))?;
    run(&mut cargo("clippy --package sward-web --no-default-features -- -D warnings"))?;
    check_server_dependencies()?;
    check_godot_is_alone()?;
    run(&mut cargo("deny --workspace --all-features check licenses"))?;
    api::check(false)
}

fn check_server_dependencies() -> Result<(), String> {
    let mut tree =
        cargo("tree -p sward-cli -p bevy_sward --no-default-features --edges normal --prefix none");
    let listed = tree.output().map_err(|error| format!("{tree:?}: {error}"))?.stdout;
    let listed = String::from_utf8_lossy(&listed);
    let has = |name: &str| listed.lines().any(|line| line.starts_with(name));
    match has("sward-io") && !["wgpu ", "winit", "egui", "meshopt"].into_iter().any(has) {
        true => Ok(()),
        false => Err(format!(
            "the command and the plugin for servers must have no graphics dependency:\n{listed}"
        )),
    }
}

/// The `godot` crate is under MPL-2.0, which is allowed for the plugin alone.
fn check_godot_is_alone() -> Result<(), String> {
    let tree = "tree --workspace --exclude sward-godot --all-features --prefix none";
    let is_godots = |line: &&str| line.starts_with("godot") || line.starts_with("gdextension");
    let found = printed(&mut cargo(tree))?.lines().find(is_godots).map(str::to_owned);
    found.map_or(Ok(()), |line| Err(format!("only sward-godot may depend on {line}")))
}

/// A program to be run in the repository's root.
fn command(program: impl AsRef<std::ffi::OsStr>, args: &str) -> Command {
    let mut command = Command::new(program);
    command.args(args.split_whitespace()).current_dir(ROOT);
    command
}

fn cargo(args: &str) -> Command {
    command(env!("CARGO"), args)
}

fn run(command: &mut Command) -> Result<(), String> {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{command:?}: {status}")),
        Err(error) => Err(format!("{command:?}: {error}")),
    }
}

fn printed(command: &mut Command) -> Result<String, String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("{command:?}: {error}"))?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() {
        Ok(text)
    } else {
        Err(format!("{text}{command:?}: {}", output.status))
    }
}
