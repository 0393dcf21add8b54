//! Keeps track of the other files that a world file names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::looks::Look;
use crate::document::Table;
use crate::files::storage::Storage;
use crate::mesh::Imprint;
use crate::{Diagnostic, Error};

pub(super) struct Assets<'a> {
    pub(super) folder: &'a Path,
    pub(super) storage: &'a Storage,
    /// Every file that was read.
    pub(super) files: Vec<PathBuf>,
    pub(super) looks: BTreeMap<String, Look>,
    /// What identifies each mesh that has a file, by name. A placed group uses it to find the mesh in a level.
    pub(super) imprints: BTreeMap<String, Imprint>,
    /// The problems that have a place in another file.
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl<'a> Assets<'a> {
    pub(super) fn new(folder: &'a Path, storage: &'a Storage) -> Self {
        let (files, looks, imprints, diagnostics) = Default::default();
        Self { folder, storage, files, looks, imprints, diagnostics }
    }

    /// Either slash separates folders, so that a world made on Windows opens everywhere.
    pub(super) fn path(&self, written: &str) -> PathBuf {
        self.folder.join(written.replace('\\', "/"))
    }

    /// Whether a file that a key names can be read. It is inlined, so that a build with no decoders has
    /// no call to one.
    #[inline(always)]
    pub(super) fn can_decode(table: &Table<'_>, key: &str) -> bool {
        if !cfg!(feature = "decoders") {
            table.error(key, format!("the file that `{key}` names is not among the files given"));
        }
        cfg!(feature = "decoders")
    }

    /// The path of an image that is read only when something is drawn.
    pub(super) fn image(&mut self, written: &str) -> PathBuf {
        self.files.push(self.path(written));
        self.path(written)
    }

    /// Returns what was read from a file, or reports its error. The error is shown at the key that
    /// names the file, unless it has a line in that file.
    pub(super) fn take<T>(
        &mut self,
        table: &Table<'_>,
        key: &str,
        path: &Path,
        read: Result<T, Error>,
    ) -> Option<T> {
        match read {
            Ok(value) => return Some(value),
            Err(error) if error.diagnostics[0].place.is_none() => table.quote(key, &error),
            Err(error) => self.diagnostics.extend(error.diagnostics),
        }
        self.files.push(path.to_owned());
        None
    }
}
