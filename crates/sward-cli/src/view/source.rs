//! The world file on disk: noticing that it has changed, and writing the panels' changes into it.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sward::keys::KeyValue;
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
    /// What the panels have changed since the last save. `None` removes the key.
    pub(super) unsaved: BTreeMap<Key, Option<Value>>,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Finds the table with this `name` in a list, and says whether it is an inline table.
fn entry_named<'a>(list: &'a mut Item, name: &str) -> Option<(&'a mut dyn TableLike, bool)> {
    let is_inline = list.is_array();
    let tables: Vec<&mut dyn TableLike> = match list {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as _).collect(),
        _ => {
            let tables = list.as_array_mut()?.iter_mut().filter_map(Value::as_inline_table_mut);
            tables.map(|table| table as _).collect()
        }
    };
    let is_named =
        |table: &&mut dyn TableLike| table.get("name").and_then(Item::as_str) == Some(name);
    Some((tables.into_iter().find(is_named)?, is_inline))
}

/// Finds the table at the end of some steps, and adds the tables on the way that are missing. It
/// returns `None` if the steps name a layer that is no longer there.
fn table_at<'a>(document: &'a mut DocumentMut, steps: &[String]) -> Option<&'a mut dyn TableLike> {
    let (mut table, mut is_inline) = (document.as_table_mut() as &mut dyn TableLike, false);
    let (mut steps, mut is_dotted) = (steps.iter().enumerate(), false);
    while let Some((depth, step)) = steps.next() {
        // A layer and a wind profile each have a header. The tables inside them get dotted keys.
        let mut section = Table::new();
        section.set_implicit(true);
        section.set_dotted(is_dotted || depth > 2);
        let new = if is_inline { InlineTable::new().into() } else { Item::Table(section) };
        let item = table.entry(step).or_insert(new);
        if item.is_array() || item.is_array_of_tables() {
            ((table, is_inline), is_dotted) = (entry_named(item, steps.next()?.1)?, true);
        } else {
            is_inline = item.is_inline_table();
            table = item.as_table_like_mut()?;
        }
    }
    Some(table)
}

/// Writes a key's value, or removes the key if there is no value.
fn set(document: &mut DocumentMut, key: &[String], value: Option<Value>) -> Option<()> {
    let (name, steps) = key.split_last()?;
    let table = table_at(document, steps)?;
    let Some(mut value) = value else { return table.remove(name).map(drop) };
    // The wind's `speed` says the same as `strength`, which replaces it and takes over its comments.
    let is_strength = key == ["wind", "strength"];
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

/// Converts a value that a panel can give. An unset key has none.
fn to_toml(value: KeyValue) -> Option<Value> {
    Some(match value {
        KeyValue::Bool(value) => value.into(),
        KeyValue::Integer(value) => i64::try_from(value).ok()?.into(),
        KeyValue::Number(value) => value.into(),
        KeyValue::Pair(pair) => Value::from_iter(pair),
        KeyValue::Text(text) => text.into(),
        KeyValue::Curve(points) => points.into_iter().map(Value::from_iter).collect(),
        KeyValue::Table(keys) => {
            keys.into_iter().filter_map(|(name, value)| Some((name, to_toml(value)?))).collect()
        }
        _ => return None,
    })
}

/// Applies the changes to a text. Everything else stays as it was, including comments and line ends.
fn with_changes(text: &str, changes: &BTreeMap<Key, Option<Value>>) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    changes.iter().for_each(|(key, value)| _ = set(&mut document, key, value.clone()));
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
        self.unsaved.insert(key.iter().map(|&step| step.to_owned()).collect(), Some(value.into()));
    }

    /// Records a change of the key at a dotted `path`, in the table that the `owner` steps lead to.
    pub(super) fn change_key(&mut self, owner: &[&str], path: &str, value: KeyValue) {
        let key = Key::from_iter(owner.iter().copied().chain(path.split('.')).map(str::to_owned));
        // A new value for a table replaces the earlier changes inside it.
        self.unsaved.retain(|earlier, _| !earlier.starts_with(&key));
        self.unsaved.insert(key, to_toml(value));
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
        // The unchanged text is parsed first, so that its errors have the line numbers on disk.
        let mut file = WorldFile::parse(&text, &path)?;
        let changed = with_changes(&text, &self.unsaved).filter(|_| !self.unsaved.is_empty());
        if let Some(changed) = &changed {
            file = WorldFile::parse(changed, &path)?;
        }
        self.watch(&file.files);
        Ok((changed.unwrap_or(text), file))
    }

    /// Writes the unsaved changes into the file, unless the result would not load.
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
        assert_eq!(file.wind.as_ref().unwrap().strength, 0.75);
        assert_eq!(file.rules.meshes[0].wind.as_ref().unwrap().shared.bend.at(1.0), 4.0);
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
    fn a_key_inside_a_layers_table_is_saved_and_an_unset_key_is_removed() {
        let (layer, start) =
            (["layers", "a"], "format = 1\nground.flat = 0\nmeshes.m.plant = 'oak'\n");
        for layers in [
            "[[layers]]\nname = 'a'\nmeshes = [{ mesh = 'm' }]\nslope = [0, 9]\n",
            "[[layers]]\nname = 'a'\nmeshes = [{ mesh = 'm' }]\nslope = [0, 9]\n[layers.clumps]\nsize = 3\n",
            "layers = [{ name = 'a', meshes = [{ mesh = 'm' }], slope = [0, 9], shadow.contact = false }]",
        ] {
            let mut source = WatchedFile::default();
            source.change_key(&layer, "slope", KeyValue::Unset);
            source.change_key(&layer, "shadow.cast", KeyValue::Bool(false));
            source.change_key(&layer, "clumps.cover", KeyValue::Number(0.1));
            source.change_key(&layer, "clumps", KeyValue::Unset);
            let size = vec![("size".to_owned(), KeyValue::Number(20.0))];
            source.change_key(&layer, "clumps", KeyValue::Table(size));
            source.change_key(&layer, "clumps.size", KeyValue::Number(30.0));
            let text = with_changes(&format!("{start}{layers}"), &source.unsaved).unwrap();
            let mut expected = sward::Layer::new("a", "m");
            (expected.shadow.cast, expected.clumps) = (false, Some(sward::Clumps::new(30.0, 0.5)));
            let file = WorldFile::parse(&text, "w.toml").unwrap();
            assert_eq!(file.rules.layers, [expected], "{text}");
        }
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
