//! The command line.

mod deriving;
mod files;
mod growing;
mod inputs;
mod pictures;
mod plant;
mod threads;
mod values;
mod wind;

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

pub(crate) use deriving::{DeriveArgs, MaskArgs};
pub(crate) use files::{HeightmapArgs, ImportArgs, InitArgs, InspectArgs};
pub(crate) use growing::{BakeArgs, ExplainArgs, ReplayArgs, RunArgs};
pub(crate) use inputs::Inputs;
#[cfg(feature = "graphics")]
pub(crate) use pictures::{PictureFormat, SceneArgs};
pub(crate) use pictures::{RenderArgs, ViewArgs};
pub(crate) use plant::{PlantArgs, PlantSource};
pub(crate) use values::{Format, Output, Point};
pub(crate) use wind::{LanguageChoice, ShadersArgs, WindArgs};

/// Grows grass, trees and rocks from layered rules, keeps them on ground that is edited, and moves
/// them in the wind.
#[derive(Parser)]
#[command(
    name = "sward",
    version,
    after_help = "Exit status: 0, 1 for bad input, 2 for bad usage."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

impl Cli {
    /// Exits with status 2 on bad usage.
    pub(crate) fn read() -> Self {
        let cli = Self::parse();
        let conflict = match &cli.command {
            Command::Bake(BakeArgs { run, .. }) | Command::Replay(ReplayArgs { run, .. }) => {
                run.conflict()
            }
            Command::Init(args) => args.conflict(),
            Command::Inspect(args) => args.reading.conflict(),
            Command::Wind(args) => args.conflict(),
            Command::Render(args) => args.conflict(),
            Command::Plant(args) => args.conflict(),
            _ => None,
        };
        conflict.map_or(cli, |conflict| {
            Self::command().error(ErrorKind::ArgumentConflict, conflict).exit()
        })
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a commented starter world
    Init(InitArgs),
    /// Report every problem of a world file
    Check {
        /// The world file
        world: PathBuf,
    },
    /// Compute a part of a world from nothing: a summary, a map, a CSV, glTF or USD
    Bake(BakeArgs),
    /// Compute a mask from the ground: where rain collects, or the sunlight that it gets
    #[command(subcommand)]
    Derive(DeriveArgs),
    /// Play an edit script through a running world, tick by tick
    Replay(ReplayArgs),
    /// Draw a picture or an animation, with no window
    Render(RenderArgs),
    /// Open the viewer: fly or walk, sculpt, and tune the wind and the layers
    View(ViewArgs),
    /// Write a plant for another engine: a glTF with wind data, levels of detail and an impostor
    Plant(PlantArgs),
    /// Say why each layer does or does not grow at a point
    Explain(ExplainArgs),
    /// Trace how a wind profile moves the top of a 10 m stem: a CSV or a plot
    Wind(WindArgs),
    /// Write the shader library, to include in an engine's own vertex shader
    Shaders(ShadersArgs),
    /// Describe a heightmap, a glTF file, a table or a save
    Inspect(InspectArgs),
    /// Convert another program's rules to a world file
    #[command(subcommand)]
    Import(ImportArgs),
    /// Write the world file's JSON Schema, from which editors complete its keys
    Schema {
        /// The file to write [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}
