//! The kernel grows one chunk. It runs a series of stages, each of which is a few short SIMD loops
//! over the cells that are left. Start reading at `stages.rs`, which lists the stages in order.
//!
//! The loops are short on purpose. A hash or a polynomial is one chain of dependent instructions,
//! and a CPU only overlaps the chains of successive iterations if several fit in its out-of-order
//! window. For the same reason, most loops work on two or four vectors at a time.

mod bounds;
mod cells;
mod columns;
mod diagnosis;
mod filters;
mod following;
mod grounding;
mod jitter;
mod land;
mod neighbors;
mod packing;
mod part;
mod shaping;
mod spacing;
mod stages;
mod state;
#[cfg(test)]
mod tests;
mod tilt;
mod trim;

pub(super) use diagnosis::RejectionDetail;
pub(crate) use state::Kernel;
pub(crate) use trim::Trim;

// These names are shared by the files of this folder.
use bounds::Extents;
use columns::{Candidates, Columns, REJECTED, ROOM};
use filters::{BiomeCoverage, Slopes, places};
use following::{EditedGround, FollowBuffers};
use grounding::StripPoses;
use land::{FieldScratch, Sites, Undecided};
use neighbors::Surroundings;
use packing::PackedChunk;
use part::ChunkPart;
use shaping::Shaper;
