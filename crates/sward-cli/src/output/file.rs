//! Files that take their place only once they are whole.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use sward_io::target_of;

use super::interrupts;
use crate::outcome::Failure;

/// Replaces `path` with what `contents` writes, unless that fails or it is one of `inputs`.
pub(crate) fn write(
    path: &Path,
    inputs: &[PathBuf],
    contents: impl FnOnce(&mut AtomicWriteFile) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut file = open(path, inputs)?;
    contents(&mut file).map_err(|error| Failure::writing(path, error))?;
    commit(path, file)
}

/// Puts what [`open`] gave in the place of `path`.
pub(crate) fn commit(path: &Path, file: AtomicWriteFile) -> Result<(), Failure> {
    // A program may have opened the old file since, and a failed commit leaves its stand-in behind.
    sward_io::check_replaceable(path).map_err(|error| Failure::writing(path, error))?;
    let _uninterrupted = interrupts::hold_off();
    file.commit().map_err(|error| Failure::writing(path, error))
}

/// Runs something that writes `path` and other files, and makes an interrupt wait until it is done.
#[cfg(feature = "graphics")]
pub(crate) fn uninterrupted<T>(path: &Path, write: impl FnOnce() -> T) -> T {
    interrupts::watching(&target_of(path), write)
}

/// Copies the file at `path` to a free name, and gives that, if it has other contents than `new`.
pub(crate) fn keep_earlier(path: &Path, new: &[u8]) -> Result<Option<PathBuf>, Failure> {
    let earlier = path.is_file().then(|| std::fs::read(path)).transpose();
    let earlier = earlier.map_err(|error| Failure::writing(path, error))?;
    let Some(earlier) = earlier.filter(|bytes| !bytes.is_empty() && bytes != new) else {
        return Ok(None);
    };
    let free = free_name(path);
    write(&free, &[], |file| file.write_all(&earlier)).map(|()| Some(free))
}

/// The name under which the file at `path` can be kept.
pub(super) fn free_name(path: &Path) -> PathBuf {
    let mut names = (1..).map(|number| path.with_added_extension(format!("old{number}")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the names never end")
}

/// A line that says where an earlier file is kept, if one is.
pub(crate) fn remark_on(earlier: Option<&Path>) -> String {
    earlier.map_or(String::new(), |path| format!("The earlier one is now {}.\n", path.display()))
}

/// A name or a path, in a form that is equal for two that mean one file. Windows and macOS ignore the
/// case of letters.
pub(super) fn folded(name: impl AsRef<OsStr>) -> OsString {
    match name.as_ref().to_str().filter(|_| cfg!(any(windows, target_os = "macos"))) {
        Some(text) => text.to_lowercase().into(),
        None => name.as_ref().to_owned(),
    }
}

/// Fails if there is something at `path` that an output may not replace.
pub(super) fn check_replaceable(path: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    let own = path.exists().then(|| folded(target_of(path)));
    if own.is_some_and(|own| inputs.iter().any(|input| folded(target_of(input)) == own)) {
        return Err(Failure::writing(path, "it is one of the inputs"));
    }
    sward_io::check_replaceable(path).map_err(|error| Failure::writing(path, error))
}

/// Opens a stand-in for `path`. Until it is committed, whatever is at `path` stays as it is.
pub(crate) fn open(path: &Path, inputs: &[PathBuf]) -> Result<AtomicWriteFile, Failure> {
    check_replaceable(path, inputs)?;
    let target = target_of(path);
    interrupts::watching(&target, || AtomicWriteFile::open(&target))
        .map_err(|error| Failure::writing(path, error))
}
