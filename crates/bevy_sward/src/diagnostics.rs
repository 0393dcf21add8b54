//! The paths of the world's [stats](sward::Stats) in Bevy's diagnostics.

use bevy::diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic};
use bevy::prelude::*;
use sward::Stats;

use crate::Sward;

/// The milliseconds that a tick took.
pub const TICK_TIME: DiagnosticPath = DiagnosticPath::const_new("sward/tick_time");
/// The resident scattered instances that are shown.
pub const INSTANCES: DiagnosticPath = DiagnosticPath::const_new("sward/instances");
/// The resident scattered instances that the follow rule hides.
pub const HIDDEN: DiagnosticPath = DiagnosticPath::const_new("sward/hidden");
/// The resident batches.
pub const BATCHES: DiagnosticPath = DiagnosticPath::const_new("sward/batches");
/// The chunks that are wanted, but missing or outdated.
pub const PENDING_CHUNKS: DiagnosticPath = DiagnosticPath::const_new("sward/pending_chunks");
/// The milliseconds that the oldest edit has waited.
pub const OLDEST_WORK: DiagnosticPath = DiagnosticPath::const_new("sward/oldest_work");
/// The mebibytes of the resident instances.
pub const MEMORY: DiagnosticPath = DiagnosticPath::const_new("sward/memory");
/// The bytes of instances that a frame uploaded to the GPU. It is measured only in a game that draws.
pub const UPLOADED_BYTES: DiagnosticPath = DiagnosticPath::const_new("sward/uploaded_bytes");

type Measure = (DiagnosticPath, &'static str, fn(&Stats) -> f64);

static ALL: [Measure; 7] = [
    (TICK_TIME, "ms", |stats| 1e3 * stats.last_tick.as_secs_f64()),
    (INSTANCES, "", |stats| stats.instances as f64),
    (HIDDEN, "", |stats| stats.hidden as f64),
    (BATCHES, "", |stats| stats.batches as f64),
    (PENDING_CHUNKS, "", |stats| stats.pending_chunks as f64),
    (OLDEST_WORK, "ms", |stats| 1e3 * stats.oldest_work.as_secs_f64()),
    (MEMORY, "MiB", |stats| stats.resident_bytes as f64 / f64::from(1 << 20)),
];

pub(crate) fn register(app: &mut App) {
    for (path, unit, _) in &ALL {
        app.register_diagnostic(Diagnostic::new(path.clone()).with_suffix(*unit));
    }
}

pub(crate) fn measure(sward: If<Res<Sward>>, mut diagnostics: Diagnostics) {
    let stats = sward.stats();
    for (path, _, read) in &ALL {
        diagnostics.add_measurement(path, || read(&stats));
    }
}
