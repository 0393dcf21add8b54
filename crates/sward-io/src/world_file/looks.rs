//! The parts of a world file that say how it looks. They never change what stands where.

use std::path::PathBuf;

use sward_plants::Species;

use crate::{MeshDef, MeshFit, WindColors};

/// Where a mesh's triangles come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Look {
    /// A built-in plant.
    Plant(Species),
    /// A glTF file.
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
}
