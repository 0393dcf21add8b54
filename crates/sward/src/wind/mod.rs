//! Wind: turns profiles, timed commands and the time into constants for the shader library.
//!
//! - A `track` follows one strength and heading through time, with `easing` and `gusts`.
//! - The `forest_air` has one track, and so has each `plant`, which means each mesh with a profile.
//! - `sources` and `benders` are local, and each frame they become a list of `push` blocks.
//! - `state` has `Wind`, which owns all of those. `control` applies a `command` to it, `advance`
//!   moves it through time, and `snapshot` saves it.
//! - A `frame` is the result, and `sway` repeats on the CPU what the shaders do with it.

mod advance;
mod benders;
mod command;
mod command_log;
mod control;
mod def;
mod easing;
mod forest_air;
mod frame;
mod gusts;
mod plant;
mod profile_table;
mod push;
mod snapshot;
mod sources;
mod state;
mod sway;
mod time;
mod track;

pub use benders::Bender;
pub(crate) use command::CommandLog;
pub(crate) use def::check_direction;
pub use def::{FULL_WIND_SPEED, Fronts, WindChange, WindDef};
pub use frame::WindFrame;
pub use sources::{WindSource, WindSourceKind};
pub use state::Wind;
pub use sway::{Sway, Swayed, WindWeights};

// These names are shared by the files of this folder.
use benders::{Benders, Trail};
use command::Command;
use forest_air::ForestAir;
use plant::{Adjustments, Authored, Blend, Overrides, Plant, PlantRecord};
use profile_table::{ProfileRow, ProfileTable};
use push::Push;
use sources::{Blast, Sources, Started};
use state::Frame;
use time::{Instant, Micros, STEP, STEP_SECONDS, micros, seconds};
use track::{Keyframe, PhaseSpeeds, Reading, Target, Track, TrackStep};
