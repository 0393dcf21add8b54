//! Builds each download, and puts it into its archive.

use std::path::Path;

use super::names::{self, Download};
use crate::files::{at, copy};
use crate::platform::{MINGW, Platform, listed};
use crate::{command, cross, licenses, run, windows};

pub(super) const STAGE: &str = "target/dist-stage";

fn archive(name: &str, folder: &str) -> Result<(), String> {
    let is_zip = name.ends_with(".zip");
    let mut tar = command("cmake", if is_zip { "-E tar cf" } else { "-E tar czf" });
    tar.arg(at("target/dist").join(name)).args(is_zip.then_some("--format=zip"));
    run(tar.arg(folder).current_dir(at(STAGE)))
}

/// Builds one package alone, so that it gets no feature that another asks for.
fn build(platform: Platform, package: &str) -> Result<(), String> {
    run(&mut platform.cargo(&format!("build --release --package {package}")))
}

pub(super) fn pack_command(platform: Platform) -> Result<(), String> {
    build(platform, "sward-cli")?;
    let Download { archive: name, folder } = names::command(platform);
    let (staged, program) = (at(STAGE).join(&folder), platform.program("sward"));
    licenses::write_all("sward-cli", &platform.triple()?, &staged)?;
    // Unlike ours, this copy keeps the permission to run it.
    std::fs::copy(platform.built("release").join(&program), staged.join(&program))
        .map_err(|error| format!("{program}: {error}"))?;
    platform.check_imports(&staged.join(program))?;
    archive(&name, &folder)
}

pub(super) fn pack_sdk(platform: Platform) -> Result<(), String> {
    let Download { archive: name, folder } = names::sdk(platform);
    let (staged, work) =
        (at(STAGE).join(&folder), at(STAGE).join(format!("cmake-{}", platform.os)));
    let with_path = |key: &str, path: &Path| format!("-D{key}={}", path.display());
    let mut configure = command("cmake", "-S crates/sward-c -DCMAKE_INSTALL_LIBDIR=lib -B");
    configure
        .arg(&work)
        .args(platform.cmake_flags())
        .arg(with_path("SWARD_TARGET_DIR", &platform.target_folder()));
    let mut compile = command("cmake", "--build");
    if platform.is_cross {
        let cargo = cross::cargo_for_others("");
        configure
            .arg(format!("-DSWARD_TARGET={MINGW}"))
            .arg(with_path("SWARD_CARGO", cargo.get_program().as_ref()));
        compile.envs(cargo.get_envs().filter_map(|(key, value)| Some((key, value?))));
    }
    run(&mut configure)?;
    run(compile.arg(&work))?;
    run(command("cmake", "--install").arg(&work).arg("--prefix").arg(&staged))?;

    let shared = staged
        .join(if platform.os == "windows" { "bin" } else { "lib" })
        .join(platform.library("sward_c"));
    platform.check_imports(&shared)?;
    if platform.is_cross {
        windows::write_import_library(
            "sward_c.dll",
            &listed(&shared, "--coff-exports")?,
            &staged.join("lib/sward_c.dll.lib"),
        )?;
    }
    copy(&at("crates/sward-c/examples"), &staged.join("examples"))?;
    copy(&at("csharp/Sward"), &staged.join("csharp/Sward"))?;
    licenses::write_all("sward-c", &platform.triple()?, &staged)?;
    archive(&name, &folder)
}

pub(super) fn pack_addon(platforms: &[Platform]) -> Result<(), String> {
    let staged = at(STAGE).join("addons/sward");
    for name in
        ["README.md", "editor", "icons", "shaders", "sward.gdextension", "sward.gdshaderinc"]
    {
        copy(&at("godot/addons/sward").join(name), &staged.join(name))?;
    }
    for &platform in platforms {
        build(platform, "sward-godot")?;
        let library = staged.join("bin").join(platform.godot_library());
        copy(&platform.built("release").join(platform.library("sward_godot")), &library)?;
        if platform.is_cross {
            windows::check_extension(&library)
        } else {
            platform.check_imports(&library)
        }?;
        licenses::write_all(
            "sward-godot",
            &platform.triple()?,
            &staged.join("licenses").join(platform.os),
        )?;
    }
    archive(names::ADDON, "addons")
}
