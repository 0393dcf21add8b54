//! The flags that choose what a world starts from.

use std::path::PathBuf;

use clap::Args;

use super::values::within;

/// What `bake`, `replay` and `explain` share.
#[derive(Args)]
pub(crate) struct Inputs {
    /// Start from a save
    #[arg(long, value_name = "SAVE")]
    pub(crate) load: Option<PathBuf>,
    /// Use this seed instead of the world's
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub(crate) seed: Option<u64>,
    /// Use this quality, from 0 to 1, instead of the world's
    #[arg(long, value_name = "Q", allow_hyphen_values = true, value_parser = within([0.0, 1.0]))]
    pub(crate) quality: Option<f64>,
}
