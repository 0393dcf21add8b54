//! Plans: the rules of a layer, compiled once into the constants that the kernel reads.

mod band;
mod build;
mod edges;
mod hashes;
mod jitter;
mod layer;
mod mesh;
mod on_surfaces;
mod other_group;
mod own_distance;
mod scaling;
mod thinning;

pub(super) use band::{Band, Measure, degrees_past};
pub(crate) use build::cell_identity;
pub(super) use layer::OtherLayer;
pub(crate) use layer::Plan;
pub(super) use mesh::{MeshPlan, TILT_ROUNDING};
pub(super) use on_surfaces::{
    MOST_FOOT_SLOPE, MOST_LOWERING, MaskSource, Quantity, SurfaceFilter, SurfacePlan,
};
pub(super) use other_group::OtherGroup;
pub(super) use own_distance::OwnDistance;
pub(super) use scaling::{drawn_scale, shrunk_level};
pub(super) use thinning::{MaskTerm, Thinning, is_kept_by, times_mask};

// These names are shared by the files of this folder.
use jitter::Jitter;
use layer::jitter_reach;
use mesh::tilt_units;
use other_group::Outlines;
