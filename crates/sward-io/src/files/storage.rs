//! Where input files come from: the disk, or the host's memory. Both are read within limits.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use sward::Severity;

use crate::Error;
use crate::files::diagnostic::Source;

pub(crate) trait Stream: BufRead + Seek {}

impl<T: BufRead + Seek> Stream for T {}

/// A file that is open at its start.
pub(crate) struct Opened {
    pub(crate) file: Box<dyn Stream>,
    /// The length of the file in bytes.
    pub(crate) length: u64,
}

/// Reads files from a host's own storage, such as an archive. The paths that Sward passes are
/// normalized: they have no `.`, and a `..` only at their start.
pub trait Files: Send + Sync {
    /// Returns the contents of a file. Sward may ask for a file several times, and also asks for
    /// optional files that may not exist.
    fn read(&self, path: &Path) -> std::io::Result<Arc<[u8]>>;

    /// Lists the names of the files and folders in a folder, in any order. It is needed only for a
    /// heightmap that is a pattern of tiles.
    fn list(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Default)]
pub(crate) struct InMemory(BTreeMap<PathBuf, Arc<[u8]>>);

impl InMemory {
    fn of(files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Arc<[u8]>>)>) -> Arc<Self> {
        let files = files.into_iter().map(|(path, bytes)| (plain(path.as_ref()), bytes.into()));
        Arc::new(Self(files.collect()))
    }
}

impl Files for InMemory {
    fn read(&self, path: &Path) -> std::io::Result<Arc<[u8]>> {
        let bytes = self.0.get(path).cloned();
        bytes.ok_or_else(|| std::io::Error::other("it is not among the files given"))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let inside = self.0.keys().filter_map(|path| path.strip_prefix(folder).ok());
        inside.filter_map(|rest| Some(rest.iter().next()?.to_str()?.to_owned())).collect()
    }
}

#[derive(Clone, Default)]
pub(crate) enum Storage {
    #[default]
    Disk,
    Host(Arc<dyn Files>),
    /// Some files in memory, in front of another storage.
    Covered(Arc<InMemory>, Box<Storage>),
}

impl std::fmt::Debug for Storage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if matches!(self, Self::Disk) { "Disk" } else { "Host" })
    }
}

/// Normalizes a path: drops each `.`, and lets each `..` cancel the folder before it.
pub fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

/// Returns a path's extension in lower case, or an empty text if it has none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Storage {
    pub(crate) fn of(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Arc<[u8]>>)>,
    ) -> Self {
        Self::Host(InMemory::of(files))
    }

    /// Returns this storage as it would be with some more files, or other contents for some.
    pub(crate) fn with(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Arc<[u8]>>)>,
    ) -> Self {
        Self::Covered(InMemory::of(files), Box::new(self.clone()))
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_file(),
            Self::Host(files) => files.read(&plain(path)).is_ok(),
            Self::Covered(files, rest) => files.0.contains_key(&plain(path)) || rest.has(path),
        }
    }

    /// Lists the names in a folder, sorted. The list is empty if the folder cannot be read.
    pub(crate) fn list(&self, folder: &Path) -> Vec<String> {
        let mut names: Vec<_> = match self {
            Self::Disk => std::fs::read_dir(Path::new(".").join(folder))
                .into_iter()
                .flatten()
                .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
                .collect(),
            Self::Host(files) => files.list(&plain(folder)),
            Self::Covered(files, rest) => [files.list(&plain(folder)), rest.list(folder)].concat(),
        };
        names.sort();
        names.dedup();
        names
    }

    /// Opens a file. It must be a regular file, since a device or a pipe could block or never end.
    pub(crate) fn open(&self, path: &Path) -> Result<Opened, Error> {
        if let Self::Covered(files, rest) = self {
            return match files.0.contains_key(&plain(path)) {
                true => Self::Host(files.clone()).open(path),
                false => rest.open(path),
            };
        } else if let Self::Host(files) = self {
            let bytes = files.read(&plain(path)).map_err(|error| Error::unreadable(path, error))?;
            return Ok(Opened { length: bytes.len() as u64, file: Box::new(Cursor::new(bytes)) });
        }
        let cannot = |error| Error::unreadable(path, error);
        let metadata = std::fs::metadata(path).map_err(cannot)?;
        if !metadata.is_file() {
            let what =
                if metadata.is_dir() { "a folder, not a file" } else { "not a regular file" };
            return Err(Error::in_file(path, format!("is {what}")));
        }
        let file = Box::new(BufReader::new(File::open(path).map_err(cannot)?));
        Ok(Opened { file, length: metadata.len() })
    }

    pub(crate) fn read_bytes(&self, path: &Path, most_mebibytes: u64) -> Result<Vec<u8>, Error> {
        let Opened { file, length } = self.open(path)?;
        if length > most_mebibytes << 20 {
            let cause = format!("is larger than the limit of {most_mebibytes} MiB");
            return Err(Error::in_file(path, cause));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        let read = file.take(length).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|error| Error::unreadable(path, error))
    }

    /// Reads text as [`read_text`](Self::read_text) does, but replaces invalid bytes with U+FFFD.
    pub(crate) fn read_lossy_text(
        &self,
        path: &Path,
        most_mebibytes: u64,
    ) -> Result<String, Error> {
        Ok(encoding_rs::UTF_8.decode(&self.read_bytes(path, most_mebibytes)?).0.into_owned())
    }

    /// Reads UTF-8, or what a byte-order mark announces.
    pub(crate) fn read_text(&self, path: &Path, most_mebibytes: u64) -> Result<String, Error> {
        let bytes = self.read_bytes(path, most_mebibytes)?;
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if !malformed {
            return Ok(text.into_owned());
        }
        let message = format!("this is not {} text; save the file as UTF-8", encoding.name());
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let diagnostic = Source::new(path, &text).diagnostic(Severity::Error, offset, message);
        Err(Error { diagnostics: vec![diagnostic] })
    }
}
