//! Streams the layers that grow on surfaces. Their chunks are *cubes*, found in three dimensions.
//!
//! `views` decides which cubes are needed, and `table` stores them with their `batches`. `changes` finds
//! the cubes that a change of a surface or of the rules affects, and `growing` has the workers grow
//! those again. The events go into the same lists as those of the ground's chunks.

mod batches;
mod changes;
mod growing;
mod queries;
mod state;
mod table;
mod validate;
mod views;
mod watching;

pub(crate) use batches::Reports;
pub(crate) use growing::Growing;
pub(crate) use queries::SurfaceQuery;
pub(crate) use state::SurfaceStreamer;
