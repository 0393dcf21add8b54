//! Files that take their place only once they are whole.

use std::io;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::outcome::Failure;

/// Replaces `path` with what `contents` writes, unless that fails or it is one of `inputs`.
pub(crate) fn write(
    path: &Path,
    inputs: &[PathBuf],
    contents: impl FnOnce(&mut AtomicWriteFile) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut file = open(path, inputs)?;
    contents(&mut file).and_then(|()| file.commit()).map_err(|error| Failure::writing(path, error))
}

/// The file that a path means, which need not exist. Through a link, that is the one behind it.
pub(crate) fn target(path: &Path) -> PathBuf {
    let in_folder =
        || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

/// Opens a stand-in for `path`. Until it is committed, whatever is at `path` stays as it is.
pub(crate) fn open(path: &Path, inputs: &[PathBuf]) -> Result<AtomicWriteFile, Failure> {
    let target = target(path);
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        return Err(Failure::writing(path, "it is one of the inputs"));
    }
    match target.metadata() {
        Ok(old) if !old.is_file() => Err(Failure::writing(path, "it is not a regular file")),
        Ok(old) if old.permissions().readonly() => Err(Failure::writing(path, "it is read-only")),
        _ => AtomicWriteFile::open(target).map_err(|error| Failure::writing(path, error)),
    }
}
