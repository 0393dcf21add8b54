//! The arguments of `derive`.

use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};
use sward_io::SunDef;

use super::threads::Threads;
use super::values::{named, within};

#[derive(Subcommand)]
pub(crate) enum DeriveArgs {
    /// Where rain collects: black on ridges, and white in the beds of streams
    Flow {
        #[command(flatten)]
        mask: MaskArgs,
        /// The area that must drain through a place to make it white [default: what makes a
        /// hundredth of the ground white]
        #[arg(long, value_name = "SQUARE_METERS", allow_hyphen_values = true)]
        #[arg(value_parser = within([0.0, 1e15]))]
        white: Option<f64>,
    },
    /// The direct sunlight that the ground gets, with the terrain's shadows. North is -Z
    Sun {
        #[command(flatten)]
        mask: MaskArgs,
        /// Degrees north of the equator; negative is south
        #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
        #[arg(value_parser = within([-90.0, 90.0]), default_value_t = SunDef::default().latitude)]
        latitude: f64,
        /// One day of the year, from 1 to 365, such as 172 for June 21 [default: the whole year]
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=365))]
        day: Option<u32>,
    },
}

#[derive(Args)]
pub(crate) struct MaskArgs {
    /// The world file, of which only [ground] is read [default: the built-in world]
    pub(crate) world: Option<PathBuf>,
    /// The mask to write, as a 16-bit PNG with a texel on each sample of the ground
    #[arg(short, long, value_name = "MASK.png")]
    #[arg(value_parser = |text: &str| named(text, &[("png", ())]).map(|(path, ())| path))]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) threads: Threads,
}
