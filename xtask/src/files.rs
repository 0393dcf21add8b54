//! Reads, writes and copies files, with errors that name them.

use std::fs;
use std::path::{Path, PathBuf};

/// A path in the checkout, with no `..` in it: Godot cannot make a folder for its user below one.
pub(crate) fn at(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), String> {
    // A library that a Godot has loaded must not be written over.
    _ = fs::remove_file(path);
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes));
    written.map_err(|error| format!("{}: {error}", path.display()))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path).map_err(|error| format!("{}: {error}", path.display()))
}

pub(crate) fn copy(from: &Path, to: &Path) -> Result<(), String> {
    let Ok(entries) = fs::read_dir(from) else { return write(to, read(from)?) };
    let mut names =
        entries.flatten().map(|entry| entry.file_name()).filter(|name| name != ".gdignore");
    names.try_for_each(|name| copy(&from.join(&name), &to.join(&name)))
}

/// A text file of the checkout.
pub(crate) fn text_at(path: &str) -> Result<String, String> {
    fs::read_to_string(at(path)).map_err(|error| format!("{path}: {error}"))
}
