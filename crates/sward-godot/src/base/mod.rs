//! Numbers, files, threads, and noticing changes.

pub(crate) mod changes;
pub(crate) mod files;
pub(crate) mod job;
pub(crate) mod numbers;
pub(crate) mod tree;

use godot::classes::Engine;
use godot::prelude::*;

/// What went wrong, as a sentence for Godot's console or for a configuration warning.
#[derive(Debug)]
pub(crate) struct Fault(pub(crate) String);

impl<E: std::fmt::Display> From<E> for Fault {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

pub(crate) fn is_in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// The first problem of a file that is an error, and not only a warning.
pub(crate) fn first_error(error: &sward_io::Error) -> &sward_io::Diagnostic {
    error
        .diagnostics
        .iter()
        .find(|own| own.severity == sward::Severity::Error)
        .unwrap_or(&error.diagnostics[0])
}
