//! Reads a world file: the rules and the ground as TOML, with the files that it names.

mod assets;
mod counts;
mod far_from_ground;
mod file;
mod ground_only;
mod loading;
mod looks;
mod models;
mod problems;
mod revising;
mod root;
mod sections;
mod starting;
mod surface_entries;

pub use file::WorldFile;
pub use ground_only::WorldGround;
pub use looks::{Look, OpeningView};
pub use root::{Known, world_schema};
pub use sections::follow::budget_from_millis;
