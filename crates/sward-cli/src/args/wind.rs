//! The arguments of `wind` and `shaders`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sward::limits;

use super::values::{FORMATS, Output, output, within};

const MOST_TRACE_ROWS: f64 = 10_000_000.0;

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

pub(super) const TIMES: [f64; 2] = [-limits::WIND_SECONDS, limits::WIND_SECONDS];

impl WindArgs {
    pub(super) fn conflict(&self) -> Option<&'static str> {
        if self.end() < self.from {
            return Some("--to must not be before --from");
        }
        (self.rows() > MOST_TRACE_ROWS)
            .then_some("the trace would have over 10 million rows; shorten it, or lower --fps")
    }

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
