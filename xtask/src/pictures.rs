//! Draws the manual's pictures. It needs a graphics driver, and one in software will do.

use std::fs;
use std::path::Path;

use crate::{ROOT, cargo, command, run};

/// Pictures of the built-in valley, with the arguments of `sward` that make each.
const OF_THE_VALLEY: [(&str, &str); 3] = [
    ("valley.jpg", "render --size 1280x720"),
    (
        "sculpting.gif",
        "render --size 384x216 --edits docs/pictures/sculpting.toml --camera 925,30,1322 \
         --look-at 960,26,1300 --sun 20,30 --time 70 --duration 2.4 --fps 10",
    ),
    ("map.png", "bake --region 0,0,2048,2048 --map-size 512"),
];

fn sward(args: &str, picture: &str) -> Result<(), String> {
    run(&mut command(
        format!("{ROOT}/target/debug/sward"),
        &format!("{args} -o docs/pictures/{picture}"),
    ))
}

/// The names of the world files in `docs/pictures/shaping`, each of which has a picture beside it.
fn shaping_worlds() -> std::io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(Path::new(ROOT).join("docs/pictures/shaping"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        names.extend(name.strip_suffix(".toml").map(|name| format!("shaping/{name}")));
    }
    Ok(names)
}

/// Runs the tutorial's program as it is after a step, and keeps the screenshot that it takes.
fn tutorial_step(name: &str) -> Result<(), String> {
    let folder = Path::new(ROOT).join("target/pictures");
    fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    run(command(format!("{ROOT}/target/debug/snippet"), name).current_dir(&folder))?;
    let picture = format!("{ROOT}/docs/pictures/{name}.jpg");
    fs::rename(folder.join("screenshot.jpg"), &picture)
        .map_err(|error| format!("{picture}: {error}"))
}

/// Draws the pictures whose paths in `docs/pictures` start with one of `wanted`, or else all.
pub(crate) fn draw(wanted: &[String]) -> Result<(), String> {
    let is_wanted =
        |name: &str| wanted.is_empty() || wanted.iter().any(|start| name.starts_with(start));
    run(&mut cargo("build --package sward-cli --package sward-manual"))?;

    for (picture, args) in OF_THE_VALLEY.into_iter().filter(|(name, _)| is_wanted(name)) {
        sward(args, picture)?;
    }
    let worlds = shaping_worlds().map_err(|error| format!("docs/pictures/shaping: {error}"))?;
    for name in worlds.iter().filter(|name| is_wanted(name)) {
        sward(&format!("render docs/pictures/{name}.toml --size 560x350"), &format!("{name}.jpg"))?;
    }
    let tutorial = fs::read_to_string(Path::new(ROOT).join("docs/tutorial.md"));
    let tutorial = tutorial.map_err(|error| format!("docs/tutorial.md: {error}"))?;
    let steps = (1..).map(|step| format!("tutorial-{step}"));
    let steps = steps.take_while(|name| tutorial.contains(&format!("pictures/{name}.jpg")));
    steps.filter(|name| is_wanted(name)).try_for_each(|name| tutorial_step(&name))
}
