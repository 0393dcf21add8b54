//! Saves as files.

use std::path::Path;

use sward::{SaveSummary, SavedRemoval, World};

use crate::files::storage::Storage;
use crate::{Diagnostic, Error};

const MOST_MEBIBYTES: u64 = 4096;

/// Writes [`World::save`] to a file. The write is atomic: any old file stays intact until the new
/// one is complete. A read-only file is not replaced.
#[cfg(not(target_family = "wasm"))]
pub fn write_save(world: &World, path: impl AsRef<Path>) -> Result<(), Error> {
    write_snapshot(&world.snapshot(), path)
}

/// Like [`write_save`], but from a [snapshot](World::snapshot), so that another thread can write the
/// file while the game goes on.
#[cfg(not(target_family = "wasm"))]
pub fn write_snapshot(snapshot: &sward::SaveSnapshot, path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    crate::files::replacing::replace_file(path, &snapshot.to_bytes())
        .map_err(|error| Error::in_file(path, format!("cannot be written: {error}")))
}

/// [Loads](World::load) a save, and returns a warning for each thing that no longer matches.
pub fn load_save(world: &mut World, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>, Error> {
    let path = path.as_ref();
    let bytes = Storage::Disk.read_bytes(path, MOST_MEBIBYTES)?;
    let warnings = world.load(&bytes).map_err(|error| Error::in_file(path, error))?;
    Ok(warnings.into_iter().map(|one| Diagnostic::in_file(one.severity, path, one)).collect())
}

/// Checks a save and counts what is in it, without loading it into a world.
pub fn read_save_summary(path: impl AsRef<Path>) -> Result<SaveSummary, Error> {
    let path = path.as_ref();
    SaveSummary::of(&Storage::Disk.read_bytes(path, MOST_MEBIBYTES)?)
        .map_err(|error| Error::in_file(path, error))
}

/// Checks a save and lists the instances that it has removed, without loading it into a world.
pub fn read_save_removals(
    path: &Path,
) -> Result<impl Iterator<Item = SavedRemoval> + use<>, Error> {
    SavedRemoval::all_in(&Storage::Disk.read_bytes(path, MOST_MEBIBYTES)?)
        .map_err(|error| Error::in_file(path, error))
}
