//! A system that Sward is built for: this machine, or Windows from Linux.
//!
//! The second needs MinGW, Wine, and Rust's standard library for `x86_64-pc-windows-gnu`.

use std::env::consts::{ARCH, OS};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::files::at;
use crate::{cargo, command, cross, printed, run};

pub(crate) const MINGW: &str = "x86_64-pc-windows-gnu";
/// The newest glibc that a download may ask for, which is Debian 12's.
const GLIBC: [u32; 2] = [2, 36];
/// The libraries that Windows 10 comes with and that Sward uses, apart from its `api-ms-win-*`.
const OF_WINDOWS: &str = "advapi32 bcrypt bcryptprimitives combase d3dcompiler_47 dwmapi dxgi gdi32 imm32 \
    kernel32 msvcrt ntdll ole32 oleaut32 propsys rpcrt4 setupapi shell32 shlwapi user32 userenv uxtheme ws2_32";

#[derive(Clone, Copy)]
pub(crate) struct Platform {
    pub(crate) os: &'static str,
    pub(crate) is_cross: bool,
}

impl Platform {
    pub(crate) const HOST: Self = Self { os: OS, is_cross: false };
    pub(crate) const WINDOWS: Self = Self { os: "windows", is_cross: true };

    pub(crate) fn arch(self) -> String {
        if self.is_cross { "x86_64" } else { ARCH }.replace("aarch64", "arm64")
    }

    pub(crate) fn triple(self) -> Result<String, String> {
        match self.is_cross {
            true => Ok(MINGW.to_owned()),
            false => Ok(printed(&mut command("rustc", "--print host-tuple"))?.trim().to_owned()),
        }
    }

    pub(crate) fn program(self, name: &str) -> String {
        format!("{name}{}", if self.os == "windows" { ".exe" } else { "" })
    }

    pub(crate) fn library(self, name: &str) -> String {
        match self.os {
            "windows" => format!("{name}.dll"),
            "macos" => format!("lib{name}.dylib"),
            _ => format!("lib{name}.so"),
        }
    }

    /// The name that `sward.gdextension` knows.
    pub(crate) fn godot_library(self) -> String {
        self.library(&format!("sward_godot.{}.{}", self.os, self.arch()))
    }

    pub(crate) fn target_folder(self) -> PathBuf {
        at(if self.is_cross { "target/cross/windows" } else { "target" })
    }

    /// Where the builds of a profile are.
    pub(crate) fn built(self, profile: &str) -> PathBuf {
        self.target_folder().join(if self.is_cross { MINGW } else { "" }).join(profile)
    }

    pub(crate) fn cargo(self, args: &str) -> Command {
        let mut cargo = if self.is_cross { cross::cargo_for_others(args) } else { cargo(args) };
        cargo.args(["--locked", "--target-dir"]).arg(self.target_folder());
        cargo.args(self.is_cross.then_some(["--target", MINGW]).into_iter().flatten());
        cargo
    }

    /// CMake's flags that choose the compilers.
    pub(crate) fn cmake_flags(self) -> &'static [&'static str] {
        match self.is_cross {
            true => &[
                "-DCMAKE_SYSTEM_NAME=Windows",
                "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc",
                "-DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++",
                "-DCMAKE_EXE_LINKER_FLAGS=-static",
            ],
            false => &[],
        }
    }

    /// Starts one of this platform's programs.
    pub(crate) fn start(self, program: impl AsRef<OsStr>) -> Command {
        let mut start = command(if self.is_cross { "wine".as_ref() } else { program.as_ref() }, "");
        if self.is_cross {
            with_wine(start.arg(program));
        }
        start
    }

    /// Fails if a program or a library needs something that its users may not have.
    pub(crate) fn check_imports(self, file: &Path) -> Result<(), String> {
        let lacking = match self.os {
            "windows" if self.is_cross => {
                Vec::from_iter(listed(file, "--coff-imports")?.into_iter().filter(|name| {
                    let name = name.to_lowercase();
                    let is_it = |own: &str| name == format!("{own}.dll");
                    !name.starts_with("api-ms-win-") && !OF_WINDOWS.split_whitespace().any(is_it)
                }))
            }
            "linux" => {
                let versions = printed(command("objdump", "--private-headers").arg(file))?;
                let is_too_new = |word: &&str| {
                    let numbers = word
                        .strip_prefix("GLIBC_")
                        .map(|own| own.split('.').flat_map(str::parse::<u32>));
                    numbers.is_some_and(|numbers| numbers.take(2).gt(GLIBC))
                };
                versions.split_whitespace().filter(is_too_new).map(str::to_owned).collect()
            }
            _ => Vec::new(),
        };
        lacking.is_empty().then_some(()).ok_or(format!("{} needs {lacking:?}", file.display()))
    }
}

/// The names in one of the tables of a file for Windows.
pub(crate) fn listed(file: &Path, table: &str) -> Result<Vec<String>, String> {
    let text = printed(command("llvm-readobj", table).arg(file))?;
    let names = Vec::from_iter(
        text.lines().filter_map(|line| line.strip_prefix("  Name: ")).map(str::to_owned),
    );
    (!names.is_empty()).then_some(names).ok_or(format!("{} has no {table}", file.display()))
}

pub(crate) fn with_wine(command: &mut Command) -> &mut Command {
    command.env("WINEPREFIX", at("target/cross/wine")).envs([
        ("WINEDLLOVERRIDES", "mscoree=;mshtml="),
        ("WINEDEBUG", "-all"),
        // Wine reads the names of files in the locale's encoding.
        ("LC_ALL", "C.UTF-8"),
    ])
}

/// Makes a Windows for the tests. Wine 8 lacks a library that Rust's own imports, so it gets a stand-in.
pub(crate) fn prepare_wine() -> Result<(), String> {
    let library = at("target/cross/wine/drive_c/windows/system32/bcryptprimitives.dll");
    if !library.exists() {
        crate::files::write(&at("target/cross/wine/.keep"), "")?;
        run(with_wine(&mut command("wineboot", "--init")))?;
    }
    if !library.exists() {
        run(command("x86_64-w64-mingw32-gcc", "-shared tools/wine/random.c -o").arg(library))?;
    }
    Ok(())
}
