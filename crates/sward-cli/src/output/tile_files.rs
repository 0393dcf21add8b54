//! The files of a bake's tiles. They wait in a hidden folder, and replace those of the last bake
//! only when all are whole. An index beside them says which files a bake wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::tiling::TileKey;
use super::{file, interrupts};
use crate::outcome::Failure;

pub(super) struct TileFiles<'a> {
    /// The file that `-o` names, which gives the tiles their folder, stem and extension.
    output: &'a Path,
    inputs: &'a [PathBuf],
    waiting_room: PathBuf,
    /// The checksum of each tile that the last bake wrote, by its [folded](file::folded) name.
    earlier: BTreeMap<OsString, Value>,
    /// The name of each waiting tile, and its entry in the index.
    waiting: Vec<(OsString, Value)>,
}

/// What became of the files.
pub(super) struct Committed {
    pub(super) index: PathBuf,
    /// Each tile's entry in the index.
    pub(super) tiles: Vec<Value>,
    /// How many tiles of the last bake were deleted, since this one does not have them.
    pub(super) removed: u64,
    /// The new names of files that were in the way, and that were not as a bake had left them.
    pub(super) kept: Vec<PathBuf>,
    /// Files that are named like tiles, but that are of no bake that the index knows.
    pub(super) strangers: Vec<PathBuf>,
}

fn checksum(path: &Path) -> io::Result<Value> {
    let (mut file, mut sum) = (File::open(path)?, crc32fast::Hasher::new());
    let mut buffer = vec![0; 1 << 16];
    while let read @ 1.. = file.read(&mut buffer)? {
        sum.update(&buffer[..read]);
    }
    Ok(format!("{:08x}", sum.finalize()).into())
}

fn index_of(output: &Path) -> PathBuf {
    output.with_added_extension("tiles.json")
}

/// `None` if there is no such file, or it is no index.
fn read_index(path: &Path) -> Option<BTreeMap<OsString, Value>> {
    let index: Value =
        serde_json::from_slice(&path.is_file().then(|| std::fs::read(path))?.ok()?).ok()?;
    let entry = |tile: &Value| Some((file::folded(tile["file"].as_str()?), tile["crc32"].clone()));
    index["tiles"].as_array()?.iter().map(entry).collect()
}

impl<'a> TileFiles<'a> {
    pub(super) fn new(output: &'a Path, inputs: &'a [PathBuf]) -> Result<Self, Failure> {
        let (index, beside) = (index_of(output), sward_io::target_of(&index_of(output)));
        file::check_replaceable(&index, inputs)?;
        if let Some(folder) = output.parent() {
            std::fs::create_dir_all(folder).map_err(|error| Failure::writing(output, error))?;
        }
        drop(file::open(&index, inputs)?);
        let mut name = OsString::from(".");
        name.push(index.file_name().unwrap_or_default());
        name.push(format!(".{}", std::process::id()));
        let hidden = beside.with_file_name(name);
        let mut names = (1..).map(|number| hidden.with_added_extension(number.to_string()));
        let waiting_room =
            names.find(|name| name.symlink_metadata().is_err()).expect("the names never end");
        interrupts::watching(&beside, || std::fs::create_dir(&waiting_room))
            .map_err(|error| Failure::writing(output, error))?;
        let earlier = read_index(&index).unwrap_or_default();
        Ok(Self { output, inputs, waiting_room, earlier, waiting: Vec::new() })
    }

    fn name(&self, TileKey { x, z }: TileKey) -> OsString {
        let mut name = self.output.file_stem().unwrap_or_default().to_owned();
        name.push(format!("_x{x}_z{z}."));
        name.push(self.output.extension().unwrap_or_default());
        name
    }

    fn is_tile_name(&self, name: &OsString) -> bool {
        let name = file::folded(name);
        let key = || {
            let stem = Path::new(&name).file_stem()?.to_string_lossy();
            let (x, z) = stem.rsplit_once("_x")?.1.split_once("_z")?;
            Some(TileKey { z: z.parse().ok()?, x: x.parse().ok()? })
        };
        key().is_some_and(|key| file::folded(self.name(key)) == name)
    }

    /// Where a tile's file will be.
    pub(super) fn path(&self, key: TileKey) -> PathBuf {
        self.output.with_file_name(self.name(key))
    }

