//! Notices that a level's files have changed on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct Watcher {
    stamps: BTreeMap<PathBuf, Stamp>,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watcher {
    /// Watches these files too. Those that it watches already keep any change that is still unseen.
    pub(super) fn watch(&mut self, files: &[PathBuf]) {
        for path in files {
            self.stamps.entry(path.clone()).or_insert_with(|| stamp(path));
        }
    }

    /// Takes what these files are now as seen.
    pub(super) fn accept(&mut self, files: &[PathBuf]) {
        self.stamps.extend(files.iter().map(|path| (path.clone(), stamp(path))));
    }

    /// Lists the files that have changed since the last call.
    pub(super) fn changes(&mut self) -> Vec<PathBuf> {
        let is_new = |(path, old): (&PathBuf, &mut Stamp)| {
            (std::mem::replace(old, stamp(path)) != *old).then(|| path.clone())
        };
        self.stamps.iter_mut().filter_map(is_new).collect()
    }
}
