//! The command line.

mod files;
mod pictures;

use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use sward::{Simd, limits};
use sward_io::{Axes, HeightmapFormat};

use crate::inputs::Inputs;
pub(crate) use files::{HeightmapArgs, ImportArgs, InitArgs, InspectArgs};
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
            Command::Bake(BakeArgs { run, .. }) | Command::Replay(ReplayArgs { run, .. }) => {
                run.conflict()
            }
            Command::Init(args) => args.conflict(),
            Command::Inspect(args) => args.reading.conflict(),
            Command::Wind(args) if args.end() < args.from => Some("--to must not be before --from"),
            Command::Wind(args) if args.rows() > MOST_TRACE_ROWS => {
                Some("the trace would have over 10 million rows; shorten it, or lower --fps")
            }
            Command::Render(args) => args.conflict(),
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
    #[arg(short, long, value_name = "FILE", value_parser = output(&FORMATS[..2]))]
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
    /// Write the instances (.csv), a map (.png), or a scene with the meshes (.glb, .usda)
    #[arg(short, long, value_name = "FILE", value_parser = output(&FORMATS))]
    pub(crate) output: Option<Output>,
    /// Add the ground to a scene, as a mesh
    #[arg(long)]
    pub(crate) terrain: bool,
    /// Give a .glb a node for each instance, for importers without EXT_mesh_gpu_instancing
    #[arg(long)]
    pub(crate) plain_nodes: bool,
    /// Write the ground, with its edits, as a heightmap: .png, .r16, .raw, .r32, .tif, .exr or .asc
    #[arg(long, value_name = "FILE", value_parser = heightmap)]
    pub(crate) ground: Option<(PathBuf, HeightmapFormat)>,
    /// The axes and units of a CSV and of a heightmap
    #[arg(long, default_value = "sward", value_parser = files::one_of(Axes::ALL))]
    pub(crate) axes: Axes,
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
    fn conflict(&self) -> Option<&'static str> {
        let writes = |formats: &[Format]| {
            self.output.as_ref().is_some_and(|output| formats.contains(&output.format))
        };
        let (is_scene, has_axes) = (writes(&[Format::Glb, Format::Usda]), self.axes != Axes::Sward);
        let is_raw =
            |(_, format): &(_, _)| matches!(format, HeightmapFormat::R16 | HeightmapFormat::R32);
        let is_whole =
            |(_, format): &(_, _)| matches!(format, HeightmapFormat::R16 | HeightmapFormat::Png);
        let turns_ground = self.ground.as_ref().is_some_and(if self.axes == Axes::Unity {
            is_raw
        } else {
            is_whole
        });
        let conflicts = [
            (
                self.map_size.is_some() && !writes(&[Format::Png]),
                "--map-size is for a map, and needs -o FILE.png",
            ),
            (
                self.terrain && !is_scene,
                "--terrain is for a scene, and needs -o FILE.glb or FILE.usda",
            ),
            (self.plain_nodes && !writes(&[Format::Glb]), "--plain-nodes needs -o FILE.glb"),
            (
                has_axes && is_scene,
                "a scene states its own axes, which importers convert; leave out --axes",
            ),
            (
                has_axes && !writes(&[Format::Csv]) && !turns_ground,
                "--axes needs -o FILE.csv, or --ground with a .png or .r16 for Unreal, or a .raw for Unity",
            ),
        ];
        conflicts.into_iter().find_map(|(is_so, conflict)| is_so.then_some(conflict))
    }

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

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Csv,
    Png,
    Glb,
    Usda,
}

const FORMATS: [(&str, Format); 4] =
    [("csv", Format::Csv), ("png", Format::Png), ("glb", Format::Glb), ("usda", Format::Usda)];

/// A path, and what its extension stands for.
fn named<T: Copy>(text: &str, extensions: &[(&str, T)]) -> Result<(PathBuf, T), String> {
    let path = PathBuf::from(text);
    match extensions
        .iter()
        .find(|(known, _)| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)))
    {
        Some(&(_, meaning)) => Ok((path, meaning)),
        None => {
            let all = Vec::from_iter(extensions.iter().map(|(known, _)| format!(".{known}")));
            Err(format!("the extension picks the output, and must be {}", all.join(" or ")))
        }
    }
}

fn output(formats: &'static [(&str, Format)]) -> impl Fn(&str) -> Result<Output, String> + Clone {
    |text| named(text, formats).map(|(path, format)| Output { path, format })
}

fn heightmap(text: &str) -> Result<(PathBuf, HeightmapFormat), String> {
    HeightmapFormat::of(text)
        .map_or_else(|| named(text, HeightmapFormat::ALL), |format| Ok((text.into(), format)))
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
    list(text, within([-limits::COORDINATE, limits::COORDINATE]))
}

fn list<T, const N: usize>(
    text: &str,
    each: impl Fn(&str) -> Result<T, String>,
) -> Result<[T; N], String> {
    let numbers = text.split(',').map(each).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| format!("it takes {N} numbers, with commas between them"))
}

fn region(text: &str) -> Result<[f64; 4], String> {
    match coordinates(text)? {
        rect @ [x0, z0, x1, z1] if x0 < x1 && z0 < z1 => Ok(rect),
        _ => Err("the lower corner comes first: it needs X0 < X1 and Z0 < Z1".to_owned()),
    }
}
