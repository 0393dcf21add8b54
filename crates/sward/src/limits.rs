//! The limits of what Sward accepts. A value past a limit is refused at once, with an error that
//! states the limit.
//!
//! A later release may relax a limit, but will never tighten one.

/// The farthest that a position may be from the origin along X or Z, in meters.
pub const COORDINATE: f64 = 10_000_000.0;
/// The farthest that ground may be above or below zero, in meters. Up to here, an `f32` height is
/// precise to under a millimeter.
pub const HEIGHT: f64 = 16_000.0;
/// The least and the greatest distance between cells, or between ground samples, in meters.
pub const SPACING: [f64; 2] = [0.01, 10_000.0];
/// The most samples along one side of a heightfield.
pub const GROUND_SAMPLES: u32 = 32_769;
/// The most samples along one side of a brush's bounding square, counting only those on the ground.
/// On endless ground, it also limits the rectangles for unloading and for loading holes.
pub const BRUSH_SAMPLES: u32 = 4097;
/// The largest factor by which the spacing of a ground or a mask may become finer along an axis,
/// for saved edits or paint to be resampled to it. Beyond that factor they are kept, but have no
/// effect.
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
/// The greatest jitter, as a multiple of the spacing.
pub const JITTER: f64 = 8.0;
/// The least and the greatest scale.
pub const SCALE: [f64; 2] = [0.0001, 10_000.0];
/// The farthest that a mesh's bounds may extend from its pivot along an axis, in meters. This
/// applies both before and after scaling.
pub const MESH_REACH: f64 = 20_000.0;
/// The least and the greatest size of a biome patch, in meters.
pub const BIOME_SIZE: [f64; 2] = [1.0, 1_000_000.0];
/// The most octaves of biome noise.
pub const BIOME_OCTAVES: u32 = 8;
/// The most zones in a rule set or a world, and the most keep-outs.
pub const ZONES: usize = 1_000_000;
/// The most identical copies of one zone or keep-out that a game may reach by adding them. A save
/// stores only their number, so without a limit a small save could demand any amount of memory.
pub const COPIES: usize = 256;
/// The most points in one polygon or path.
pub const ZONE_POINTS: usize = 4096;
/// The most bytes in a name, a key or a tag.
pub const NAME_BYTES: usize = 256;
/// The most worker threads.
pub const THREADS: usize = 256;
/// The latest time that the wind accepts, in seconds. It is 317 years.
pub const WIND_SECONDS: f64 = 10_000_000_000.0;
/// The most wind commands that may wait for their time.
pub const WIND_COMMANDS: usize = 1_000_000;
/// The most points in one curve of a wind profile.
pub const CURVE_POINTS: usize = 32;
/// The most masks in a rule set.
pub const MASKS: usize = 1024;
/// The most entries in a layer's `avoid`, and in its `near`.
pub const NEIGHBORS: usize = 64;
/// The limit on a layer's `avoid` distance from itself plus twice its jitter, in cells.
pub const OWN_DISTANCE: f64 = 12.0;
/// The longest chain of layers in which each one avoids, or grows near, the next.
pub const NEIGHBOR_DEPTH: usize = 8;
/// The most chunks of other layers that growing one chunk may need, through all chains of `avoid`
/// and `near`.
pub const NEIGHBOR_CHUNKS: f64 = 50_000.0;
/// The most cells that one removal may span, over all its layers.
pub const REMOVAL_CELLS: f64 = 100_000_000.0;
/// The farthest that a query or a viewer's colliders may reach, in meters.
pub const QUERY_REACH: f64 = 100_000.0;
/// The most masks that one layer may multiply.
pub const MASKS_IN_LAYER: usize = 16;
/// The most colors in a tint's gradient.
pub const TINT_COLORS: usize = 16;
/// The most waters in a rule set or a world.
pub const WATERS: usize = 100_000;
/// The most shared paths in a rule set or a world.
pub const PATHS: usize = 100_000;
/// The farthest that a layer may read the land, in meters. It limits each finite end of `from_water`,
/// the `distance` of `cliff_foot`, and the `radius` of `relief`, `slope` and `aspect`.
pub const REACH: f64 = 100_000.0;
/// The same limit, counted in ground samples.
pub const REACH_SAMPLES: u32 = 2048;
/// The most rows in a rule set or a world.
pub const ROWS: usize = 16_384;
/// The most lines in one row, which is the most numbers in its `offset`.
pub const ROW_LINES: usize = 64;
/// The farthest that a row's line may be from its path, in meters.
pub const ROW_OFFSET: f64 = 1000.0;
/// The most instances in all the rows together, before `density` thins them.
pub const ROW_INSTANCES: usize = 10_000_000;
/// The most placed groups that the layers of a rule set may avoid or grow near.
pub const NEIGHBOR_GROUPS: usize = 4096;
/// The greatest `distance` from a placed group or a row in `avoid` or `near`, in meters.
pub const GROUP_DISTANCE: f64 = 1000.0;
/// The most surfaces in a rule set or a world.
pub const SURFACES: usize = 1_000_000;
/// The most triangles in one surface. It may have three times as many vertices.
pub const SURFACE_TRIANGLES: usize = 50_000_000;
/// The farthest that a surface may extend from the origin along any axis in the pose that it is added
/// with, as a multiple of the `spacing` of each layer on it. A 64-bit id reaches no farther.
pub const SURFACE_CELLS: f64 = 480_000.0;
/// The most chunks of 32³ cells that one layer on surfaces may have in a preview.
pub const SURFACE_CHUNKS: usize = 1_000_000;
/// The most names in a layer's `on`.
pub const SURFACE_NAMES: usize = 256;
/// The greatest `distance` from a surface in `avoid`, in meters.
pub const SURFACE_DISTANCE: f64 = 100.0;
