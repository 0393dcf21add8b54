//! The flags of the commands that read other programs' files.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, Command, Error, Subcommand};
use sward_io::{
    ByteOrder, CellUnit, Encoding, HeightRange, HeightmapDef, NormalBounds, RowOrder, SampleType,
    TileSize,
};

use super::values::{coordinates, list, named};

/// Takes one of some words in any letter case. The help lists them.
#[derive(Clone)]
struct Words<T: 'static>(&'static [(&'static str, T)]);

impl<T: Copy + Send + Sync> TypedValueParser for Words<T> {
    type Value = T;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, text: &OsStr) -> Result<T, Error> {
        let words = PossibleValuesParser::new(self.0.iter().map(|(word, _)| *word));
        let word = words.parse_ref(command, arg, &text.to_ascii_lowercase())?;
        Ok(self.0.iter().find(|(known, _)| *known == word).expect("it is a possible value").1)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(|(word, _)| PossibleValue::new(word))))
    }
}

pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    Words(all)
}

fn per_axis(text: &str) -> Result<[f64; 2], String> {
    if text.contains(',') { coordinates(text) } else { coordinates(text).map(|[both]| [both; 2]) }
}

fn counts<const N: usize>(text: &str) -> Result<[u32; N], String> {
    list(&text.replace(['x', 'X'], ","), |part| {
        part.trim().parse().map_err(|_| format!("{part:?} is not a whole number"))
    })
}

fn height(text: &str) -> Result<HeightRange, String> {
    if text.eq_ignore_ascii_case("unreal") {
        Ok(HeightRange::Unreal(100.0))
    } else {
        coordinates(text).map(HeightRange::Meters)
    }
}

fn picture(text: &str) -> Result<PathBuf, String> {
    named(text, &[("png", ())]).map(|(path, ())| path)
}

/// The keys of `[ground]` that say how to read a heightmap.
#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "How to read a heightmap (as the keys of [ground])")]
pub(crate) struct HeightmapArgs {
    /// Meters between samples
    #[arg(long, value_name = "M|X,Z", value_parser = per_axis)]
    spacing: Option<[f64; 2]>,
    /// Meters at the lowest and the highest integer, or at 0 and 1 in floats
    #[arg(long, value_name = "LOW,HIGH|unreal", allow_hyphen_values = true, value_parser = height)]
    height: Option<HeightRange>,
    /// The Unreal landscape's Z scale [default: 100]
    #[arg(long, value_name = "Z")]
    z_scale: Option<f64>,
    /// A factor on every height, such as 0.3048 for feet
    #[arg(long, value_name = "FACTOR", allow_hyphen_values = true)]
    height_scale: Option<f64>,
    /// How a color image holds its heights
    #[arg(long, value_parser = one_of(Encoding::ALL))]
    encoding: Option<Encoding>,
    /// The channel with the heights
    #[arg(long, value_name = "NAME|N")]
    channel: Option<String>,
    /// The value of a hole
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    no_data: Option<f64>,
    /// A RAW file's size
    #[arg(long, value_name = "COLUMNS,ROWS", value_parser = counts::<2>)]
    size: Option<[u32; 2]>,
    /// A RAW file's samples
    #[arg(long, value_parser = one_of(SampleType::ALL))]
    sample_type: Option<SampleType>,
    /// A RAW file's byte order
    #[arg(long, value_parser = one_of(ByteOrder::ALL))]
    byte_order: Option<ByteOrder>,
    /// Which edge the first row is
    #[arg(long, value_parser = one_of(RowOrder::ALL))]
    row_order: Option<RowOrder>,
    /// The unit of a survey's cell size
    #[arg(long, value_parser = one_of(CellUnit::ALL))]
    cell_unit: Option<CellUnit>,
    /// How many rows and columns numbered tiles share
    #[arg(long, value_name = "N")]
    tile_overlap: Option<u32>,
    /// The first column and row to take, and the last
    #[arg(long, value_name = "C0,R0,C1,R1", value_parser = counts::<4>)]
    crop: Option<[u32; 4]>,
}

