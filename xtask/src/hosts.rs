//! Builds the C, C++ and C# hosts against the installed package, and holds them to the command line.
//!
//! It needs CMake, pkg-config, `cc` and `c++` with the sanitizers, `clang-tidy`, `valgrind`, Mono and
//! the .NET SDK 8 or later, on Linux.

use std::path::Path;
use std::process::Command;

use crate::files::text_at;
use crate::{ROOT, cargo, command, printed, run};

const STRICT: &str = "-g -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror";
const SANITIZED: &str = "-fsanitize=address,undefined -fno-sanitize-recover=all";
/// From the examples' folder, where everything runs.
const BUILT: &str = "../../../target";

fn in_examples(program: &str, args: &str) -> Command {
    let mut command = command(program, args);
    let libraries = format!("{ROOT}/target/hosts/prefix/lib");
    command.current_dir(format!("{ROOT}/crates/sward-c/examples"));
    command
        .env("LD_LIBRARY_PATH", &libraries)
        .env("PKG_CONFIG_PATH", format!("{BUILT}/hosts/prefix/lib/pkgconfig"));
    command.envs(
        ["DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"]
            .map(|key| (key, "1")),
    );
    command
}

pub(crate) fn digest(command: &mut Command) -> Result<String, String> {
    let text = printed(command)?;
    let digits = text.split_once("Digest: ").and_then(|(_, rest)| rest.get(..16));
    digits.map(str::to_owned).ok_or(format!("{command:?} printed no digest:\n{text}"))
}

fn bake(args: &str) -> Command {
    in_examples(
        &format!("{ROOT}/target/debug/sward"),
        &format!("bake forest.toml --edits play.toml {args}"),
    )
}

pub(crate) fn expect_digest(what: &str, host: &mut Command) -> Result<(), String> {
    match (digest(host)?, digest(&mut bake(""))?) {
        (found, wanted) if found != wanted => {
            return Err(format!("{what} has the digest {found}, not {wanted}"));
        }
        (found, _) => println!("{what}: {found}, as the command line"),
    }
    Ok(())
}

/// Sorted, with the numbers spelled one way.
fn rows(csv: &str) -> Vec<String> {
    let cell = |(column, text): (usize, &str)| match column {
        3..6 => text.parse().map(|number: f64| (number + 0.0).to_string()).ok(),
        6.. => text.parse().map(|number: f32| (number + 0.0).to_string()).ok(),
        _ => Some(text.to_owned()),
    };
    let row = |line: &str| {
        Some(line.split(',').enumerate().map(cell).collect::<Option<Vec<_>>>()?.join(","))
    };
    let mut rows = Vec::from_iter(csv.lines().filter_map(row));
    rows.sort();
    rows
}

fn install() -> Result<(), String> {
    _ = std::fs::remove_dir_all(Path::new(ROOT).join("target/hosts"));
    [
        "-S crates/sward-c -B target/hosts/package -DSWARD_PROFILE=dev -DCMAKE_INSTALL_LIBDIR=lib",
        "--build target/hosts/package",
        "--install target/hosts/package --prefix target/hosts/prefix",
    ]
    .into_iter()
    .try_for_each(|args| run(&mut command("cmake", args)))
}

fn examples() -> Result<(), String> {
    let mut configure = command("cmake", "-S crates/sward-c/examples -B target/hosts/examples");
    configure.env("CMAKE_PREFIX_PATH", format!("{ROOT}/target/hosts/prefix"));
    run(configure.envs(["CFLAGS", "CXXFLAGS"].map(|key| (key, format!("{STRICT} {SANITIZED}")))))?;
    run(&mut command("cmake", "--build target/hosts/examples"))?;
    expect_digest(
        "C99, static",
        &mut in_examples(&format!("{ROOT}/target/hosts/examples/host_c"), ""),
    )?;
    expect_digest(
        "C++17, shared",
        &mut in_examples(&format!("{ROOT}/target/hosts/examples/host_cpp"), ""),
    )?;
    run(&mut in_examples(&format!("{ROOT}/target/hosts/examples/draw_c"), ""))?;
    // As in Unreal, which also has macros with these names.
    let bare = "-fno-exceptions -DSWARD_FAIL(code,message)=__builtin_trap() -Dcheck=@ -Dverify=@ -Densure=@";
    run(&mut in_examples(
        "c++",
        &format!("-std=c++17 {STRICT} {bare} -fsyntax-only ../include/sward.hpp"),
    ))
}

