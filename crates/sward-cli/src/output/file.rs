//! Files that take their place only once they are whole.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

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
    let _uninterrupted = interrupts::hold_off();
    file.commit().map_err(|error| Failure::writing(path, error))
}

/// Copies the file at `path` to a free name, and gives that, if it has other contents than `new`.
pub(crate) fn keep_earlier(path: &Path, new: &[u8]) -> Result<Option<PathBuf>, Failure> {
    let earlier = path.is_file().then(|| std::fs::read(path)).transpose();
    let earlier = earlier.map_err(|error| Failure::writing(path, error))?;
    let Some(earlier) = earlier.filter(|bytes| !bytes.is_empty() && bytes != new) else {
        return Ok(None);
    };
    let mut names = (1..).map(|number| path.with_added_extension(format!("old{number}")));
    let free = names.find(|name| name.symlink_metadata().is_err()).expect("the names never end");
    write(&free, &[], |file| file.write_all(&earlier)).map(|()| Some(free))
}

/// A line that says where an earlier file is kept, if one is.
pub(crate) fn remark_on(earlier: Option<&Path>) -> String {
    earlier.map_or(String::new(), |path| format!("The earlier one is now {}.\n", path.display()))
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
        _ => interrupts::watching(&target, || AtomicWriteFile::open(&target))
            .map_err(|error| Failure::writing(path, error)),
    }
}
