//! Runs the Rust snippets, which the build script has compiled into the `snippet` program.

use std::path::Path;
use std::process::Command;

use sward_manual::{Handling, NO_DRIVER, ROOT, pages, tutorial_steps};

use crate::checking::{check_blocks, succeeded};

/// Returns what it printed, or `None` if it needs a graphics driver and there is none.
fn run(name: &str, folder: &Path) -> Result<Option<String>, String> {
    let mut snippet = Command::new(env!("CARGO_BIN_EXE_snippet"));
    let output = snippet.arg(name).current_dir(folder).output().unwrap();
    if output.status.code() == Some(NO_DRIVER.into()) {
        sward_scenes::skip("a graphics driver");
        return Ok(None);
    }
    succeeded(&output).map(|()| Some(String::from_utf8_lossy(&output.stdout).into_owned()))
}

#[test]
fn every_rust_snippet_runs() {
    check_blocks(
        |block| block.language == "rust" && block.handling == Handling::Run,
        |block| run(&block.place(), tempfile::tempdir().unwrap().path()).map(drop),
    );
}

/// The build script has compiled every step. The last one holds the code of all the others.
#[test]
fn the_tutorial_runs_and_prints_what_its_page_says() {
    let (pages, folder) = (pages(), tempfile::tempdir().unwrap());
    let last_step = format!("tutorial-{}", tutorial_steps(&pages).len());
    let Some(printed) = run(&last_step, folder.path()).unwrap() else { return };
    let blocks = pages.iter().flat_map(|page| &page.blocks);
    let shown =
        blocks.filter(|block| block.page.ends_with("tutorial.md") && block.language == "text");
    assert_eq!(printed, String::from_iter(shown.map(|block| &*block.code)));

    let screenshot = image::open(folder.path().join("screenshot.jpg")).unwrap().into_rgb8();
    let green = screenshot.pixels().filter(|pixel| pixel[1] > pixel[0] && pixel[1] > pixel[2]);
    assert!(2 * green.count() > screenshot.pixels().len(), "it should be mostly grass and trees");
}

#[test]
fn the_tutorials_manifest_names_the_crates_that_its_program_uses() {
    let project = tutorial_steps(&pages()).pop().unwrap();
    let manifest = toml::de::DeTable::parse(&project["Cargo.toml"]).unwrap();
    let listed = manifest.get_ref()["dependencies"].get_ref();
    // The program is compiled with this crate's dependencies, so it can use no others.
    for name in ["sward", "sward-io", "sward-plants", "sward-render", "image"] {
        let is_used = project["src/main.rs"].contains(&format!("{}::", name.replace('-', "_")));
        assert_eq!(listed.get(name).is_some(), is_used, "{name}");
        if let Some(path) = listed.get(name).and_then(|entry| entry.get_ref().get("path")) {
            let path = path.get_ref().as_str().unwrap().replace("../sward/", "");
            assert!(Path::new(ROOT).join(&path).join("Cargo.toml").exists(), "{path}");
        }
    }
}
