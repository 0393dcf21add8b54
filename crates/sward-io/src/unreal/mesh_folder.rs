//! Finds the glTF file that stands for one of Unreal's meshes.

use std::path::{Path, PathBuf};

use crate::files::storage::Storage;
use crate::{DiagnosticKind, Error};

const MOST_ENTRIES: usize = 1_000_000;

/// Each glTF file in a folder and under it.
pub(super) struct MeshFolder(Vec<PathBuf>);

impl MeshFolder {
    pub(super) fn list(top: &Path) -> Result<Self, Error> {
        std::fs::read_dir(top).map_err(|error| {
            Error::in_file(top, format!("cannot be read as a folder: {error}"))
                .of_kind(DiagnosticKind::Unreadable)
        })?;
        let (mut files, mut folders, mut seen, mut entries) =
            (Vec::new(), vec![top.to_owned()], std::collections::BTreeSet::new(), 0);
        while let Some(folder) = folders.pop() {
            let names = Storage::Disk.list(&folder);
            entries += names.len();
            if entries > MOST_ENTRIES {
                let cause =
                    format!("holds more than {MOST_ENTRIES} files; name a folder inside it");
                return Err(Error::in_file(top, cause));
            } else if seen.insert(folder.canonicalize().ok()) {
                let visible = names.iter().filter(|name| !name.starts_with('.'));
                let paths = visible.map(|name| folder.join(name));
                let (inner, others): (Vec<_>, Vec<_>) = paths.partition(|path| path.is_dir());
                folders.extend(inner);
                files.extend(others.into_iter().filter(|path| crate::mesh::is_gltf(path)));
            }
        }
        files.sort();
        Ok(Self(files))
    }

    /// Those with an asset's name in any case, or else with that name less its `SM_`.
    pub(super) fn find(&self, asset: &str) -> Vec<&Path> {
        let named = |name: &str| {
            let is_it = |path: &&Path| {
                path.file_stem().is_some_and(|stem| stem.to_string_lossy().to_lowercase() == name)
            };
            Some(Vec::from_iter(self.0.iter().map(PathBuf::as_path).filter(is_it)))
                .filter(|found| !found.is_empty())
        };
        let asset = asset.to_lowercase();
        named(&asset).or_else(|| named(asset.strip_prefix("sm_")?)).unwrap_or_default()
    }
}
