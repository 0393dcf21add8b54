//! The streamer keeps the chunks around viewers and in requested regions resident.
//!
//! It owns no state of play. The world hands it snapshots of the rules, the ground and the
//! overlays, and it keeps one recipe for each layer from those. In each tick, `planning` works out
//! which chunks are needed, `workers` grows them, and `chunks` stores them and reports events.
//! `edits` updates resident chunks in place when the ground changes or an instance is removed.
//!
//! The layers on surfaces are streamed by `on_surfaces`, which shares the workers and the events.

mod chunk_search;
mod chunks;
mod dirty_cells;
mod edit_queue;
mod edits;
mod on_surfaces;
mod planning;
mod queries;
mod recipes;
mod reserving;
mod resident;
mod streamer;
mod surface_calls;
mod surface_jobs;
mod ticking;
mod validate;
mod workers;

pub use chunks::events::Event;
pub(crate) use chunks::solid_changes::SolidChanges;
pub use chunks::stats::Stats;
pub(crate) use planning::watchers::Interest;
pub use planning::watchers::{Layers, Viewer};
pub(crate) use queries::search_area::SearchArea;
pub(crate) use streamer::Streamer;
pub use workers::thread_pool::{Executor, Task, Workers};

// These names are shared by the files of this folder.
use chunks::buffers::{Buffer, BufferPool};
use chunks::job::{EditState, Finished, Job, JobOutput};
use chunks::state::{Chunk, ChunkContent, JobFit, OutdatedBy, RefKind};
use chunks::table::ChunkTable;
use planning::planner::Planner;
use planning::watchers::Watcher;
use recipes::Recipes;
use workers::dispatch::{Dispatch, Ranking};
use workers::thread_pool::ThreadPool;
