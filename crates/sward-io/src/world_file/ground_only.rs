//! Loads the `[ground]` of a world file, and nothing else.

use std::path::{Path, PathBuf};

use sward::{Ground, Severity};
use toml::de::DeTable;

use super::assets::Assets;
use super::counts;
use super::sections::ground;
use crate::document::{self, MOST_MEBIBYTES, Report, TOP, Table};
use crate::files::diagnostic::Source;
use crate::files::storage::Storage;
use crate::{Diagnostic, Error};

/// The ground of a world file. It loads even if the rest cannot, such as when the file names a mask
/// that is yet to be derived from this ground.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldGround {
    /// The ground, as authored.
    pub ground: Ground,
    /// Warnings about the ground.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

impl WorldGround {
    /// Loads a world file's `[ground]` section, and the files that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, storage, report) = (path.as_ref(), Storage::Disk, Report::default());
        let text = storage.read_text(path, MOST_MEBIBYTES)?;
        let mut assets = Assets::new(path.parent().unwrap_or(Path::new("")), &storage);
        assets.files.push(path.to_owned());
        let ground = read(&text, &mut assets, &report);
        let (ground, warnings) =
            document::conclude(ground, &Source::new(path, &text), report, assets.diagnostics)?;
        Ok(Self { ground, warnings, files: assets.files })
    }
}

fn read(text: &str, assets: &mut Assets<'_>, report: &Report) -> Option<Ground> {
    if !document::is_within_limits(text, &counts::WORLD, report) {
        return None;
    }
    let mut sections = document::parse(text, report)?.into_iter();
    let document = DeTable::from_iter(sections.find(|(key, _)| key.get_ref() == "ground"));
    if document.is_empty() {
        report.add(0, Severity::Error, "this world has no [ground] section to read");
        return None;
    }
    ground::read(&Table::root(&document, TOP, report), assets)
}
