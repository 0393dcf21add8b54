//! Runs one Rust snippet of the manual in the current folder, after writing the files that it needs
//! there. Name it by its page and first line, as in `docs/guides/wind.md:12`, or as `tutorial-3`.

use std::fs;
use std::process::ExitCode;

use sward::{Viewer, ViewerId, World, WorldDef};
use sward_io::WorldFile;
use sward_manual::{NO_DRIVER, SAMPLE_WORLD, pages, tutorial_steps};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Program = (&'static str, fn() -> Outcome);

include!(concat!(env!("OUT_DIR"), "/all.rs"));

/// The variables that a snippet can use without declaring them.
struct Sample {
    file: WorldFile,
    world: World,
    player: ViewerId,
}

impl Sample {
    fn start() -> Outcome<Self> {
        let file = WorldFile::load("world.toml")?;
        let mut world = file.start(WorldDef::default())?;
        let mut viewer = Viewer::at([0.0; 3]);
        viewer.collider_range = 30.0;
        let player = world.add_viewer(viewer)?;
        world.settle();
        Ok(Self { file, world, player })
    }
}

/// Does what the tutorial's reader has done by a step: `sward init level`, and then the edits.
fn write_level(step: usize) -> Outcome {
    fs::create_dir_all("level")?;
    for (name, bytes) in sward_io::starter_files() {
        fs::write(format!("level/{name}"), bytes)?;
    }
    Ok(fs::write("level/world.toml", &tutorial_steps(&pages())[step - 1]["level/world.toml"])?)
}

fn run(name: &str) -> Outcome {
    let program = PROGRAMS.iter().find(|program| program.0 == name);
    let (_, program) = program.ok_or(format!("the manual has no Rust snippet {name:?}"))?;
    match name.strip_prefix("tutorial-") {
        Some(step) => write_level(step.parse()?)?,
        None => fs::write("world.toml", SAMPLE_WORLD)?,
    }
    program()
}

fn main() -> ExitCode {
    let Err(error) = run(&std::env::args().nth(1).unwrap_or_default()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    match error.downcast_ref() {
        Some(sward_render::Error::NoDriver) => NO_DRIVER.into(),
        _ => ExitCode::FAILURE,
    }
}
