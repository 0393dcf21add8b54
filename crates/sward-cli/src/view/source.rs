//! The world file on disk: noticing that it has changed, and writing the panels' changes into it.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sward_io::WorldFile;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::outcome::Failure;
use crate::output;

/// The steps from the top of the file to a value. In `layers`, a step is a layer's name.
pub(super) type Key = Vec<String>;
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct WatchedFile {
    /// None for the built-in world.
    path: Option<PathBuf>,
    stamps: BTreeMap<PathBuf, Stamp>,
    /// Whether a file other than the world's own has changed since the last good reload.
    pub(super) has_new_assets: bool,
    /// What the panels have changed since the last save.
    pub(super) unsaved: BTreeMap<Key, Value>,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Goes down one step, and makes a table there if there is none.
fn enter<'a>(item: &'a mut Item, step: &str, depth: usize) -> Option<&'a mut dyn TableLike> {
    let is_named = |table: &dyn TableLike| table.get("name").and_then(Item::as_str) == Some(step);
    match item {
        Item::ArrayOfTables(tables) => tables
            .iter_mut()
            .map(|table| table as &mut dyn TableLike)
            .find(|table| is_named(*table)),
        Item::Value(Value::Array(values)) => values
            .iter_mut()
            .filter_map(Value::as_inline_table_mut)
            .map(|table| table as &mut dyn TableLike)
            .find(|table| is_named(*table)),
        _ => {
            let mut section = Table::new();
            section.set_implicit(true);
            section.set_dotted(depth > 2);
            let new = if item.is_inline_table() {
                InlineTable::new().into()
            } else {
                Item::Table(section)
            };
            item.as_table_like_mut()?.entry(step).or_insert(new).as_table_like_mut()
        }
    }
}

/// `None` if the layer is no longer there.
fn set(item: &mut Item, key: &[String], depth: usize, value: &Value) -> Option<()> {
    let [step, rest @ ..] = key else { return None };
    let table = match rest {
        [] => item.as_table_like_mut()?,
        [_] => enter(item, step, depth)?,
        _ => {
            // A list is entered by the next step.
            if !item.get(step).is_some_and(|next| next.is_array() || next.is_array_of_tables()) {
                enter(item, step, depth)?;
            }
            return set(item.get_mut(step)?, rest, depth + 1, value);
        }
    };
    let (name, mut value) = (key.last()?, value.clone());
    // The wind's `speed` says the same in other units, and hands over its comments.
    let is_strength = key.len() == 2 && depth == 0 && name == "strength";
    let comments = table.key("speed").filter(|_| is_strength).map(|key| key.leaf_decor().clone());
    if let Some((comments, old)) =
        comments.and_then(|comments| Some((comments, table.remove("speed")?)))
    {
        table.entry_format(&toml_edit::Key::new(name).with_leaf_decor(comments)).or_insert(old);
    }
    let slot = table.entry(name).or_insert(Item::None);
    if let Some(old) = slot.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *slot = Item::Value(value);
    Some(())
}

/// All else stays as it was, with its comments and its line ends.
fn with_changes(text: &str, changes: &BTreeMap<Key, Value>) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    changes.iter().for_each(|(key, value)| _ = set(document.as_item_mut(), key, 0, value));
    let changed = document.to_string().replace("\r\n", "\n");
    Some(if text.contains("\r\n") { changed.replace('\n', "\r\n") } else { changed })
}

