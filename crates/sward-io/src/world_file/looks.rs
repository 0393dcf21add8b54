//! The parts of a world file that say how it looks. They never change what stands where.

use std::path::PathBuf;

use sward_plants::Species;

use crate::{MaterialChange, MeshDef, MeshFit, Variant, WindColors};

/// Where a mesh's triangles come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Look {
    /// A built-in plant.
    Plant(Species),
    /// One or more glTF files. The `path`, `def` and `fit` are those of the first variant.
    #[non_exhaustive]
    File {
        /// The path of the file.
        path: PathBuf,
        /// Which part of the file is the mesh, and how it is scaled.
        def: MeshDef,
        /// Which of its vertex colors have wind data.
        colors: WindColors,
        /// The scale and the pivot that result from `def`.
        fit: MeshFit,
        /// Each of its shapes. There is at least one.
        variants: Vec<Variant>,
        /// What the world file changes about its materials.
        materials: Vec<MaterialChange>,
    },
}

/// The `[view]` section: where the viewer opens, and where a picture is taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OpeningView {
    /// The camera's position, and the point that it looks at.
    pub camera: Option<[[f64; 3]; 2]>,
    /// The sun's direction from +Z toward +X, and its angle above the horizon, in degrees.
    pub sun: Option<[f64; 2]>,
    /// The meters at which haze hides about two thirds.
    pub visibility: Option<f64>,
    /// Whether hills are made up beyond the ground's edge.
    pub backdrop: Option<bool>,
}

/// The `[ground_look]` section, before its images are read.
#[derive(Clone, Debug)]
pub(crate) struct GroundImages {
    pub(super) rect: [f64; 4],
    pub(super) color_map: Option<PathBuf>,
    pub(super) splat_map: Option<PathBuf>,
    pub(super) textures: Vec<(PathBuf, f64)>,
}
