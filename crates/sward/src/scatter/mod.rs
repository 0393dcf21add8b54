//! Scatter: decides what exists, from the rules, the seed and the ground.

mod batch;
mod biome;
mod digest;
mod draws;
mod explain;
mod instance;
mod kernel;
mod lattice;
mod plan;
mod preview;
mod recipe;
mod region;
mod rules;
mod site;
pub(crate) mod stream;
mod thinning;
mod zones;

pub use batch::{Batch, Placement};
pub use digest::Digest;
pub(crate) use draws::variation;
pub use explain::{Cause, Explanation, Rejection};
pub use instance::Instance;
pub(crate) use lattice::cell_id;
pub(crate) use plan::{Plan, cell_identity, narrowed};
pub use preview::{Grower, GrownChunk, LayerPreview, Preview};
pub use region::Region;
pub use rules::{
    Area, Biome, Clumps, Fade, Foot, KeepOut, Layer, Mask, Mesh, MeshChoice, Neighbor, Pattern,
    Release, Rules, Shadow, Soft, Zone, ZoneFilter, ZoneKind, ZoneShape,
};
pub(crate) use rules::{FULL, check_texels, texel_of};
pub(crate) use site::{
    Cells, MaskReader, PAINT_TILE, PaintTile, Piece, Sheet, Sheets, Site, UNPAINTED, cells_in,
    removed_cells_in,
};
