//! Scatter: decides what exists, from the rules, the seed and the ground.

pub(crate) mod batch;
pub(crate) mod biome;
pub(crate) mod digest;
pub(crate) mod draws;
pub(crate) mod explain;
mod inputs;
pub(crate) mod instance;
pub(crate) mod kernel;
pub(crate) mod lattice;
pub(crate) mod overlays;
pub(crate) mod plan;
pub(crate) mod preview;
pub(crate) mod recipe;
pub(crate) mod region;
pub(crate) mod thinning;
mod warnings;
pub(crate) mod zones;

pub use batch::{Batch, Placement};
pub use digest::Digest;
pub use explain::{Cause, Explanation, Rejection};
pub use instance::Instance;
pub(crate) use lattice::cell_id;
pub(crate) use overlays::{
    AreaPiece, CellSet, MaskReader, Overlays, PAINT_TILE, PaintTile, SparseGrid, SparseGrids,
    UNPAINTED, cells_in, removed_cells_in,
};
pub(crate) use plan::{Plan, cell_identity};
pub use preview::{Grower, GrownChunk, LayerPreview, Preview};
pub use region::Region;
