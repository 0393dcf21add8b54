//! A world's settings and statistics.

use std::ffi::c_void;

use super::jobs::SwardSpawnFn;
use crate::abi::{Definition, Growing, Outcome, invalid};

/// The settings for how a world does its work. None of them changes what grows, or where.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardWorldDef {
    /// The size of this struct in bytes, which `sward_world_def_init` sets.
    pub size: u32,
    /// The number of worker threads that generate chunks. With 0, each tick generates them itself,
    /// within its budget. Default: -1, for one thread per CPU core, minus one for your own thread.
    ///
    /// If `spawn` is set, this is the most tasks that may be unfinished at once, and must not be 0.
    pub threads: i32,
    /// The time budget of a tick, in milliseconds, up to 60,000. Default: 0, which uses the world
    /// file's budget, or 0.5 if there is none.
    pub budget_ms: f64,
    /// A callback that hands tasks to your own job system or thread pool, so that Sward starts no
    /// threads. Default: null.
    pub spawn: SwardSpawnFn,
    /// A pointer of yours that is passed to `spawn`. It must stay valid until the world is
    /// destroyed.
    pub spawn_context: *mut c_void,
    /// Whether the world records its changes for `sward_world_take_delta`. Turn it on for a
    /// multiplayer server. Default: false.
    pub makes_deltas: bool,
    /// Whether to run the wind that the world file or the `SwardRulesDef` describes. A server that
    /// does not need wind can turn it off. Default: true.
    pub wind: bool,
    /// Whether to use the CPU's SIMD instructions. Default: true.
    pub simd: bool,
}

impl Growing for SwardWorldDef {}

impl Definition for SwardWorldDef {
    fn defaults() -> Self {
        Self {
            size: 0,
            threads: -1,
            budget_ms: 0.0,
            spawn: None,
            spawn_context: std::ptr::null_mut(),
            makes_deltas: false,
            wind: true,
            simd: true,
        }
    }
}

pub(crate) fn budget(milliseconds: f64) -> Outcome<std::time::Duration> {
    sward_io::budget_from_millis(milliseconds)
        .map_err(|cause| invalid(format!("`budget_ms` {cause}")))
}

/// A world's statistics, as of the last call that ticked or settled it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardStats {
    /// The number of resident scattered instances that are shown.
    pub instances: u64,
    /// The number of resident scattered instances that the follow rule hides.
    pub hidden: u64,
    /// The number of resident batches.
    pub batches: u64,
    /// The number of chunks that a viewer or a region needs, but that are missing or out of date.
    pub pending_chunks: u64,
    /// The backlog of ground edits: the number of changed ground tiles, and of chunks on them, that
    /// the layers have yet to catch up with.
    pub queued_edits: u64,
    /// The size of all instance buffers, both in use and pooled, in bytes.
    pub bytes: u64,
    /// How long the oldest edit that is not yet applied has waited, in milliseconds. 0 if there is
    /// none.
    pub oldest_work_ms: f64,
    /// How long the last tick took, in milliseconds. 0 if it had nothing to do.
    pub last_tick_ms: f64,
    /// The size of the fields by which layers read the land, such as the distance to the shore, in
    /// bytes.
    pub field_bytes: u64,
}

impl Growing for SwardStats {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, field_bytes);
}
