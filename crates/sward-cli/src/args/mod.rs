//! The command line.

mod pictures;

use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use sward::{Simd, limits};

use crate::inputs::Inputs;
#[cfg(feature = "graphics")]
pub(crate) use pictures::{PictureFormat, SceneArgs};
pub(crate) use pictures::{PlantArgs, RenderArgs, ViewArgs};

const MOST_TRACE_ROWS: f64 = 10_000_000.0;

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
            Command::Bake(BakeArgs { run, .. }) | Command::Replay(ReplayArgs { run, .. })
                if run.map_size.is_some()
                    && !matches!(run.output, Some(Output { format: Format::Png, .. })) =>
            {
                "--map-size is for a map, and needs -o FILE.png"
            }
            Command::Wind(args) if args.end() < args.from => "--to must not be before --from",
            Command::Wind(args) if args.rows() > MOST_TRACE_ROWS => {
                "the trace would have over 10 million rows; shorten it, or lower --fps"
            }
            Command::Render(args) => match args.conflict() {
                Some(conflict) => conflict,
                None => return cli,
            },
            _ => return cli,
        };
        Self::command().error(ErrorKind::ArgumentConflict, conflict).exit()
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
    /// Draw a picture or an animation, with no window
    Render(RenderArgs),
    /// Open the viewer: fly or walk, sculpt, and tune the wind and the layers
    View(ViewArgs),
    /// Write a built-in plant as a glTF file, with its wind data and its profile
    Plant(PlantArgs),
    /// Say why each layer does or does not grow at a point
    Explain(ExplainArgs),
    /// Trace how a wind profile moves the top of a 10 m stem: a CSV or a plot
    Wind(WindArgs),
    /// Write the shader library, to include in an engine's own vertex shader
    Shaders(ShadersArgs),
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
    /// Do the steps of an edit script first
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) edits: Option<PathBuf>,
    /// Also count the cells that each rule rejects, which takes many times as long
    #[arg(long)]
    pub(crate) rejections: bool,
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

#[derive(Args)]
pub(crate) struct ExplainArgs {
    /// The world file [default: the built-in world]
    pub(crate) world: Option<PathBuf>,
    /// The point. Each layer answers for the cell whose center is nearest
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = coordinates::<2>)]
    pub(crate) at: [f64; 2],
    /// Do the steps of an edit script first
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) edits: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
}

#[derive(Args)]
pub(crate) struct WindArgs {
    /// The world file, for its wind, its seed and its profiles [default: the built-in world]
    pub(crate) world: Option<PathBuf>,
    /// One of the world's profiles; grass, bush, broadleaf or conifer; or a mesh that has a profile
    #[arg(long, value_name = "NAME")]
    pub(crate) profile: String,
    /// The first row's time, in seconds
    #[arg(long, value_name = "T0", default_value_t = 0.0, allow_hyphen_values = true, value_parser = within(TIMES))]
    pub(crate) from: f64,
    /// No row is later than this [default: a minute after T0]
    #[arg(long, value_name = "T1", allow_hyphen_values = true, value_parser = within(TIMES))]
    to: Option<f64>,
    /// Rows a second
    #[arg(long, value_name = "N", default_value_t = 60.0, allow_hyphen_values = true, value_parser = within([1e-6, 10_000.0]))]
    pub(crate) fps: f64,
    /// Blow steadily at this strength, from 0 to 1, instead of the world's weather
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = within([0.0, 1.0]))]
    pub(crate) strength: Option<f64>,
    /// Use this seed instead of the world's
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub(crate) seed: Option<u64>,
    /// Write the trace (.csv) or a plot (.png)
    #[arg(short, long, value_name = "FILE", value_parser = output)]
    pub(crate) output: Option<Output>,
}

const TIMES: [f64; 2] = [-limits::WIND_SECONDS, limits::WIND_SECONDS];

impl WindArgs {
    fn end(&self) -> f64 {
        self.to.unwrap_or((self.from + 60.0).min(TIMES[1]))
    }

    /// The wind counts microseconds, so a row within half of one of the end is on it.
    pub(crate) fn rows(&self) -> f64 {
        ((self.end() - self.from + 5e-7) * self.fps).floor() + 1.0
    }
}

#[derive(Args)]
pub(crate) struct ShadersArgs {
    /// The shading language
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) lang: LanguageChoice,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LanguageChoice {
    Wgsl,
    Hlsl,
    Glsl,
    Msl,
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
    /// Write a save, of all that the script and the loaded save have changed
    #[arg(long, value_name = "SAVE")]
    pub(crate) save: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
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
    Png,
}

fn output(text: &str) -> Result<Output, String> {
    let path = PathBuf::from(text);
    let format = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "csv" => Format::Csv,
        Some(extension) if extension == "png" => Format::Png,
        _ => return Err("the extension picks the output, and must be .csv or .png".to_owned()),
    };
    Ok(Output { path, format })
}

fn budget(text: &str) -> Result<Duration, String> {
    sward_io::budget_from_millis(text.parse().unwrap_or(f64::NAN))
        .map_err(|cause| format!("it {cause}"))
}

pub(crate) fn within([low, high]: [f64; 2]) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| match text.trim().parse::<f64>() {
        Ok(number) if (low..=high).contains(&number) => Ok(number),
        _ => Err(format!("{text:?} is not a number from {low} to {high}")),
    }
}

fn coordinates<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let coordinate = within([-limits::COORDINATE, limits::COORDINATE]);
    let numbers = text.split(',').map(coordinate).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| format!("it takes {N} numbers, with commas between them"))
}

fn region(text: &str) -> Result<[f64; 4], String> {
    match coordinates(text)? {
        rect @ [x0, z0, x1, z1] if x0 < x1 && z0 < z1 => Ok(rect),
        _ => Err("the lower corner comes first: it needs X0 < X1 and Z0 < Z1".to_owned()),
    }
}
