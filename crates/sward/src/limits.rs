//! What Sward accepts. Anything past a limit is refused at once, with an error that names it.
//!
//! A later release may widen a limit, and never narrows one.

/// The farthest that a position may be from the origin along X or Z, in meters.
pub const COORDINATE: f64 = 10_000_000.0;
/// The farthest that ground may be above or below zero, in meters. An `f32` holds a height to
/// under a millimeter up to here.
pub const HEIGHT: f64 = 16_000.0;
/// The least and the greatest distance between cells, or between ground samples, in meters.
pub const SPACING: [f64; 2] = [0.01, 10_000.0];
/// The most samples along one side of a heightfield.
pub const GROUND_SAMPLES: u32 = 32_769;
/// The most samples along one side of the square around a brush, as far as it lies on the ground.
/// On endless ground it also holds for unloading, and for loading holes.
pub const BRUSH_SAMPLES: u32 = 4097;
/// The most times finer that a ground's or a mask's spacing may become, along an axis, for edits or
/// paint to be resampled to it. Past that they are kept, but do not show.
pub const RESAMPLING: f64 = 8.0;
/// The most instances in one group.
pub const GROUP_INSTANCES: usize = 100_000_000;
/// The most layers in a rule set.
pub const LAYERS: usize = 1024;
/// The most meshes in a rule set.
pub const MESHES: usize = 16_384;
/// The most entries in one layer's list of meshes.
pub const MESHES_IN_LAYER: usize = 256;
/// The greatest radius in cells, after a viewer's radius scale.
pub const RADIUS: u32 = 4096;
/// The most cells along one side of a region that a world keeps resident.
pub const RESIDENT_REGION_CELLS: u32 = 16_384;
/// The most cells in one preview, over all its layers.
pub const PREVIEW_CELLS: u64 = 100_000_000_000;
/// The greatest jitter, as a share of the spacing.
pub const JITTER: f64 = 8.0;
/// The least and the greatest scale.
pub const SCALE: [f64; 2] = [0.0001, 10_000.0];
/// The farthest that a mesh's box may reach from its pivot along an axis, in meters, both as it
/// is and scaled.
pub const MESH_REACH: f64 = 20_000.0;
/// The least and the greatest size of a biome patch, in meters.
pub const BIOME_SIZE: [f64; 2] = [1.0, 1_000_000.0];
/// The most octaves of biome noise.
pub const BIOME_OCTAVES: u32 = 8;
/// The most zones in a rule set or a world, and the most keep-outs.
pub const ZONES: usize = 1_000_000;
/// The most copies of one zone or keep-out that play may add up to. A save holds only their number,
/// so a small one could otherwise ask for any memory.
pub const COPIES: usize = 256;
/// The most points in one polygon or path.
pub const ZONE_POINTS: usize = 4096;
/// The most bytes in a name, a key or a tag.
pub const NAME_BYTES: usize = 256;
/// The most worker threads.
pub const THREADS: usize = 256;
/// The latest time that the wind takes, in seconds: 317 years.
pub const WIND_SECONDS: f64 = 10_000_000_000.0;
/// The most wind commands that may wait for their time.
pub const WIND_COMMANDS: usize = 1_000_000;
/// The most points in one curve of a wind profile.
pub const CURVE_POINTS: usize = 32;
/// The most masks in a rule set.
pub const MASKS: usize = 1024;
/// The most entries in a layer's `avoid`, and in its `near`.
pub const NEIGHBORS: usize = 64;
/// The most that a layer's distance from itself and twice its jitter may come to, in cells.
pub const OWN_DISTANCE: f64 = 12.0;
/// The longest chain of layers that avoid, or grow near, the next.
pub const NEIGHBOR_DEPTH: usize = 8;
/// The most chunks of other layers that one chunk may need, along all such chains.
pub const NEIGHBOR_CHUNKS: f64 = 50_000.0;
/// The most cells that one removal may span, over all its layers.
pub const REMOVAL_CELLS: f64 = 100_000_000.0;
/// The farthest that a query or a viewer's colliders may reach, in meters.
pub const QUERY_REACH: f64 = 100_000.0;
