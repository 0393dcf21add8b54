//! Grows one chunk: a few short loops, each over all the cells that are still in the running.
//!
//! The loops are short on purpose. A hash or a polynomial is one chain of dependent instructions,
//! and a CPU overlaps the chains of successive iterations only if several fit in its window.

mod cells;
mod columns;
mod diagnosis;
mod filters;
mod following;
mod grounding;
mod jitter;
mod neighbors;
mod packing;
mod shaping;
mod spacing;
mod stages;
mod state;
mod tilt;
mod trim;

pub(super) use diagnosis::RejectionDetail;
pub(crate) use state::Kernel;
pub(super) use trim::Trim;
