//! How a plant moves in the wind, as an artist describes it.

mod built_in;
mod curve;
mod profile;

pub use curve::Curve;
pub use profile::{Gusts, Response, WindLevel, WindProfile, WindRipple};
