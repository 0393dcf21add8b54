//! The arguments of the commands that grow a world: `bake`, `replay` and `explain`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use sward::{Simd, limits};
use sward_io::{Axes, HeightmapFormat};

use super::files;
use super::inputs::Inputs;
use super::threads::Threads;
use super::values::{
    FORMATS, Format, Output, Point, budget, coordinates, heightmap, output, point, region, within,
};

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
    /// Take only these layers, placed groups and rows, as they grow among the rest
    #[arg(long, value_name = "A,B")]
    pub(crate) layers: Vec<String>,
    /// Write a file for each square tile of this side, such as FILE_x0_z1.csv. Without --region,
    /// take the whole level
    #[arg(long, value_name = "METERS", allow_hyphen_values = true)]
    #[arg(value_parser = within([1.0, limits::COORDINATE]))]
    #[arg(conflicts_with = "around", requires = "output")]
    pub(crate) tiles: Option<f64>,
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
    /// The point. Each layer answers for the cell whose center is nearest. Without Y, a layer on
    /// surfaces answers for the highest
    #[arg(long, value_name = "X,[Y,]Z", allow_hyphen_values = true, value_parser = point)]
    pub(crate) at: Point,
    /// Do the steps of an edit script first
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) edits: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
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
    #[command(flatten)]
    threads: Threads,
    /// The instruction set; the result is the same
    #[arg(long, value_enum, ignore_case = true, default_value_t = SimdChoice::Auto)]
    simd: SimdChoice,
    /// Write a save, of all that the script and the loaded save have changed
    #[arg(long, value_name = "SAVE")]
    pub(crate) save: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
}

impl RunArgs {
    pub(super) fn conflict(&self) -> Option<&'static str> {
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
        self.threads.count()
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