    /// Fails if a tile's file could not take its place.
    pub(super) fn check(&self, key: TileKey) -> Result<(), Failure> {
        file::check_replaceable(&self.path(key), self.inputs)
    }

    /// Whether a stale tile may go. Fails if another program holds it, since it would then drop
    /// out of the index and never be deleted.
    fn may_delete(&self, path: &Path) -> Result<bool, Failure> {
        sward_io::check_windows_output(path).map_err(|error| Failure::writing(path, error))?;
        Ok(file::check_replaceable(path, self.inputs).is_ok())
    }

    /// Makes a tile's file. `contents` writes it, and returns what the index says about it.
    pub(super) fn add(
        &mut self,
        key: TileKey,
        contents: impl FnOnce(&mut File) -> io::Result<Value>,
    ) -> Result<(), Failure> {
        self.check(key)?;
        let name = self.name(key);
        let written = || {
            let path = self.waiting_room.join(&name);
            let mut file = {
                let _uninterrupted = interrupts::hold_off();
                File::create(&path)?
            };
            let mut entry = json!({ "file": name.to_string_lossy(), "x": key.x, "z": key.z });
            for (key, value) in contents(&mut file)?.as_object().into_iter().flatten() {
                entry[key] = value.clone();
            }
            file.sync_all()?;
            entry["crc32"] = checksum(&path)?;
            io::Result::Ok(entry)
        };
        let entry = written().map_err(|error| Failure::writing(&self.path(key), error))?;
        self.waiting.push((name, entry));
        Ok(())
    }

    /// Puts the tiles in their places, and the index, which has `facts` about them all.
    pub(super) fn commit(mut self, mut facts: Value) -> Result<Committed, Failure> {
        let (names, tiles): (BTreeSet<_>, Vec<_>) = self.waiting.iter().cloned().unzip();
        let (index, failed) = (index_of(self.output), |error| Failure::writing(self.output, error));
        facts["tiles"] = tiles.clone().into();
        let (text, mut index_file) = (format!("{facts:#}\n"), file::open(&index, self.inputs)?);
        index_file.write_all(text.as_bytes()).map_err(|error| Failure::writing(&index, error))?;

        let folder = Path::new(".").join(self.output.with_file_name(""));
        let present = folder.read_dir().map_err(failed)?.flatten().map(|entry| entry.file_name());
        let present = BTreeSet::from_iter(present.filter(|name| self.is_tile_name(name)));
        let (mut stale, mut in_the_way, mut strangers) = (Vec::new(), Vec::new(), Vec::new());
        if index.exists() && read_index(&index).is_none() {
            in_the_way.push(index.clone());
        }
        let new = BTreeSet::from_iter(names.iter().map(file::folded));
        for name in present {
            let (path, name) = (self.output.with_file_name(&name), file::folded(name));
            let (is_new, recorded) = (new.contains(&name), self.earlier.remove(&name));
            if !is_new && (recorded.is_none() || !self.may_delete(&path)?) {
                strangers.push(path);
            } else if path.is_symlink() || checksum(&path).ok() != recorded {
                in_the_way.push(path);
            } else if !is_new {
                stale.push(path);
            }
        }

        // Since the bake began, a program may have opened a tile, and then none may be replaced.
        let check = |name| file::check_replaceable(&self.output.with_file_name(name), self.inputs);
        names.iter().try_for_each(check)?;

        let _uninterrupted = interrupts::hold_off();
        let set_aside = |path: &PathBuf| {
            let free = file::free_name(path);
            std::fs::rename(path, &free).map_err(|error| Failure::writing(path, error))?;
            Ok(free)
        };
        let kept = in_the_way.iter().map(set_aside).collect::<Result<_, Failure>>()?;
        for name in &names {
            let path = self.output.with_file_name(name);
            std::fs::rename(self.waiting_room.join(name), &path)
                .map_err(|error| Failure::writing(&path, error))?;
        }
        stale.iter().try_for_each(std::fs::remove_file).map_err(failed)?;
        index_file.commit().map_err(|error| Failure::writing(&index, error))?;
        Ok(Committed { index, tiles, removed: stale.len() as u64, kept, strangers })
    }
}

impl Drop for TileFiles<'_> {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.waiting_room);
    }
}
