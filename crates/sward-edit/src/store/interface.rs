//! What a level needs of its storage.

use std::path::{Path, PathBuf};

use crate::Error;

/// Storage that a level can be read from and saved to.
pub trait Store: sward_io::Files {
    /// Replaces or creates all of these files. If it returns an error, it must have changed none.
    /// The world file comes last, if it is among them.
    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Error>;

    /// Says whether anything has this path, so that a new file must take another name.
    fn is_taken(&self, path: &Path) -> bool {
        self.read(path).is_ok()
    }

    /// Returns where a file or a folder really is, if the store has links. By default it has none.
    fn resolve(&self, path: &Path) -> PathBuf {
        sward_io::normalized_path(path)
    }

    /// Turns a path into the one that the other methods are given. By default it has no `.`, and a
    /// `..` only at its start.
    #[doc(hidden)]
    fn address(&self, path: &Path) -> PathBuf {
        sward_io::normalized_path(path)
    }
}
