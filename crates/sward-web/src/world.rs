//! A running world, with the file that it was started from and its viewers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use sward::{GroundCursor, Viewer, ViewerId, World, WorldDef};
use sward_io::WorldFile;
use wasm_bindgen::prelude::*;

use crate::values::Result;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub(crate) fn milliseconds() -> f64;
}

/// Each reading of the browser's clock is garbage, so the clock stands still for a tick with no work.
pub(crate) static IS_IDLE: AtomicBool = AtomicBool::new(false);

fn now() -> Duration {
    static NANOSECONDS: AtomicU64 = AtomicU64::new(0);
    if !IS_IDLE.load(Relaxed) {
        NANOSECONDS.store((milliseconds() * 1e6) as u64, Relaxed);
    }
    Duration::from_nanos(NANOSECONDS.load(Relaxed))
}

pub(crate) fn world_def(makes_deltas: bool) -> WorldDef {
    let mut def = WorldDef::default();
    def.clock = Arc::new(now);
    def.makes_deltas = makes_deltas;
    def
}

#[allow(clippy::large_enum_variant, reason = "each holds a world")]
pub(crate) enum Running {
    Game(World),
    #[cfg(feature = "files")]
    Edited(sward_edit::LiveWorld),
}

impl std::ops::Deref for Running {
    type Target = World;

    fn deref(&self) -> &World {
        match self {
            Self::Game(world) => world,
            #[cfg(feature = "files")]
            Self::Edited(live) => &live.world,
        }
    }
}

impl std::ops::DerefMut for Running {
    fn deref_mut(&mut self) -> &mut World {
        match self {
            Self::Game(world) => world,
            #[cfg(feature = "files")]
            Self::Edited(live) => &mut live.world,
        }
    }
}

#[wasm_bindgen]
pub struct RawWorld {
    pub(crate) world: Running,
    pub(crate) file: WorldFile,
    /// By JavaScript's keys, which outlast a restart.
    pub(crate) viewers: BTreeMap<u32, (ViewerId, Viewer)>,
    pub(crate) ground_changes: GroundCursor,
    /// Events that a restart has left for the listeners.
    pub(crate) farewells: Vec<JsValue>,
    /// Counts the changes of the rules and of the surfaces.
    pub(crate) revision: u32,
    /// Counts the restarts.
    pub(crate) generation: u32,
}

impl RawWorld {
    pub(crate) fn of(world: Running, file: WorldFile) -> Self {
        let ground_changes = world.ground().cursor();
        let (viewers, farewells, revision, generation) = Default::default();
        Self { world, file, viewers, ground_changes, farewells, revision, generation }
    }

    pub(crate) fn put_viewer(&mut self, key: u32, viewer: Viewer) -> Result {
        let id = match self.viewers.get(&key) {
            Some(&(id, _)) => self.world.set_viewer(id, viewer.clone()).map(|()| id),
            None => self.world.add_viewer(viewer.clone()),
        };
        self.viewers.insert(key, (id?, viewer));
        Ok(())
    }
}
