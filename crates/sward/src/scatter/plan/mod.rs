//! Plans: the rules of a layer, compiled once into the constants that the kernel reads.

mod band;
mod build;
mod edges;
mod hashes;
mod jitter;
mod layer;
mod mesh;
mod other_group;
mod own_distance;
mod thinning;

pub(super) use band::{Band, Measure, degrees_past};
pub(crate) use build::cell_identity;
pub(super) use layer::OtherLayer;
pub(crate) use layer::Plan;
pub(super) use mesh::{MeshPlan, TILT_ROUNDING};
pub(super) use other_group::OtherGroup;
pub(super) use own_distance::OwnDistance;
pub(super) use thinning::{MaskTerm, Thinning};

// These names are shared by the files of this folder.
use jitter::Jitter;
use layer::jitter_reach;
use mesh::tilt_units;
use other_group::Outlines;
