//! Draws the manual's pictures. It needs a graphics driver, and one in software will do.

use std::fs;
use std::path::Path;

use crate::files::{text_at, write};
use crate::{ROOT, cargo, command, run};

/// Pictures of the built-in valley, with the arguments of `sward` that make each.
const OF_THE_VALLEY: [(&str, &str); 3] = [
    ("valley.jpg", "render --size 1280x720"),
    (
        "sculpting.gif",
        "render --size 384x216 --edits docs/pictures/sculpting.toml --camera 931,29,1322 \
         --look-at 942,24,1287 --sun 20,30 --time 70 --duration 2.4 --fps 10",
    ),
    ("map.png", "bake --region 0,0,2048,2048 --map-size 512"),
];

/// The pictures in `docs/pictures/land`, which show the valley from these cameras.
const OF_THE_LAND: [(&str, &str); 7] = [
    ("valley", "--camera 930,75,1330 --look-at 1090,15,1130 --sun 320,35"),
    ("north", "--camera 1990,260,900 --look-at 1200,60,1060 --sun 20,45"),
    ("lake", "--camera 580,94.5,1764 --look-at 596,91.5,1750 --sun 320,40"),
    ("cliffs", "--camera 992,64,792 --look-at 935,65,780 --sun 20,30"),
    ("avenue", "--camera 905,10.5,1220 --look-at 850,11,1232 --sun 20,40"),
    ("village", "--camera 1122,33,1226 --look-at 1075,14,1180 --sun 330,35"),
    ("ridges", "--camera 1550,212,1580 --look-at 1450,150,1400 --sun 60,35"),
];

/// The pictures in `docs/pictures/views`, by which a change to the renderer is judged.
const VIEWS: [(&str, &str); 6] = [
    ("meadow", "--camera 907,24.2,1331 --look-at 978,26,1254 --sun 92,15"),
    ("forest", "--camera 1672,107.2,376 --look-at 1681,105.2,367 --sun 250,60"),
    ("shore", "--camera 590,93.6,1758 --look-at 520,93,1815 --sun 20,30"),
    ("avenue", "--camera 905,10.5,1220 --look-at 850,13,1232 --sun 20,40"),
    ("hillside", "--camera 1010,110,1420 --look-at 1000,45,1100 --sun 290,30"),
    ("air", "--camera 1500,1500,3300 --look-at 1000,620,900 --sun 250,30"),
];

/// Writes the valley with a file's trees along its avenue, and returns its path. It is `None` where
/// there is no shared test data.
fn valley_with_own_trees() -> Result<Option<&'static str>, String> {
    const WORLD: &str = "target/pictures/valley/world.toml";
    let tree = Path::new(ROOT).join("../shared/data/meshes/sketchfab_tree/scene.gltf");
    if !tree.exists() {
        eprintln!("SKIPPED the avenue, since there is no {}", tree.display());
        return Ok(None);
    }
    let path = Path::new(ROOT).join(WORLD);
    _ = path.parent().map(fs::remove_dir_all);
    run(&mut command(format!("{ROOT}/target/debug/sward"), "init target/pictures/valley"))?;
    let mesh = format!("[meshes.own]\nfile = {tree:?}\nheight = 14\nwind = \"broadleaf\"\n");
    let text = text_at(WORLD)?.replace(r#"[{ mesh = "birch" }]"#, r#"[{ mesh = "own" }]"#);
    write(&path, text + &mesh)?;
    Ok(Some(WORLD))
}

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
    for (name, camera) in OF_THE_LAND {
        let picture = format!("land/{name}.jpg");
        if is_wanted(&picture) {
            sward(&format!("render --size 800x450 {camera}"), &picture)?;
        }
    }
    for (name, camera) in VIEWS {
        let picture = format!("views/{name}.jpg");
        let world = || if name == "avenue" { valley_with_own_trees() } else { Ok(Some("")) };
        if is_wanted(&picture)
            && let Some(world) = world()?
        {
            sward(&format!("render {world} --size 1280x720 {camera}"), &picture)?;
        }
    }
    if is_wanted("plants.jpg") {
        sward("render docs/pictures/plants.toml --size 1280x520", "plants.jpg")?;
    }
    if is_wanted("cave.jpg") {
        sward("render examples/cave/world.toml --size 1280x720", "cave.jpg")?;
    }
    if is_wanted("voxels.jpg") {
        run(&mut cargo("run --example voxels -- docs/pictures/voxels.jpg"))?;
    }
    let worlds = shaping_worlds().map_err(|error| format!("docs/pictures/shaping: {error}"))?;
    for name in worlds.iter().filter(|name| is_wanted(name)) {
        sward(&format!("render docs/pictures/{name}.toml --size 560x350"), &format!("{name}.jpg"))?;
    }
    let tutorial = text_at("docs/tutorial.md")?;
    let steps = (1..).map(|step| format!("tutorial-{step}"));
    let steps = steps.take_while(|name| tutorial.contains(&format!("pictures/{name}.jpg")));
    steps.filter(|name| is_wanted(name)).try_for_each(|name| tutorial_step(&name))
}
