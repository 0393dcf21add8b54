//! Loads the TOML snippets as world files or edit scripts.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use sward_io::{Diagnostic, Files, Script, WorldFile};
use sward_manual::{Block, Handling, ROOT, pages, tutorial_steps};
use sward_plants::Species;
use toml::de::DeTable;

use crate::checking::check_blocks;

static PNG: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let slope = image::ImageBuffer::from_fn(257, 257, |x, _| image::Luma([255 * x as u16]));
    slope.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
});

/// A pine, with the names that the manual's examples use for a node and for materials.
fn glb(node: &str) -> Vec<u8> {
    let mut model = Species::Pine.model(0);
    (model.materials[0].name, model.materials[1].name) = ("Bark".into(), "Leaves".into());
    sward_io::model_to_glb(node, &model.variants[0][2], &model.materials, None)
}

static GLB: LazyLock<Vec<u8>> = LazyLock::new(|| glb("Landscape"));

static BUILT_IN_WARNINGS: LazyLock<Vec<Diagnostic>> =
    LazyLock::new(|| WorldFile::built_in().warnings);

/// A folder with a world file, and a stand-in for each file that it may name.
struct StandIns(String);

impl Files for StandIns {
    fn read(&self, path: &Path) -> std::io::Result<Arc<[u8]>> {
        Ok(match path.extension().and_then(|extension| extension.to_str()) {
            Some("toml") => self.0.as_bytes().into(),
            Some("png") => PNG[..].into(),
            Some("glb") if path.ends_with("oaks.glb") => glb("Oak_A").into(),
            Some("glb") => GLB[..].into(),
            Some("csv") => b"x,y,z\n10,0,10\n"[..].into(),
            _ => return Err(ErrorKind::NotFound.into()),
        })
    }
}

/// Adds what a part of a world file leaves out: the format, a ground, and built-in plants.
fn completed(part: &str, table: &DeTable<'_>) -> String {
    let mut text = format!("format = 1\n{part}");
    if !table.contains_key("ground") {
        text += "[ground]\nflat = 0\n";
    }
    for (name, _) in Species::ALL {
        let is_defined = table.get("meshes").is_some_and(|all| all.get_ref().get(name).is_some());
        if !is_defined && part.contains(&format!("mesh = \"{name}\"")) {
            text += &format!("[meshes.{name}]\nplant = \"{name}\"\n");
        }
    }
    text
}

fn load(block: &Block) -> Result<(), String> {
    let text = format!("{}{}", block.given, block.code);
    let table = DeTable::parse(&text).map_err(|error| error.to_string())?.into_inner();
    let has = |key: &str| table.contains_key(key);
    let world = |text: String| WorldFile::from_files("world.toml", Arc::new(StandIns(text)));
    let warnings = match &block.handling {
        // Its heightmap is generated.
        Handling::From(path) if path.ends_with("built_in/world.toml") => {
            Ok(BUILT_IN_WARNINGS.clone())
        }
        Handling::From(path) if !has("steps") => {
            WorldFile::load(Path::new(ROOT).join(path)).map(|file| file.warnings)
        }
        Handling::From(_) | Handling::NotRun | Handling::File(_) => return Ok(()),
        Handling::Run if has("dependencies") || has("profile") => return Ok(()),
        Handling::Run if has("steps") => {
            Script::parse(&text, "script.toml").map(|script| script.warnings().to_vec())
        }
        // With no layers, it is only warned that nothing grows.
        Handling::Run if has("format") && !has("layers") => world(text.clone()).map(|_| Vec::new()),
        Handling::Run if has("format") => world(text.clone()).map(|file| file.warnings),
        // A part may well define something that only the rest would use.
        Handling::Run => world(completed(&text, &table)).map(|_| Vec::new()),
    };
    match warnings.map_err(|error| error.to_string())?.first() {
        Some(warning) => Err(warning.to_string()),
        None => Ok(()),
    }
}

#[test]
fn every_toml_snippet_loads() {
    check_blocks(|block| block.language == "toml", load);
}

#[test]
fn the_tutorials_world_loads_after_each_step() {
    let steps = tutorial_steps(&pages());
    assert!(!steps.is_empty());
    for project in steps {
        let mut files = sward_io::starter_files();
        files.retain(|(name, _)| *name != "world.toml");
        files.push(("world.toml", project["level/world.toml"].clone().into()));
        let file = WorldFile::from_memory("world.toml", files).unwrap();
        // Before the forest is added, there is a warning that nothing grows.
        assert_eq!(
            file.warnings.len(),
            usize::from(file.rules.layers.is_empty()),
            "{:?}",
            file.warnings
        );
    }
}
