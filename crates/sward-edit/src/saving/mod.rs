//! Writes a level back to its files, and takes in what others have written to them.

mod plan;
mod pointing;
mod reloading;
mod writing;

pub use plan::Saved;
