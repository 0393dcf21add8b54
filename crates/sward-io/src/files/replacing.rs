//! Replaces a file on disk, so that the old one stays whole until the new one is.

use std::io;
use std::path::{Path, PathBuf};

use super::windows::check_windows_output;

/// The file that a path means, which need not exist. Through a link, that is the one behind it.
pub fn target_of(path: &Path) -> PathBuf {
    let in_folder =
        || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
    // On some volumes, such as RAM disks, Windows cannot follow a path to its end.
    let known = path.canonicalize().ok().or_else(in_folder);
    known.or_else(|| std::path::absolute(path).ok()).unwrap_or_else(|| path.to_owned())
}

/// Fails with the cause if a new file could not, or should not, take the place of `path`.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    check_windows_output(path)?;
    match path.metadata() {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => Ok(()),
    }
}

/// Makes or replaces the [target](target_of) of a path, if it is [replaceable](check_replaceable).
#[cfg(not(target_family = "wasm"))]
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    check_replaceable(path)?;
    let mut file = atomic_write_file::AtomicWriteFile::open(target_of(path))?;
    io::Write::write_all(&mut file, bytes)?;
    file.commit()
}

#[test]
fn a_folder_and_a_read_only_file_stay_as_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    replace_file(&path, b"old").unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let causes =
        [&path, folder.path()].map(|own| replace_file(own, b"new").unwrap_err().to_string());
    assert_eq!(causes, ["it is read-only", "it is not a regular file"]);
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
}

#[test]
#[cfg(unix)]
fn a_link_stays_and_the_file_behind_it_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let [link, behind] = ["link", "behind"].map(|name| folder.path().join(name));
    replace_file(&behind, b"old").unwrap();
    std::os::unix::fs::symlink(&behind, &link).unwrap();
    replace_file(&link, b"new").unwrap();
    assert!(link.is_symlink() && std::fs::read(&behind).unwrap() == b"new");
}
