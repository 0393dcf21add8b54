//! A level's files on disk, which are replaced all together or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::interface::Store;
use crate::Error;

pub(crate) struct Disk;

/// New contents that wait in a hidden file beside their target.
struct Staged {
    target: PathBuf,
    new: PathBuf,
    /// A second name for the file that is replaced, by which it can be put back.
    old: Option<PathBuf>,
}

/// Returns an unused hidden name beside a file.
fn hidden_beside(target: &Path, extension: &str) -> PathBuf {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let mut paths = (1..).map(|n: u64| target.with_file_name(format!(".{name}.{n}.{extension}")));
    paths.find(|path| !Disk.is_taken(path)).expect("the names never end")
}

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        sward_io::check_replaceable(path)?;
        let target = sward_io::target_of(path);
        let earlier = target.metadata().ok();
        let new = hidden_beside(&target, "new");
        let mut file = File::create_new(&new)?;
        let mut staged = Self { target, new, old: None };
        file.write_all(bytes)?;
        if let Some(earlier) = earlier {
            file.set_permissions(earlier.permissions())?;
            let old = staged.old.insert(hidden_beside(&staged.target, "old"));
            fs::hard_link(&staged.target, &old)
                .or_else(|_| fs::copy(&staged.target, &old).map(drop))?;
        }
        file.sync_all().map(|()| staged)
    }

    /// Puts the earlier file back. If even that fails, its hidden copy is left for the user.
    fn take_back(&mut self) {
        _ = match self.old.take() {
            Some(old) => fs::rename(old, &self.target),
            None => fs::remove_file(&self.target),
        };
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.old.iter().chain([&self.new]).for_each(|path| _ = fs::remove_file(path));
    }
}

/// Writes everything to hidden files first, so that a full disk fails before anything is replaced.
fn replace_all(
    files: &[(PathBuf, Vec<u8>)],
    rename: impl Fn(&Path, &Path) -> io::Result<()>,
) -> Result<(), Error> {
    let stage =
        |(path, bytes): &(PathBuf, Vec<u8>)| Staged::new(path, bytes).map_err(Error::writing(path));
    let mut staged = files.iter().map(stage).collect::<Result<Vec<_>, _>>()?;
    for (index, (path, _)) in files.iter().enumerate() {
        if let Err(cause) = rename(&staged[index].new, &staged[index].target) {
            staged[..index].iter_mut().for_each(Staged::take_back);
            return Err(Error::writing(path)(cause));
        }
    }
    Ok(())
}

impl sward_io::Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        fs::read(path).map(Into::into)
    }
}

impl Store for Disk {
    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Error> {
        replace_all(files, |from, to| fs::rename(from, to))
    }

    fn is_taken(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        sward_io::target_of(&Path::new(".").join(path))
    }

    /// After a link to a folder, `..` does not lead back, so only the system can resolve a path.
    fn address(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

#[test]
fn a_failure_at_any_file_puts_the_earlier_ones_back_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["a", "b", "c"].map(|name| (folder.path().join(name), b"new".to_vec()));
    let contents = || {
        let paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        std::collections::BTreeMap::from_iter(
            paths.map(|path| (path.clone(), fs::read(path).unwrap())),
        )
    };
    [0, 2].into_iter().for_each(|index| fs::write(&files[index].0, "old").unwrap());
    let before = contents();
    for (failing, _) in &files {
        let rename = |from: &Path, to: &Path| match to.file_name() == failing.file_name() {
            true => Err(io::Error::other("it is in use")),
            false => fs::rename(from, to),
        };
        let error = replace_all(&files, rename).unwrap_err();
        assert!(matches!(error, Error::Write { path, .. } if path == *failing));
        assert_eq!(contents(), before);
    }
    Disk.write(&files).unwrap();
    assert_eq!(contents(), files.into());
}
