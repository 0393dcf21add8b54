//! Sward's chores.

mod cross;

use std::process::{Command, ExitCode};

const USAGE: &str = "cargo xtask TASK
  lint            formatting, clippy and rustdoc, on all code
  bench [PART..]  the benchmarks, beside their peers
  cross           the golden digests on ARM64 under qemu, and on wasm under Node
  picture         docs/valley.png, from the built-in world";

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let done =
        match args.split_first().map(|(task, rest)| (task.as_str(), rest)) {
            Some(("lint", [])) => lint(),
            Some(("bench", parts)) => ["races", "counted"].into_iter().try_for_each(|program| {
                run(cargo("run --release --package sward-bench --bin")
                    .args([program, "--"])
                    .args(parts))
            }),
            Some(("cross", [])) => cross::run(),
            Some(("picture", [])) => run(cargo("run --release -- bake --region 0,0,2048,2048")
                .args(["--map-size", "720", "-o", "docs/valley.png"])),
            _ => Err(USAGE.to_owned()),
        };
    if let Err(message) = &done {
        eprintln!("{message}");
    }
    ExitCode::from(u8::from(done.is_err()))
}

fn lint() -> Result<(), String> {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --workspace --all-targets -- -D warnings"))?;
    run(&mut cargo("clippy --package sward --all-features -- -D warnings"))?;
    run(cargo("doc --no-deps --package sward --package sward-io")
        .env("RUSTDOCFLAGS", "-D warnings"))
}

/// A program to be run in the repository's root.
fn command(program: impl AsRef<std::ffi::OsStr>, args: &str) -> Command {
    let mut command = Command::new(program);
    command.args(args.split_whitespace()).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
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
