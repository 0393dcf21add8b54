//! Loads a world file from disk, from memory or through the host.

use std::path::Path;
use std::sync::Arc;

use super::WorldFile;
use super::assets::Assets;
use super::root::{self, Known};
use crate::Error;
use crate::document::{self, MOST_MEBIBYTES, Report};
use crate::files::diagnostic::Source;
use crate::files::storage::{Files, Storage};

impl WorldFile {
    /// Loads a world file and the files that it names. An error lists every problem, not only the first.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_in(Storage::Disk, path.as_ref())
    }

    /// Loads a world from files that are already in memory, each given with its path. Use this if your
    /// game has its own archives. The files are kept, because [`model`](Self::model) reads them later.
    ///
    /// ```
    /// let text = b"format = 1\nground = { heightmap = 'land.r8', spacing = 4 }".to_vec();
    /// let files = [("maps/a.toml", text), ("maps/land.r8", vec![0, 1, 2, 3])];
    /// let world = sward_io::WorldFile::from_memory("maps/a.toml", files)?;
    /// assert_eq!(world.ground.height_range(), Some([0.0, 3.0]));
    /// # Ok::<(), sward_io::Error>(())
    /// ```
    pub fn from_memory(
        path: impl AsRef<Path>,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Arc<[u8]>>)>,
    ) -> Result<Self, Error> {
        Self::load_in(Storage::of(files), path.as_ref())
    }

    /// Loads a world through a callback that reads each file when it is needed. The callback is kept,
    /// because [`model`](Self::model) uses it later.
    pub fn from_files(path: impl AsRef<Path>, files: Arc<dyn Files>) -> Result<Self, Error> {
        Self::load_in(Storage::Host(files), path.as_ref())
    }

    /// Does the same for an engine's plugin, which may have the ground already.
    #[doc(hidden)]
    pub fn from_files_with(
        path: &Path,
        files: Arc<dyn Files>,
        known: Known<'_>,
    ) -> Result<Self, Error> {
        Self::load_knowing(Storage::Host(files), path, known)
    }

    pub(super) fn load_in(storage: Storage, path: &Path) -> Result<Self, Error> {
        Self::load_knowing(storage, path, Known::default())
    }

    fn load_knowing(storage: Storage, path: &Path, known: Known<'_>) -> Result<Self, Error> {
        let mut world =
            Self::parse_in(&storage, &storage.read_text(path, MOST_MEBIBYTES)?, path, known)?;
        world.files.insert(0, path.to_owned());
        Ok(world)
    }

    /// Loads a world from its text. Messages name `path`, and the files that the text names are read
    /// from disk, relative to it.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse_in(&Storage::Disk, text, path.as_ref(), Known::default())
    }

    /// Loads a world that an engine's plugin has put together from its scene.
    #[doc(hidden)]
    pub fn parse_with(
        text: &str,
        path: &Path,
        files: Arc<dyn Files>,
        known: Known<'_>,
    ) -> Result<Self, Error> {
        let mut world = Self::parse_in(&Storage::Host(files), text, path, known)?;
        if let Some(earlier) = known.earlier {
            (world.files, world.looks) = (earlier.files.clone(), earlier.looks.clone());
        }
        Ok(world)
    }

    fn parse_in(
        storage: &Storage,
        text: &str,
        path: &Path,
        known: Known<'_>,
    ) -> Result<Self, Error> {
        let report = Report::default();
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut assets = Assets::new(folder, storage);
        let world = root::read(text, known, &mut assets, &report);
        let (world, warnings) =
            document::conclude(world, &Source::new(path, text), report, assets.diagnostics)?;
        Ok(Self { warnings, files: assets.files, looks: assets.looks, ..world })
    }
}
