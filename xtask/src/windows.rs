//! Builds for Windows on Linux, and tests that under Wine. It also needs Clang, LLVM's tools and LLD.

use std::path::Path;

use crate::files::{at, copy, read, write};
use crate::hosts::expect_digest;
use crate::platform::{MINGW, Platform, listed, prepare_wine, with_wine};
use crate::{command, printed, run};

const WINDOWS: Platform = Platform::WINDOWS;
/// Each call names the same, so that the dependencies have the same features and are built once.
const PACKAGES: &str = "-p sward-cli -p sward-c -p sward-godot -p sward-scenes --no-default-features --features sward-scenes/files";
/// The command's tests that read or write files, and that need no other program.
const FILE_TESTS: &str =
    "windows:: failures:: init_and_check:: tiles:: playing:: replay:: derive::";
const STRICT: &str = "-Wall -Wextra -Wpedantic -Wconversion -Werror -Icrates/sward-c/include";

/// Makes the file by which MSVC's linker finds a DLL's functions.
pub(crate) fn write_import_library(
    name: &str,
    functions: &[String],
    to: &Path,
) -> Result<(), String> {
    let list = at("target/cross/imports.def");
    write(&list, format!("LIBRARY {name}\nEXPORTS\n{}\n", functions.join("\n")))?;
    run(command("llvm-dlltool", "-m i386:x86-64 -d").arg(list).arg("-l").arg(to))
}

/// Builds `msvc.c` in a folder as MSVC would, and runs it. The DLL and `forest.toml` must be there.
pub(crate) fn try_as_msvc(
    include: &Path,
    import_library: &Path,
    folder: &Path,
) -> Result<(), String> {
    let [object, kernel, program] =
        ["msvc.obj", "kernel32.lib", "msvc.exe"].map(|name| folder.join(name));
    // The examples include the header as C, and its own wrapper as C++.
    for language in ["/TP", "/TC"] {
        let flags = "--driver-mode=cl --target=x86_64-pc-windows-msvc /W4 /WX /GS- /c /clang:-ffreestanding";
        run(command("clang", flags)
            .args([
                language,
                &format!("/I{}", include.display()),
                &format!("/Fo{}", object.display()),
            ])
            .arg("crates/sward-c/tests/msvc.c"))?;
    }
    write_import_library("kernel32.dll", &["ExitProcess".into()], &kernel)?;
    run(command("lld-link", "-nodefaultlib -entry:start -subsystem:console")
        .args([&object, &kernel, import_library])
        .arg(format!("-out:{}", program.display())))?;
    run(WINDOWS.start(program).current_dir(folder))
}

fn check_c(built: &Path) -> Result<(), String> {
    let (folder, library) = (built.join("c"), built.join("sward_c.dll"));
    _ = std::fs::remove_dir_all(&folder);
    copy(&library, &folder.join("sward_c.dll"))?;
    copy(&at("crates/sward-c/examples"), &folder)?;

    let exports = listed(&library, "--coff-exports")?;
    let header = String::from_utf8_lossy(&read(&at("api/sward_c.txt"))?).into_owned();
    let functions = header.lines().filter(|line| !line.starts_with(['#', 't']));
    let mut names = functions.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    if let Some(name) =
        names.find(|name| name.starts_with("sward_") && !exports.iter().any(|own| own == name))
    {
        return Err(format!("sward_c.dll does not export {name}"));
    }

    let compile = |compiler: &str, source: &str, name: &str| {
        let program = folder.join(name);
        let mut compile =
            command(format!("x86_64-w64-mingw32-{compiler}"), &format!("{STRICT} {source}"));
        run(compile.arg(&library).args(["-static", "-o"]).arg(&program))?;
        let mut start = WINDOWS.start(program);
        start.current_dir(&folder);
        Ok::<_, String>(start)
    };
    let examples = "crates/sward-c/examples";
    expect_digest(
        "Windows, C99",
        &mut compile("gcc", &format!("-std=c99 {examples}/host.c"), "c.exe")?,
    )?;
    let cpp = format!("-std=c++17 -include windows.h {examples}/host.cpp");
    expect_digest("Windows, C++17", &mut compile("g++", &cpp, "cpp.exe")?)?;
    run(&mut compile("gcc", "-std=c99 crates/sward-c/tests/windows.c", "paths.exe")?)?;

    let import_library = folder.join("sward_c.dll.lib");
    write_import_library("sward_c.dll", &exports, &import_library)?;
    try_as_msvc(&at("crates/sward-c/include"), &import_library, &folder)
}

/// No Godot for Windows is at hand, so this is all that is checked of the extension.
pub(crate) fn check_extension(library: &Path) -> Result<(), String> {
    let settings =
        String::from_utf8_lossy(&read(&at("godot/addons/sward/sward.gdextension"))?).into_owned();
    let is_entry = |name: &String| settings.contains(&format!("entry_symbol = \"{name}\""));
    if !listed(library, "--coff-exports")?.iter().any(is_entry)
        || !settings.contains(&WINDOWS.godot_library())
    {
        return Err(format!("{} is not what sward.gdextension names", library.display()));
    }
    WINDOWS.check_imports(library)
}

pub(crate) fn task(runs_tests: bool) -> Result<(), String> {
    let built = WINDOWS.built("debug");
    run(&mut WINDOWS.cargo(&format!("build {PACKAGES} --lib --bins --example golden --test cli")))?;
    check_extension(&built.join("sward_godot.dll"))?;
    for name in ["sward.exe", "sward_c.dll"] {
        WINDOWS.check_imports(&built.join(name))?;
    }
    if !runs_tests {
        return Ok(());
    }

    prepare_wine()?;
    let sets = printed(&mut WINDOWS.start(built.join("examples/golden.exe")))?;
    println!("Windows, {}: the golden digests match", sets.trim());
    let mut tests = WINDOWS.cargo(&format!("test {PACKAGES} --test cli"));
    tests.env(format!("CARGO_TARGET_{}_RUNNER", MINGW.to_uppercase().replace('-', "_")), "wine");
    run(with_wine(tests.arg("--").args(FILE_TESTS.split(' '))))?;
    check_c(&built)
}
