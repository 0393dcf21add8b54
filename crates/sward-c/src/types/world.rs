//! A world's settings and statistics.

use std::ffi::c_void;

use super::jobs::SwardSpawnFn;
use crate::abi::{Definition, Growing, Outcome, invalid};

/// How a world does its work. None of it changes what stands in the world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardWorldDef {
    pub size: u32,
    /// The threads that grow chunks. With 0, the tick does, inside its budget. Default: -1, for one
    /// on each core but the host's. With `spawn`, the most tasks that are out at a time.
    pub threads: i32,
    /// The most time that a tick may take. Default: 0, for the world file's, or else 0.5.
    pub budget_ms: f64,
    /// The host's job system, in place of threads of Sward's own. Default: null.
    pub spawn: SwardSpawnFn,
    /// Passed to `spawn`.
    pub spawn_context: *mut c_void,
    /// Whether it notes its changes for `sward_world_take_delta`, as a server does. Default: false.
    pub makes_deltas: bool,
    /// Whether it has the wind of its file or its rules. A server may do without. Default: true.
    pub wind: bool,
    /// Whether it uses the CPU's vector instructions. Default: true.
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

/// A world's counts, as of its last tick.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardStats {
    /// Resident scattered instances that are shown.
    pub instances: u64,
    /// Those that the follow rule hides.
    pub hidden: u64,
    pub batches: u64,
    /// Chunks that are wanted, but missing or outdated.
    pub pending_chunks: u64,
    /// Changed tiles of ground, and chunks under them, that the layers have yet to follow.
    pub queued_edits: u64,
    /// The size of the instance buffers, in use and spare.
    pub bytes: u64,
    /// How long the oldest edit that is not yet followed has waited.
    pub oldest_work_ms: f64,
    /// How long the last tick took. 0 if it had nothing to do.
    pub last_tick_ms: f64,
}

impl Growing for SwardStats {}
