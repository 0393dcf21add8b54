//! Reads the files that a world file names, and watches those of one that has failed to load.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::asset::io::{AssetReaderError, ErasedAssetReader};
use bevy::asset::{AssetPath, AssetServerMode};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use bevy::tasks::{IoTaskPool, block_on};
use sward_io::Files;

const RETRY_EVERY: Duration = Duration::from_millis(500);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a load has found, to tell later whether that has changed.
#[derive(Clone, Default)]
struct Seen {
    /// A hash of each file, unless it could not be read.
    files: BTreeMap<PathBuf, Option<u64>>,
    folders: BTreeMap<PathBuf, Vec<String>>,
}

/// Sward's readers do not await, so this blocks the thread that loads.
pub(crate) struct SourceFiles {
    server: AssetServer,
    /// The world file, which Bevy has opened itself.
    own: AssetPath<'static>,
    text: Arc<[u8]>,
    seen: Mutex<Seen>,
}

impl SourceFiles {
    pub(crate) fn new(server: AssetServer, own: AssetPath<'static>, text: Arc<[u8]>) -> Self {
        Self { server, own, text, seen: default() }
    }

    /// The other files that have been read.
    pub(crate) fn read_so_far(&self) -> Vec<AssetPath<'static>> {
        let files = locked(&self.seen).files.clone().into_iter().filter(|(_, hash)| hash.is_some());
        let source = || self.own.source().clone_owned();
        files.map(|(path, _)| AssetPath::from_path_buf(path).with_source(source())).collect()
    }

    fn reader(&self, path: &Path) -> io::Result<&dyn ErasedAssetReader> {
        if AssetPath::from_path(path).is_unapproved() {
            return Err(io::Error::other("it is outside the folder of assets"));
        }
        let source = self.server.get_source(self.own.source()).map_err(io::Error::other)?;
        match self.server.mode() {
            AssetServerMode::Unprocessed => Ok(source.reader()),
            AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other),
        }
    }

    fn bytes(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let mut file = block_on(self.reader(path)?.read(path)).map_err(|error| match error {
            AssetReaderError::NotFound(_) => {
                io::Error::new(io::ErrorKind::NotFound, "there is no such asset")
            }
            _ => io::Error::other(error),
        })?;
        let mut bytes = Vec::new();
        block_on(file.read_to_end(&mut bytes))?;
        Ok(bytes.into())
    }

    fn names(&self, folder: &Path) -> Vec<String> {
        let listed =
            self.reader(folder).ok().and_then(|from| block_on(from.read_directory(folder)).ok());
        let paths: Vec<_> = listed.map(|paths| block_on(paths.collect())).unwrap_or_default();
        let names = paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
        let mut names = Vec::from_iter(names);
        names.sort_unstable();
        names
    }

    /// Only a server that watches for changes ever compares it, so another hashes no bytes.
    fn hash_of(&self, read: &io::Result<Arc<[u8]>>) -> Option<u64> {
        let (bytes, mut hasher) = (read.as_ref().ok()?, DefaultHasher::new());
        if self.server.watching_for_changes() {
            bytes.hash(&mut hasher);
        }
        Some(hasher.finish())
    }

    fn has_changed(&self) -> bool {
        let Seen { files, folders } = locked(&self.seen).clone();
        folders.iter().any(|(folder, names)| self.names(folder) != *names)
            || files.iter().any(|(path, hash)| self.hash_of(&self.bytes(path)) != *hash)
    }
}

impl Files for SourceFiles {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        if path == self.own.path() {
            return Ok(self.text.clone());
        }
        let read = self.bytes(path);
        locked(&self.seen).files.insert(path.to_owned(), self.hash_of(&read));
        read
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let names = self.names(folder);
        locked(&self.seen).folders.insert(folder.to_owned(), names.clone());
        names
    }
}

/// By world file. Bevy watches the files that an asset names only once it has loaded.
#[derive(Resource, Clone, Default)]
pub(crate) struct FailedLoads(Arc<Mutex<HashMap<AssetPath<'static>, Arc<SourceFiles>>>>);

impl FailedLoads {
    pub(crate) fn note(&self, files: &Arc<SourceFiles>, has_failed: bool) {
        match has_failed && files.server.watching_for_changes() {
            true => locked(&self.0).insert(files.own.clone(), files.clone()),
            false => locked(&self.0).remove(&files.own),
        };
    }
}

pub(crate) fn retry_failed_loads(failed: Res<FailedLoads>, mut last: Local<Option<Instant>>) {
    if last.is_some_and(|last| last.elapsed() < RETRY_EVERY) {
        return;
    }
    *last = Some(Instant::now());
    // Each is out of the list while it is being looked at.
    let all = std::mem::take(&mut *locked(&failed.0));
    for (path, files) in all {
        let failed = failed.clone();
        let look = async move {
            match files.server.get_path_id(&path) {
                Some(_) if files.has_changed() => files.server.reload(path),
                Some(_) => _ = locked(&failed.0).entry(path).or_insert(files),
                None => {}
            }
        };
        IoTaskPool::get().spawn(look).detach();
    }
}
