//! The settings of an import.

use std::path::PathBuf;

crate::document::choices! {
    /// What a hexagon's `tileSize` measures.
    TileSize {
        /// From its center to a corner.
        Radius = "radius",
        /// From its center to the next one's.
        Spacing = "spacing",
    }
    /// What `zMinNornal` and `zMaxNornal` hold.
    NormalBounds {
        /// As the plugin documents them: 0.5 is 45°.
        Angle = "angle",
        /// The normal's Z: 0.5 is 60°.
        Cosine = "cosine",
    }
}

/// What the tables leave open.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnrealDef {
    /// The spawner's row, where there are several: its name, or `TABLE.ROW`.
    pub row: Option<String>,
    /// A folder with glTF files that are named after the meshes. Without one, they are boxes.
    pub meshes: Option<PathBuf>,
    /// Default: `Radius`.
    pub tile_size: TileSize,
    /// Default: `Angle`.
    pub normal: NormalBounds,
}

impl Default for UnrealDef {
    fn default() -> Self {
        Self { row: None, meshes: None, tile_size: TileSize::Radius, normal: NormalBounds::Angle }
    }
}
