//! Plans: the rules of a layer, compiled once into the constants that the kernel reads.

mod build;
mod choices;
mod hashes;
mod jitter;
mod layer;
mod mesh;
mod own_distance;
mod thinning;

pub(crate) use build::cell_identity;
pub(super) use choices::{draw_spans, first_uncovered};
pub(super) use layer::OtherLayer;
pub(crate) use layer::Plan;
pub(super) use mesh::{MeshPlan, TILT_ROUNDING, ground_points_of, octagon_around, sunk_height};
pub(super) use own_distance::OwnDistance;
pub(super) use thinning::Thinning;

// These names are shared by the files of this folder.
use jitter::Jitter;
use layer::jitter_reach;
use mesh::tilt_units;
