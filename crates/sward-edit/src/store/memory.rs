//! A level's files in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sward_io::{Files, normalized_path};

use super::interface::Store;
use crate::Error;

/// Files in memory, for a browser or a test. Saving a level changes them in place.
#[derive(Debug, Default)]
pub struct MemoryStore(Mutex<BTreeMap<PathBuf, Arc<[u8]>>>);

impl MemoryStore {
    /// Creates a store from files, each given with its path.
    pub fn new(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Arc<[u8]>>)>,
    ) -> Arc<Self> {
        let store = Self::default();
        files.into_iter().for_each(|(path, bytes)| store.insert(path, bytes));
        Arc::new(store)
    }

    /// Adds a file, or replaces it.
    pub fn insert(&self, path: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) {
        self.locked().insert(normalized_path(path.as_ref()), bytes.into());
    }

    /// Returns all the files by their paths.
    pub fn files(&self) -> BTreeMap<PathBuf, Arc<[u8]>> {
        self.locked().clone()
    }

    fn locked(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Arc<[u8]>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for MemoryStore {
    fn read(&self, path: &Path) -> std::io::Result<Arc<[u8]>> {
        self.locked().get(path).cloned().ok_or_else(|| std::io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let files = self.locked();
        let inside = files.keys().filter_map(|path| path.strip_prefix(folder).ok());
        inside.filter_map(|rest| Some(rest.iter().next()?.to_str()?.to_owned())).collect()
    }
}

impl Store for MemoryStore {
    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Error> {
        self.locked().extend(files.iter().map(|(path, bytes)| (path.clone(), bytes[..].into())));
        Ok(())
    }
}
