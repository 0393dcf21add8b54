//! An error from a decoder, which does not know the path of the file that it reads.

use std::path::{Path, PathBuf};

use super::diagnostic::{DiagnosticKind, Error};

/// Why a file cannot be decoded. [`in_file`](Self::in_file) turns it into an [`Error`].
pub(crate) struct Fault {
    /// The file at fault, if that is one beside the file that was asked for.
    pub(crate) sidecar: Option<PathBuf>,
    /// The line and column in a text file.
    pub(crate) place: Option<(usize, usize)>,
    pub(crate) kind: DiagnosticKind,
    pub(crate) cause: String,
}

impl<T: std::fmt::Display> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self { sidecar: None, place: None, kind: DiagnosticKind::Other, cause: cause.to_string() }
    }
}

impl Fault {
    /// Quotes the error of another file that this one needs, and keeps its kind.
    pub(crate) fn quoting(error: Error) -> Self {
        Self { kind: error.diagnostics[0].kind, ..error.summary().into() }
    }

    pub(crate) fn in_file(self, path: &Path) -> Error {
        let mut error = Error::in_file(self.sidecar.as_deref().unwrap_or(path), self.cause);
        error.diagnostics[0].place = self.place;
        error.of_kind(self.kind)
    }
}
