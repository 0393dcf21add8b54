//! The command line.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use sward::{Simd, limits};
use sward_io::{Script, WorldFile};

use crate::outcome::{self, Failure};

/// Grows grass, trees and rocks from layered rules, and keeps them on ground that is edited.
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
        if let Command::Bake(BakeArgs { run, .. }) | Command::Replay(ReplayArgs { run, .. }) =
            &cli.command
            && run.map_size.is_some()
            && !matches!(run.output, Some(Output { format: Format::Map, .. }))
        {
            let cause = "--map-size is for a map, and needs -o FILE.png";
            Self::command().error(ErrorKind::ArgumentConflict, cause).exit();
        }
        cli
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a commented starter world
    Init {
        /// The folder to write it in, made if it is missing
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Report every problem of a world file
    Check {
        /// The world file
        world: PathBuf,
    },
    /// Compute a part of a world from nothing: a summary, a map or a CSV
    Bake(BakeArgs),
    /// Play an edit script through a running world, tick by tick
    Replay(ReplayArgs),
}

#[derive(Args)]
pub(crate) struct BakeArgs {
    /// The world file [default: the built-in world]
    pub(crate) world: Option<PathBuf>,
    /// Take the cells within each layer's radius of a point, and all placed instances [default: the
    /// script's last viewer, or the middle of the ground]
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = coordinates::<2>)]
    pub(crate) around: Option<[f64; 2]>,
    /// Take the instances with X0 <= x < X1 and Z0 <= z < Z1
    #[arg(long, value_name = "X0,Z0,X1,Z1", allow_hyphen_values = true, value_parser = region)]
    #[arg(conflicts_with = "around")]
    pub(crate) region: Option<[f64; 4]>,
    /// Edit the ground by a script first
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) edits: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) run: RunArgs,
}

#[derive(Args)]
pub(crate) struct ReplayArgs {
    /// The world file
    pub(crate) world: PathBuf,
    /// The edit script
    pub(crate) script: PathBuf,
    /// The most milliseconds that a tick may take [default: the world's `budget_ms`]
    #[arg(long, value_name = "MS", allow_hyphen_values = true, value_parser = budget)]
    pub(crate) budget: Option<Duration>,
    #[command(flatten)]
    pub(crate) run: RunArgs,
}

/// What `bake` and `replay` share.
#[derive(Args)]
pub(crate) struct RunArgs {
    /// Write the instances (.csv) or a map (.png)
    #[arg(short, long, value_name = "FILE", value_parser = output)]
    pub(crate) output: Option<Output>,
    /// The map's longer side, without its legend [default: 1600]
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(256..=8192))]
    pub(crate) map_size: Option<u32>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=limits::THREADS as i64))]
    threads: Option<u16>,
    /// The instruction set; the result is the same
    #[arg(long, value_enum, default_value_t = SimdChoice::Auto)]
    simd: SimdChoice,
    /// Use this seed instead of the world's
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    seed: Option<u64>,
}

impl RunArgs {
    pub(crate) fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from).min(limits::THREADS)
    }

    pub(crate) fn simd(&self) -> Simd {
        match self.simd {
            SimdChoice::Auto => Simd::best(),
            SimdChoice::Scalar => Simd::scalar(),
        }
    }

    /// Reads a world and a script, and shows the warnings of both.
    pub(crate) fn load(
        &self,
        world: Option<&Path>,
        script_path: Option<&Path>,
    ) -> Result<(WorldFile, Option<Script>), Failure> {
        let mut world = world.map_or_else(|| Ok(WorldFile::built_in()), WorldFile::load)?;
        let script = script_path.map(Script::load).transpose()?;
        world.rules.seed = self.seed.unwrap_or(world.rules.seed);
        world.files.extend(script_path.map(Path::to_owned));
        world.warnings.extend(script.iter().flat_map(Script::warnings).cloned());
        outcome::show(&world.warnings);
        Ok((world, script))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum SimdChoice {
    Auto,
    Scalar,
}

#[derive(Clone)]
pub(crate) struct Output {
    pub(crate) path: PathBuf,
    pub(crate) format: Format,
}

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Csv,
    Map,
}

fn output(text: &str) -> Result<Output, String> {
    let path = PathBuf::from(text);
    let format = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "csv" => Format::Csv,
        Some(extension) if extension == "png" => Format::Map,
        _ => return Err("the extension picks the output, and must be .csv or .png".to_owned()),
    };
    Ok(Output { path, format })
}

fn budget(text: &str) -> Result<Duration, String> {
    sward_io::budget_from_millis(text.parse().unwrap_or(f64::NAN))
        .map_err(|cause| format!("it {cause}"))
}

fn coordinates<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let most = limits::COORDINATE;
    let coordinate = |part: &str| match part.trim().parse::<f64>() {
        Ok(meters) if meters.abs() <= most => Ok(meters),
        _ => Err(format!("{part:?} is not a number from {} to {most}", -most)),
    };
    let numbers = text.split(',').map(coordinate).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| format!("it takes {N} numbers, with commas between them"))
}

fn region(text: &str) -> Result<[f64; 4], String> {
    match coordinates(text)? {
        rect @ [x0, z0, x1, z1] if x0 < x1 && z0 < z1 => Ok(rect),
        _ => Err("the lower corner comes first: it needs X0 < X1 and Z0 < Z1".to_owned()),
    }
}
