//! Reads and writes files through Godot, so that an exported game finds them in its pack.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess, ProjectSettings, ResourceUid};
use godot::prelude::*;

use super::Result;

/// The folder of the files that exist only in memory, such as the glTF of a scene's mesh.
pub(crate) const IN_MEMORY: &str = "scene:/";

/// Godot's files, and those that a scene stands for.
#[derive(Default)]
pub(crate) struct SceneFiles {
    pub(crate) in_memory: BTreeMap<String, Arc<[u8]>>,
    read: Mutex<BTreeSet<String>>,
}

/// Undoes what `Path` does to `res://`.
pub(crate) fn godot_path(path: &Path) -> String {
    let text = sward_io::normalized_path(path).to_string_lossy().replace('\\', "/");
    match text.split_once(":/") {
        Some((scheme @ ("res" | "user"), rest)) => format!("{scheme}://{rest}"),
        _ => text,
    }
}

/// The inspector stores a `uid://` for a file that Godot has imported.
pub(crate) fn without_uid(path: String) -> String {
    let uids = ResourceUid::singleton();
    let id = path.starts_with("uid://").then(|| uids.text_to_id(&path));
    id.filter(|&id| uids.has_id(id)).map_or(path, |id| uids.get_id_path(id).to_string())
}

pub(crate) fn on_disk(path: &str) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}

pub(crate) fn read(path: &str) -> io::Result<Arc<[u8]>> {
    let Some(mut file) = FileAccess::open(path, ModeFlags::READ) else {
        return Err(match FileAccess::file_exists(path) {
            true => io::Error::other(format!("{:?}", FileAccess::get_open_error())),
            false => io::Error::new(io::ErrorKind::NotFound, "there is no such file"),
        });
    };
    let length = file.get_length();
    Ok(file.get_buffer(length as i64).as_slice().into())
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let written = folder.and_then(|()| sward_io::replace_file(path, bytes));
    written.map_err(|cause| format!("{}: {cause}", path.display()).into())
}

impl SceneFiles {
    pub(crate) fn new(in_memory: BTreeMap<String, Arc<[u8]>>) -> Arc<Self> {
        Arc::new(Self { in_memory, ..Self::default() })
    }

    /// Every file that has been read so far.
    pub(crate) fn paths(&self) -> BTreeSet<String> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl sward_io::Files for SceneFiles {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let path = godot_path(path);
        let bytes = self.in_memory.get(&path).cloned().map_or_else(|| read(&path), Ok)?;
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(path);
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let Some(folder) =
            DirAccess::open(&godot_path(&folder.join("x")).trim_end_matches('x').to_owned())
        else {
            return Vec::new();
        };
        let lists = [folder.get_files(), folder.get_directories()];
        lists.iter().flat_map(PackedArray::as_slice).map(GString::to_string).collect()
    }
}
