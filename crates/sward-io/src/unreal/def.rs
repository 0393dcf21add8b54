//! The settings of an import.

use std::path::PathBuf;

crate::document::choices! {
    /// What a hexagon's `tileSize` measures.
    TileSize {
        /// The distance from a hexagon's center to a corner.
        Radius = "radius",
        /// The distance between the centers of neighboring hexagons.
        Spacing = "spacing",
    }
    /// What `zMinNornal` and `zMaxNornal` hold.
    NormalBounds {
        /// A share of a right angle, as the plugin documents them: 0.5 is 45°.
        Angle = "angle",
        /// The Z component of the ground's normal: 0.5 is 60°.
        Cosine = "cosine",
    }
}

/// The settings of an import, for what the tables themselves do not say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnrealDef {
    /// Which spawner to import, if there are several: the row's name, or `TABLE.ROW`.
    pub row: Option<String>,
    /// A folder with glTF files that are named after the meshes. Without one, each mesh becomes a
    /// placeholder box.
    pub meshes: Option<PathBuf>,
    /// What a hexagon's `tileSize` measures. The default is `Radius`.
    pub tile_size: TileSize,
    /// How the bounds on the ground's normal are meant. The default is `Angle`.
    pub normal: NormalBounds,
}

impl Default for UnrealDef {
    fn default() -> Self {
        Self { row: None, meshes: None, tile_size: TileSize::Radius, normal: NormalBounds::Angle }
    }
}
