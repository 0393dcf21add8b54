//! An error from a decoder, which does not know the path of the file that it reads.

use std::path::{Path, PathBuf};

use super::diagnostic::Error;

/// Why a file cannot be read.
pub(crate) struct Fault {
    /// The file at fault, if that is one beside the file that was asked for.
    pub(crate) sidecar: Option<PathBuf>,
    /// The line and column in a text file.
    pub(crate) place: Option<(usize, usize)>,
    pub(crate) cause: String,
}

impl<T: std::fmt::Display> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self { sidecar: None, place: None, cause: cause.to_string() }
    }
}

impl Fault {
    pub(crate) fn in_file(self, path: &Path) -> Error {
        let mut error = Error::in_file(self.sidecar.as_deref().unwrap_or(path), self.cause);
        error.diagnostics[0].place = self.place;
        error
    }
}
