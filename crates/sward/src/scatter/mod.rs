//! Scatter: a pure function from a recipe to the instances of one chunk.
//!
//! - A `plan` is one layer's rules, compiled. A `recipe` adds the ground and the `overlays`: zones,
//!   keep-outs, `water`, paint and removals. The first three are made of `areas`.
//! - The `fields` have what the filters that read the land need, such as the distance to the shore.
//! - The `kernel` grows one chunk of the layer's `lattice` from a recipe, using `draws` and `biome`.
//! - Its result is a `batch` for each mesh, which is an array of the packed `instance`.
//! - A layer on `surfaces` has a lattice in space instead, and `surface_kernel` grows its chunks.
//! - `rows` computes the instances along a path, and a `stance` stands any one of those.
//! - `preview`, `digest`, `explain` and `warnings` are the public calls that need no world.

mod areas;
pub(crate) mod batch;
mod biome;
mod cell_set;
mod choices;
mod digest;
mod draws;
mod explain;
mod explain_land;
mod explain_layers;
mod explain_surfaces;
mod explanation;
mod fields;
mod ground_checks;
mod inputs;
pub(crate) mod instance;
pub(crate) mod kernel;
pub(crate) mod lattice;
pub(crate) mod mesh_box;
mod overlays;
pub(crate) mod plan;
mod preview;
pub(crate) mod recipe;
mod region;
mod rows;
mod stance;
mod surface_batch;
mod surface_kernel;
mod surface_preview;
mod surfaces;
mod tinter;
mod warnings;
mod warnings_land;
mod warnings_surfaces;
mod water;
mod water_map;

pub(crate) use areas::area_piece::{AreaPiece, Paths};
pub use batch::{Batch, Placement};
pub(crate) use batch::{Span, SpanCounts};
pub(crate) use cell_set::CellSet;
pub use digest::Digest;
pub use explanation::{Cause, Explanation, Rejection};
pub(crate) use fields::{FieldHolds, Patience};
pub use instance::Instance;
pub(crate) use kernel::{Kernel, Trim};
pub(crate) use lattice::{CHUNK, CHUNK_CELLS, ChunkKey, Footprint, Lattice, cell_id};
pub(crate) use overlays::{
    MaskReader, Overlays, PAINT_TILE, PaintTile, SparseGrid, SparseGrids, UNPAINTED, cells_in,
    removed_cells_in,
};
pub(crate) use plan::{Plan, cell_identity};
pub use preview::{Grower, GrownChunk, LayerPreview, Preview};
pub(crate) use recipe::Recipe;
pub use region::Region;
pub(crate) use rows::{RUN, RowPlan, Spot};
pub(crate) use stance::{NoFooting, Stance};
pub(crate) use surface_batch::{CubeRemovals, SurfaceBatch};
pub(crate) use surface_kernel::{SurfaceKernel, SurfaceRecipe};
pub(crate) use surface_preview::{hits_in, places_of};
pub(crate) use surfaces::lattice::{CubeKey, IdWindow, SpaceLattice, split_id};
pub(crate) use surfaces::packing::SurfaceInstance;
pub(crate) use surfaces::posed::PosedSurface;
pub(crate) use surfaces::reaching::{CubeSearch, Volume};
pub(crate) use surfaces::set::{SurfaceSet, SurfaceWalk};
pub use tinter::Tinter;
pub(crate) use water::has_its_ground;
pub use water_map::WaterMap;

// These names are shared by the files of this folder.
use biome::Noise;
use choices::{draw_spans, first_uncovered};
use draws::{CellSeed, LayerSeed, Purpose, SHARES};
use fields::{FieldAccess, FieldCache, FieldReader, FieldSpec, Land, expand_gradient, field_slack};
use instance::{Packed, Scales, TILT_UNITS, cell_bits, position_word, tilt_bits};
use kernel::RejectionDetail;
use lattice::{CELL_STEPS, STEP_BITS};
use overlays::{ZoneIndex, shared_paths};
use plan::{
    Band, MaskTerm, Measure, MeshPlan, OtherGroup, OtherLayer, OwnDistance, TILT_ROUNDING,
    Thinning, degrees_past,
};
use water::{NO_WATER, Shoreline, WaterIndex, WaterPiece, WaterSurface, shore_zone};
