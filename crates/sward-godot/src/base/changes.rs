//! Notices that something in a scene has changed.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use godot::prelude::*;

static REVISION: AtomicU64 = AtomicU64::new(1);
static HELPERS: AtomicU64 = AtomicU64::new(1);
static FILES: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());

/// Makes every world read its scene again. One that finds no difference does nothing more, so a
/// resource need not know which worlds use it.
pub(crate) fn announce() {
    REVISION.fetch_add(1, Relaxed);
}

pub(crate) fn revision() -> u64 {
    REVISION.load(Relaxed)
}

/// For the nodes that are no part of a level, such as benders, which a game adds and changes all the time.
pub(crate) fn announce_helper() {
    HELPERS.fetch_add(1, Relaxed);
}

pub(crate) fn helpers_revision() -> u64 {
    HELPERS.load(Relaxed)
}

/// For a file that the editor has saved or imported. Its resource does not always say so.
pub(crate) fn announce_file(path: String) {
    *FILES.lock().unwrap_or_else(PoisonError::into_inner).entry(path).or_default() += 1;
}

pub(crate) fn file_revision(path: &str) -> Option<u64> {
    FILES.lock().unwrap_or_else(PoisonError::into_inner).get(path).copied()
}

pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Listens to some signals for as long as it exists.
#[derive(Default)]
pub(crate) struct Watch {
    has_fired: Arc<AtomicBool>,
    connections: Vec<(InstanceId, &'static str, Callable)>,
}

impl Watch {
    /// With `announces`, the signal also [announces](announce) a change.
    pub(crate) fn add<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        signal: &'static str,
        announces: bool,
    ) {
        let (mut object, has_fired) = (object.clone().upcast::<Object>(), self.has_fired.clone());
        let callable = Callable::from_sync_fn("sward_watch", move |_| {
            has_fired.store(true, Relaxed);
            announces.then(announce);
        });
        if object.has_signal(signal) {
            object.connect(signal, &callable);
            self.connections.push((object.instance_id(), signal, callable));
        }
    }

    pub(crate) fn has_fired(&self) -> bool {
        self.has_fired.load(Relaxed)
    }

    pub(crate) fn fire(&self) {
        self.has_fired.store(true, Relaxed);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        for (id, signal, callable) in &self.connections {
            if let Ok(mut object) = Gd::<Object>::try_from_instance_id(*id) {
                object.disconnect(*signal, callable);
            }
        }
    }
}

type Probe = Box<dyn Fn() -> u64>;

/// Finds the changes for which Godot has no signal, such as a script's `append` to an array.
#[derive(Default)]
pub(crate) struct Probes {
    all: Vec<(Probe, u64)>,
    next: usize,
}

impl Probes {
    /// Returns what the probe reads now.
    pub(crate) fn add(&mut self, probe: impl Fn() -> u64 + 'static) -> u64 {
        let seen = probe();
        self.all.push((Box::new(probe), seen));
        seen
    }

    /// Asks the next few in turn.
    pub(crate) fn have_changed(&mut self, most: usize) -> bool {
        (0..most.min(self.all.len())).any(|_| {
            self.next = (self.next + 1) % self.all.len();
            let (probe, seen) = &self.all[self.next];
            probe() != *seen
        })
    }
}
