//! Unpacks each download in an empty folder outside the checkout, and has it do its main job with no
//! Rust on the path. All that grow the same world must give the same digest.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::names::{self, VERSION};
use crate::files::{at, copy, write};
use crate::hosts::digest;
use crate::platform::Platform;
use crate::{cargo, command, godot, printed, run, web, windows};

/// The crates that `cargo install sward-cli` takes.
const CRATES: [&str; 6] =
    ["sward", "sward-plants", "sward-io", "sward-edit", "sward-render", "sward-cli"];

/// An empty folder, which is deleted with this.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Result<Self, String> {
        tempfile::Builder::new()
            .prefix("sward ")
            .tempdir()
            .map(Self)
            .map_err(|error| error.to_string())
    }

    fn with(archive: &Path) -> Result<Self, String> {
        let desk = Self::new()?;
        desk.unpack(archive).map(|()| desk)
    }

    fn unpack(&self, archive: &Path) -> Result<(), String> {
        run(self.here(command("cmake", "-E tar xf").arg(archive)))
    }

    fn at(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    fn here<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let has = |folder: &Path, name: &str| folder.join(format!("{name}{EXE_SUFFIX}")).exists();
        // A Rust that shares its folder with the other tools cannot be left out.
        let has_rust = |folder: &PathBuf| {
            has(folder, "rustc") && !["cmake", "node", "cc"].iter().any(|name| has(folder, name))
        };
        let path = std::env::join_paths(std::env::split_paths(&path).filter(|own| !has_rust(own)));
        command.current_dir(&self.0).env("PATH", path.unwrap_or_default())
    }
}

fn download(name: &str) -> PathBuf {
    at("target/dist").join(name)
}

fn agree(what: &str, found: &str, wanted: &str) -> Result<(), String> {
    println!("{what}: {found}");
    (found == wanted).then_some(()).ok_or(format!("{what} has the digest {found}, not {wanted}"))
}

/// Returns the digests of the starter world, and of the C examples' game.
fn try_command(
    desk: &Desk,
    platform: Platform,
    program: impl AsRef<OsStr>,
) -> Result<[String; 2], String> {
    let sward = |args: &str| {
        let mut sward = platform.start(&program);
        desk.here(sward.args(args.split(' ')));
        sward
    };
    printed(&mut sward("init valley"))?;
    copy(&at("crates/sward-c/examples"), &desk.at("c"))?;
    let starter = digest(&mut sward("bake valley/world.toml --region 0,0,256,256 -o map.png"))?;
    Ok([starter, digest(&mut sward("bake c/forest.toml --edits c/play.toml"))?])
}

fn try_sdk(platform: Platform, wanted: &str) -> Result<(), String> {
    let names::Download { archive, folder } = names::sdk(platform);
    let desk = Desk::with(&download(&archive))?;
    let (sdk, examples) = (desk.at(&folder), desk.at(&folder).join("examples"));
    // With the generator expression, no generator adds a folder for the configuration.
    let mut configure = command("cmake", "-B build -DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:out> -S");
    configure.arg(&examples).args(platform.cmake_flags());
    printed(desk.here(configure.arg(format!("-DCMAKE_PREFIX_PATH={}", sdk.display()))))?;
    printed(desk.here(&mut command("cmake", "--build build --config Release")))?;
    if platform.os == "windows" {
        copy(&sdk.join("bin"), &examples)?;
    }
    for name in ["host_c", "host_cpp"] {
        let mut host = platform.start(desk.at("build/out").join(platform.program(name)));
        agree(
            &format!("{archive}, {name}"),
            &digest(desk.here(&mut host).current_dir(&examples))?,
            wanted,
        )?;
    }
    match platform.is_cross {
        true => {
            windows::try_as_msvc(&sdk.join("include"), &sdk.join("lib/sward_c.dll.lib"), &examples)
        }
        false => Ok(()),
    }
}

fn try_addon(valley: &Path, wanted: &str) -> Result<(), String> {
    let desk = Desk::with(&download(names::ADDON))?;
    write(&desk.at("project.godot"), "config_version=5\n")?;
    godot::announce_extension(desk.0.path())?;
    let mut editor = godot::start(godot::editor(), None);
    copy(valley, &desk.at("valley"))?;
    copy(&at("godot/tests/download.gd"), &desk.at("download.gd"))?;
    let said = godot::finish(desk.here(editor.args(["--script", "download.gd"])))?;
    agree(names::ADDON, said.lines().last().unwrap_or_default(), wanted)
}

fn try_npm(valley: &Path, wanted: &str) -> Result<(), String> {
    let desk = Desk::new()?;
    write(&desk.at("package.json"), "{}")?;
    printed(
        desk.here(command(web::NPM, "install --no-audit --no-fund").arg(download(names::NPM))),
    )?;
    copy(valley, &desk.at("valley"))?;
    copy(&at("web/tests/download.js"), &desk.at("download.mjs"))?;
    agree(names::NPM, printed(desk.here(&mut command("node", "download.mjs")))?.trim(), wanted)
}

/// Only these need Rust. They build without optimization, since only the sources are in question.
fn try_cargo_install(wanted: &[String; 2]) -> Result<(), String> {
    let install = |what: &str, desk: &Desk, source: &[String]| {
        let mut install =
            cargo("install --debug --quiet --root . --config profile.dev.debug=false --target-dir");
        run(install.arg(at("target/install")).args(source).current_dir(&desk.0))?;
        let program = desk.at("bin").join(Platform::HOST.program("sward"));
        agree(what, &try_command(desk, Platform::HOST, program)?.join(" "), &wanted.join(" "))
    };
    let url = format!(
        "file:///{}",
        at("").display().to_string().replace('\\', "/").trim_start_matches('/')
    );
    install(
        "cargo install, from git",
        &Desk::new()?,
        &["--locked", "--git", &url, "sward-cli"].map(String::from),
    )?;

    let desk = Desk::new()?;
    run(cargo("package --quiet --no-verify --allow-dirty")
        .args(CRATES.map(|name| format!("-p{name}"))))?;
    let mut source = vec![format!("--path=sward-cli-{VERSION}")];
    for name in CRATES {
        desk.unpack(&at(&format!("target/package/{name}-{VERSION}.crate")))?;
        let patch = format!("--config=patch.crates-io.{name}.path='{name}-{VERSION}'");
        source.extend((name != "sward-cli").then_some(patch));
    }
    install("cargo install, from packages", &desk, &source)
}

pub(super) fn run_all(platforms: &[Platform]) -> Result<(), String> {
    let mut tried = Vec::new();
    for &platform in platforms {
        let names::Download { archive, folder } = names::command(platform);
        let desk = Desk::with(&download(&archive))?;
        let digests =
            try_command(&desk, platform, desk.at(folder).join(platform.program("sward")))?;
        tried.push((desk, digests.clone()));
        agree(&archive, &digests.join(" "), &tried[0].1.join(" "))?;
        try_sdk(platform, &digests[1])?;
    }
    let (desk, digests) = &tried[0];
    try_npm(&desk.at("valley"), &digests[0])?;
    try_cargo_install(digests)?;
    if command(godot::editor(), "--version").output().is_err() {
        eprintln!("SKIPPED trying {}, which needs Godot 4", names::ADDON);
        return Ok(());
    }
    try_addon(&desk.at("valley"), &digests[0])
}
