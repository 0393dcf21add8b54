//! What an editor needs in order to try changes of a world file before it writes them.

use std::path::Path;
use std::sync::Arc;

use sward::{Ground, Placed, Rules};

use super::WorldFile;
use super::assets::Assets;
use super::root::{self, Known};
use super::surface_entries::{self, SurfaceSource};
use crate::Error;
use crate::document::{self, MOST_MEBIBYTES, Report};
use crate::files::diagnostic::Source;

impl WorldFile {
    /// Returns a world file's text, from wherever this one was loaded.
    #[doc(hidden)]
    pub fn text_of(&self, path: &Path) -> Result<String, Error> {
        self.storage.read_text(path, MOST_MEBIBYTES)
    }

    /// Loads a world from wherever this one was loaded, as if some files had other contents.
    #[doc(hidden)]
    pub fn load_with(
        &self,
        path: &Path,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Arc<[u8]>>)>,
    ) -> Result<Self, Error> {
        let loaded = Self::load_in(self.storage.with(files), path)?;
        Ok(Self { storage: self.storage.clone(), ..loaded })
    }

    /// Lists the placed groups whose instances are surfaces.
    #[doc(hidden)]
    pub fn groups_with_surfaces(&self) -> impl Iterator<Item = &str> {
        self.surface_entries.iter().filter_map(|entry| match &entry.source {
            SurfaceSource::Placed(group) => Some(&**group),
            _ => None,
        })
    }

    /// Gives some rules the surfaces that this file would have with other instances, on other ground.
    #[doc(hidden)]
    pub fn set_surfaces(&self, rules: &mut Rules, groups: &[Placed], ground: &Ground) {
        surface_entries::set_surfaces(rules, &self.surface_entries, groups, ground);
    }

    /// Reads a changed text of this world file, and no other file. The ground, the masks, the meshes,
    /// the surfaces and the placed groups are this one's, whatever the text says of them.
    #[doc(hidden)]
    pub fn with_text(&self, text: &str, path: &Path) -> Result<Self, Error> {
        let (report, mut assets) = (Report::default(), Assets::new(Path::new(""), &self.storage));
        let world = root::read(
            text,
            Known { earlier: Some(self), ..Known::default() },
            &mut assets,
            &report,
        );
        let (world, _) = document::conclude(world, &Source::new(path, text), report, Vec::new())?;
        let Self { warnings, files, looks, .. } = self;
        Ok(Self { warnings: warnings.clone(), files: files.clone(), looks: looks.clone(), ..world })
    }
}