impl WatchedFile {
    pub(super) fn new(path: Option<PathBuf>, files: &[PathBuf]) -> Self {
        let mut source = Self { path, ..Self::default() };
        source.watch(files);
        source
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    fn watch(&mut self, files: &[PathBuf]) {
        for path in files.iter().chain(&self.path) {
            self.stamps.entry(path.clone()).or_insert_with(|| stamp(path));
        }
    }

    pub(super) fn change(&mut self, key: &[&str], value: impl Into<Value>) {
        self.unsaved.insert(key.iter().map(|&step| step.to_owned()).collect(), value.into());
    }

    /// Whether any file has changed since the last call.
    pub(super) fn has_changed(&mut self) -> bool {
        let is_new = |(path, old): (&PathBuf, &mut Stamp)| {
            (std::mem::replace(old, stamp(path)) != *old).then(|| path.clone())
        };
        let changed: Vec<_> = self.stamps.iter_mut().filter_map(is_new).collect();
        self.has_new_assets |= changed.iter().any(|path| Some(path) != self.path.as_ref());
        !changed.is_empty()
    }

    /// The file as it is on disk now, with the unsaved changes.
    pub(super) fn read(&mut self) -> Result<(String, WorldFile), Failure> {
        let path = self.path.clone().ok_or_else(|| {
            Failure::Other("the built-in world has no file; `sward init` writes one".to_owned())
        })?;
        let text = WorldFile::read_text(&path)?;
        // Its own mistakes are told of at their own lines.
        let mut file = WorldFile::parse(&text, &path)?;
        let changed = with_changes(&text, &self.unsaved).filter(|_| !self.unsaved.is_empty());
        if let Some(changed) = &changed {
            file = WorldFile::parse(changed, &path)?;
        }
        self.watch(&file.files);
        Ok((changed.unwrap_or(text), file))
    }

    /// It never writes a file that does not load.
    pub(super) fn save(&mut self) -> Result<(), Failure> {
        let (text, _) = self.read()?;
        if let Some(path) = self.path.as_ref().filter(|_| !self.unsaved.is_empty()) {
            let was_current = self.stamps.get(path) == Some(&stamp(path));
            output::file::write(path, &[], |file| file.write_all(text.as_bytes()))?;
            self.stamps.extend(was_current.then(|| (path.clone(), stamp(path))));
            self.unsaved.clear();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "format = 1 # Mine.\n[ground]\nflat = 0\n[meshes.a]\nplant = 'oak'\n[wind]\n# Measured.\nspeed = 3 # Mild.\n\n# Old.\n[[layers]]\nname = 'first'\nmeshes = [{ mesh = 'a' }]\n[[layers]]\nname = 'wood'\ndensity = 1   # Thick.\nmeshes = [{ mesh = 'a' }]\n";

    fn saved(text: &str) -> (String, WorldFile) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.toml");
        std::fs::write(&path, text).unwrap();
        let mut source = WatchedFile::new(Some(path.clone()), &[]);
        source.change(&["layers", "wood", "density"], 0.25);
        source.change(&["layers", "gone", "density"], 0.5);
        source.change(&["wind", "strength"], 0.75);
        source.change(&["wind", "profiles", "broadleaf", "shared", "bend"], 4.0);
        assert!(source.save().is_ok() && !source.has_changed() && source.unsaved.is_empty());
        let file = WorldFile::load(&path).unwrap();
        assert_eq!(file.rules.layer_named("wood").map(|layer| layer.density), Some(0.25));
        assert_eq!(
            (
                file.wind.as_ref().unwrap().strength,
                file.rules.meshes[0].wind.as_ref().unwrap().shared.bend.at(1.0)
            ),
            (0.75, 4.0)
        );
        (std::fs::read_to_string(path).unwrap(), file)
    }

    #[test]
    fn saving_changes_the_values_and_keeps_all_else() {
        let expected = TEXT.replace("density = 1 ", "density = 0.25 ").replace(
            "speed = 3 # Mild.\n",
            "strength = 0.75 # Mild.\n\n[wind.profiles.broadleaf]\nshared.bend = 4.0\n",
        );
        assert_eq!(saved(TEXT).0, expected);
        assert_eq!(saved(&TEXT.replace('\n', "\r\n")).0, expected.replace('\n', "\r\n"));
        saved(
            "format = 1\nground.flat = 0\nmeshes.a.plant = 'oak'\nwind = { strength = 0 }\nlayers = [{ name = 'wood', meshes = [{ mesh = 'a' }] }]",
        );
    }

    #[test]
    fn a_file_that_is_broken_on_disk_is_not_written_over() {
        let folder = tempfile::tempdir().unwrap();
        let (path, broken) = (folder.path().join("world.toml"), TEXT.replace("flat", "flta"));
        let mut source = WatchedFile::new(Some(path.clone()), &[]);
        source.change(&["wind", "strength"], 0.75);
        std::fs::write(&path, &broken).unwrap();
        assert!(source.has_changed() && source.save().is_err() && source.unsaved.len() == 1);
        assert_eq!(std::fs::read_to_string(path).unwrap(), broken);
    }
}
