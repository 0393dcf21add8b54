//! Builds the Godot addon, and tests it in the real Godot.
//!
//! `GODOT` names the editor's program, unless that is `godot` on the path. `GODOT_TEMPLATE` names a
//! release export template for Linux.

use std::env::consts::{EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::files::{at, copy, read, write};
use crate::platform::Platform;
use crate::{cargo, command, run};

/// The settings of a project that runs the tests when it starts.
const RUNS_TESTS: &str = "[application]\nrun/main_scene=\"res://tests/empty.tscn\"\n[autoload]\nTests=\"res://tests/run.gd\"\n";
const LOGIC: &str = "levels terrains play guide fuzz";
/// The pixel tests that depend on the renderer. In software, Forward+ takes minutes for the others.
const SHADERS: &str = "pixels.looks_as pixels.sway_agrees pixels.a_tint pixels.their_shade pixels.each_level pixels.shadows";
/// The warnings of GDScript's type checker that are errors, outside the tests.
const STRICT: &str =
    "unsafe_property_access unsafe_method_access unsafe_cast unused_variable shadowed_variable";

fn skip(what: &str) -> Result<(), String> {
    match std::env::var_os("CI") {
        Some(_) => Err(format!("CI needs {what}")),
        None => {
            eprintln!("SKIPPED the tests that need {what}");
            Ok(())
        }
    }
}

fn build(is_debug: bool) -> Result<(), String> {
    let (flag, folder) = if is_debug { ("", "debug") } else { ("--release", "release") };
    // In CI the workspace's tests have built its dependencies, with other features than it has alone.
    let is_after_tests = is_debug && std::env::var_os("CI").is_some();
    let what = if is_after_tests { "--workspace --lib --tests" } else { "--package sward-godot" };
    run(&mut cargo(&format!("build {what} {flag}")))?;
    let built = Platform::HOST.built(folder).join(Platform::HOST.library("sward_godot"));
    copy(&built, &at("godot/addons/sward/bin").join(Platform::HOST.godot_library()))?;
    announce_extension(&at("godot"))
}

/// Godot finds extensions when its editor scans a project, which running a script does not do.
pub(crate) fn announce_extension(project: &Path) -> Result<(), String> {
    write(&project.join(".godot/extension_list.cfg"), "res://addons/sward/sward.gdextension\n")
}

/// A project in `target/godot` that has some of the demo project's folders.
fn project_with(name: &str, parts: &str, settings: &str) -> Result<PathBuf, String> {
    let project = at("target/godot").join(name);
    _ = fs::remove_dir_all(&project);
    parts.split(' ').try_for_each(|part| copy(&at("godot").join(part), &project.join(part)))?;
    write(
        &project.join("project.godot"),
        [read(&at("godot/project.godot"))?, settings.into()].concat(),
    )?;
    announce_extension(&project).map(|()| project)
}

pub(crate) fn editor() -> String {
    std::env::var("GODOT").unwrap_or("godot".into())
}

/// Without a renderer it is headless. On Linux, a renderer gets a display of its own.
pub(crate) fn start(program: impl AsRef<Path>, renderer: Option<&str>) -> Command {
    let is_hidden = renderer.is_some() && OS == "linux";
    let mut godot = if is_hidden {
        command("xvfb-run", "--auto-servernum")
    } else {
        command(program.as_ref(), "")
    };
    if is_hidden {
        godot.arg("--server-args=-screen 0 1440x900x24 -noreset").arg(program.as_ref());
    }
    godot.args(["--audio-driver", "Dummy"]);
    godot.args(renderer.map_or(vec!["--headless"], |own| {
        vec!["--rendering-method", own, "--resolution", "640x360"]
    }));
    // The user's own settings are neither read nor changed.
    for folder in ["CONFIG", "CACHE", "DATA"] {
        godot.env(format!("XDG_{folder}_HOME"), at("target/godot/home"));
    }
    godot
}

/// Godot goes on after an error in a script or a shader, so its output decides. Tests provoke Sward's own.
pub(crate) fn finish(godot: &mut Command) -> Result<String, String> {
    let output = godot.output().map_err(|error| format!("{godot:?}: {error}"))?;
    let [said, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let is_fault = |line: &str| {
        (line.contains("ERROR:") && !line.contains("ERROR: Sward:")) || line.contains("leaked")
    };
    match output.status.success() && !errors.lines().any(is_fault) {
        true => Ok(said),
        false => Err(format!("{said}{errors}{godot:?}: {}", output.status)),
    }
}

fn suites(godot: &mut Command, names: &str) -> Result<String, String> {
    let said = finish(
        godot.arg("--").arg(at(&format!("target/debug/sward{EXE_SUFFIX}"))).args(names.split(' ')),
    )?;
    print!("{said}");
    said.contains(" 0 failed.").then_some(said).ok_or(format!("{godot:?} did not end its tests"))
}

fn in_project(project: &Path, renderer: Option<&str>) -> Command {
    let mut godot = start(editor(), renderer);
    godot.arg("--path").arg(project).args(["--script", "res://tests/main.gd"]);
    godot
}

fn lint() -> Result<(), String> {
    let strict =
        String::from_iter(STRICT.split(' ').map(|name| format!("gdscript/warnings/{name}=2\n")));
    let project = project_with("strict", "addons demo", &format!("[debug]\n{strict}"))?;
    for folder in ["addons/sward/editor", "demo"] {
        let files = fs::read_dir(project.join(folder))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        for script in files.filter(|path| path.extension().is_some_and(|own| own == "gd")) {
            finish(
                start(editor(), None)
                    .arg("--path")
                    .arg(&project)
                    .args(["--check-only", "--script"])
                    .arg(script),
            )?;
        }
    }
    let tools = at("tools/readers/.venv/bin");
    if !tools.join("gdlint").exists() {
        return skip("gdtoolkit, which `cargo xtask readers` installs");
    }
    run(&mut command(tools.join("gdformat"), "--check godot"))?;
    run(command(tools.join("gdlint"), ".").current_dir(at("godot")))
}

/// The exported game must grow what the project does, from its pack alone.
fn test_export(can_draw: bool) -> Result<(), String> {
    let Some(template) = std::env::var_os("GODOT_TEMPLATE") else {
        return skip("GODOT_TEMPLATE, for an exported game");
    };
    let (project, game) = (
        project_with("exported", "addons demo tests", RUNS_TESTS)?,
        at("target/godot/game/demo.x86_64"),
    );
    let presets = String::from_utf8_lossy(&read(&at("godot/export_presets.cfg"))?)
        .replace("release=\"\"", &format!("release={template:?}"));
    write(&project.join("export_presets.cfg"), presets)?;
    write(&game, "")?;
    finish(
        start(editor(), None)
            .arg("--path")
            .arg(&project)
            .args(["--export-release", "Linux"])
            .arg(&game),
    )?;
    let digest =
        |said: String| said.lines().find(|line| line.contains("digest:")).map(str::to_owned);
    let own = digest(suites(&mut in_project(&at("godot"), None), "exported.walks")?);
    if own.is_none() || own != digest(suites(&mut start(&game, None), "exported.walks")?) {
        return Err("the exported demo grows other plants than its project".into());
    }
    if can_draw {
        suites(&mut start(&game, Some("gl_compatibility")), "exported.draws").map(drop)
    } else {
        Ok(())
    }
}

fn in_editor(parts: &str, renderer: &str, size: &str, suite: &str) -> Result<(), String> {
    let (project, mut godot) =
        (project_with(suite, parts, RUNS_TESTS)?, start(editor(), Some(renderer)));
    // A new user's editor has yet to find the extension.
    _ = fs::remove_dir_all(project.join(".godot"));
    suites(
        godot.arg("--path").arg(project).args([
            "--editor",
            "--position",
            "0,0",
            "--resolution",
            size,
        ]),
        suite,
    )
    .map(drop)
}

fn test() -> Result<(), String> {
    lint()?;
    suites(&mut in_project(&at("godot"), None), LOGIC)?;
    let can_draw = OS != "linux" || command("xvfb-run", "--help").output().is_ok();
    if can_draw {
        for (renderer, names) in [("gl_compatibility", "pixels"), ("forward_plus", SHADERS)] {
            suites(&mut in_project(&at("godot"), Some(renderer)), names)?;
        }
        in_editor("addons tests", "gl_compatibility", "1100x700", "editor")?;
    } else {
        skip("xvfb-run")?;
    }
    test_export(can_draw)
}

pub(crate) fn task(flags: &[String]) -> Result<(), String> {
    let has = |flag: &str| flags.iter().any(|own| own == flag);
    if let Some(flag) = flags
        .iter()
        .find(|own| !["--debug", "--editor", "--bench", "--pictures"].contains(&own.as_str()))
    {
        return Err(format!("`cargo xtask godot` has no flag {flag}"));
    }
    build(has("--debug"))?;
    println!("The addon is in godot/addons/sward.");
    if has("--editor") {
        return run(command(editor(), "--editor --path godot").arg("res://demo/demo.tscn"));
    } else if command(editor(), "--version").output().is_err() {
        return skip("Godot 4, as `godot` on the path or in GODOT");
    }
    if !at(&format!("target/debug/sward{EXE_SUFFIX}")).exists() || std::env::var_os("CI").is_none()
    {
        run(&mut cargo("build --package sward-cli"))?;
    }
    _ = fs::remove_dir_all(at("target/godot"));
    write(&at("target/godot/.gdignore"), "")?;
    if has("--bench") {
        let each = |renderer| {
            suites(in_project(&at("godot"), Some(renderer)).args(["--max-fps", "60"]), "bench")
                .map(drop)
        };
        ["forward_plus", "gl_compatibility"].into_iter().try_for_each(each)
    } else if has("--pictures") {
        in_editor("addons demo tests", "gl_compatibility", "1440x900", "pictures")
    } else {
        test()
    }
}