/// Under valgrind, which also watches the library's own code, and bare, since that knows few
/// floating-point modes.
fn c_tests() -> Result<(), String> {
    let files = [
        "main",
        "refusals",
        "structs",
        "land",
        "surfaces",
        "following",
        "playing",
        "drawing",
        "wind",
        "threads",
        "calls",
    ];
    let files = files.map(|name| format!("../tests/{name}.c")).join(" ");
    let (flags, program) = (
        printed(&mut in_examples("pkg-config", "--cflags --libs sward"))?,
        format!("{BUILT}/hosts/tests"),
    );
    run(&mut in_examples(
        "cc",
        &format!("-std=c99 {STRICT} {files} {flags} -lm -pthread -o {program}"),
    ))?;
    run(&mut in_examples(
        "clang-tidy",
        &format!("--quiet host.c draw.c {files} -- -std=c99 -I../include"),
    ))?;
    run(&mut in_examples("clang-tidy", "--quiet host.cpp -- -std=c++17 -I../include"))?;
    printed(&mut in_examples(
        "valgrind",
        &format!(
            "--quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite,indirect --show-possibly-lost=no {program}"
        ),
    ))?;

    let live = rows(&printed(&mut in_examples(&format!("{ROOT}/target/hosts/tests"), ""))?);
    printed(&mut bake(&format!("--region 20,-15,60,15 --axes unreal -o {BUILT}/hosts/baked.csv")))?;
    let baked = text_at("target/hosts/baked.csv")?;
    if live.is_empty() || live != rows(&baked) {
        return Err(format!(
            "the {} instances that C reads are not the command line's",
            live.len()
        ));
    }
    println!("C's tests pass, and {} live instances are the command line's", live.len());
    Ok(())
}

/// The manual's C and C++ snippets, which `cargo test` alone only compiles.
fn snippets() -> Result<(), String> {
    let mut tests = cargo("test --workspace --quiet --test manual c::");
    run(tests.env("SWARD_C_LIBRARY", format!("{ROOT}/target/hosts/prefix/lib")))
}

fn csharp() -> Result<(), String> {
    let dotnet = |args: &str| in_examples("dotnet", args);
    for project in ["Example", "Tests"] {
        run(&mut dotnet(&format!(
            "build ../../../csharp/{project} --configuration Release --verbosity quiet --disable-build-servers"
        )))?;
    }
    run(&mut dotnet("format whitespace ../../../csharp --folder --verify-no-changes"))?;
    let tests = |framework: &str| format!("{BUILT}/csharp/bin/Tests/release_{framework}/Tests.dll");
    let libraries = format!("{ROOT}/target/hosts/prefix/lib");
    run(&mut dotnet(&tests("net8.0")))?;
    run(dotnet(&tests("net8.0")).arg(&libraries).env_remove("LD_LIBRARY_PATH"))?;
    run(&mut in_examples("mono", &tests("netstandard2.1")))?;
    // The library is then a part of the process, as with IL2CPP's static linking.
    run(dotnet("build ../../../csharp/Tests --configuration Static --framework netstandard2.1")
        .args([
            "--verbosity",
            "quiet",
            "--disable-build-servers",
            "-p:DefineConstants=SWARD_STATIC",
        ]))?;
    run(in_examples("mono", &tests("netstandard2.1").replace("release_", "static_"))
        .env_remove("LD_LIBRARY_PATH")
        .env("LD_PRELOAD", format!("{libraries}/libsward_c.so")))?;
    println!("The C# tests pass on .NET, from memory, and on Mono with both kinds of linking");
    expect_digest("C#", &mut dotnet(&format!("{BUILT}/csharp/bin/Example/release/Example.dll")))
}

pub(crate) fn check() -> Result<(), String> {
    run(&mut cargo("run --quiet --package sward-bindgen -- --check"))?;
    // The command, as the tests have built it already.
    run(&mut cargo("test --workspace --no-run --quiet"))?;
    [install, examples, c_tests, snippets, csharp].into_iter().try_for_each(|step| step())
}