impl HeightmapArgs {
    pub(super) fn conflict(&self) -> Option<&'static str> {
        (self.z_scale.is_some() && !matches!(self.height, Some(HeightRange::Unreal(_))))
            .then_some("--z-scale is for --height unreal")
    }

    pub(crate) fn def(&self) -> HeightmapDef {
        let mut def = HeightmapDef::default();
        (def.spacing, def.height, def.height_scale) = (
            self.spacing,
            self.z_scale.map(HeightRange::Unreal).or(self.height),
            self.height_scale,
        );
        (def.encoding, def.channel, def.no_data) =
            (self.encoding, self.channel.clone(), self.no_data);
        (def.size, def.sample_type, def.byte_order) =
            (self.size, self.sample_type, self.byte_order);
        (def.row_order, def.cell_unit, def.tile_overlap, def.crop) =
            (self.row_order, self.cell_unit, self.tile_overlap, self.crop);
        def
    }

    /// Has a message about a heightmap name flags, where it names keys.
    pub(crate) fn reword(problem: &mut sward_io::Diagnostic) {
        let command = Self::augment_args(Command::new(""));
        for flag in command.get_arguments().filter_map(Arg::get_long).chain(["resample"]) {
            problem.message = problem
                .message
                .replace(&format!("`{}`", flag.replace('-', "_")), &format!("--{flag}"));
        }
    }
}

#[derive(Args)]
pub(crate) struct InitArgs {
    /// The folder to write it in, made if it is missing
    #[arg(default_value = ".")]
    pub(crate) dir: PathBuf,
    /// Fit the world to this heightmap, or to a pattern of tiles
    #[arg(long, value_name = "FILE")]
    pub(crate) heightmap: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: HeightmapArgs,
    /// Meters between the ground's samples, which are interpolated from the file's
    #[arg(long, value_name = "M|X,Z", value_parser = per_axis, requires = "heightmap")]
    pub(crate) resample: Option<[f64; 2]>,
}

impl InitArgs {
    pub(super) fn conflict(&self) -> Option<&'static str> {
        let is_idle = self.heightmap.is_none() && self.reading != HeightmapArgs::default();
        is_idle
            .then_some("the flags that say how to read a heightmap need --heightmap FILE")
            .or(self.reading.conflict())
    }
}

#[derive(Args)]
pub(crate) struct InspectArgs {
    /// A heightmap or a pattern of tiles, a glTF file, a DataTable, a placed CSV or a save
    pub(crate) file: PathBuf,
    /// Write a picture of a heightmap
    #[arg(short, long, value_name = "FILE.png", value_parser = picture)]
    pub(crate) output: Option<PathBuf>,
    /// Take one node of a glTF file
    #[arg(long, value_name = "NAME|N")]
    pub(crate) node: Option<String>,
    /// List all that a save has removed
    #[arg(long)]
    pub(crate) removals: bool,
    #[command(flatten)]
    pub(crate) reading: HeightmapArgs,
}

#[derive(Subcommand)]
pub(crate) enum ImportArgs {
    /// Convert the DataTables of Unreal's HexaSpawner plugin
    Unreal {
        /// The spawner, layer and mesh tables, as JSON or CSV, in any order
        #[arg(value_name = "TABLE", required = true)]
        tables: Vec<PathBuf>,
        /// The spawner's row, where there are several
        #[arg(long, value_name = "NAME")]
        row: Option<String>,
        /// A folder of glTF files that are named after the meshes [default: boxes stand in]
        #[arg(long, value_name = "DIR")]
        meshes: Option<PathBuf>,
        /// Whether a hexagon's tileSize is from its center to a corner, or to the next center
        #[arg(long, default_value = "radius", value_parser = one_of(TileSize::ALL))]
        tile_size: TileSize,
        /// Whether a zMinNornal of 0.5 is 45°, as the plugin documents it, or 60°
        #[arg(long, default_value = "angle", value_parser = one_of(NormalBounds::ALL))]
        normal: NormalBounds,
        /// The world file to write
        #[arg(short, long, value_name = "WORLD")]
        output: PathBuf,
    },
}
